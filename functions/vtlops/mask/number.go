package mask

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// digits is a run of D, which + or * leaves open.
type digits struct {
	count int
	open  bool
}

func newDigits(run string) digits {
	return digits{max(strings.Count(run, "D")-strings.Count(run, "*"), 0), strings.ContainsAny(run, "*+")}
}

func (d digits) holds(n int) bool { return d.open || n <= d.count }

// A number is a mask such as DD.DDD or D+,D*EE. It reads numbers with fewer digits too, and writes them padded.
type number struct {
	kind            format.Kind
	whole, decimals digits
	mark            string
	exponent        int
}

var (
	numberMask = regexp.MustCompile(`^(D+[*+]?|[*+])(?:([.,])(D+[*+]?|[*+]))?(E*)$`)
	numberText = regexp.MustCompile(`^([+-]?)(\d*)(?:([.,])(\d*))?(?:[eE]([+-]?)(\d+))?$`)
)

func newNumber(kind format.Kind, text string) (*number, error) {
	m := numberMask.FindStringSubmatch(text)
	if m == nil {
		return nil, errors.New(`the mask of a number is made as in "DD.DDD", "D+,D*" or "D.DDEEE"`)
	}
	return &number{kind, newDigits(m[1]), newDigits(m[3]), m[2], len(m[4])}, nil
}

func (n *number) read(text string) (string, bool) {
	m := numberText.FindStringSubmatch(text)
	if m == nil {
		return "", false
	}
	sign, whole, mark, decimals, exponent := m[1], m[2], m[3], m[4], m[6]
	fits := whole+decimals != "" && (mark == "" || mark == n.mark) &&
		n.whole.holds(len(whole)) && n.decimals.holds(len(decimals)) && len(exponent) <= n.exponent
	value, err := format.Parse(n.kind, sign+"0"+whole+"."+decimals+"0e"+m[5]+"0"+exponent)
	return format.Text(value), fits && err == nil
}

func (n *number) write(value string) (string, bool) {
	d, err := decimal.NewFromString(value)
	if err != nil {
		return "", false
	}
	rounded := func(d decimal.Decimal) decimal.Decimal {
		if n.decimals.open {
			return d
		}
		return d.Round(int32(n.decimals.count))
	}
	suffix := ""
	if n.exponent > 0 {
		excess := func(d decimal.Decimal) int32 {
			if d.IsZero() {
				return 0
			}
			return int32(d.NumDigits()-max(n.whole.count, 1)) + d.Exponent()
		}
		power := excess(d)
		power += excess(rounded(d.Shift(-power))) // rounding may carry
		if d, suffix = d.Shift(-power), fmt.Sprintf("E%+0*d", n.exponent+1, power); len(suffix) > len("E+")+n.exponent {
			return "", false
		}
	}
	d = rounded(d)
	whole, decimals, _ := strings.Cut(d.Abs().String(), ".")
	text := strings.Repeat("0", max(n.whole.count-len(whole), 0)) + whole
	if decimals += strings.Repeat("0", max(n.decimals.count-len(decimals), 0)); decimals != "" {
		text += n.mark + decimals
	}
	if d.IsNegative() {
		text = "-" + text
	}
	return text + suffix, n.whole.holds(len(whole))
}
