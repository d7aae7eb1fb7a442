package js

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dop251/goja"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// passed returns x as a script is given it: a number, a boolean or else text.
func passed(x fn.Expr) fn.Expr {
	switch kind := x.Type().Kind; {
	case kind.Numeric():
		return fn.Float(x)
	case kind == format.Boolean:
		return x
	}
	return fn.Text(x)
}

func isNull(v goja.Value) bool { return v == nil || goja.IsNull(v) || goja.IsUndefined(v) }

// text returns what a script gave, which is not null, as the text of a value of some kind.
func text(v goja.Value, kind format.Kind) (string, error) {
	if object, ok := v.(*goja.Object); ok && object.ClassName() != "String" {
		return "", fmt.Errorf("its result is an object (%s), not %s", object.ClassName(), kind.Noun())
	}
	spelt := v.String()
	if f, ok := v.Export().(float64); ok && kind.Numeric() && f != math.Trunc(f) {
		spelt = strconv.FormatFloat(f, 'g', fn.SignificantDigits, 64) // as any approximate number is taken
	}
	read := kind
	if kind.Numeric() {
		read = format.Number
	}
	value, err := format.Parse(read, spelt)
	if err != nil {
		return "", fmt.Errorf("its result %w", err)
	}
	if d, ok := value.(decimal.Decimal); ok && kind == format.Integer {
		value = d.Round(0)
	}
	return format.Text(value), nil
}

// shown returns a value that a script was given, for a message.
func shown(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.80q", value)
	}
	return format.Text(value)
}

// failure adds to a script's error what it was doing, and the record's ROW if it has one.
func failure(err error, doing string, row any) error {
	if row == nil {
		return fmt.Errorf("%w (%s)", err, doing)
	}
	return fmt.Errorf("%w (record %v, %s)", err, row, doing)
}
