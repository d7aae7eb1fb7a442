package ecl

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
)

type kind uint8

// The kinds of scalar. Of two numbers, the later kind holds both.
const (
	booleanKind kind = iota
	integerKind
	decimalKind
	realKind
	stringKind
)

type scalarType struct {
	kind kind
	// size is the bytes of an integer, real or string, or the digits of a decimal.
	// It is 0 for a string of any length, and for a decimal that is computed.
	size, scale int
	unsigned    bool
}

var (
	booleanType  = scalarType{kind: booleanKind}
	integerType  = scalarType{kind: integerKind, size: 8}
	unsignedType = scalarType{kind: integerKind, size: 8, unsigned: true}
	decimalType  = scalarType{kind: decimalKind}
	realType     = scalarType{kind: realKind, size: 8}
	stringType   = scalarType{kind: stringKind}
)

func (t scalarType) isNumber() bool { return t.kind != booleanKind && t.kind != stringKind }

func (t scalarType) planKind() format.Kind {
	return [...]format.Kind{format.Boolean, format.Integer, format.Number, format.Number, format.String}[t.kind]
}

var (
	typePattern    = regexp.MustCompile(`^(?:(BOOLEAN)|(INTEGER|UNSIGNED)([1-8]?)|(REAL)([48]?)|(STRING)(\d*)|(U?DECIMAL)(\d*)(?:_(\d+))?)$`)
	integerPattern = regexp.MustCompile(`^(?i:INTEGER)[1-8]?$`)
)

// builtInType returns the type that a word such as STRING10 names.
func builtInType(word string) (t scalarType, ok bool) {
	m := typePattern.FindStringSubmatch(upper(word))
	if m == nil {
		return t, false
	}
	t = map[string]scalarType{
		"BOOLEAN": booleanType, "INTEGER": integerType, "UNSIGNED": unsignedType, "REAL": realType, "STRING": stringType,
		"DECIMAL": decimalType, "UDECIMAL": {kind: decimalKind, unsigned: true},
	}[m[1]+m[2]+m[4]+m[6]+m[8]]
	// A size that is too large to read comes back as the largest, which the caller refuses.
	if size := m[3] + m[5] + m[7] + m[9]; size != "" {
		t.size, _ = strconv.Atoi(size)
	}
	t.scale, _ = strconv.Atoi(m[10])
	return t, true
}

// A scalar is one value. Its expression is null only for a real that is no number.
type scalar struct {
	typ  scalarType
	expr fn.Expr
	// trimmed is set if expr has no spaces at its end. A string of fixed size is held
	// so, and padded only where that shows, since most uses ignore the padding.
	trimmed bool
	// natural is set if a number is known not to be negative.
	natural bool
}

func boolean(x fn.Expr) scalar { return scalar{typ: booleanType, expr: x} }
func text(x fn.Expr) scalar    { return scalar{typ: stringType, expr: x} }
func count(x fn.Expr) scalar   { return scalar{typ: integerType, expr: x, natural: true} }
func real8(x fn.Expr) scalar   { return scalar{typ: realType, expr: hpcc.ToReal(x, 8)} }

// with returns a scalar like s, whose value is x.
func (s scalar) with(x fn.Expr) scalar {
	s.expr = x
	return s
}

// content returns the value as it is shown.
func (s scalar) content() fn.Expr {
	if s.trimmed && s.typ.size > 0 {
		return hpcc.Pad(s.expr, s.typ.size)
	}
	return s.expr
}

// key returns the value as it is compared, sorted and grouped.
func (s scalar) key() fn.Expr {
	if s.typ.kind == stringKind && !s.trimmed {
		return hpcc.TrimRight(s.expr)
	}
	return s.expr
}

// orBlank returns s, with the blank value of its type where its expression is null after all.
func (s scalar) orBlank() scalar { return s.with(fn.Coalesce(s.expr, blank(s.typ).expr)) }

func blank(t scalarType) scalar {
	switch t.kind {
	case booleanKind:
		return boolean(fn.False)
	case stringKind:
		return scalar{typ: t, expr: fn.Str(""), trimmed: true}
	}
	return count(fn.Int(0)).to(t)
}

func stringConstant(s string) scalar {
	return text(fn.Str(s)).to(scalarType{kind: stringKind, size: len(s)})
}

// numberConstant reads a number that the scanner has passed. It reports false if that is too large.
func numberConstant(written string) (scalar, bool) {
	digits, base := strings.ToLower(written), 10
	switch last := len(digits) - 1; {
	case strings.HasPrefix(digits, "0x") && last > 1:
		digits, base = digits[2:], 16
	case digits[last] == 'x':
		digits, base = digits[:last], 16
	case strings.HasPrefix(digits, "0b") && last > 1:
		digits, base = digits[2:], 2
	case digits[last] == 'b':
		digits, base = digits[:last], 2
	case digits[last] == 'd':
		d, err := decimal.NewFromString(digits[:last])
		x := fn.Constant(format.Number, d)
		return scalar{typ: decimalType, expr: x, natural: true}, err == nil && x.Type().IsExact()
	case strings.ContainsAny(digits, ".e"):
		f, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return scalar{}, false
		}
		return real8(fn.Constant(format.Number, decimal.NewFromFloat(f))), true
	}
	n, _ := new(big.Int).SetString(digits, base)
	s := count(fn.Constant(format.Integer, decimal.NewFromBigInt(n, 0)))
	s.typ.unsigned = !n.IsInt64()
	return s, n.IsUint64()
}

// to casts s, which never fails.
func (s scalar) to(t scalarType) scalar {
	if s.typ == t {
		return s
	}
	if s.typ.kind == booleanKind && t.isNumber() {
		return count(fn.If(s.expr, fn.Int(1), fn.Int(0))).to(t)
	}
	switch t.kind {
	case booleanKind:
		return boolean(hpcc.Compare(s.key(), fn.NotEqual, blank(s.typ).expr))
	case integerKind:
		return s.toInteger(t)
	case decimalKind:
		return s.toDecimal(t)
	case realKind:
		if s.typ.kind == stringKind {
			s.expr = hpcc.LeadingReal(s.expr)
		}
		return scalar{typ: t, expr: hpcc.ToReal(s.expr, t.size)}
	}
	return s.toString(t)
}

func (s scalar) toInteger(t scalarType) scalar {
	x := s.expr
	switch {
	case s.typ.kind == stringKind && s.typ.size > 0:
		x = hpcc.LeadingWhole(x, s.typ.size)
	case s.typ.kind == stringKind:
		x = hpcc.LeadingWhole(x, format.MaxDigits)
	case s.typ.kind != integerKind:
		x = hpcc.Whole(x)
	case s.typ.size < t.size && (s.natural || !t.unsigned):
		return scalar{typ: t, expr: x, natural: s.natural}
	}
	wrapped := hpcc.Wrap(x, t.size, t.unsigned, s.natural)
	return scalar{typ: t, expr: wrapped, natural: t.unsigned || s.natural && (wrapped == x || fn.Eq(wrapped, x) == fn.True)}
}

// looseScale is the decimals that a string or real keeps in a DECIMAL of no stated size.
const looseScale = 18

func (s scalar) toDecimal(t scalarType) scalar {
	x, digits, scale := s.expr, t.size, t.scale
	if digits == 0 {
		digits, scale = format.MaxDigits, looseScale
	}
	if s.typ.kind == stringKind {
		x = hpcc.LeadingDecimal(x, scale)
	}
	if t.size == 0 && x.Type().IsExact() {
		x = fn.Cast(x, format.Exact(format.Number, x.Type().Bound(), x.Type().Scale()))
	} else {
		x = hpcc.Decimal(x, digits, scale)
	}
	if t.unsigned && !s.natural {
		x = fn.Abs(x)
	}
	return scalar{typ: t, expr: x, natural: t.unsigned || s.natural}
}

func (s scalar) toString(t scalarType) scalar {
	isNumber := s.typ.isNumber()
	switch s.typ.kind {
	case booleanKind:
		s = text(fn.If(s.expr, fn.Str("1"), fn.Str("")))
	case realKind:
		s = text(hpcc.RealText(s.expr, map[int]int{4: 7, 8: 16}[s.typ.size]))
	case integerKind, decimalKind:
		s = scalar{typ: stringType, expr: fn.FullText(s.expr), trimmed: true}
	}
	switch {
	case t.size == 0:
		return scalar{typ: t, expr: s.content(), trimmed: s.trimmed && s.typ.size == 0}
	case isNumber:
		// Decimals are cut, but a whole part that does not fit shows as stars, as on HPCC.
		point := hpcc.Find(fn.Concat(s.expr, fn.Str(".")), fn.Str("."), fn.Int(1))
		tooLong := fn.Compare(point, fn.Greater, fn.Int(t.size+1))
		return scalar{typ: t, expr: fn.If(tooLong, fn.Str(strings.Repeat("*", t.size)), hpcc.Cut(s.expr, t.size)), trimmed: true}
	case s.typ.size > 0 && s.typ.size <= t.size:
		return scalar{typ: t, expr: s.key(), trimmed: true}
	}
	return scalar{typ: t, expr: hpcc.TrimRight(hpcc.Cut(s.expr, t.size)), trimmed: true}
}

// promoted returns the type in which two scalars meet. Booleans meet no other kind.
func promoted(a, b scalar) (scalarType, bool) {
	switch kind := max(a.typ.kind, b.typ.kind); {
	case a.typ == b.typ:
		return a.typ, true
	case min(a.typ.kind, b.typ.kind) == booleanKind:
		return booleanType, false
	case kind == stringKind:
		return stringType, true
	case kind == realKind && (a.typ.kind == decimalKind && isConstant(b) || b.typ.kind == decimalKind && isConstant(a)):
		return decimalType, true
	case kind == realKind:
		return realType, true
	case kind == decimalKind:
		return decimalType, true
	case (a.typ == unsignedType || b.typ == unsignedType) && a.natural && b.natural:
		return unsignedType, true
	}
	return integerType, true
}

func isConstant(s scalar) bool {
	_, ok := s.expr.(*fn.Literal)
	return ok
}
