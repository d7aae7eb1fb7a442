// Package format describes statistical data: its types, fields and file
// layouts, and how the text of a cell becomes a value.
package format

import "math"

// Kind is the logical type of a value. It never depends on the data.
type Kind uint8

// The kinds, under their VTL names. Null is the kind of the literal NULL.
const (
	Null Kind = iota
	Boolean
	Integer
	Number
	String
	Date
	Period
	Interval
	Duration
)

var kindNames = [...]string{"Null", "Boolean", "Integer", "Number", "String", "Date", "TimePeriod", "Time", "Duration"}

func (k Kind) String() string { return kindNames[k] }

// MarshalText gives the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Numeric reports whether k is Integer or Number.
func (k Kind) Numeric() bool { return k == Integer || k == Number }

// CommonKind returns the kind that holds values of both a and b, if there is one.
func CommonKind(a, b Kind) (Kind, bool) {
	switch {
	case a == b || b == Null:
		return a, true
	case a == Null:
		return b, true
	case a.Numeric() && b.Numeric():
		return Number, true
	}
	return Null, false
}

// MaxDigits is the most digits that an exact number has.
const MaxDigits = 38

// A Type is a kind with what is known of its values. Knowing nothing is
// always safe: Type{Kind: Number} is an approximate number of any size.
type Type struct {
	Kind Kind
	// List is set for a list of values of this type.
	List bool
	// Codes, if set, holds every value that the string can have. An engine
	// may then store positions in it in place of text.
	Codes *Codes

	exact bool
	// wide is set for decimals that are held as floats because they may pass MaxDigits.
	wide  bool
	scale int
	bound float64
}

// Codes is a sorted list of distinct strings.
type Codes struct{ Values []string }

// Exact returns the type of numbers with at most scale decimals whose magnitude
// is below bound. It is approximate if that takes more than MaxDigits.
func Exact(kind Kind, bound float64, scale int) Type {
	t := Approximate(kind, bound)
	if t.WholeDigits()+scale <= MaxDigits {
		t.exact, t.scale = true, scale
		return t
	}
	return Wide(kind, bound)
}

// Wide returns the type of decimals that may have more than MaxDigits, and so are approximate.
func Wide(kind Kind, bound float64) Type {
	t := Approximate(kind, bound)
	t.wide = true
	return t
}

// Digits returns the type of numbers with that many digits before and after the mark.
func Digits(kind Kind, whole, scale int) Type { return Exact(kind, math.Pow10(whole), scale) }

// Approximate returns the type of floating-point numbers whose magnitude is below bound.
func Approximate(kind Kind, bound float64) Type {
	return Type{Kind: kind, bound: max(bound, math.SmallestNonzeroFloat64)}
}

// Above returns a bound for a magnitude that was computed in floating point.
func Above(magnitude float64) float64 { return magnitude * (1 + 1e-12) }

// IsExact reports whether t is a decimal number that is held without error.
func (t Type) IsExact() bool { return t.exact }

// IsDecimal reports whether t is exact or Wide, unlike a quotient or a root.
func (t Type) IsDecimal() bool { return t.exact || t.wide }

// IsApproximate reports whether t is a floating-point number.
func (t Type) IsApproximate() bool { return t.Kind.Numeric() && !t.exact }

// Scale returns the decimals of an exact number.
func (t Type) Scale() int { return t.scale }

// Bound returns a number, perhaps infinity, that every magnitude is below.
func (t Type) Bound() float64 {
	if t.bound == 0 || math.IsNaN(t.bound) {
		return math.Inf(1)
	}
	return t.bound
}

// WholeDigits returns the digits before the mark: at least one, and no more than MaxDigits+1.
func (t Type) WholeDigits() int {
	digits := 1
	for bound := t.Bound(); digits <= MaxDigits && bound > math.Pow10(digits); {
		digits++
	}
	return digits
}

// Precision returns all the digits of an exact number.
func (t Type) Precision() int { return t.WholeDigits() + t.scale }

// Plain returns the type of one value of t, held as itself.
func (t Type) Plain() Type {
	t.List, t.Codes = false, nil
	return t
}

// Common returns the type that holds the values of both a and b, whose kinds must agree.
func Common(a, b Type) Type {
	switch {
	case a == b || b.Kind == Null:
		return a
	case a.Kind == Null:
		return b
	}
	kind, _ := CommonKind(a.Kind, b.Kind)
	t := Type{Kind: kind}
	switch {
	case a.exact && b.exact:
		t = Exact(kind, max(a.bound, b.bound), max(a.scale, b.scale))
	case a.IsDecimal() && b.IsDecimal():
		t = Wide(kind, max(a.Bound(), b.Bound()))
	case kind.Numeric():
		t = Approximate(kind, max(a.Bound(), b.Bound()))
	}
	t.List = a.List
	return t
}

// Storage is how an engine holds a number.
type Storage uint8

// The storages of numbers, each wider than the one before.
const (
	Int32 Storage = iota
	Int64
	Decimal64
	Decimal128
	Float64
)

// Storage returns the narrowest storage for the number t.
func (t Type) Storage() Storage {
	const int32Digits, int64Digits = 9, 18
	switch digits := t.Precision(); {
	case !t.exact:
		return Float64
	case digits > int64Digits:
		return Decimal128
	case t.scale > 0:
		return Decimal64
	case digits > int32Digits:
		return Int64
	}
	return Int32
}

// StoredPrecision returns the digits of the SQL decimal that holds t. There are
// at least ten, so that engines have only two sizes of decimal to handle.
func (t Type) StoredPrecision() int { return max(t.Precision(), 10) }
