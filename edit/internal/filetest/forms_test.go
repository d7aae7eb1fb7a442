package filetest

import (
	"bytes"
	"database/sql"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/edit"
)

const (
	mixedFields = "CODE STRING, N NUMBER, X DOUBLE, OK BOOLEAN, DAY DATE, TIME PERIOD"
	mixed       = `CODE,N,X,OK,DAY,TIME
007,1,-0.05,true,2024-02-29,2024-Q1
=1+1,12345678901234567890,1234567890123.123456789,false,1850-01-01,2024
,,,,,2024-03
"é ""x"",
_x000D_ <&>",-5,2.644,true,1900-03-01,2024-W05
`
)

func TestResultsReadBack(t *testing.T) {
	result := run(t, mixedFields, text(mixed))
	for _, extension := range []string{".csv", ".jsonl", ".parquet", ".XLSX"} {
		path := filepath.Join(t.TempDir(), "e"+extension)
		require.NoError(t, result.Dataset("d").WriteFile(t.Context(), path))
		again := run(t, mixedFields, edit.Path(path))
		assert.Equal(t, edit.Passed, again.Status(), extension)
		assert.Equal(t, mixed, written(t, again), extension)
	}
}

func TestEmptyResultsReadBack(t *testing.T) {
	result := run(t, "A STRING, X DOUBLE", text("A,X\n"))
	for _, form := range []string{"parquet", "xlsx"} {
		assert.Equal(t, "A,X\n", written(t, run(t, "A STRING, X DOUBLE", text(written(t, result, edit.To(form))))), form)
	}
}

func TestJSONLinesKeepTypesAndUnreadText(t *testing.T) {
	result := run(t, "A STRING, X DOUBLE, OK BOOLEAN", text("A,X,OK\n1,1.50,1\n,abc,\n"))
	lines := strings.Split(written(t, result, edit.To("jsonl")), "\n")
	assert.Equal(t, []string{`{"A":"1","X":1.5,"OK":true}`, `{"A":null,"X":"abc","OK":null}`, ""}, lines)
}

func TestWorkbookHasValuesAndNoFormulas(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(written(t, run(t, mixedFields, text(mixed)), edit.To("xlsx"))))
	require.NoError(t, err)
	for cell, want := range map[string]excelize.CellType{
		"A2": excelize.CellTypeInlineString, "A3": excelize.CellTypeInlineString, "B3": excelize.CellTypeInlineString,
		"C2": excelize.CellTypeUnset, "D2": excelize.CellTypeBool, "E2": excelize.CellTypeUnset, // a number has no type
	} {
		got, err := book.GetCellType("d", cell)
		require.NoError(t, err)
		assert.Equal(t, want, got, cell)
	}
	formula, err := book.GetCellFormula("d", "A3")
	require.NoError(t, err)
	assert.Empty(t, formula)
}

func workbook(t *testing.T, sheets map[string][][]any, change func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		require.NoError(t, err)
		for i, row := range rows {
			require.NoError(t, book.SetSheetRow(name, fmt.Sprintf("A%d", i+1), &row))
		}
	}
	if change != nil {
		require.NoError(t, change(book))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func TestSheetsAndRanges(t *testing.T) {
	const fields = "CITY STRING, X DOUBLE"
	sheets := map[string][][]any{
		"Notes": {{"About"}},
		"2023":  {{"Cities"}, {}, {nil, "City", "X"}, {nil, "Rome", 2.644}, {nil, "Oslo"}, {}, {"Source: ours"}},
	}
	book := workbook(t, sheets, nil)
	const want = "CITY,X\nRome,2.644\nOslo,\n"
	assert.Equal(t, want, written(t, run(t, fields, text(book), edit.Layout("d", "end", "Source"))))
	assert.Equal(t, want, written(t, run(t, fields, text(book), edit.Layout("d", "range", "B3:C5"), edit.Layout("d", "decimal", ","))))
	assert.Equal(t, want, written(t, run(t, fields, text(book), edit.Layout("d", "sheet", "2023"), edit.Layout("d", "range", "b4"))))
	assert.Contains(t, refusal(t, fields, text(book), edit.Layout("d", "sheet", "Data")), `no sheet "Data"`)
	assert.Contains(t, refusal(t, fields, text(book), edit.Layout("d", "range", "C5:B3")), "top left")

	unsaved := workbook(t, sheets, func(f *excelize.File) error {
		return f.SetCellFormula("2023", "C5", "C4*2")
	})
	assert.Contains(t, refusal(t, fields, text(unsaved)), "row 5 has a formula whose result was not saved")

	typed := func(number string) edit.Input {
		return text(workbook(t, map[string][][]any{"Text": {{"City", "X"}, {"Rome", number}}}, nil))
	}
	assert.Equal(t, "CITY,X\nRome,1234.5\n", written(t, run(t, fields, typed("1.234,5"))))
	assert.Contains(t, refusal(t, fields, typed("1,234")), "DECIMAL")

	sheets["2024"] = sheets["2023"]
	assert.Contains(t, refusal(t, fields, text(workbook(t, sheets, nil))), "name one, as in LAYOUT { SHEET")
}

func TestDatesShownAsMonths(t *testing.T) {
	const firstOfMarch2024 = 45352
	for _, style := range []excelize.Style{{NumFmt: 17}, {CustomNumFmt: new(`yyyy\-mm`)}, {CustomNumFmt: new(`[$-40C]mmmm\ yyyy;@`)}} {
		rows := [][]any{{"P", "D"}, {firstOfMarch2024, firstOfMarch2024}, {"2024-03-11/2024-03-17", firstOfMarch2024 + 30}}
		book := workbook(t, map[string][][]any{"Data": rows}, func(f *excelize.File) error {
			id, err := f.NewStyle(&style)
			require.NoError(t, err)
			return f.SetCellStyle("Data", "A2", "B3", id)
		})
		assert.Equal(t, "D,P\n2024-03-01,2024-03\n2024-03-31,2024-W11\n", written(t, run(t, "D DATE, P PERIOD", text(book))))
	}
}

// parquetOf has DuckDB write a file.
func parquetOf(t testing.TB, query, options string) string {
	t.Helper()
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	require.NoError(t, err)
	defer db.Close()
	path := filepath.Join(t.TempDir(), "d.parquet")
	_, err = db.Exec(fmt.Sprintf("COPY (%s) TO '%s' (FORMAT parquet %s)", query, path, options))
	require.NoError(t, err)
	return path
}

func TestParquetTypes(t *testing.T) {
	for value, want := range map[string]string{
		"255::UTINYINT":                    "255",
		"4294967295::UINTEGER":             "4294967295",
		"18446744073709551615::UBIGINT":    "18446744073709551615",
		"-9223372036854775807::BIGINT - 1": "-9223372036854775808",
		"0.1::FLOAT":                       "0.1",
		"-1234.5::DOUBLE":                  "-1234.5",
		"1e-7::DOUBLE":                     "0.0000001",
		"'nan'::DOUBLE":                    "",
		"0::DECIMAL(4,2)":                  "0",
		"-0.05::DECIMAL(4,2)":              "-0.05",
		"100::DECIMAL(18,3)":               "100",
		"-1.5::DECIMAL(38,10)":             "-1.5",
		"-12345678901234567890123.25":      "-12345678901234567890123.25",
		"DATE '1969-12-31'":                "1969-12-31",
		"TIMESTAMP '2024-03-01 00:00:00'":  "2024-03-01",
		"TIMESTAMP_NS '2024-03-01 10:30'":  "2024-03-01T10:30:00Z",
		"TIME '10:30:00'":                  "10:30:00",
		`'\xFF\x00'::BLOB`:                 "ff00",
		"NULL":                             "",

		"'00112233-4455-6677-8899-aabbccddeeff'::UUID": "00112233-4455-6677-8899-aabbccddeeff",
	} {
		assert.Equal(t, "V\n"+want+"\n", written(t, run(t, "V STRING", edit.Path(parquetOf(t, "SELECT "+value+" AS V", "")))), value)
	}
	result := run(t, "V STRING", edit.Path(parquetOf(t, "SELECT 'x' AS V, [1, 2] AS L, {'a': 1} AS S", "")))
	assert.Equal(t, "V,S.a\nx,1\n", written(t, result))
	assert.Equal(t, []string{"d: skipped the columns that hold lists: L"}, result.Notes())
}

// pandas counts periods from those of 1970-01-01, which are 0, but 1 for the week.
func TestParquetPeriodsOfPandas(t *testing.T) {
	for _, c := range []struct {
		frequency string
		count     int
		want      string
	}{
		{"Y-DEC", 54, "2024"}, {"Q-DEC", -1, "1969-Q4"}, {"M", 650, "2024-03"}, {"W-SUN", 2829, "2024-W11"}, {"D", 31, "1970-02-01"},
		{"W-FRI", 2829, "pandas period 2829 of frequency W-FRI"},
	} {
		metadata := fmt.Sprintf(`, KV_METADATA {pandas: '{"columns": [{"field_name": "V", "numpy_type": "period[%s]"}]}'}`, c.frequency)
		path := parquetOf(t, fmt.Sprintf("SELECT %d::BIGINT AS V", c.count), metadata)
		assert.Equal(t, "V\n"+c.want+"\n", written(t, run(t, "V PERIOD", edit.Path(path))), c.frequency)
	}
}

func TestParquetTimestampsAreInTheirZone(t *testing.T) {
	inZone := func(zone string) edit.Input {
		var schema bytes.Buffer
		fields := []arrow.Field{{Name: "V", Type: &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: zone}}}
		require.NoError(t, ipc.NewWriter(&schema, ipc.WithSchema(arrow.NewSchema(fields, nil))).Close())
		metadata := fmt.Sprintf(", KV_METADATA {'ARROW:schema': '%s'}", base64.StdEncoding.EncodeToString(schema.Bytes()))
		return edit.Path(parquetOf(t, "FROM (VALUES (TIMESTAMP '2023-12-31 23:00'), (TIMESTAMP '2024-06-30 22:00')) t(V)", metadata))
	}
	for zone, want := range map[string]string{
		"Europe/Paris": "V\n2024-01-01\n2024-07-01\n",
		"+01:00":       "V\n2024-01-01\n2024-06-30T23:00:00+01:00\n",
		"":             "V\n2023-12-31T23:00:00Z\n2024-06-30T22:00:00Z\n",
	} {
		assert.Equal(t, want, written(t, run(t, "V DATE", inZone(zone))), zone)
	}
	assert.Contains(t, refusal(t, "V DATE", inZone("Mars/Olympus")), `the time zone "Mars/Olympus"`)
}

func TestParquetPagesAndGroups(t *testing.T) {
	const rows = 70_000
	var want strings.Builder
	want.WriteString("I,K,B\n")
	for i := range rows {
		if i%7 == 0 {
			fmt.Fprintf(&want, "%d,,\n", i)
		} else {
			fmt.Fprintf(&want, "%d,k%d,%t\n", i, i%11, i%3 == 0)
		}
	}
	query := fmt.Sprintf("SELECT i, if(i %% 7 > 0, 'k' || i %% 11, NULL) k, if(i %% 7 > 0, i %% 3 = 0, NULL) b FROM range(%d) t(i)", rows)
	for _, options := range []string{", ROW_GROUP_SIZE 50000", ", COMPRESSION zstd, PARQUET_VERSION v2"} {
		got := written(t, run(t, "I NUMBER, K STRING, B BOOLEAN", edit.Path(parquetOf(t, query, options))))
		assert.True(t, got == want.String(), options) //nolint:testifylint // the difference would fill the screen
	}
}

func TestDamagedParquet(t *testing.T) {
	content, err := os.ReadFile(parquetOf(t, "SELECT i, 'k' || i % 3 k FROM range(40) t(i)", ""))
	require.NoError(t, err)
	for at := 8; at < len(content); at += 13 {
		assert.Contains(t, refusal(t, "I NUMBER", text(string(content[:at]))), "cut off or damaged")
		// Pages need have no checksum, so a changed byte may go unseen. It must not panic.
		content[at] ^= 0x55
		_, _ = try(t, "I NUMBER", text(string(content)))
		content[at] ^= 0x55
	}
}

func TestGESMESReadsBack(t *testing.T) {
	const fields = "FREQ STRING, AREA STRING, TIME PERIOD, OBS_VALUE DOUBLE, OBS_STATUS STRING, OBS_CONF STRING, OBS_PRE_BREAK DOUBLE, TITLE STRING, NOTE STRING"
	series := "FREQ,AREA,TIME,OBS_VALUE,OBS_STATUS,OBS_CONF,OBS_PRE_BREAK,TITLE,NOTE\n" +
		"Q,CI,2009-Q4,1.5,A,,,Côte d'Ivoire: 1+1?,\n" +
		"Q,CI,2010-Q1,,M,C,,Côte d'Ivoire: 1+1?,LATE\n" +
		"Q,CI,2010-Q3,-4,B,,2.5,Côte d'Ivoire: 1+1?,\n" +
		"W,A:B,2009-W53,7,,,," + strings.Repeat("long ", 100) + ".,\n" +
		"D,FR,2012-02-29,8,A,F,,,\n"
	result := run(t, fields, text(series))
	message := written(t, result, edit.To("gesmes"), edit.Header("sender", "FR2"))
	assert.Contains(t, message, "NAD+MS+FR2'")
	assert.Contains(t, message, "ARR++Q:CI:2009420101:708:1.5:A+-:M:C'")
	assert.Contains(t, message, "FTX+ACM+++C\xf4te d?'Ivoire?: 1?+1??'")
	assert.Equal(t, series, written(t, run(t, fields, text(message))))

	dir := t.TempDir()
	require.NoError(t, result.WriteDir(t.Context(), dir, edit.To("gesmes")))
	assert.FileExists(t, filepath.Join(dir, "d.ges"))
	assert.FileExists(t, filepath.Join(dir, "format_errors.csv"))
}

func TestWhatCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	write := func(fields, content, name string, options ...edit.WriteOption) error {
		return run(t, fields, text(content)).Dataset("d").WriteFile(t.Context(), filepath.Join(dir, name), options...)
	}
	const series = "K STRING, T PERIOD, X DOUBLE"
	require.ErrorContains(t, write("A STRING", "A\nx", "e.xls"), "cannot be written as .xls; the forms are csv")
	require.ErrorContains(t, write("A STRING", "A\nx", "e.ges"), "GESMES holds time series")
	require.ErrorContains(t, write("A STRING", "A\n"+strings.Repeat("x", 40_000), "e.xlsx"), "record 1: A has more than the 32767")
	require.ErrorContains(t, write("A STRING", "A\nx\x01y", "e.xlsx"), `record 1: A has the control character "\x01"`)
	require.ErrorContains(t, write("K STRING, T PERIOD, UNIT STRING, X DOUBLE", "K,T,UNIT,X\nA,2020,EUR,1", "e.ges"), "UNIT is no number")
	require.ErrorContains(t, write(series, "K,T,X\n,2020,1", "e.ges"), "record 1: K is empty")
	require.ErrorContains(t, write(series, "K,T,X\nŁ,2020,1", "e.ges"), "charset to UNOY")
	require.ErrorContains(t, write(series, "K,T,X\nA,2020,0.1234567890123456", "e.ges"), "round it")
	require.ErrorContains(t, write(series, "K,T,X\nA,2020,1", "e.ges", edit.Header("sendr", "X")), "has no sendr")
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
