package duck

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

var wildcards = regexp.MustCompile(`[*?[]`)

// ReadParquet returns the SQL that reads a file of our own, whose columns are the given fields in order.
func ReadParquet(path string, fields []program.StoredField) string {
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = fmt.Sprintf("CAST(#%d AS %s) AS %s", i+1, sqlgen.DuckDB.Type(f.Type), sqlgen.Name(f.Column))
	}
	// DuckDB takes a path for a glob, and a folder such as a=1 for a column.
	literal := sqlgen.String(wildcards.ReplaceAllString(path, "[$0]"))
	return fmt.Sprintf("(SELECT %s FROM read_parquet(%s, hive_partitioning = false))", strings.Join(cells, ", "), literal)
}
