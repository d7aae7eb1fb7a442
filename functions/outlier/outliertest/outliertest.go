// Package outliertest reads the reference cases of the outlier tests.
package outliertest

import (
	"bytes"
	"encoding/csv"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// Cases returns the records of a file, by the names in its header. It skips the test if there is no such file.
func Cases[Record ~map[string]string](t *testing.T, path string) (records []Record) {
	t.Helper()
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		t.Skip("the reference cases are not here")
	}
	require.NoError(t, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, row := range rows[1:] {
		record := Record{}
		for i, cell := range row {
			record[rows[0][i]] = cell
		}
		records = append(records, record)
	}
	return records
}
