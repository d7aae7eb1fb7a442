package sqlgen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Driver is what writing to a table needs to know of a database/sql driver.
type Driver struct {
	// Placeholder is "?", or what comes before the number of a parameter: "$", ":" or "@p".
	Placeholder string
	// Quote is put around a name.
	Quote string
	// Parameters is the most that a statement of several rows may have, or 0 for a row at a time.
	Parameters int
}

// drivers is by words in the path of their package.
var drivers = []struct {
	words []string
	Driver
}{
	{[]string{"/pgx", "/lib/pq", "duckdb"}, Driver{"$", `"`, 2000}},
	{[]string{"godror", "go-ora", "oci8", "oracle"}, Driver{":", `"`, 0}},
	{[]string{"mssql"}, Driver{"@p", `"`, 1000}},
	{[]string{"mysql"}, Driver{"?", "`", 2000}},
	{[]string{"sqlite"}, Driver{"?", `"`, 999}},
}

// DriverOf knows a driver by the path of its package. Any other gets standard SQL.
func DriverOf(packagePath string) Driver {
	for _, d := range drivers {
		if slices.ContainsFunc(d.words, func(word string) bool { return strings.Contains(packagePath, word) }) {
			return d.Driver
		}
	}
	return Driver{"?", `"`, 0}
}

func (d Driver) quoted(name string) string {
	return d.Quote + strings.ReplaceAll(name, d.Quote, d.Quote+d.Quote) + d.Quote
}

var plainTable = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// table leaves plain names unquoted, so that each database folds their case in its own way.
func (d Driver) table(name string) string {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		if !plainTable.MatchString(part) {
			parts[i] = d.quoted(strings.Trim(part, d.Quote))
		}
	}
	return strings.Join(parts, ".")
}

// Columns returns a query that has the columns of a table, and no rows.
func (d Driver) Columns(table string) string {
	return "SELECT * FROM " + d.table(table) + " WHERE 1 = 0"
}

// Insert returns a statement that adds so many rows to a table, with a parameter for each cell.
func (d Driver) Insert(table string, columns []string, rows int) string {
	cells, tuples := make([]string, len(columns)), make([]string, rows)
	for row := range tuples {
		for i := range cells {
			if cells[i] = d.Placeholder; d.Placeholder != "?" {
				cells[i] += strconv.Itoa(row*len(columns) + i + 1)
			}
		}
		tuples[row] = "(" + strings.Join(cells, ", ") + ")"
	}
	for i, column := range columns {
		cells[i] = d.quoted(column)
	}
	return "INSERT INTO " + d.table(table) + " (" + strings.Join(cells, ", ") + ") VALUES " + strings.Join(tuples, ", ")
}
