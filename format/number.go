package format

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/bits"

	"github.com/shopspring/decimal"
)

// Errors of ParseNumber.
var (
	ErrNotNumber = errors.New("not a number")
	ErrTooLong   = errors.New("too many digits")
)

// maxExponent keeps every number within the range of a float64.
const maxExponent = 308

// neutralGroupMarks part thousands whatever the decimal mark is.
var neutralGroupMarks = []string{" ", "\u00a0", "\u202f", "\u2009", "'", "’"}

// A Decimal is the number ±(High·2⁶⁴ + Low) / 10^Scale, with no trailing zero in its decimals.
type Decimal struct {
	High, Low uint64
	Scale     int
	Negative  bool
}

// ParseNumber reads text in which mark, '.' or ',', comes before the decimals.
// It takes a sign, an exponent, and thousands that are marked in groups of three.
func ParseNumber(text []byte, mark byte) (Decimal, error) {
	var d Decimal
	text, d.Negative = cutSign(text)
	whole, text := cutWhole(text, mark)
	var decimals []byte
	if len(text) > 0 && text[0] == mark {
		if decimals, text = cutDigits(text[1:]); len(decimals) == 0 {
			return d, ErrNotNumber
		}
	}
	exponent, ok := parseExponent(text)
	if !ok || len(whole)+len(decimals) == 0 {
		return d, ErrNotNumber
	}

	var buffer [2 * MaxDigits]byte
	all := append(append(buffer[:0], whole...), decimals...)
	digits := bytes.TrimRight(all, "0")
	d.Scale = len(decimals) - exponent - (len(all) - len(digits))
	digits = bytes.TrimLeft(digits, "0")
	if len(digits) == 0 {
		return Decimal{}, nil
	}
	if len(digits) > MaxDigits || len(digits)-d.Scale > maxExponent || d.Scale > maxExponent {
		return d, ErrTooLong
	}
	for _, digit := range digits {
		d.push(digit - '0')
	}
	if len(digits)-d.Scale <= MaxDigits {
		for ; d.Scale < 0; d.Scale++ {
			d.push(0)
		}
	}
	return d, nil
}

// push appends a digit to the coefficient.
func (d *Decimal) push(digit byte) {
	high, low := bits.Mul64(d.Low, 10)
	low, carry := bits.Add64(low, uint64(digit), 0)
	d.High, d.Low = d.High*10+high+carry, low
}

func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return bytes.CutPrefix(text, []byte("−"))
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// cutWhole returns the digits before the decimal mark, without the marks between thousands.
func cutWhole(text []byte, mark byte) (digits, rest []byte) {
	digits, rest = cutDigits(text)
	if len(rest) < len(",000") || len(digits) == 0 || len(digits) > 3 || digits[0] == '0' {
		return digits, rest
	}
	group := groupMark(rest, mark)
	for len(group) > 0 && bytes.HasPrefix(rest, group) {
		three, after := cutDigits(rest[len(group):])
		if len(three) != 3 {
			break
		}
		digits, rest = append(digits[:len(digits):len(digits)], three...), after
	}
	return digits, rest
}

// groupMark returns the mark between thousands that text starts with, if any.
func groupMark(text []byte, decimalMark byte) []byte {
	if text[0] == decimalMark {
		return nil
	}
	if text[0] == '.' || text[0] == ',' {
		return text[:1]
	}
	for _, mark := range neutralGroupMarks {
		if bytes.HasPrefix(text, []byte(mark)) {
			return text[:len(mark)]
		}
	}
	return nil
}

// parseExponent reads the end of a number: nothing, or as in "E+3".
func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 || text[0]|0x20 != 'e' {
		return 0, len(text) == 0
	}
	text, negative := cutSign(text[1:])
	digits, rest := cutDigits(text)
	for _, digit := range digits {
		exponent = min(10*exponent+int(digit-'0'), math.MaxInt32/10)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(digits) > 0 && len(rest) == 0
}

// Value returns d as a number to compute with.
func (d Decimal) Value() decimal.Decimal {
	n := new(big.Int).SetUint64(d.High)
	n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(d.Low))
	if d.Negative {
		n.Neg(n)
	}
	return decimal.NewFromBigInt(n, int32(-d.Scale))
}

// WholeDigits returns how many digits d has before the mark; 0.5 has none.
func (d Decimal) WholeDigits() int {
	digits := 0
	for limit := (Decimal{Low: 1}); d.High > limit.High || d.High == limit.High && d.Low >= limit.Low; limit.push(0) {
		digits++
	}
	return max(digits-d.Scale, 0)
}

// Type returns the narrowest type of the given kind that holds d.
func (d Decimal) Type(kind Kind) Type {
	magnitude := (math.Ldexp(float64(d.High), 64) + float64(d.Low)) * math.Pow10(-d.Scale)
	return Exact(kind, min(Above(magnitude), math.Pow10(d.WholeDigits())), max(d.Scale, 0))
}
