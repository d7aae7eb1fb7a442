package duck

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// A hostTable is a table or view that the host has in its database.
type hostTable struct {
	*Session
	from    string
	columns []*sql.ColumnType
}

// Table reads a table of the host's in place, if its columns hold the format's
// fields as they are. If not, as with floats or numbers in text, it returns
// the table's rows for the loader, and the caller must close them.
func (s *Session) Table(ctx context.Context, path []string, f *format.Format) (*program.Table, *sql.Rows, error) {
	quoted := make([]string, len(path))
	for i, part := range path {
		quoted[i] = sqlgen.Name(part)
	}
	t := &hostTable{Session: s, from: strings.Join(quoted, ".")}
	if err := t.describe(ctx); err != nil {
		return nil, nil, err
	}
	header := make([]string, len(t.columns))
	for i, column := range t.columns {
		header[i] = column.Name()
	}
	columns, err := load.Match(header, f)
	if err != nil {
		return nil, nil, err
	}

	// A view may give its rows in another order each time, and ROW must hold throughout a run.
	var views int
	err = s.conn.QueryRowContext(ctx, "SELECT count(*) FROM duckdb_views() WHERE lower(view_name) = lower(?)", path[len(path)-1]).Scan(&views)
	if err != nil {
		return nil, nil, s.explain(ctx, err)
	}
	if views == 0 && f.Layout.Missing == nil && !slices.ContainsFunc(columns[:len(f.Fields)], t.needsLoading) {
		table, err := t.inPlace(ctx, columns)
		return table, nil, err
	}
	cells := make([]string, len(t.columns))
	for i, column := range t.columns {
		if cells[i] = sqlgen.Name(column.Name()); !slices.Contains([]string{"FLOAT", "DOUBLE"}, column.DatabaseTypeName()) {
			cells[i] = fmt.Sprintf("CAST(%s AS VARCHAR) AS %[1]s", cells[i])
		}
	}
	rows, err := s.conn.QueryContext(ctx, "SELECT "+strings.Join(cells, ", ")+" FROM "+t.from)
	return nil, rows, s.explain(ctx, err)
}

func (t *hostTable) describe(ctx context.Context) error {
	rows, err := t.conn.QueryContext(ctx, "SELECT * FROM "+t.from+" LIMIT 0")
	if duckErr, ok := errors.AsType[*duckdb.Error](err); ok && duckErr.Type == duckdb.ErrorTypeCatalog {
		return errors.New("the database has no such table")
	} else if err != nil {
		return t.explain(ctx, err)
	}
	defer rows.Close()
	if t.columns, err = rows.ColumnTypes(); err != nil {
		return err
	}
	return rows.Err()
}

// kind returns what a column holds exactly, or Null, and its decimals.
func kind(column *sql.ColumnType) (kind format.Kind, scale int) {
	var precision int
	switch name := column.DatabaseTypeName(); strings.TrimPrefix(name, "U") {
	case "VARCHAR", "ENUM":
		return format.String, 0
	case "BOOLEAN":
		return format.Boolean, 0
	case "DATE":
		return format.Date, 0
	case "TINYINT", "SMALLINT", "INTEGER", "BIGINT":
		return format.Integer, 0
	default:
		if _, err := fmt.Sscanf(name+"\n", "DECIMAL(%d,%d)\n", &precision, &scale); err != nil {
			return format.Null, 0
		}
	}
	if scale == 0 {
		return format.Integer, 0
	}
	return format.Number, scale
}

func (t *hostTable) needsLoading(c load.Column) bool {
	if c.Cell < 0 {
		return true
	}
	held, _ := kind(t.columns[c.Cell])
	return c.Missing != nil || held != c.Kind && (held != format.Integer || c.Kind != format.Number)
}

// Trimming is slow, so it is kept for the columns in which some cell is empty or starts or ends with a blank.
const (
	trimmed     = "nullif(trim(%s, " + fn.Blanks + "), '')"
	mayBePadded = "bool_or(%s < '!' OR starts_with(%[1]s, chr(160)) OR ends_with(%[1]s, ' ') OR ends_with(%[1]s, chr(9)) OR " +
		"ends_with(%[1]s, chr(10)) OR ends_with(%[1]s, chr(13)) OR ends_with(%[1]s, chr(160))) IS TRUE"
)

// inPlace describes the table by one pass over it. Strings are trimmed,
// empty ones are null, and collations are dropped, so that it gets the verdict
// of a file with the same cells.
func (t *hostTable) inPlace(ctx context.Context, columns []load.Column) (*program.Table, error) {
	cells, measures := make([]string, len(columns)), []string{"count(*)"}
	for i, c := range columns {
		size, padded := "0", "false"
		switch cells[i] = sqlgen.Name(t.columns[c.Cell].Name()); {
		case c.Kind == format.String:
			cells[i] = "(CAST(" + cells[i] + " AS VARCHAR) COLLATE C)"
			size, padded = "max(length("+cells[i]+"))", fmt.Sprintf(mayBePadded, cells[i])
		case c.Kind.Numeric():
			size = fmt.Sprintf("greatest(max(%s) * 1::HUGEINT, min(%[1]s) * -1::HUGEINT)", cells[i])
			if _, scale := kind(t.columns[c.Cell]); scale > 0 {
				size = fmt.Sprintf("greatest(max(%s), -min(%[1]s))", cells[i])
			}
		}
		measures = append(measures, "count("+cells[i]+")", "coalesce(CAST("+size+" AS VARCHAR), '0')", padded)
	}
	var rows int64
	counts, sizes, targets := make([]int64, len(columns)), make([]string, len(columns)), []any{&rows}
	padded := make([]bool, len(columns))
	for i := range columns {
		targets = append(targets, &counts[i], &sizes[i], &padded[i])
	}
	if err := t.conn.QueryRowContext(ctx, "SELECT "+strings.Join(measures, ", ")+" FROM "+t.from).Scan(targets...); err != nil {
		return nil, t.explain(ctx, err)
	}

	table := &program.Table{Size: program.Size{Most: float64(rows), Exact: true}, Row: store.RowColumn}
	for i, c := range columns {
		size, err := format.ParseNumber([]byte(sizes[i]), '.')
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		field := program.StoredField{Name: c.Name, Column: store.ColumnName(i), Type: format.Type{Kind: c.Kind}, Complete: counts[i] == rows}
		if _, scale := kind(t.columns[c.Cell]); c.Kind.Numeric() {
			field.Type = format.Exact(c.Kind, size.Type(c.Kind).Bound(), scale)
		} else {
			field.Longest = int(size.Low)
		}
		if padded[i] && !c.Verbatim {
			cells[i], field.Complete = fmt.Sprintf(trimmed, cells[i]), false
		}
		table.Fields = append(table.Fields, field)
		cells[i] = fmt.Sprintf("CAST(%s AS %s) AS %s", cells[i], sqlgen.DuckDB.Type(field.Type), field.Column)
	}
	table.From = fmt.Sprintf("(SELECT row_number() OVER () AS %s, %s FROM %s)", sqlgen.Name(store.RowColumn), strings.Join(cells, ", "), t.from)
	return table, nil
}
