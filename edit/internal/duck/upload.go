package duck

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// Upload stores rows from another engine, and returns the SQL that reads them. A session can do so once.
func (s *Session) Upload(ctx context.Context, columns []execute.Column, rows iter.Seq2[[]format.Value, error]) (string, error) {
	// They go in as text, since the appender does not convert numbers exactly.
	texts, cells := make([]string, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		name := sqlgen.Name(c.Name)
		texts[i], cells[i] = name+" VARCHAR", fmt.Sprintf("CAST(%s AS %s) AS %[1]s", name, sqlgen.DuckDB.Type(c.Type))
	}
	if err := s.Exec(ctx, "CREATE TEMP TABLE _upload ("+strings.Join(texts, ", ")+")"); err != nil {
		return "", err
	}
	return "(SELECT " + strings.Join(cells, ", ") + " FROM _upload)", s.conn.Raw(func(conn any) (err error) {
		appender, err := duckdb.NewAppender(conn.(driver.Conn), "temp", "main", "_upload")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, appender.Close()) }()
		values := make([]driver.Value, len(columns))
		for row, err := range rows {
			if err != nil {
				return err
			}
			for i, cell := range row {
				if values[i] = nil; cell != nil {
					values[i] = format.Text(cell)
				}
			}
			if err := appender.AppendRow(values...); err != nil {
				return err
			}
		}
		return nil
	})
}
