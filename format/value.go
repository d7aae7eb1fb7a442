package format

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// A Value is nil for null, or a bool, a decimal.Decimal or a string. A date
// is a string such as 2024-03-15, and a period one that ParsePeriod gives.
type Value = any

// ParseBoolean reads true, false, 1 or 0, in any letter case.
func ParseBoolean(text []byte) (value, ok bool) {
	is := func(digit, word string) bool { return string(text) == digit || bytes.EqualFold(text, []byte(word)) }
	value = is("1", "true")
	return value, value || is("0", "false")
}

// Parse reads text, such as a parameter, as a value of the given kind.
func Parse(kind Kind, text string) (Value, error) {
	trimmed := []byte(strings.TrimSpace(text))
	switch kind {
	case Boolean:
		if value, ok := ParseBoolean(trimmed); ok {
			return value, nil
		}
	case Integer, Number:
		// A comma here could be either mark, and there is no file to settle it.
		d, err := ParseNumber(trimmed, '.')
		if err == nil && !strings.Contains(text, ",") && (kind == Number || d.Scale <= 0) {
			return d.Value(), nil
		}
	case Date:
		if day, ok := ParseDate(trimmed, 0); ok {
			return day.String(), nil
		}
	case Period, Interval, Duration:
		if spelling, ok := kind.Spelling(string(trimmed)); ok {
			return spelling, nil
		}
	default:
		return text, nil
	}
	return nil, fmt.Errorf("%q is not %s", text, kind.Noun())
}

// Noun names the kind in a message: "a whole number".
func (k Kind) Noun() string {
	return [...]string{"null", "true or false", "a whole number", "a number", "a string", "a date", "a period", "a time interval", "a duration"}[k]
}

// Text returns a Go value as a cell would hold it. Floats are the decimals
// that they print as, and nil and NaN are empty.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []byte:
		return string(v)
	case float64:
		return floatText(v, 64)
	case float32:
		return floatText(float64(v), 32)
	case decimal.Decimal:
		return v.String()
	case time.Time:
		if hour, minute, second := v.Clock(); hour+minute+second+v.Nanosecond() == 0 {
			return v.Format(time.DateOnly)
		}
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

func floatText(f float64, bits int) string {
	if math.IsNaN(f) {
		return ""
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

// Int returns a value that is known to be a whole number of modest size, such as a count or a code.
func Int(v Value) int { return int(v.(decimal.Decimal).IntPart()) }
