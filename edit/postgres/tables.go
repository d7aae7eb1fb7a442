package postgres

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// nameOf gives, with its schema, the table that has one name or, failing that, another.
const nameOf = `SELECT identity FROM pg_identify_object(CAST('pg_class' AS regclass), coalesce(to_regclass(%s), to_regclass(%s)), 0)`

// columnsOf lists the columns of a table. A domain has the type that it is made from.
const columnsOf = `SELECT attname, format_type(atttypid, atttypmod), b.typname, b.typtype, CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE atttypmod END
FROM pg_attribute
JOIN pg_type t ON t.oid = atttypid
JOIN pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
WHERE attrelid = CAST(%s AS regclass) AND attnum > 0 AND NOT attisdropped
ORDER BY attnum`

// Describe takes a name as it is or, failing that, in small letters as SQL does.
func (s *session) Describe(ctx context.Context, at execute.Place) (*execute.Held, error) {
	if at.Table == nil {
		return nil, errors.New("PostgreSQL cannot read Parquet; give the file's path to have it uploaded")
	}
	d := sqlgen.Postgres
	name := d.Quote(at.Table...)
	rows, err := execute.All(ctx, s, fmt.Sprintf(nameOf, d.Text(name), d.Text(strings.ToLower(name))))
	if err != nil {
		return nil, err
	} else if rows[0][0] == nil {
		return nil, execute.ErrNoTable
	}
	held := &execute.Held{From: format.Text(rows[0][0])}
	if err := s.pin(ctx, held.From); err != nil {
		return nil, err
	}
	if rows, err = execute.All(ctx, s, fmt.Sprintf(columnsOf, d.Text(held.From))); err != nil {
		return nil, err
	}
	for _, row := range rows {
		c := execute.HeldColumn{Name: format.Text(row[0]), Type: format.Text(row[1])}
		c.Value = d.Quote(c.Name)
		switch base, modifier := row[2], format.Int(row[4]); {
		case base == "bool":
			c.Kind = format.Boolean
		case base == "date":
			c.Kind = format.Date
		case base == "int2" || base == "int4" || base == "int8":
			c.Kind = format.Integer
		case base == "numeric":
			c.Kind, c.Scale = format.Number, scaleOf(modifier)
		case base == "float4" || base == "float8":
			c.Kind, c.Scale, c.Value = format.Number, execute.AnyScale, "CAST(CAST("+c.Value+" AS TEXT) AS NUMERIC)"
		case base == "text" || base == "varchar" || base == "bpchar" || base == "citext" || base == "uuid" || row[3] == "e":
			c.Kind = format.String
			fallthrough
		default:
			c.Value = "CAST(" + c.Value + ` AS TEXT) COLLATE "C"`
		}
		held.Columns = append(held.Columns, c)
	}
	return held, nil
}

// scaleOf returns the decimals of a numeric column. Its modifier has them in 11 bits with a sign, after an offset of 4.
func scaleOf(modifier int) int {
	if modifier < 0 {
		return execute.AnyScale
	}
	return max(((modifier-4)&0x7ff^0x400)-0x400, 0)
}

// mostInline is how many bytes of rows go into the statements themselves if a table could hold them.
// A query that reads a temporary table cannot be shared among the server's processes.
const mostInline = 1 << 20

// Upload copies many rows to a temporary table. A few, or all if the role is read-only, become constants.
func (s *session) Upload(ctx context.Context, columns []execute.Column, rows iter.Seq2[[]format.Value, error]) (string, error) {
	const mostReadOnly = 64 << 20
	next, stop := iter.Pull2(rows)
	defer stop()
	var first [][]format.Value
	for size := 0; ; {
		row, err, more := next()
		if err != nil {
			return "", err
		} else if !more {
			return constants(columns, first)
		}
		for _, cell := range row {
			size += len(format.Text(cell)) + 1
		}
		if first = append(first, row); size > mostInline && !s.readOnly {
			return s.copyIn(ctx, columns, first, next)
		} else if size > mostReadOnly {
			return "", fmt.Errorf("a role that cannot make temporary tables can upload at most %d MB", mostReadOnly>>20)
		}
	}
}

// constants returns some rows as an array for each column, which the server parses far more quickly than VALUES.
func constants(columns []execute.Column, rows [][]format.Value) (string, error) {
	d, escape := sqlgen.Postgres, strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	items := make([]string, len(columns))
	for i, c := range columns {
		cells := make([]string, len(rows))
		for j, row := range rows {
			if cells[j] = "NULL"; row[i] != nil {
				cells[j] = `"` + escape.Replace(format.Text(row[i])) + `"`
			}
		}
		array := "{" + strings.Join(cells, ",") + "}"
		if strings.Contains(array, "\x00") {
			return "", errNul
		}
		items[i] = fmt.Sprintf("unnest(CAST(%s AS %s[]))%s AS %s", d.Text(array), d.Type(c.Type), collation(c.Type), d.Quote(c.Name))
	}
	return "(SELECT " + strings.Join(items, ", ") + ") AS uploaded", nil
}

// collation returns the clause that makes a column of strings quick to group and join.
func collation(t format.Type) string {
	if sqlgen.Postgres.Type(t) == "TEXT" {
		return ` COLLATE "C"`
	}
	return ""
}

func (s *session) copyIn(ctx context.Context, columns []execute.Column, first [][]format.Value, next func() ([]format.Value, error, bool)) (string, error) {
	s.uploads++
	table, definitions := fmt.Sprint("_upload", s.uploads), make([]string, len(columns))
	for i, c := range columns {
		definitions[i] = sqlgen.Postgres.Quote(c.Name) + " " + sqlgen.Postgres.Type(c.Type) + collation(c.Type)
	}
	if err := s.Exec(ctx, "CREATE TEMP TABLE "+table+" ("+strings.Join(definitions, ", ")+")"); err != nil {
		return "", err
	}
	r, w := io.Pipe()
	written := make(chan error)
	go func() {
		err := writeRows(w, first, next)
		w.CloseWithError(err)
		written <- err
	}()
	_, err := s.conn.CopyFrom(ctx, r, "COPY "+table+" FROM STDIN")
	_ = r.Close()
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return "", cause
	} else if err != nil {
		return "", explain(ctx, err)
	}
	return table, s.Exec(ctx, "ANALYZE "+table)
}

// writeRows writes rows in the text format of COPY.
func writeRows(to io.Writer, first [][]format.Value, next func() ([]format.Value, error, bool)) error {
	w, escape := bufio.NewWriterSize(to, 1<<16), strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	for {
		var row []format.Value
		if len(first) > 0 {
			row, first = first[0], first[1:]
		} else if later, err, more := next(); err != nil {
			return err
		} else if row = later; !more {
			return w.Flush()
		}
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = `\N`; cell != nil {
				cells[i] = escape.Replace(format.Text(cell))
			}
		}
		line := strings.Join(cells, "\t") + "\n"
		if strings.Contains(line, "\x00") {
			return errNul
		}
		if _, err := w.WriteString(line); err != nil {
			return err
		}
	}
}
