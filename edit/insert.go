package edit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// A Target is a dataset and the table that takes its records. Each field goes
// into the column of its name, in any letter case.
type Target struct {
	Dataset *Dataset
	// Table is written as "errors" or "schema.errors". It must exist.
	Table string
	// Driver need only be set for one that sqlgen.DriverOf gets wrong, such as a wrapped one.
	Driver sqlgen.Driver
}

// Into returns d as a Target for Insert.
func (d *Dataset) Into(table string) Target { return Target{Dataset: d, Table: table} }

// Insert adds the records of datasets to tables, through any database/sql driver, in one transaction.
func Insert(ctx context.Context, db *sql.DB, targets ...Target) error {
	driver := reflect.TypeOf(db.Driver())
	if driver.Kind() == reflect.Pointer {
		driver = driver.Elem()
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // after a commit it does nothing
	for _, t := range targets {
		if t.Driver == (sqlgen.Driver{}) {
			t.Driver = sqlgen.DriverOf(driver.PkgPath())
		}
		if err := t.insert(ctx, tx); err != nil {
			return fmt.Errorf("cannot insert into %s: %w", t.Table, err)
		}
	}
	return tx.Commit()
}

func (t Target) insert(ctx context.Context, tx *sql.Tx) error {
	columns, err := t.columns(ctx, tx)
	if err != nil {
		return err
	}
	var statement *sql.Stmt // the transaction closes it
	var cells []any
	done, size := int64(0), int64(max(t.Driver.Parameters/len(columns), 1))
	for row, err := range t.Dataset.rows(ctx) {
		if err != nil {
			return err
		}
		rows := min(size, t.Dataset.Len-done)
		if cells = append(cells, row...); int64(len(cells)) < rows*int64(len(columns)) {
			continue
		}
		if statement == nil || rows < size {
			if statement, err = tx.PrepareContext(ctx, t.Driver.Insert(t.Table, columns, int(rows))); err != nil {
				return err
			}
		}
		if _, err := statement.ExecContext(ctx, cells...); err != nil {
			return fmt.Errorf("records %d to %d: %w", done+1, done+rows, err)
		}
		done, cells = done+rows, cells[:0]
	}
	return nil
}

// columns returns the table's own spelling of each field.
func (t Target) columns(ctx context.Context, tx *sql.Tx) ([]string, error) {
	if t.Dataset.err != nil {
		return nil, t.Dataset.err
	}
	rows, err := tx.QueryContext(ctx, t.Driver.Columns(t.Table))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err := errors.Join(err, rows.Err()); err != nil {
		return nil, err
	}
	columns := make([]string, len(t.Dataset.Fields))
	fields, _ := (&format.Format{Fields: t.Dataset.Fields}).Headings().Match(names)
	for i, field := range fields {
		if field >= 0 {
			columns[field] = names[i]
		}
	}
	for i, column := range columns {
		if column == "" {
			return nil, fmt.Errorf("it has no column for %s", t.Dataset.Fields[i].Name)
		}
	}
	return columns, nil
}
