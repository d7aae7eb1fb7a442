package query

import (
	"maps"
	"strconv"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

var kinds = map[string]format.Kind{
	"BOOLEAN": format.Boolean, "BOOL": format.Boolean,
	"INTEGER": format.Integer, "INT": format.Integer, "SMALLINT": format.Integer, "BIGINT": format.Integer,
	"DECIMAL": format.Number, "NUMERIC": format.Number, "DOUBLE": format.Number, "FLOAT": format.Number, "REAL": format.Number,
	"VARCHAR": format.String, "CHAR": format.String, "CHARACTER": format.String, "TEXT": format.String, "STRING": format.String,
	"DATE": format.Date, "PERIOD": format.Period,
}

// target returns the type of a CAST, which has been parsed as a name or a call.
func (l *lowering) target(e sqlparser.Expr) (field format.Field, ok bool) {
	name, sizes := l.leaf(e), []int{}
	if call, isCall := e.(*sqlparser.FuncExpr); isCall {
		name = l.token(call.Name)
		for _, arg := range l.arguments(call) {
			n, err := strconv.Atoi(l.leaf(arg).Text)
			if err != nil {
				n = -1
			}
			sizes = append(sizes, n)
		}
	}
	if field.Kind, ok = kinds[strings.ToUpper(name.Text)]; !ok {
		l.errorf(l.span(e), "unknown type %q%s", l.span(e).Text(), program.DidYouMean(name.Text, maps.Keys(kinds)))
		return field, false
	}
	if len(sizes) == 0 {
		return field, true
	}
	field.Length, field.Decimals = sizes[0], append(sizes, 0)[1]
	isDecimal := (name.Is("DECIMAL") || name.Is("NUMERIC")) && len(sizes) <= 2 && field.Length <= format.MaxDigits
	if field.Length < 1 || field.Decimals < 0 || field.Decimals > field.Length || !isDecimal && (field.Kind != format.String || len(sizes) > 1) {
		l.errorf(l.span(e), "a size is VARCHAR(n) or DECIMAL(digits, decimals), with %d digits at most", format.MaxDigits)
		return field, false
	}
	return field, true
}

// cast converts a value. One that the type cannot hold is null if lenient is set, and otherwise stops the run.
func (l *lowering) cast(e, typeName sqlparser.Expr, lenient bool, s *scope) fn.Expr {
	x := l.value(e, s)
	field, ok := l.target(typeName)
	if !ok {
		return fn.Null
	}
	x = l.convert(e, x, field.Kind)
	from, to := x.Type().Kind, field.Kind
	var converted fn.Expr
	switch {
	case from == format.Null:
		return fn.Constant(to, nil)
	case to == format.String && field.Length > 0:
		return builtIn("left").Call([]fn.Expr{fn.Text(x), fn.Int(field.Length)}, fn.NoData)
	case to == format.String:
		return fn.Text(x)
	case from == to || from.Numeric() && to.Numeric():
		converted = x
	case from == format.String && to.Numeric():
		converted = fn.NumberFromText(x, l.observer(s))
	case from == format.String && to == format.Boolean:
		word := builtIn("lower").Call([]fn.Expr{fn.Trim(x)}, fn.NoData)
		converted = fn.Case(fn.Null,
			fn.When{Test: fn.In(word, fn.Str("true"), fn.Str("1")), Then: fn.True},
			fn.When{Test: fn.In(word, fn.Str("false"), fn.Str("0")), Then: fn.False})
	case from == format.String && to == format.Date:
		converted = fn.DateFromText(x)
	case from == format.Boolean && to.Numeric():
		converted = fn.Strict(fn.If(x, fn.Int(1), fn.Int(0)), x)
	case from.Numeric() && to == format.Boolean:
		converted = fn.Compare(x, fn.NotEqual, fn.Int(0))
	default:
		return l.errorf(l.span(e), "%s cannot be cast to %s", from.Noun(), to.Noun())
	}
	value, fits := fn.Fit(converted, field)
	if value = fn.If(fits, value, fn.Null); lenient || from != format.String && fits == fn.True {
		return value
	}
	stop := fn.Stop(value.Type(), fn.Str(l.span(e).String()+": '"), x,
		fn.Str("' cannot be cast to "+l.span(typeName).Text()+"; TRY_CAST gives null instead"))
	return fn.If(fn.And(fn.IsNull(value), fn.IsNotNull(x)), stop, value)
}
