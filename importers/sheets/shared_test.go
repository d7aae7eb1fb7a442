package sheets

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

const samples = "../../../shared/formats/sheets"

func sample(t testing.TB, name string) []byte {
	t.Helper()
	if _, err := os.Stat(samples); err != nil {
		t.Skip("no shared samples")
	}
	content, err := os.ReadFile(filepath.Join(samples, name))
	require.NoError(t, err)
	return content
}

func open(content []byte) (workbook, error) {
	section := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	if bytes.HasPrefix(content, []byte("PK")) {
		return openXLSX(section, '.')
	}
	return openXLS(section, '.')
}

func allRows(book workbook, sheet int) (rows [][]string, _ error) {
	for row, err := range book.rows(sheet) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, slices.Clone(row))
	}
	return rows, nil
}

var (
	isDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T[\d:.]+)?$`)
	spot   = regexp.MustCompile(`^(\w+) (\w+) "?(.*?)"?( \(first 60 of \d+\))?$`)
)

// The figures were taken with xlrd and openpyxl.
func TestSharedWorkbooks(t *testing.T) {
	books := map[string]workbook{}
	for _, line := range strings.Split(strings.TrimSpace(string(sample(t, "EXPECTED.tsv"))), "\n")[1:] {
		want := strings.Split(line, "\t")
		t.Run(want[0]+"/"+want[2], func(t *testing.T) {
			var err error
			if books[want[0]] == nil {
				books[want[0]], err = open(sample(t, want[0]))
				require.NoError(t, err)
			}
			sheet, err := (&Reader{book: books[want[0]]}).choose(&format.Format{Layout: format.Layout{Sheet: want[2]}})
			require.NoError(t, err)
			rows, err := allRows(books[want[0]], sheet)
			require.NoError(t, err)

			var height, width, filled, dates, longest int
			for y, row := range rows {
				for x, cell := range new(Reader).settleMonths(row) {
					if cell != "" {
						height, width, filled, longest = y+1, max(width, x+1), filled+1, max(longest, utf8.RuneCountInString(cell))
					}
					if isDate.MatchString(cell) {
						dates++
					}
				}
			}
			for column, got := range map[int]int{3: height, 4: width, 5: filled, 7: dates, 9: longest} {
				assert.Equal(t, want[column], strconv.Itoa(got), "column %d", column+1)
			}
			for _, text := range want[10:] {
				match := spot.FindStringSubmatch(text)
				at, err := format.ParseRange(match[1])
				require.NoError(t, err)
				checkSpot(t, match[2], match[3], match[4] != "", rows[at.Top-1][at.Left-1])
			}
		})
	}
}

func checkSpot(t *testing.T, kind, want string, isCut bool, got string) {
	t.Helper()
	switch {
	case kind == "number":
		number, err := strconv.ParseFloat(want, 64)
		require.NoError(t, err)
		want = strconv.FormatFloat(number, 'g', shownDigits, 64)
	case kind == "boolean":
		want = strings.ToUpper(want)
	case isCut:
		got = string([]rune(got)[:60])
	}
	assert.Equal(t, want, got)
}

// A workbook that is cut off gives an error or, if only padding is lost, all its cells. Damage never panics.
func TestDamagedWorkbooks(t *testing.T) {
	for _, name := range []string{"ine-population-change.xls", "estat-une-rt-a.xlsx"} {
		content := sample(t, name)
		read := func(content []byte) (sheets [][][]string, err error) {
			book, err := open(content)
			for i := 0; err == nil && i < len(book.sheets()); i++ {
				var rows [][]string
				rows, err = allRows(book, i)
				sheets = append(sheets, rows)
			}
			return sheets, err
		}
		whole, err := read(content)
		require.NoError(t, err)
		for at := 8; at < len(content); at += 211 {
			if got, err := read(content[:at]); err == nil {
				require.Equal(t, whole, got, "%s cut at %d", name, at)
			}
			changed := bytes.Clone(content)
			changed[at] ^= 0xA5
			if got, err := read(changed); err == nil && strings.HasSuffix(name, ".xlsx") { // .xls has no checksum
				require.Equal(t, whole, got, "%s changed at %d", name, at)
			}
		}
	}
}
