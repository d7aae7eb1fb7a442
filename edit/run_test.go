package edit_test

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/sqlgen"
)

const (
	firmFormat = "KEYS ID; FIELDS { ID { TYPE NUMBER; } NAME { TYPE STRING; LENGTH 4; MANDATORY; } A { TYPE DOUBLE; LENGTH 5.2; } B { TYPE DOUBLE; } }"
	firmRules  = `RECORD sum { CONDITION A + B = 0.3; ERRMSG "wrong" (A, B); } RECORD shout { NAME := upper(NAME); }`
	firmFile   = "ID,NAME,A,B\n1,ab,0.1,0.2\n2, ,0.125,\n2,toolong,1000,1\n"
)

// Every kind of input gives the verdict of the file with the same cells.
func TestInputsAgree(t *testing.T) {
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE SCHEMA s;
		CREATE TABLE s."my firms" (b DECIMAL(30, 1), id SMALLINT, name VARCHAR, a DECIMAL(18, 3));
		INSERT INTO s."my firms" VALUES (0.2, 1, 'ab', 0.1), (NULL, 2, ' ', 0.125), (1, 2, 'toolong', 1000);
		CREATE TABLE floats AS SELECT id::VARCHAR AS id, name, a::DOUBLE AS a, b::FLOAT AS b FROM s."my firms";
		CREATE VIEW firms AS FROM floats`)
	require.NoError(t, err)
	hosted, err := edit.Open(edit.Database(db))
	require.NoError(t, err)
	defer hosted.Close()
	rows, err := db.Query("FROM floats")
	require.NoError(t, err)
	defer rows.Close()

	type firm struct {
		Code   int `edit:"ID"`
		Name   sql.NullString
		A      *float64
		B      float64
		Secret string `edit:"-"`
	}
	prog := rules(t, firmFormat, firmRules)
	for name, input := range map[string]edit.Input{
		"reader": csv(firmFile), "in place": edit.Table("s.my firms"), "floats": edit.Table("floats"),
		"view": edit.Table("firms"), "rows": edit.Rows(rows),
		"structs": edit.Structs([]firm{
			{1, sql.NullString{String: "ab", Valid: true}, new(0.1), 0.2, "x"},
			{2, sql.NullString{}, new(0.125), math.NaN(), "x"},
			{2, sql.NullString{String: "toolong", Valid: true}, new(1000.0), 1, "x"},
		}),
	} {
		t.Run(name, func(t *testing.T) {
			res := runOn(t, hosted, prog, input)
			var got []string
			for _, f := range collect(t, res.Findings()) {
				got = append(got, fmt.Sprint(f.Rule, " ", f.Row, " ", f.Values))
			}
			assert.Equal(t, []string{
				"length 2 A=0.125", "length 3 NAME=toolong", "length 3 A=1000", "mandatory 2 NAME=", "duplicate 2 ", "duplicate 3 ",
				"sum 2 A=; B=", "sum 3 A=; B=1", "length 3 NAME=TOOLONG",
			}, got)
			assert.Equal(t, "ID,NAME,A,B\n1,AB,0.1,0.2\n2,,0.125,\n2,toolong,1000,1\n", written(t, res.Dataset("d")))
		})
	}
	require.NoError(t, rows.Err())

	var tables int
	var name string
	require.NoError(t, db.QueryRow(`SELECT (SELECT count(*) FROM duckdb_tables()), min(name) FROM s."my firms" WHERE id = 1`).Scan(&tables, &name))
	assert.Equal(t, 2, tables, "a run leaves no table")
	assert.Equal(t, "ab", name, "a run changes no table")

	_, err = hosted.Run(t.Context(), prog, edit.Inputs{"d": edit.Table("firms; DROP TABLE floats")})
	require.ErrorContains(t, err, "no such table")
}

func TestReadingResults(t *testing.T) {
	res := runOn(t, engine, rules(t, firmFormat, firmRules), csv("ID,NAME,A,B\n1,ab,0.1,0.2\n300,c,,1e-30\n"))
	assert.Equal(t, edit.Failed, res.Status())
	assert.Equal(t, edit.Rule{
		Step: "v", Name: "sum", Dataset: "d", Message: "wrong", Condition: "A + B = 0.3", Passed: 1, Unknown: 1, Findings: 1,
	}, res.Rules()[0])
	assert.Equal(t, []edit.Finding{{
		Step: "v", Dataset: "d", Rule: "sum", Message: "wrong", Row: 2, Keys: "ID=300",
		Values: "A=; B=0.000000000000000000000000000001", Unknown: true, Fields: []string{"A", "B"},
	}}, collect(t, res.Findings()))

	type firm struct {
		ID   int
		Name string
		A    *float64
	}
	d := res.Dataset("D")
	assert.Equal(t, []firm{{1, "AB", new(0.1)}, {300, "C", nil}}, collect(t, edit.Records[firm](d)))
	first := collect(t, d.Rows())[0]
	assert.Equal(t, []any{int64(1), "AB"}, first[:2])
	assert.Equal(t, "0.2", first[3].(decimal.Decimal).String())

	var last error
	for _, last = range edit.Records[struct{ ID int8 }](d) {
		assert.Len(t, collect(t, res.Findings()), 1, "results can be read inside one another")
	}
	require.ErrorContains(t, last, `ID: a Go int8 cannot hold "300"`)
	require.ErrorContains(t, res.Dataset("nothing").WriteFile(t.Context(), "x.csv"), `no result "nothing"`)

	require.NoError(t, res.Close())
	require.ErrorContains(t, d.WriteFile(t.Context(), filepath.Join(t.TempDir(), "d.csv")), "closed")
}

func TestGoFunctions(t *testing.T) {
	broken := errors.New("broken")
	functions := []edit.Source{
		edit.Func("initial", func(s string) string { return s[:1] }),
		edit.Func("orZero", func(x *float64) float64 { return *cmp.Or(x, new(0.0)) }),
		edit.Func("digits", func(x decimal.Decimal, extra int) int { return x.NumDigits() + extra }),
		edit.Func("fails", func(int64) (bool, error) { return false, broken }),
		edit.Func("inverse", func(n int) int { return 100 / n }),
	}
	const format, file = "FIELDS { S { TYPE STRING; } X { TYPE NUMBER; } }", "S,X\nab,12345678901234567890123\n,0\nc,\n"
	res := runOn(t, engine, rules(t, format, `RECORD r { CONDITION FALSE; ERRMSG "" (initial(S), orZero(X) > 0, digits(X, 1)); }
		RECORD guarded { CONDITION if(nvl(length(S), 0) <> 0, round(inverse(nvl(length(S), 0)) / 3, 1) > 0, TRUE); }`, functions...), csv(file))
	var got []string
	for _, f := range collect(t, res.Findings()) {
		got = append(got, f.Values)
	}
	assert.Equal(t, []string{
		"initial(S)=a; orZero(X) > 0=true; digits(X, 1)=24",
		"initial(S)=; orZero(X) > 0=false; digits(X, 1)=2",
		"initial(S)=c; orZero(X) > 0=false; digits(X, 1)=",
	}, got)

	failure := func(condition string) error {
		_, err := engine.Run(t.Context(), rules(t, format, "RECORD r { CONDITION "+condition+"; }", functions...), edit.Inputs{"d": csv(file)})
		return err
	}
	require.ErrorIs(t, failure("fails(1)"), broken)
	require.ErrorContains(t, failure("inverse(length(S) - 1) > 0"), "function inverse: panic: runtime error: integer divide by zero")
	require.ErrorContains(t, failure("inverse(X + 1) > 0"), "a Go int cannot hold")

	for _, bad := range []edit.Source{edit.Func("abs", math.Abs), edit.Func("f", 1), edit.Func("f", func([]int) int { return 0 })} {
		_, err := edit.Compile(bad)
		require.ErrorContains(t, err, "function ")
	}
}

// numbered returns a file of n records, with the fields of firmFormat.
func numbered(n int) string {
	var b strings.Builder
	b.WriteString("ID,NAME,A,B\n")
	for i := range n {
		fmt.Fprintf(&b, "%d,n%d,%d.5,%d\n", i, i%100, i%7, i)
	}
	return b.String()
}

func TestCancelAtEachStage(t *testing.T) {
	prog, file := rules(t, firmFormat, firmRules), numbered(100_000)
	for _, stage := range []string{"reading d", "checking"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := engine.Run(ctx, prog, edit.Inputs{"d": csv(file)}, edit.OnProgress(func(p edit.Progress) {
			if p.Stage == stage {
				cancel()
			}
		}))
		require.ErrorIs(t, err, context.Canceled, stage)
		cancel()
	}
}

func TestConcurrentRunsKeepApart(t *testing.T) {
	var wg sync.WaitGroup
	for n := range 8 {
		prog := rules(t, firmFormat, "RECORD r { CONDITION own(ID); }", edit.Func("own", func(id int) bool { return id < n }))
		wg.Go(func() {
			res, err := engine.Run(t.Context(), prog, edit.Inputs{"d": csv(numbered(10 + n))})
			if assert.NoError(t, err) {
				defer res.Close()
				assert.Equal(t, [2]int64{int64(n), 10}, [2]int64{res.Rules()[0].Passed, res.Rules()[0].Failed})
			}
		})
	}
	wg.Wait()
}

func TestRunLeavesNoFile(t *testing.T) {
	work, temp := t.TempDir(), t.TempDir()
	t.Chdir(work)
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temp)
	}
	small, err := edit.Open(edit.Memory(edit.MinMemory))
	require.NoError(t, err)
	var file strings.Builder
	file.WriteString("S\n")
	for i := range 240_000 { // more than stays in memory
		fmt.Fprintf(&file, "%0100d\n", i)
	}
	res := runOn(t, small, rules(t, "FIELDS { S { TYPE STRING; } }", "RECORD r { CONDITION right(S, 6) <> '119999'; }"), csv(file.String()))
	assert.EqualValues(t, 120_000, collect(t, res.Findings())[0].Row)
	require.NoError(t, errors.Join(res.Close(), small.Close()))
	for _, dir := range []string{work, temp} {
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestLargePrograms(t *testing.T) {
	var format, header, record, checks, chain strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&format, "F%d { TYPE NUMBER; MANDATORY; }\n", i)
		fmt.Fprintf(&header, "F%d,", i)
		fmt.Fprintf(&record, "%d,", i)
	}
	for i := range 5000 {
		fmt.Fprintf(&checks, "RECORD r%d { CONDITION F%d < 1999; }\n", i, i%2000)
	}
	fmt.Fprintf(&checks, "RECORD long { CONDITION %s0 = 1999000; }", strings.ReplaceAll(header.String(), ",", " + "))
	res := runOn(t, engine, rules(t, "FIELDS {"+format.String()+"}", checks.String()), csv(header.String()+"\n"+record.String()))
	var failed []string
	for _, f := range collect(t, res.Findings()) {
		failed = append(failed, f.Rule)
	}
	assert.Equal(t, []string{"r1999", "r3999"}, failed)

	for i := range 100 {
		fmt.Fprintf(&chain, "RECORD r%d { B := B + ID; }\n", i)
	}
	res = runOn(t, engine, rules(t, firmFormat, chain.String()), csv(numbered(3)))
	assert.Equal(t, "ID,NAME,A,B\n0,n0,0.5,0\n1,n1,1.5,101\n2,n2,2.5,202\n", written(t, res.Dataset("d")))
	assert.EqualValues(t, 200, res.Dataset("changes").Len)
}

// With this many records a classification is converted to the codes of its key.
func TestLargeClassification(t *testing.T) {
	var file strings.Builder
	file.WriteString("G,K,X\n")
	for g := range 20_000 {
		fmt.Fprintf(&file, "%d,T,3\n%[1]d,A,1\n%[1]d,B,%d\n%[1]d,,9\n", g, 2+g/19_999)
	}
	prog, err := edit.Compile(edit.Text("p.edit", `
		FORMAT f { FIELDS { G { TYPE NUMBER; } K { TYPE STRING; } X { TYPE NUMBER; } } }
		FORMAT tree { FIELDS { CODE { TYPE STRING; } PARENT { TYPE STRING; } } }
		PROGRAM p { INPUT f d; INPUT tree t; STEPS { VALIDATION v { INPUT d; LOOKUP t; RULES {
		HIERARCHICAL sums { EXPRESSION { KEYS G, K; CHILDREN K IN t (CODE, PARENT); CONDITION X = sum(children.X); } }
		HIERARCHICAL mend { EXPRESSION { KEYS G, K; CHILDREN K IN t (CODE, PARENT); X := sum(children.X); } } } } } }`))
	require.NoError(t, err)
	res, err := engine.Run(t.Context(), prog, edit.Inputs{"d": csv(file.String()), "t": csv("CODE,PARENT\nA,T\nB,T\nC,T\nT,ABSENT\n")})
	require.NoError(t, err)
	defer res.Close()
	assert.Equal(t, [2]int64{19_999, 1}, [2]int64{res.Rules()[0].Passed, res.Rules()[0].Failed})
	assert.Equal(t, "DATASET,ROW,KEYS,RULE,FIELD,OLD,NEW\nd,79997,G=19999; K=T,mend,X,3,4\n", written(t, res.Dataset("changes")))
}

func TestPrintedSQLRuns(t *testing.T) {
	prog := rules(t, firmFormat, firmRules+`
		VERTICAL v { EXPRESSION { KEYS ID; TRKEYS ID; CONDITION B[1] < B[2]; ELSE { B[3] := sum(B[*]); } } }`)
	text, err := prog.SQL(sqlgen.DuckDB)
	require.NoError(t, err)
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	defer db.Close()
	var dataset, keys, rule, field, assigned string
	var row, old any
	// The last statement gives the changes.
	require.NoError(t, db.QueryRow("CREATE TABLE d AS FROM (VALUES (1, 'A', 0.1, 0.2)) v(ID, NAME, A, B);\n"+text).
		Scan(&dataset, &row, &keys, &rule, &field, &old, &assigned))
	assert.Equal(t, []string{"ID=3", "v", "B", "0.2"}, []string{keys, rule, field, assigned})

	assert.Equal(t, []edit.Edge{{From: "d", To: "errors", Step: "v"}}, prog.Graph())
	var results []string
	for _, result := range prog.Schema().Results {
		results = append(results, result.Name)
	}
	assert.Equal(t, []string{"errors", "d", "format_errors", "changes"}, results)
}
