package format

import (
	"bytes"
	"fmt"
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
	return nil, fmt.Errorf("%q is not %s%s", text, kind.Noun(), kind.Because(string(trimmed)))
}

// Noun names the kind in a message: "a whole number".
func (k Kind) Noun() string {
	return [...]string{"null", "true or false", "a whole number", "a number", "a string", "a date", "a period", "a time interval", "a duration"}[k]
}

// Text returns a Go value as a cell would hold it. Floats are the decimals
// that they print as, and nil and NaN are empty.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(AppendText(make([]byte, 0, 32), value))
}

// AppendText appends the Text of a value.
func AppendText(text []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return text
	case string:
		return append(text, v...)
	case []byte:
		return append(text, v...)
	case int64:
		return strconv.AppendInt(text, v, 10)
	case int32:
		return strconv.AppendInt(text, int64(v), 10)
	case bool:
		return strconv.AppendBool(text, v)
	case float64:
		return AppendFloat(text, v, 64)
	case float32:
		return AppendFloat(text, float64(v), 32)
	case decimal.Decimal:
		return append(text, v.String()...)
	case time.Time:
		if hour, minute, second := v.Clock(); hour+minute+second+v.Nanosecond() == 0 {
			return appendDate(text, v)
		}
		return v.AppendFormat(text, time.RFC3339Nano)
	}
	return fmt.Append(text, value)
}

// Int returns a value that is known to be a whole number of modest size, such as a count or a code.
func Int(v Value) int { return int(v.(decimal.Decimal).IntPart()) }
