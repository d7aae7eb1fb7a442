package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/edit"
)

const shopRules = `
FORMAT shop { KEYS ID; FIELDS { ID { TYPE STRING; } NAME { TYPE STRING; } SALES { TYPE NUMBER; } STAFF { TYPE NUMBER; } } }
PROGRAM shops { INPUT shop data; STEPS { VALIDATION checks { INPUT data; RULES {
  RECORD fill   { CONDITION isNull(STAFF); THEN { STAFF := 1; } }
  RECORD sign   { CONDITION SALES >= 0; ERRMSG "<b>Negative</b> sales" (SALES, NAME); }
  RECORD small  { CONDITION STAFF < 100; ERRMSG "Many staff" SEVERITY "Warning" (STAFF); }
  RECORD named  { CONDITION NOT isNull(NAME); }
} } } }`

const script = `"><script>document.title='run'</script>`

var shopData = "ID,NAME,SALES,STAFF\n01,=1+1,5,\n02,\"" + strings.ReplaceAll(script, `"`, `""`) + "\",-7,2\n03,c,n/a,3\n04,d,1,500\n"

func run(t *testing.T, rules, data string) *edit.Result {
	t.Helper()
	prog, err := edit.Compile(edit.Text("rules.edit", rules))
	require.NoError(t, err)
	engine, err := edit.Open()
	require.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	res, err := engine.Run(t.Context(), prog, edit.Inputs{"data": edit.Reader(strings.NewReader(data))})
	require.NoError(t, err)
	t.Cleanup(func() { _ = res.Close() })
	return res
}

func write(t *testing.T, form Form, res *edit.Result, o Options) *bytes.Buffer {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, form(t.Context(), &b, res, o))
	return &b
}

func TestEveryMessageIsTranslated(t *testing.T) {
	slots, seen := regexp.MustCompile(`%s|#|\|`), map[string]bool{}
	for _, m := range messages {
		assert.False(t, seen[m.id], m.id)
		seen[m.id] = true
		for _, text := range m.text {
			assert.NotEmpty(t, text, m.id)
			assert.Equal(t, slots.FindAllString(m.text[0], -1), slots.FindAllString(text, -1), m.id)
		}
	}
}

func TestCounts(t *testing.T) {
	for lang, want := range map[string][3]string{
		"en": {"0 rules", "1 rule", "5,000 rules"},
		"fr": {"0 règle", "1 règle", "5\u00a0000 règles"},
		"de": {"0 Regeln", "1 Regel", "5.000 Regeln"},
	} {
		w, err := newWords(lang)
		require.NoError(t, err)
		assert.Equal(t, want, [3]string{w.Count("count.rules", 0), w.Count("count.rules", 1), w.Count("count.rules", 5000)})
	}
}

func TestJUnit(t *testing.T) {
	res := run(t, shopRules, shopData)
	var got junitSuites
	require.NoError(t, xml.Unmarshal(write(t, JUnit, res, Options{}).Bytes(), &got))
	assert.Equal(t, junitCounts{Name: "edit", Tests: 5, Failures: 2}, got.junitCounts)
	cases := got.Suites[1].Cases
	assert.Nil(t, cases[0].Failure, "a rule that steers an assignment")
	assert.Equal(t, "2 errors: <b>Negative</b> sales", cases[1].Failure.Message)
	assert.Contains(t, cases[2].Output, "row 4 (ID=04): Many staff [STAFF=500]")

	require.NoError(t, xml.Unmarshal(write(t, JUnit, res, Options{FailOnWarning: true}).Bytes(), &got))
	assert.Equal(t, 3, got.Failures)
}

func TestESS(t *testing.T) {
	var items []essItem
	require.NoError(t, json.Unmarshal(write(t, ESS, run(t, shopRules, shopData), Options{}).Bytes(), &items))
	var validations []string
	counts := map[string]string{}
	for _, item := range items {
		if item.Type == "aggregation" {
			counts[item.Aggregate.Expression] = item.Value
		} else {
			validations = append(validations, fmt.Sprint(item.Rule.Severity, " ", item.Data.Source[0], " ", item.Value))
		}
	}
	assert.ElementsMatch(t, []string{
		"error data 1", "error data/3/SALES 0", "error data/2/SALES 0", "error data/3/SALES NA", "warning data/4/STAFF 0",
	}, validations)
	assert.Subset(t, counts, map[string]string{"passed(sign)": "2", "failed(sign)": "1", "unknown(sign)": "1"})
}

func TestESSNamesARuleOnce(t *testing.T) {
	rules := strings.Replace(shopRules, "Many staff", "small", 1)
	text := write(t, ESS, run(t, rules, shopData), Options{}).String()
	assert.Contains(t, text, `"severity":"warning","description":"small"`)
}

func TestWorkbook(t *testing.T) {
	book, err := excelize.OpenReader(write(t, Workbook, run(t, shopRules, shopData), Options{Lang: "de"}))
	require.NoError(t, err)
	assert.Equal(t, []string{"Übersicht", "Befunde", "data"}, book.GetSheetList())
	rows, err := book.GetRows("data")
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"1", "01", "=1+1", "5", "1"}, {"2", "02", script, "-7", "2"}, {"3", "03", "c", "n/a", "3"}}, rows[1:4])
	formula, err := book.GetCellFormula("data", "C2")
	require.NoError(t, err)
	assert.Empty(t, formula)

	for at, want := range map[string]string{"E2": changedFill, "D3": colours["Error"].fill, "E5": colours["Warning"].fill} {
		id, err := book.GetCellStyle("data", at)
		require.NoError(t, err)
		style, err := book.GetStyle(id)
		require.NoError(t, err)
		assert.Equal(t, []string{want}, style.Fill.Color, at)
	}
	comments, err := book.GetComments("data")
	require.NoError(t, err)
	assert.Equal(t, "E2 Geändert durch fill. Vorher: leer", comments[0].Cell+" "+comments[0].Text)
}

func TestLargeDataShowsAStatedPart(t *testing.T) {
	var data strings.Builder
	data.WriteString("ID,NAME,SALES,STAFF\n")
	for i := range 2000 {
		fmt.Fprintf(&data, "%d,x,-1,%d\n", i, 1+i/1999*500)
	}
	text := write(t, HTML, run(t, shopRules, data.String()), Options{}).String()
	assert.Contains(t, text, "Findings shown: the first 20 of 2,000.")
	assert.Contains(t, text, "Records shown: 21 of 2,000")
	// The last record is there for its warning, and has its error marked too.
	assert.Equal(t, 21, strings.Count(text, `>-1</td>`))
	assert.Equal(t, 21, strings.Count(text, `<td class="n marked Error"`))
}

func TestFindingOnAGroupMarksItsRecords(t *testing.T) {
	res := run(t, `
FORMAT f { KEYS GEO, SEX; FIELDS { GEO { TYPE STRING; } SEX { TYPE STRING; } N { TYPE NUMBER; } } }
PROGRAM p { INPUT f data; STEPS { VALIDATION v { INPUT data; RULES {
  VERTICAL total { EXPRESSION { KEYS GEO, SEX; TRKEYS SEX; CONDITION N['T'] = N['M'] + N['F']; } }
} } } }`, "GEO,SEX,N\nAT,T,3\nBE,T,9\nAT,M,1\nBE,M,1\nAT,F,2\nBE,F,2\n")
	for _, selection := range []edit.Selection{{Whole: 6}, {Rows: []int64{2}, Members: 3, Extra: 1}} {
		excerpt, err := res.Excerpt(t.Context(), "data", selection)
		require.NoError(t, err)
		var marked []int64
		for _, record := range excerpt.Records {
			if marksOf(excerpt.Fields, record)[3].severity() == "Error" {
				marked = append(marked, record.Row)
			}
		}
		assert.Equal(t, []int64{2, 4, 6}, marked)
	}
}

func TestOutlierPlot(t *testing.T) {
	res := run(t, `
FORMAT f { FIELDS { G { TYPE STRING; } X { TYPE NUMBER; } } }
PROGRAM p { INPUT f data; STEPS { VALIDATION v { INPUT data; RULES {
  RECORD far { CONDITION NOT hidirogluBerthelot(X, min_obs: 3 BY G); ERRMSG "far" SEVERITY "Warning"; }
} } } }`, "G,X\nb,1\na,11\na,12\na,13\na,14\na,15\na,16\na,99\n")
	plots, err := res.Plots(t.Context(), res.Rules()[0], []edit.Finding{{Row: 8}}, 2)
	require.NoError(t, err)
	require.Len(t, plots, 1)
	require.Len(t, plots[0].Points, 3)
	// The quartiles are 12, 14 and 16, and the limit is 4.
	p := plots[0].Points[2]
	assert.Equal(t, []any{"G=a", int64(8), true, 99.0, 6.0, 22.0}, []any{plots[0].Keys, p.Row, p.Outlier, p.Value, p.Lower, p.Upper})

	text := write(t, HTML, res, Options{}).String()
	assert.Equal(t, 1, strings.Count(text, "<svg"))
	assert.Equal(t, 1, strings.Count(text, "too small"), "an unjudged group is listed apart from the rule's own warnings")
}

func TestSeriesPlotHasTheBoundsOfEachTestedPeriod(t *testing.T) {
	data := "P,X\n"
	for i, x := range []int{100, 113, 108, 92, 109, 120, 118, 99, 115, 129, 125, 108, 124, 135, 134, 114, 133, 190} {
		data += fmt.Sprintf("%d-Q%d,%d\n", 2020+i/4, i%4+1, x)
	}
	for transform, scale := range map[string]func(float64) float64{"NONE": func(x float64) float64 { return x }, "LOG": math.Log} {
		call := "(X, nback: 2, transform: '" + transform + "' ORDER P)"
		res := run(t, `
FORMAT f { FIELDS { P { TYPE PERIOD; } X { TYPE NUMBER; } } }
PROGRAM p { INPUT f data; STEPS { VALIDATION v { INPUT data; RULES {
  RECORD far { CONDITION NOT terror`+call+`; ERRMSG "far" (terrorScore`+call+`); }
} } } }`, data)
		plots, err := res.Plots(t.Context(), res.Rules()[0], []edit.Finding{{Row: 18}}, 3)
		require.NoError(t, err)
		require.Len(t, plots, 1)
		untested, accepted, far := plots[0].Points[0], plots[0].Points[1], plots[0].Points[2]
		assert.True(t, math.IsNaN(untested.Lower) && math.IsNaN(untested.Upper))
		assert.True(t, accepted.Lower < accepted.Value && accepted.Value < accepted.Upper)

		// A bound is 4 standard errors from the forecast, on the scale of the model.
		for f, err := range res.Findings() {
			require.NoError(t, err)
			score, err := strconv.ParseFloat(f.Values[strings.LastIndex(f.Values, "=")+1:], 64)
			require.NoError(t, err)
			standardError := (scale(far.Value) - scale(far.Forecast)) / score
			assert.InEpsilon(t, 4*standardError, scale(far.Upper)-scale(far.Forecast), 1e-4)
			assert.InEpsilon(t, 4*standardError, scale(far.Forecast)-scale(far.Lower), 1e-4)
		}
		assert.Equal(t, 2, strings.Count(write(t, HTML, res, Options{}).String(), `<rect class="band"`))
	}
}

func TestFilesAreWrittenTogetherOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	err := WriteFiles(t.Context(), run(t, shopRules, shopData), Options{}, filepath.Join(dir, "a.html"), filepath.Join(dir, "missing", "b.xml"))
	require.ErrorContains(t, err, "cannot write")
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
