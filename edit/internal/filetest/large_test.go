package filetest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	arrowreader "github.com/editgo/edit-go/importers/arrow"
)

// These inputs go past the first batch, after which typed sources hand over columns.

type entry struct {
	ID     int64    `parquet:"ID"`
	Code   *string  `parquet:"CODE,dict"`
	Note   string   `parquet:"NOTE"`
	Count  *int32   `parquet:"COUNT,dict"`
	Cents  int64    `parquet:"CENTS,decimal(2:18)"`
	Ratio  *float64 `parquet:"RATIO"`
	Day    int32    `parquet:"DAY,date"`
	Amount string   `parquet:"AMOUNT,dict"`
}

const entryFields = "ID NUMBER, CODE STRING 3, NOTE STRING, COUNT NUMBER 3, CENTS DOUBLE 6.1, RATIO DOUBLE, DAY DATE, AMOUNT DOUBLE 4.1"

// entries returns records with nulls and every kind of fault, and the same as CSV.
func entries(n int) ([]entry, string) {
	random := rand.New(rand.NewPCG(3, 4))
	all, csv := make([]entry, n), bytes.NewBufferString("ID,CODE,NOTE,COUNT,CENTS,RATIO,DAY,AMOUNT\n")
	for i := range all {
		e := entry{ID: int64(i), Note: strings.Repeat("né", 1+random.IntN(9)) + fmt.Sprint(random.IntN(n)), Day: random.Int32N(28)}
		e.Cents, e.Amount = 10*random.Int64N(1_010_000)-random.Int64N(50)/49, []string{"1.5", " 2 ", "x", "", "12345", "-0.25"}[random.IntN(6)]
		code, count, ratio := "", "", ""
		if random.IntN(2) == 0 {
			e.Code, e.Count = new([]string{"FR", "DEU", "LONG", " IT"}[random.IntN(4)]), new(random.Int32N(2100)-1050)
			exact := decimal.New(random.Int64N(1e9), -random.Int32N(9))
			e.Ratio, code, count, ratio = new(exact.InexactFloat64()), *e.Code, fmt.Sprint(*e.Count), exact.String()
		}
		all[i] = e
		fmt.Fprintf(csv, "%d,%s,%s,%s,%s,%s,1970-01-%02d,%s\n", i, code, e.Note, count, decimal.New(e.Cents, -2), ratio, e.Day+1, e.Amount)
	}
	return all, csv.String()
}

func asParquet(t *testing.T, all []entry) edit.Input {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, parquet.Write(&file, all, parquet.PageBufferSize(20_000), parquet.MaxRowsPerRowGroup(37_000)))
	return edit.Reader(&file)
}

func TestLargeParquetIsAsItsCSV(t *testing.T) {
	all, csv := entries(60_000)
	want, got := run(t, entryFields, text(csv)), run(t, entryFields, asParquet(t, all))
	assert.Equal(t, edit.Failed, got.Status())
	assert.Equal(t, want.Rules(), got.Rules())
	assert.Equal(t, strings.Split(written(t, want), "\n"), strings.Split(written(t, got), "\n"))

	all[45_678].Note, all[50_000].Code = "Z\xfcrich", new("\xff")
	assert.Contains(t, refusal(t, entryFields, asParquet(t, all)), "record 45679: NOTE is not UTF-8")
}

func TestDamagedParquetNeverPanics(t *testing.T) {
	all, _ := entries(6000)
	var file bytes.Buffer
	require.NoError(t, parquet.Write(&file, all, parquet.PageBufferSize(2000)))
	random, refused := rand.New(rand.NewPCG(5, 6)), 0
	for range 40 {
		damaged := bytes.Clone(file.Bytes())
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		if _, err := try(t, entryFields, edit.Reader(bytes.NewReader(damaged))); err != nil {
			refused++
		}
	}
	assert.Greater(t, refused, 20) // its pages have checksums
}

// A frame is a stream of one batch.
type frame struct {
	arrow.RecordBatch
	read bool
}

func (f *frame) Read() (arrow.RecordBatch, error) {
	if f.read {
		return nil, io.EOF
	}
	f.read = true
	return f.RecordBatch, nil
}

func TestLargeArrowIsAsItsCSV(t *testing.T) {
	const fields = "CODE STRING 3, COUNT NUMBER 3, RATIO DOUBLE, CENTS DOUBLE 6.1"
	all, _ := entries(20_000)
	csv, records := bytes.NewBufferString("CODE,COUNT,RATIO,CENTS\n"), []map[string]any{}
	for _, e := range all {
		cents := decimal.New(e.Cents, -2)
		if records = append(records, map[string]any{"CODE": e.Code, "COUNT": e.Count, "RATIO": e.Ratio, "CENTS": cents}); e.Code != nil {
			fmt.Fprintf(csv, "%s,%d,%s,%s\n", *e.Code, *e.Count, decimal.NewFromFloat(*e.Ratio), cents)
		} else {
			fmt.Fprintf(csv, ",,,%s\n", cents)
		}
	}
	source, err := json.Marshal(records)
	require.NoError(t, err)
	batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{
		{Name: "CODE", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}},
		{Name: "COUNT", Type: arrow.PrimitiveTypes.Int64},
		{Name: "RATIO", Type: arrow.PrimitiveTypes.Float64},
		{Name: "CENTS", Type: &arrow.Decimal128Type{Precision: 18, Scale: 2}},
	}, nil), bytes.NewReader(source))
	require.NoError(t, err)
	reader := arrowreader.NewReader(&frame{RecordBatch: batch})
	defer reader.Close()
	want, got := run(t, fields, text(csv.String())), run(t, fields, edit.Cells(reader))
	assert.Equal(t, want.Rules(), got.Rules())
	assert.Equal(t, strings.Split(written(t, want), "\n"), strings.Split(written(t, got), "\n"))
}

func TestTextFormsKeepEveryByte(t *testing.T) {
	type record struct{ A string }
	var records []record
	for i := range 40_000 {
		records = append(records, record{fmt.Sprint(i, []string{"\r", "\r\n", "\n", `""`, ",", "\x00", strings.Repeat("é", 90)}[i%7], ".")})
	}
	var got []record
	for line := range strings.Lines(written(t, run(t, "A STRING", edit.Structs(records)), edit.To("jsonl"))) {
		var r record
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		got = append(got, r)
	}
	assert.Equal(t, records, got)

	nulls := edit.Structs([]struct{ A *string }{{}, {new("a")}, {}})
	lines := strings.Fields(written(t, run(t, "A STRING", nulls), edit.To("jsonl")))
	assert.Equal(t, []string{`{"A":null}`, `{"A":"a"}`, `{"A":null}`}, lines)
}

func TestDuplicatesAmongManyKeys(t *testing.T) {
	const definition = "FORMAT f { KEYS A, B; FIELDS { A { TYPE STRING; } B { TYPE NUMBER; } } } " +
		"PROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; RULES { RECORD r { CONDITION B >= 0; } } } } }"
	program, err := edit.Compile(edit.Text("p.edit", definition))
	require.NoError(t, err)
	csv := bytes.NewBufferString("A,B\n")
	for i := range int64(80_000) {
		fmt.Fprintf(csv, "enterprise %d,%d\n", i/2, i*1_000_003)
	}
	for last, want := range map[string]edit.Status{"enterprise 1,0": edit.Passed, "enterprise 0,1000003": edit.Failed} {
		result, err := engine.Run(t.Context(), program, edit.Inputs{"d": text(csv.String() + last)})
		require.NoError(t, err)
		assert.Equal(t, want, result.Status(), last)
		require.NoError(t, result.Close())
	}
}

func TestGESMESInUTF8MustSaySo(t *testing.T) {
	const fields, series = "AREA STRING, TIME PERIOD, OBS_VALUE DOUBLE", "AREA,TIME,OBS_VALUE\nZürich,2024,1\n"
	result := run(t, fields, text(series))
	assert.Contains(t, written(t, run(t, fields, text(written(t, result, edit.To("gesmes"))))), "\nZürich,2024,1")

	resaved := strings.Replace(written(t, result, edit.To("gesmes"), edit.Header("charset", "UNOY")), "UNOY", "UNOC", 1)
	assert.Contains(t, refusal(t, fields, text(resaved)), "UNB declares ISO 8859-1, but the text reads as UTF-8")
	assert.Contains(t, written(t, run(t, fields, text(resaved), edit.Layout("d", "encoding", "utf-8"))), "\nZürich,2024,1")
}

func TestLongJSONLines(t *testing.T) {
	const records, firstLate = 150_000, 100_000
	lines, want := make([]string, records), []string{"A,X,late"}
	for i := range lines {
		late := ""
		switch lines[i] = fmt.Sprintf(`{"A":"record number %d","X":%[1]d}`, i); {
		case i >= firstLate && i%20_000 == 0:
			lines[i], late = fmt.Sprintf("{\"X\":%d,\"late\":[\n{}],\"A\":\"record number %[1]d\"}", i), "[{}]"
		case i == 70_000:
			lines[i] = fmt.Sprintf(`{"a":"record number %d","X":%[1]d}`, i)
		}
		want = append(want, fmt.Sprintf("record number %d,%[1]d,%s", i, late))
	}
	file := strings.Join(lines, "\n")
	assert.Equal(t, append(want, ""), strings.Split(written(t, run(t, pair, text(file))), "\n"))

	at := strings.Index(file, `"X":95000}`)
	assert.Contains(t, refusal(t, pair, text(file[:at]+"?"+file[at:])), fmt.Sprintf("record 95001 is not valid JSON at byte %d:", at+1))
	assert.Contains(t, refusal(t, pair, text(file[:at])), "cut off at record 95001")
	failing := io.MultiReader(strings.NewReader(file[:at]), iotest.ErrReader(errors.New("the line dropped")))
	assert.Contains(t, refusal(t, pair, edit.Reader(failing)), "the line dropped")
}

func TestFirstRecords(t *testing.T) {
	all, csv := entries(5000)
	d := run(t, entryFields, text(csv)).Dataset("d")
	for _, n := range []int{0, 3, len(all) + 1} {
		var ids []any
		for row, err := range d.First(n).Rows() {
			require.NoError(t, err)
			require.EqualValues(t, len(ids), row[0])
			ids = append(ids, row[0])
		}
		assert.Len(t, ids, min(n, len(all)))
		assert.EqualValues(t, len(ids), d.First(n).Len)
	}
}
