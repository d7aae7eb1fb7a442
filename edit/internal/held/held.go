// Package held reads in place the tables that an engine already holds. They get
// the verdict of a file with the same cells: strings are trimmed, empty ones are null, and periods are respelt.
package held

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// A Table is held data, with its columns matched to a format.
type Table struct {
	*execute.Held
	format  *format.Format
	columns []load.Column
}

// Match finds the columns of a format's fields.
func Match(h *execute.Held, f *format.Format) (*Table, error) {
	header := make([]string, len(h.Columns))
	for i, column := range h.Columns {
		header[i] = column.Name
	}
	columns, err := load.Match(header, f)
	return &Table{h, f, columns}, err
}

// Unsuitable returns an error that names each column whose type does not suit its field, or nil.
func (t *Table) Unsuitable() error {
	var faults []string
	for _, c := range t.columns[:len(t.format.Fields)] {
		if c.Cell >= 0 && !suits(t.Columns[c.Cell].Kind, c.Kind) {
			faults = append(faults, fmt.Sprintf("the column %s is of type %s, but its field is %s", t.Columns[c.Cell].Name, t.Columns[c.Cell].Type, c.Kind.Noun()))
		}
	}
	if faults == nil {
		return nil
	}
	return fmt.Errorf("%s; a view can convert it", strings.Join(faults, "; "))
}

// IsExact reports whether Read cannot refuse the table for the types or the decimals of its columns.
func (t *Table) IsExact() bool {
	return t.Unsuitable() == nil && !slices.ContainsFunc(t.columns, func(c load.Column) bool {
		return c.Kind == format.Integer && c.Cell >= 0 && t.Columns[c.Cell].Scale != 0
	})
}

func suits(column, field format.Kind) bool {
	_, alike := format.CommonKind(column, field)
	return alike && column != format.Null || field.IsSpelt() && slices.Contains([]format.Kind{format.String, format.Integer, format.Date}, column)
}

// A reading is the work of Read.
type reading struct {
	*Table
	dialect *sqlgen.Dialect
	fetch   func(program.Query) ([][]format.Value, error)
	program.Frame
	// stored has the columns that a run reads.
	stored []program.Def
	notes  []string
}

// Read describes the table by going over it, and returns it as a run reads it, with notes on what was assumed.
func (t *Table) Read(ctx context.Context, executor *execute.Executor) (*load.Loaded, error) {
	r := &reading{Table: t, dialect: executor.Dialect(), fetch: executor.Fetcher(ctx)}
	cells, row := r.scan()
	rows, facts, err := r.measure(cells)
	if err != nil {
		return nil, err
	}
	table := &program.Table{Size: program.Size{Most: float64(rows), Exact: true}, Row: r.store(row), Unordered: t.Row == ""}
	table.Stretches = load.TypedStretches(&t.format.Layout)
	for i, c := range t.columns {
		field, err := r.field(c, cells[i], facts[i], rows)
		if err != nil {
			return nil, err
		}
		table.Fields = append(table.Fields, field)
	}
	if r.stored == nil {
		r.store(r.Let("one", fn.Stored(fn.Int(1), fn.PositionType)))
	}
	script, err := sqlgen.NewGenerator(r.dialect, sqlgen.Storage{None: true}).Script(program.Query{Rel: r.Rel, Defs: r.stored})
	if table.From = "(" + script.Select + ") AS _table"; err != nil {
		return nil, err
	}
	table.UniqueKeys, err = r.hasUniqueKeys(table, facts)
	return &load.Loaded{Table: table, Notes: r.notes}, err
}

// scan returns the cell of each column as the engine gives it, and the position of its row.
func (r *reading) scan() (cells []fn.Expr, row fn.Expr) {
	scan := program.NewScan(&program.Table{Size: program.Size{Most: program.MaxRows}})
	items := []string{"1 AS _one"}
	read := func(sql string, t format.Type) fn.Expr {
		name := fmt.Sprint("c", len(items))
		items = append(items, sql+" AS "+name)
		return scan.Read("cell", name, t)
	}
	for i, c := range r.columns {
		if c.Cell < 0 {
			cells = append(cells, fn.Constant(c.Kind, nil))
			continue
		}
		column := r.Columns[c.Cell]
		t := format.Type{Kind: max(column.Kind, format.Boolean)}
		if column.Kind.Numeric() {
			t = format.Digits(format.Number, 1, 0) // until it is measured, nothing is computed with it
		} else if column.Kind == format.Null {
			t = fn.StringType
		}
		cell := read(column.Value, t)
		if t.Kind != format.String && (c.Kind == format.String || c.Kind.IsSpelt()) {
			cell = fn.Stored(cell, fn.StringType)
		}
		if i < len(r.format.Fields) { // a carried column keeps its text
			cell = r.withoutMissing(cell, c)
		}
		cells = append(cells, cell)
	}
	if row = fn.Null; r.Row != "" {
		row = read(r.Row, program.RowType)
	}
	r.Rel, scan.Table.From = scan, "(SELECT "+strings.Join(items, ", ")+" FROM "+r.From+") AS _held"
	return cells, row
}

// withoutMissing makes null the cells that the layout calls MISSING.
func (r *reading) withoutMissing(cell fn.Expr, c load.Column) fn.Expr {
	kind, compared := cell.Type().Kind, cell
	if kind == format.String {
		compared = fn.TrimCell(cell)
	}
	var markers []fn.Expr
	for _, text := range slices.Concat(c.Missing, r.format.Layout.Missing) {
		if value, err := format.Parse(kind, text); err == nil {
			markers = append(markers, fn.Eq(compared, fn.Constant(kind, value)))
		}
	}
	return fn.If(fn.Or(markers...), fn.Null, cell)
}

// store makes x a column of the table, and returns its name; none if it is null.
func (r *reading) store(x fn.Expr) string {
	if fn.IsNullLiteral(x) {
		return ""
	}
	r.stored = append(r.stored, program.Define(fmt.Sprint("c", len(r.stored)), x))
	return r.stored[len(r.stored)-1].Column.Name
}

func (r *reading) field(c load.Column, cell fn.Expr, f facts, rows int) (field program.StoredField, err error) {
	field = program.StoredField{Name: c.Name, Type: format.Type{Kind: c.Kind}, Complete: number(f.present) == rows, Longest: number(f.longest)}
	switch {
	case fn.IsNullLiteral(cell) || c.Kind.Numeric() && f.most == nil:
		cell = fn.Constant(c.Kind, nil)
		field.Type = cell.Type()
	case c.Kind.Numeric():
		if field.Type, err = r.numberType(c, f); err != nil {
			return field, err
		}
		if !field.Type.IsApproximate() {
			cell = fn.Stored(cell, field.Type)
		} else if c.Length > 0 {
			cell = r.withinLength(cell, c, &field)
		} else {
			cell, r.notes = fn.Stored(cell, field.Type), append(r.notes, load.Approximate(c.Name))
		}
	case c.Kind == format.Date && (!isDate(f.least) || !isDate(f.most)):
		within := fn.And(fn.Compare(cell, fn.GreaterOrEqual, fn.Constant(format.Date, "0001-01-01")), fn.Compare(cell, fn.LessOrEqual, fn.Constant(format.Date, "9999-12-31")))
		field.Mistyped, cell = r.store(textUnless(within, cell)), fn.If(within, cell, fn.Null)
	case c.Kind.IsSpelt():
		return field, r.respell(cell, &field)
	case f.padded == true && !c.Verbatim:
		cell, field.Complete = fn.NotEmpty(fn.TrimCell(cell)), false
	}
	field.Column = r.store(cell)
	return field, nil
}

func (r *reading) numberType(c load.Column, f facts) (format.Type, error) {
	column, bound := r.Columns[c.Cell], 0.0
	for _, text := range []format.Value{f.least, f.most} {
		extreme, err := decimal.NewFromString(format.Text(text))
		if bound = max(bound, fn.Constant(c.Kind, extreme).Type().Bound()); err != nil || math.IsInf(bound, 0) {
			return format.Type{}, fmt.Errorf("the column %s has a value that is infinite, or past 1e308", column.Name)
		}
	}
	decimals := max(number(f.decimals), 0)
	if decimals > 0 && c.Kind == format.Integer {
		return format.Type{}, fmt.Errorf("the column %s has decimals, but its field is %s", column.Name, c.Kind.Noun())
	}
	return format.Exact(c.Kind, bound, decimals), nil
}

// withinLength sets aside the numbers that are too long for their field. The run could not tell them once they were floats.
func (r *reading) withinLength(cell fn.Expr, c load.Column, field *program.StoredField) fn.Expr {
	most := decimal.New(1, int32(c.Length-c.Decimals)).Sub(decimal.New(1, -int32(c.Decimals)))
	fits := fn.And(
		fn.Compare(fn.Decimals(cell), fn.LessOrEqual, fn.Int(c.Decimals)),
		fn.Compare(cell, fn.GreaterOrEqual, fn.Constant(c.Kind, most.Neg())),
		fn.Compare(cell, fn.LessOrEqual, fn.Constant(c.Kind, most)))
	field.Type, field.Overlong = c.DeclaredType(), r.store(textUnless(fits, cell))
	return fn.If(fits, fn.Stored(cell, field.Type), fn.Null)
}

// textUnless returns the text of a cell, or null if it passes a test.
func textUnless(test, cell fn.Expr) fn.Expr {
	return fn.If(test, fn.Null, fn.Stored(cell, fn.StringType))
}

// isDate reports whether a text, unless null, is a date that a file could have. A database also has infinity, and years BC.
func isDate(text format.Value) bool {
	_, ok := format.ParseYearFirst([]byte(format.Text(text)))
	return ok || text == nil
}

// respell stores a field of periods, or the like, by reading here each different text that it has.
func (r *reading) respell(cell fn.Expr, field *program.StoredField) error {
	const most = 100_000
	texts := program.NewAggregate(program.NewFilter(r.Rel, fn.IsNotNull(cell)), program.Define("text", cell))
	numbered := &program.Frame{Rel: texts}
	early := fn.Compare(numbered.Position(program.Ascending(texts.Keys[0].Column)), fn.LessOrEqual, fn.Int(most+1))
	rows, err := r.fetch(program.Query{Rel: program.NewFilter(numbered.Rel, early), Defs: program.DefineAll(program.Columns(texts.Keys))})
	if err != nil {
		return err
	} else if len(rows) > most {
		return fmt.Errorf("%s has more than %d different values, which is the limit for %s in a table", field.Name, most, field.Type.Kind.Noun())
	}
	var odd [][]fn.Expr
	for _, row := range rows {
		text := format.Text(row[0])
		switch value, err := format.Parse(field.Type.Kind, r.format.Layout.Respell(text)); {
		case strings.TrimSpace(text) == "":
			odd, field.Complete = append(odd, []fn.Expr{fn.Str(text), fn.Null, fn.Null}), false
		case err != nil:
			odd = append(odd, []fn.Expr{fn.Str(text), fn.Null, fn.Str(strings.TrimSpace(text))})
		case value != text:
			odd = append(odd, []fn.Expr{fn.Str(text), fn.Str(format.Text(value)), fn.Null})
		}
	}
	if odd != nil {
		text, value, mistyped := program.NewColumn("text", fn.StringType), program.NewColumn("value", fn.StringType), program.NewColumn("mistyped", fn.StringType)
		r.Rel = program.NewJoin(program.Lookup, r.Rel, program.NewValues([]*program.Column{text, value, mistyped}, odd), fn.Eq(cell, text))
		cell, field.Mistyped = fn.If(fn.IsNull(text), cell, value), r.store(mistyped)
	}
	field.Column = r.store(cell)
	return nil
}
