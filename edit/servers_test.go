package edit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/servertest"
	_ "github.com/editgo/edit-go/edit/postgres"
	_ "github.com/editgo/edit-go/edit/spark"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

type server struct {
	*edit.Engine
	url string
}

// onServers runs a test on each server that the environment names.
func onServers(t *testing.T, test func(t *testing.T, server server)) {
	for _, name := range []string{"postgres", "spark"} {
		t.Run(name, func(t *testing.T) {
			url := servertest.URL(t, name)
			engine, err := edit.Open(edit.Server(url))
			require.NoError(t, err)
			t.Cleanup(func() { _ = engine.Close() })
			test(t, server{engine, url})
		})
	}
}

// awkward has the cells that engines are likely to treat differently, by the first letter of their columns.
var awkward = map[byte][]string{
	'S': {"", `""`, "a", "B", "ab", "Türkiye", "straße", "ǅİıſ", `" a b "`, `a\b`, "a%_", "it's", "${x}", "😀é😀", "a.b.c", "."},
	'T': {"", "1", "-0", "007", "1.50", ".5", "+1e3", "1e999", "1e-999", "1e", "12abc", `" 42 "`, "0x1F", "NaN", "2024-02-29", "2023-02-29"},
	'N': {"", "0", "1", "-1", "2", "3", "-7", "12", "400", "-400", "233"},
	'X': {"", "0", "0.5", "-0.5", "1.005", "2.5", "-2.675", "100", "0.001", "123456789.125", "-999999999.999"},
	'D': {"", "2024-02-29", "2021-01-03", "2020-12-31", "1999-03-31", "1500-07-01", "9900-12-31"},
	'P': {"", "2024", "2024-S2", "2023-Q4", "2024-02", "2020-W53", "2021-W01", "2024-12-31"},
	'B': {"", "true", "false"},
}

// awkwardRecords returns CSV with an ID and three columns of each sort, such as S0, S1 and S2.
func awkwardRecords() (columns []string, text string) {
	for _, letter := range "STNXDPB" {
		columns = append(columns, string(letter)+"0", string(letter)+"1", string(letter)+"2")
	}
	random, lines := rand.New(rand.NewPCG(1, 2)), []string{"ID," + strings.Join(columns, ",")}
	for id := range 300 {
		cells := []string{strconv.Itoa(id)}
		for _, column := range columns {
			cells = append(cells, awkward[column[0]][random.IntN(len(awkward[column[0]]))])
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return columns, strings.Join(lines, "\n")
}

// catalogueCalls returns calls of each function of the catalogue, on exact numbers and on quotients.
func catalogueCalls() (calls []string) {
	for _, family := range fn.Catalogue() {
		for _, f := range family.Functions {
			for _, sorts := range [][3]string{{"S%d", "N%d", "D%d"}, {"T%d", "X%d", "P%d"}, {"P%d", "X%d / 7", "D%d"}} {
				var args []string
				for i := range len(f.Params) + map[bool]int{true: 2}[f.Variadic] {
					column := map[format.Kind]string{format.Null: sorts[0], format.String: "S%d", format.Number: sorts[1], format.Date: sorts[2], format.Boolean: "B%d"}
					if sorts[0] == "T%d" {
						column[format.Null], column[format.String] = "X%d", "T%d"
					}
					args = append(args, fmt.Sprintf(column[f.Param(i).Kind], i%3))
				}
				if call := f.Name + "(" + strings.Join(args, ", ") + ")"; !slices.Contains([]string{"printf", "matches"}, f.Name) && !slices.Contains(calls, call) {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls
}

const (
	editExpressions = `S0 < S1; S0 >= 'a'; P0 < P1; P0 + N0; D0 + N0; D0 - D1; P0 - P1; period(D0, 'w'); period(P0, 'S'); X0 / X1; X0 / N0 = X1 / N1;
		X0 * X1 * X2 * X0 - X1; concatenate(X0 / 3, B0, D0, 1e20 / N0, X0 / 1e9, X0 / 1e30); printf('%s-%s', X0, S0); round(X0 / 3, -2); round(X0, -1);
		matches(S0, '(?i)t.r\w+|[^a-z]'); matches(S0, '\pL+'); matches(T0, '\d{2,}(\.\d*)?'); matches(S0, '.*\bb\b.*|(?s).é😀'); matches(S0, 'a\\b|\$\{x}')`
	vtlExpressions = `S0 || S1; substr(S0, 2, 3); instr(S0, "a"); mod(X0, N0); mod(X0 / 7, X1); trunc(X0, N0); trunc(X0 / 7, 2); random(ID, 2);
		cast(X0, string); cast(X0 / 7, string); cast(B0, string); cast(P0, string); cast(N0, boolean); dateadd(D0, N0, "M"); dateadd(P0, N0, "W");
		datediff(D0, D1); dayofyear(P0); getmonth(P0); period_indicator(P0); daytoyear(abs(N0)); time_agg("A", P0); time_agg("M", _, D0, last);
		min(S0 over (partition by G)); max(P0 over (partition by G)); max(B0 over (partition by G)); avg(X0 over (order by ID data points between 2 preceding and 1 following));
		sum(X0 / 7 over (partition by G)); stddev_samp(X0 over (partition by G)); lag(S0, 2, "-" over (order by S1)); first_value(P0 over (partition by G order by S0 desc));
		rank(over (partition by G order by S0))`
	eclExpressions = `s0[2..4]; s0[n0..]; (STRING3)s0; LENGTH(s0); TRIM(s0, ALL); s0 < s1; (INTEGER)t0; (REAL)t0; (DECIMAL10_2)t0; (INTEGER1)n0; (UNSIGNED)n0; n0 DIV n1; n0 % n1;
		n0 & n1; n0 | n1; n0 ^ n1; (UNSIGNED)n0 & (UNSIGNED)n1; x0 / x1; (STRING)(x0 / 7); (STRING)(x0 * 1e15); (STRING)(x0 / 1e7); (STRING)(REAL4)x0; (INTEGER)(x0 * 1e9); (DECIMAL12_2)x0;
		(DECIMAL12_3)x0 / 7; ROUND(x0); ROUND(x0, 2); ROUNDUP(x0); TRUNCATE(x0); POWER(x0, n0); SQRT(x0); EXP(x0); LN(x0); LOG(x0); SIN(x0); ACOS(x0); ATAN2(x0, x1); COSH(x0); TANH(x0);
		Std.Str.ToUpperCase(s0); Std.Str.ToLowerCase(s0); Std.Str.Find(s0, s1, 1); Std.Str.Find(s0, '.', 2); Std.Str.GetNthWord(s0, n0); Std.Str.FindReplace(s0, s1, 'x')`
)

// A workbench writes a program that computes some expressions for each awkward record, as E0, E1 and so on.
type workbench struct {
	expressions []string
	program     func(columns, expressions []string) (sources []edit.Source, result string)
}

func listed(items []string, separator string, text func(i int, item string) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(i, strings.TrimSpace(item))
	}
	return strings.Join(texts, separator)
}

var workbenches = map[string]workbench{
	"edit": {append(catalogueCalls(), strings.Split(editExpressions, ";")...), func(columns, expressions []string) ([]edit.Source, string) {
		types := map[byte]string{'S': "STRING", 'T': "STRING", 'N': "NUMBER", 'X': "DOUBLE", 'D': "DATE", 'P': "PERIOD", 'B': "BOOLEAN"}
		return []edit.Source{edit.Text("p.edit", fmt.Sprintf("FORMAT f { FIELDS { ID { TYPE NUMBER; } %s } } PROGRAM p { INPUT f d; STEPS { DATAOPERATION a { ALTER { INPUT d; %s } } } }",
			listed(columns, " ", func(_ int, c string) string { return c + " { TYPE " + types[c[0]] + "; }" }),
			listed(expressions, "\n", func(i int, e string) string { return fmt.Sprintf("ADD E%d := %s;", i, e) })))}, "d"
	}},
	"vtl": {strings.Split(vtlExpressions, ";"), func(columns, expressions []string) ([]edit.Source, string) {
		types := map[byte]string{'S': "String", 'T': "String", 'N': "Integer", 'X': "Number", 'D': "Date", 'P': "TimePeriod", 'B': "Boolean"}
		return []edit.Source{
			edit.Text("d.json", `{"datasets": [{"name": "d", "components": [{"name": "ID", "role": "Identifier", "data_type": "Integer"}, `+
				listed(columns, ", ", func(_ int, c string) string {
					return fmt.Sprintf(`{"name": %q, "role": "Measure", "data_type": %q}`, c, types[c[0]])
				})+"]}]}"),
			edit.Text("s.vtl", "r <- d[calc identifier G := mod(ID, 40)][calc "+listed(expressions, ",\n", func(i int, e string) string { return fmt.Sprintf("E%d := %s", i, e) })+"];"),
		}, "r"
	}},
	"ecl": {strings.Split(eclExpressions, ";"), func(columns, expressions []string) ([]edit.Source, string) {
		types := map[byte]string{'S': "STRING", 'T': "STRING", 'N': "INTEGER", 'X': "REAL", 'D': "STRING", 'P': "STRING", 'B': "STRING"}
		return []edit.Source{edit.Text("m.ecl", fmt.Sprintf("IMPORT Std; d := DATASET('d', {INTEGER id, %s}, CSV(HEADING(1), QUOTE('\"'))); OUTPUT(TABLE(d, {%s, %s}), NAMED('r'));",
			listed(columns, ", ", func(_ int, c string) string { return types[c[0]] + " " + c }), strings.Join(columns, ", "),
			listed(expressions, ",\n", func(i int, e string) string { return fmt.Sprintf("E%d := %s", i, e) })))}, "r"
	}},
}

func TestServersComputeWhatDuckDBDoes(t *testing.T) {
	columns, records := awkwardRecords()
	onServers(t, func(t *testing.T, server server) {
		for language, bench := range workbenches {
			for expressions := range slices.Chunk(bench.expressions, 25) {
				t.Run(language, func(t *testing.T) {
					sources, name := bench.program(columns, expressions)
					prog, err := edit.Compile(sources...)
					require.NoError(t, err)
					want, got := runOn(t, engine, prog, csv(records)).Dataset(name), runOn(t, server.Engine, prog, csv(records)).Dataset(name)
					wantRows, gotRows := collect(t, want.Rows()), collect(t, got.Rows())
					require.Len(t, gotRows, len(wantRows))
					for i, expression := range expressions {
						column := len(want.Fields) - len(expressions) + i
						for j, row := range wantRows {
							if !assert.Equal(t, trusted(row[column]), trusted(gotRows[j][column]), "%s in %v", expression, row[:column-i]) {
								break
							}
						}
					}
				})
			}
		}
	})
}

// trusted returns the text of a value, with only the digits that a float is sure of if it may be one.
func trusted(value any) string {
	text := fmt.Sprint(value)
	if _, isString := value.(string); !isString {
		if f, err := strconv.ParseFloat(text, 64); err == nil && strconv.FormatFloat(f, 'f', -1, 64) == text {
			return strconv.FormatFloat(f, 'g', fn.SignificantDigits-1, 64)
		}
	}
	return text
}
