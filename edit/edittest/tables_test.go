package edittest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/sqlgen"
)

// compareTables is compare with tables of PostgreSQL for the files that are plain, and for all but ROW and order.
func compareTables(t *testing.T, c *testCase, duck, server *edit.Engine, address string) {
	setup, err := c.setup()
	require.NoError(t, err)
	sources, data := c.split()
	prog, err := edit.Compile(slices.Concat(setup.sources, sources)...)
	if err != nil || setup.errors != nil {
		t.Skip("its error names a file, or the first record at fault")
	}
	inputs, tables := inputsOf(prog, data), 0
	for _, input := range prog.Schema().Inputs {
		if columns, rows := plainCells(input.Fields, data[strings.ToLower(input.Name)]); columns != nil {
			inputs[input.Name], tables = newTable(t, address, columns, rows), tables+1
		}
	}
	if tables == 0 {
		t.Skip("it has no plain file")
	}
	got, err := server.Run(t.Context(), prog, inputs, setup.options...)
	if err != nil && (refusal.MatchString(err.Error()) || strings.Contains(err.Error(), "depends on the order of records")) {
		t.Skip(err)
	}
	require.NoError(t, err)
	want, err := duck.Run(t.Context(), prog, inputsOf(prog, data), setup.options...)
	require.NoError(t, err)
	assert.Equal(t, unordered(t, want), unordered(t, got))
}

var columnTypes = map[format.Kind]string{format.Integer: "NUMERIC", format.Number: "NUMERIC", format.Date: "DATE", format.Boolean: "BOOLEAN"}

// plainCells returns the SQL for the columns and the rows of a CSV file, if it names every field and each cell is null or a value of its own.
func plainCells(fields []edit.Field, file []byte) (columns, rows []string) {
	lines, err := readCSV(file)
	if err != nil || len(lines) == 0 || bytes.Contains(file, []byte(`""`)) {
		return nil, nil
	}
	header, kinds := lines[0], make([]format.Kind, len(lines[0]))
	if sdmx.IsCSV(file, new(format.Format)) {
		return nil, nil // a row of SDMX-CSV need not be a record
	}
	for _, f := range fields {
		at := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(name, f.Name) })
		if at < 0 {
			return nil, nil
		}
		kinds[at] = f.Kind
	}
	for i, name := range header {
		columns = append(columns, sqlgen.Name(name)+" "+cmp.Or(columnTypes[kinds[i]], "TEXT"))
	}
	for _, cells := range slices.Backward(lines[1:]) {
		for i, cell := range cells {
			value, err := format.Parse(kinds[i], cell)
			if cell != "" && columnTypes[kinds[i]] != "" {
				if cell = format.Text(value); err != nil {
					return nil, nil
				}
			}
			if cells[i] = "NULL"; cell != "" {
				cells[i] = sqlgen.String(cell)
			}
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	return columns, rows
}

func newTable(t *testing.T, address string, columns, rows []string) edit.Input {
	exec := func(sql string) {
		ctx := context.Background()
		conn, err := pgconn.Connect(ctx, address)
		require.NoError(t, err)
		require.NoError(t, errors.Join(conn.Exec(ctx, sql).Close(), conn.Close(ctx)))
	}
	name := "t" + strings.ToLower(rand.Text())
	exec(strings.Join(append([]string{"CREATE TABLE " + name + " (" + strings.Join(columns, ", ") + ")"}, rows...), "; INSERT INTO "+name+" VALUES "))
	t.Cleanup(func() { exec("DROP TABLE " + name) })
	return edit.Table(name)
}

// listedRow matches a ROW among the values of a finding on another finding.
var listedRow = regexp.MustCompile(`(\bROW\)?=)\d+`)

// unordered returns an outcome with the records of each result sorted, and their ROW empty.
func unordered(t *testing.T, res *edit.Result) []string {
	text, err := outcome(t, res)
	require.NoError(t, err)
	parts := strings.Split(listedRow.ReplaceAllString(text, "$1"), "\n-- ")
	for i := 1; i < len(parts); i++ {
		title, records, _ := strings.Cut(parts[i], "\n")
		rows, err := readCSV([]byte(records))
		require.NoError(t, err)
		if at := slices.Index(rows[0], "ROW"); at >= 0 {
			for _, row := range rows[1:] {
				row[at] = ""
			}
		}
		slices.SortFunc(rows[1:], slices.Compare)
		parts[i] = title + "\n" + writeCSV(rows)
	}
	return parts
}
