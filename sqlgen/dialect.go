// Package sqlgen turns a plan into SQL. It knows no source language.
package sqlgen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Dialect is one engine's SQL. The templates of operations are DuckDB's, and
// another dialect holds only how it differs.
type Dialect struct {
	// Name is for flags, and Title for messages.
	Name, Title string
	// Settings has the statements that must start a session.
	Settings []string
	// Compiles is that of program.Binding.
	Compiles bool
	// MostAggregates, if set, is how many one SELECT can compute, or compute well.
	MostAggregates int

	// native is set if the templates are its own. It then has lambdas and codes, and calls Go.
	native bool
	// spellings, by the key that Dialect.spelling describes, has the template that
	// stands for a function or type in DuckDB's templates, or for a named operation.
	// In the last, {usual} is how it would be spelt without one.
	spellings map[string]string
	// alike lists the functions that need no spelling. Any other is one that the engine lacks.
	alike []string
	// rewrites has, by name, the operations that a template cannot spell. Each returns nil if the engine lacks it.
	rewrites map[string]func(*fn.Call) *fn.Call

	// name and text quote an identifier and a string, and list makes the type of
	// a list from that of its items. Unless set, they are DuckDB's.
	name, text, list func(string) string
	// float makes a constant of a float's digits.
	float func(digits string) string
	// temporary starts a statement that makes a table for this session, and drop one that ends it.
	temporary, drop string
	// inserts is set if such a table can be filled by several statements.
	inserts bool
	// systemColumns has the names that no column of a table can have.
	systemColumns []string
	// collate follows a string that is sorted.
	collate string
	// fence follows a SELECT whose expressions the engine would otherwise copy to each use of their names.
	fence string
	// gathered follows the WHERE of a filter that has a statement of its own.
	gathered string
	// materialized follows the AS of a named query that is to be computed once.
	materialized string
	// joinsNeedles is set if a join finds a value in a relation more surely than IN does.
	joinsNeedles bool
	// fewNeedles is the most rows of a table for which IN is still the better.
	fewNeedles float64
	// sortsOutputs is set if a name anywhere in ORDER BY is first taken for an output of the SELECT.
	sortsOutputs bool
	// anyOrder is the ORDER BY of a window that needs none, if the engine asks for one.
	anyOrder string
}

// DuckDB is the dialect of the embedded engine.
var DuckDB = &Dialect{
	Name: "duckdb", Title: "DuckDB", native: true,
	float:     func(digits string) string { return digits + "e0" },
	temporary: "CREATE TEMP TABLE ", drop: "DROP TABLE ", inserts: true,
}

var dialects = []*Dialect{DuckDB, Postgres, Spark}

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

// Name quotes any text as an identifier of DuckDB's.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// String quotes any text as a string constant of DuckDB's.
func String(s string) string {
	quoted := "'" + strings.ReplaceAll(s, "'", "''") + "'"
	if strings.Contains(s, "\x00") {
		return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
	}
	return quoted
}

// Quote returns the identifier that has some parts, such as a schema and a table.
func (d *Dialect) Quote(parts ...string) string {
	if d.name == nil {
		return join(parts, ".", Name)
	}
	return join(parts, ".", d.name)
}

// Text returns any text as a string constant.
func (d *Dialect) Text(s string) string {
	if d.text == nil {
		return String(s)
	}
	return d.text(s)
}

// Type returns the SQL type that holds t.
func (d *Dialect) Type(t format.Type) string {
	name := "VARCHAR"
	switch {
	case t.List && d.list != nil:
		return d.list(d.Type(t.Plain()))
	case t.List:
		return d.Type(t.Plain()) + "[]"
	case t.Codes != nil:
		return "ENUM(" + join(t.Codes.Values, ", ", String) + ")"
	case t.Kind == format.Null || t.Kind == format.Boolean:
		name = "BOOLEAN"
	case t.Kind == format.Date:
		name = "DATE"
	case !t.Kind.Numeric():
	case t.Storage() == format.Int32:
		name = "INTEGER"
	case t.Storage() == format.Int64:
		name = "BIGINT"
	case t.Storage() == format.Float64:
		name = "DOUBLE"
	default:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.StoredPrecision(), t.Scale())
	}
	return cmp.Or(d.spellings[name], name)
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
			number.sql = d.float(v.String())
		}
		if v.IsNegative() {
			number.precedence = fn.Unary
		}
		return number
	}
	if text := d.Text(format.Text(l.Value)); t.Kind == format.Date {
		return cast(text)
	}
	return fragment{sql: d.Text(l.Value.(string))}
}

// GoDispatcher returns the name of the SQL function through which the embedded
// engine calls the Go functions of one kind of result. Its first argument is a function's name.
func GoDispatcher(result format.Kind) string { return "edit_go_" + strings.ToLower(result.String()) }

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
