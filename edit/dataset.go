package edit

import (
	"context"
	"fmt"
	"iter"
	"reflect"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/importers/records"
	"github.com/editgo/edit-go/program"
)

// A Dataset is one result of a run. It can be read until the run's Result is closed.
type Dataset struct {
	Structure
	// Len is the number of records.
	Len int64

	result *Result
	plan   *program.Dataset
	err    error
}

func typedCell(f program.Field) fn.Expr { return fn.Cast(f.Value, f.Value.Type().Plain()) }

// Rows returns the records in order, with a value for each of Fields: nil for
// null, a string (also for a date or period), a bool, an int64 for an Integer, or a decimal.Decimal for a
// Number and for an Integer that no int64 holds.
func (d *Dataset) Rows() iter.Seq2[[]any, error] {
	if d.err != nil {
		return func(yield func([]any, error) bool) { yield(nil, d.err) }
	}
	return d.rows(d.result.ctx)
}

func (d *Dataset) rows(ctx context.Context) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		for row, err := range d.result.executor.Rows(ctx, d.plan.Query(typedCell)) {
			for i, cell := range row {
				if n, ok := cell.(decimal.Decimal); ok && d.plan.Fields[i].Kind == format.Integer && n.BigInt().IsInt64() {
					row[i] = n.IntPart()
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// Records returns the records of d as structs, whose fields are named as for
// Structs and must all be in d. Null becomes a nil pointer or a zero value. A
// value that its Go field cannot hold is an error.
func Records[T any](d *Dataset) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		columns, indexes, err := d.columnsFor(reflect.TypeFor[T]())
		if err != nil {
			yield(zero, err)
			return
		}
		for row, err := range d.Rows() {
			var record T
			for i := 0; err == nil && i < len(columns); i++ {
				var field reflect.Value
				if field, err = reflect.ValueOf(&record).Elem().FieldByIndexErr(indexes[i]); err == nil {
					err = format.Assign(field, row[columns[i]])
				}
				if err != nil {
					err = fmt.Errorf("%s: %w", d.Fields[columns[i]].Name, err)
				}
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// columnsFor returns, for each column of a struct type, its position in d and its index in the struct.
func (d *Dataset) columnsFor(t reflect.Type) (columns []int, indexes [][]int, err error) {
	if d.err != nil {
		return nil, nil, d.err
	}
	if t.Kind() != reflect.Struct {
		return nil, nil, fmt.Errorf("a %s is not a struct", t)
	}
	names, indexes := records.Columns(t)
	columns, _ = (&format.Format{Fields: d.Fields}).Headings().Match(names)
	for i, column := range columns {
		if column < 0 {
			return nil, nil, fmt.Errorf("%s has no field %s", d.Name, names[i])
		}
	}
	return columns, indexes, nil
}
