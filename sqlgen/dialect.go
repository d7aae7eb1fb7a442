// Package sqlgen turns a plan into SQL. It knows no source language.
package sqlgen

import (
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Dialect is one engine's SQL. Operations hold their own differences, under its Name.
type Dialect struct {
	Name string
	// kinds names the type of each kind that is no number.
	kinds map[format.Kind]string
	// expand is the template that gives a row for each of its values that is not null.
	expand *fn.Op
}

// DuckDB is the dialect of the embedded engine.
var DuckDB = &Dialect{
	Name: "duckdb",
	kinds: map[format.Kind]string{
		format.Null: "BOOLEAN", format.Boolean: "BOOLEAN", format.String: "VARCHAR",
		format.Date: "DATE", format.Period: "VARCHAR", format.Interval: "VARCHAR", format.Duration: "VARCHAR",
	},
	expand: &fn.Op{SQL: "unnest(list_filter([{0...}], lambda v: v IS NOT NULL))"},
}

var dialects = []*Dialect{DuckDB}

// DialectNames returns the names of the dialects that there are.
func DialectNames() (names []string) {
	for _, d := range dialects {
		names = append(names, d.Name)
	}
	return names
}

// DialectNamed returns the dialect with a name, in any letter case, or nil.
func DialectNamed(name string) *Dialect {
	for _, d := range dialects {
		if strings.EqualFold(d.Name, name) {
			return d
		}
	}
	return nil
}

// Name quotes any text as an identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// String quotes any text as a string constant.
func String(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, "\x00") {
		return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
	}
	return quoted
}

// Type returns the SQL type that holds t.
func (d *Dialect) Type(t format.Type) string {
	switch {
	case t.List:
		return d.Type(t.Plain()) + "[]"
	case t.Codes != nil:
		return "ENUM(" + join(t.Codes.Values, ", ", String) + ")"
	case !t.Kind.Numeric():
		return d.kinds[t.Kind]
	}
	switch t.Storage() {
	case format.Int32:
		return "INTEGER"
	case format.Int64:
		return "BIGINT"
	case format.Float64:
		return "DOUBLE"
	default:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.StoredPrecision(), t.Scale())
	}
}

// literal returns a constant that the engine reads as its type, or one narrower of the same scale.
func (d *Dialect) literal(l *fn.Literal) fragment {
	t := l.Type()
	cast := func(sql string) fragment { return fragment{sql: "CAST(" + sql + " AS " + d.Type(t) + ")"} }
	switch v := l.Value.(type) {
	case nil:
		return cast("NULL")
	case bool:
		return fragment{sql: strings.ToUpper(format.Text(v))}
	case decimal.Decimal:
		number := fragment{sql: v.StringFixed(int32(t.Scale()))}
		switch t.Storage() {
		case format.Int64, format.Decimal128:
			return cast(number.sql)
		case format.Float64:
			number.sql = v.String() + "e0"
		}
		if v.IsNegative() {
			number.precedence = fn.Unary
		}
		return number
	}
	if text := String(format.Text(l.Value)); t.Kind == format.Date {
		return cast(text)
	}
	return fragment{sql: String(l.Value.(string))}
}

// GoDispatcher returns the name of the SQL function through which the embedded
// engine calls the Go functions of one kind of result. Its first argument is a function's name.
func GoDispatcher(result format.Kind) string { return "edit_go_" + strings.ToLower(result.String()) }

func (d *Dialect) template(call *fn.Call) string {
	if f := call.Op.Go; f != nil {
		name := strings.ReplaceAll(String(f.Name), "{", "' || chr(123) || '")
		if len(call.Args) > 0 {
			name += ", {0...}"
		}
		return GoDispatcher(call.Type().Kind) + "(" + name + ")"
	}
	if sql, ok := call.Op.Dialects[d.Name]; ok {
		return sql
	}
	return call.Op.SQL
}

func join[T any](items []T, separator string, text func(T) string) string {
	var b strings.Builder
	for i, item := range items {
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(text(item))
	}
	return b.String()
}
