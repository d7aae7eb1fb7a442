package duck

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// Describe returns how to read a table of the host's. A view has no Row, since it may give its rows in another order each time.
func (s *Session) Describe(ctx context.Context, at execute.Place) (*execute.Held, error) {
	if at.Table == nil {
		return nil, errors.New("only Spark reads Parquet in place; give the file's path")
	}
	held := &execute.Held{From: sqlgen.DuckDB.Quote(at.Table...)}
	rows, err := s.conn.QueryContext(ctx, "SELECT * FROM "+held.From+" LIMIT 0")
	if duckErr, ok := errors.AsType[*duckdb.Error](err); ok && duckErr.Type == duckdb.ErrorTypeCatalog {
		return nil, execute.ErrNoTable
	} else if err != nil {
		return nil, s.explain(ctx, err)
	}
	columns, err := rows.ColumnTypes()
	if err = errors.Join(err, rows.Err(), rows.Close()); err != nil {
		return nil, err
	}
	for _, column := range columns {
		held.Columns = append(held.Columns, describe(column))
	}
	var views int
	err = s.conn.QueryRowContext(ctx, "SELECT count(*) FROM duckdb_views() WHERE lower(view_name) = lower(?)", at.Table[len(at.Table)-1]).Scan(&views)
	if views == 0 {
		held.Row = "row_number() OVER ()"
	}
	return held, s.explain(ctx, err)
}

// describe gives a float no Kind, since the loader reads its digits sooner than DuckDB does.
func describe(column *sql.ColumnType) execute.HeldColumn {
	c := execute.HeldColumn{Name: column.Name(), Type: column.DatabaseTypeName(), Value: sqlgen.Name(column.Name())}
	var precision int
	switch strings.TrimPrefix(c.Type, "U") {
	case "VARCHAR", "ENUM":
		c.Kind = format.String
	case "BOOLEAN":
		c.Kind = format.Boolean
	case "DATE":
		c.Kind = format.Date
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT":
		c.Kind = format.Integer
	default:
		if _, err := fmt.Sscanf(c.Type+"\n", "DECIMAL(%d,%d)\n", &precision, &c.Scale); err == nil {
			c.Kind = format.Number
		}
	}
	if c.Kind == format.String || c.Kind == format.Null {
		c.Value = "(CAST(" + c.Value + " AS VARCHAR) COLLATE C)"
	}
	return c
}

// Cells returns the rows of a table for the loader. The caller must close them.
func (s *Session) Cells(ctx context.Context, held *execute.Held) (*sql.Rows, error) {
	cells := make([]string, len(held.Columns))
	for i, column := range held.Columns {
		if cells[i] = sqlgen.Name(column.Name); !slices.Contains([]string{"FLOAT", "DOUBLE"}, column.Type) {
			cells[i] = fmt.Sprintf("CAST(%s AS VARCHAR) AS %[1]s", cells[i])
		}
	}
	rows, err := s.conn.QueryContext(ctx, "SELECT "+strings.Join(cells, ", ")+" FROM "+held.From)
	return rows, s.explain(ctx, err)
}
