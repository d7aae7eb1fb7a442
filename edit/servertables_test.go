package edit_test

import (
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// table makes a table of some lines of cells, as they are. A column's type goes by its first letter, as in awkward.
func (s server) table(t *testing.T, lines ...string) edit.Input {
	types := map[byte]format.Type{'S': fn.StringType, 'X': format.Digits(format.Number, 12, 3), 'N': format.Digits(format.Integer, 18, 0)}
	var columns []execute.Column
	for name := range strings.SplitSeq(lines[0], ",") {
		columns = append(columns, execute.Column{Name: name, Type: types[name[0]]})
	}
	rows := func(yield func([]format.Value, error) bool) {
		for _, line := range lines[1:] {
			row := make([]format.Value, len(columns))
			for i, cell := range strings.Split(line, ",") {
				if cell != "" {
					row[i] = cell
				}
			}
			if !yield(row, nil) {
				return
			}
		}
	}
	name := "t" + strings.ToLower(cryptorand.Text())
	keep := func(ctx context.Context, do func(execute.Remote) error) {
		server, err := execute.Connect(s.url)
		require.NoError(t, err)
		defer server.Close()
		session, err := server.Begin(ctx)
		require.NoError(t, err)
		defer session.Close()
		require.NoError(t, do(session))
	}
	keep(t.Context(), func(session execute.Remote) error {
		from, err := session.Upload(t.Context(), columns, rows)
		require.NoError(t, err)
		return session.Keep(t.Context(), []execute.Kept{{Name: []string{name}, Select: "SELECT * FROM " + from}})
	})
	t.Cleanup(func() {
		ctx := context.Background()
		keep(ctx, func(session execute.Remote) error {
			require.NoError(t, session.Exec(ctx, "DROP TABLE "+name))
			return session.Keep(ctx, nil) // which commits
		})
	})
	return edit.Table(name)
}

// verdicts returns the findings of a run but for their rows, which a table does not have.
func verdicts(t *testing.T, e *edit.Engine, prog *edit.Program, inputs edit.Inputs) (texts []string) {
	res, err := e.Run(t.Context(), prog, inputs)
	require.NoError(t, err)
	defer res.Close()
	for _, f := range collect(t, res.Findings()) {
		texts = append(texts, fmt.Sprintln(f.Rule, f.Keys, f.Values, f.Unknown))
	}
	slices.Sort(texts)
	return texts
}

func TestEveryWhiteSpaceInATableIsTrimmed(t *testing.T) {
	lines := []string{"S"}
	for r := range unicode.MaxRune {
		if space := string(r); unicode.IsSpace(r) {
			lines = append(lines, space+"é", "é"+space, space+"e", "e"+space)
		}
	}
	prog := rules(t, "FIELDS { S { TYPE STRING; } }", `RECORD trimmed { CONDITION in(S, "é", "e"); ERRMSG "" (S); }`)
	onServers(t, func(t *testing.T, server server) {
		assert.Empty(t, verdicts(t, server.Engine, prog, edit.Inputs{"d": server.table(t, lines...)}))
	})
}

func TestRepeatedKeysOfATableAreFound(t *testing.T) {
	prog := rules(t, "KEYS N; FIELDS { N { TYPE NUMBER; } }", "")
	onServers(t, func(t *testing.T, server server) {
		for _, first := range []int64{-40, 1 << 40} {
			for _, step := range []int64{1, 1000} {
				lines := []string{"N"}
				for i := range int64(80) {
					lines = append(lines, strconv.FormatInt(first+i*step, 10))
				}
				assert.Empty(t, verdicts(t, server.Engine, prog, edit.Inputs{"d": server.table(t, lines...)}))
				lines = append(lines, lines[9])
				got := verdicts(t, server.Engine, prog, edit.Inputs{"d": server.table(t, lines...)})
				require.NotEmpty(t, got)
				assert.Equal(t, verdicts(t, engine, prog, edit.Inputs{"d": csv(strings.Join(lines, "\n"))}), got)
			}
		}
	})
}

func TestARepeatedKeyOfALargeTableIsFound(t *testing.T) {
	prog := rules(t, "KEYS S, N; FIELDS { S { TYPE STRING; } N { TYPE NUMBER; } }", "")
	lines := []string{"S,N", "k7,77"}
	for i := range program.ManyRows {
		lines = append(lines, fmt.Sprintf("k%d,%d", i%100, i/100))
	}
	onServers(t, func(t *testing.T, server server) {
		got := verdicts(t, server.Engine, prog, edit.Inputs{"d": server.table(t, lines...)})
		require.NotEmpty(t, got)
		assert.Equal(t, verdicts(t, engine, prog, edit.Inputs{"d": csv(strings.Join(lines, "\n"))}), got)
	})
}

func TestSumsOfShortDecimalsAreExact(t *testing.T) {
	random, lines, total := rand.New(rand.NewPCG(5, 6)), []string{"X"}, decimal.Zero
	for range 2000 {
		x := decimal.New(random.Int64N(1e14)-1e13, -3)
		lines, total = append(lines, x.String()), total.Add(x)
	}
	prog := rules(t, "FIELDS { X { TYPE DOUBLE; } }", `DATASET r { CONDITION sum(X) = 0; ERRMSG "" (sum(X)); }`)
	onServers(t, func(t *testing.T, server server) {
		got := verdicts(t, server.Engine, prog, edit.Inputs{"d": csv(strings.Join(lines, "\n"))})
		assert.Equal(t, []string{"r  sum(X)=" + total.String() + " false\n"}, got)
	})
}

func TestAWideTableIsMeasuredInParts(t *testing.T) {
	var names, cells []string
	for i := range 900 {
		names, cells = append(names, fmt.Sprint("N", i)), append(cells, strconv.Itoa(i))
	}
	fields := listed(names, " ", func(_ int, name string) string { return name + " { TYPE NUMBER; }" })
	prog := rules(t, "KEYS N0; FIELDS { "+fields+" }", `RECORD r { CONDITION N899 * N899 * N899 * N899 < N1; ERRMSG "" (N899 * N899 * N899 * N899); }`)
	onServers(t, func(t *testing.T, server server) {
		got := verdicts(t, server.Engine, prog, edit.Inputs{"d": server.table(t, strings.Join(names, ","), strings.Join(cells, ","))})
		assert.Equal(t, []string{"r N0=0 N899 * N899 * N899 * N899=653188856401 false\n"}, got)
	})
}

// Each rule is false for a few records, and unknown for a few.
var manyRules = []string{
	`inLookup(S, few, "S")`, `inLookup(N1, few, "N")`, `inLookup(X, few, "N") OR X > 0`, `inLookup(N1, many, "N")`,
	`isNull(S) OR NOT inLookup(S, none, "S") AND S <> "it's"`, `transcode("N", few, "S", S) >= 0`,
	`N1 >= 0`, `N2 >= 0`, `X >= 0`, `N1 + N2 < 1000`, `N1 / N2 < 200`, `X / 7 < 1000`, `length(S) = 2`, `matches(S, "[A-Z]+")`,
	`N2 > 100 -> N1 > 100`, `abs(X - N1) < 5000`, `in(N2, 1, 2, 3, 4, 5, 6, 7, 8, 9)`, `upper(S) = S`,
}

// A large table has a plan of its own on Spark.
func TestALargeTableGetsTheVerdictOfAFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	cell := func(usual string, odd ...string) string {
		if random.IntN(400) == 0 {
			return odd[random.IntN(len(odd))]
		}
		return usual
	}
	data := map[string][]string{"d": {"N,S,N1,N2,X"}, "few": {"S,N", "AT,1", "BE,2", `a\b,3`, "é,", ",4"}, "none": {"S,N", ",1"}, "many": {"S,N"}}
	for i := range 3000 {
		data["many"] = append(data["many"], fmt.Sprint("A,", i))
	}
	for i := range program.ManyRows {
		data["d"] = append(data["d"], strings.Join([]string{
			strconv.Itoa(i), cell("AT", "", " BE ", "it's", `a\b`, "é", "FR"), cell(strconv.Itoa(1+i%4), "", "-1", "5000"),
			cell(strconv.Itoa(1+i%9), "", "0", "-3", "400"), cell("2.5", "", "-0.001", "0", "7000"),
		}, ","))
	}
	prog, err := edit.Compile(edit.Text("p.edit", `
FORMAT f { KEYS N; FIELDS { N { TYPE NUMBER; } S { TYPE STRING; } N1 { TYPE NUMBER; } N2 { TYPE NUMBER; } X { TYPE DOUBLE; } } }
FORMAT list { FIELDS { S { TYPE STRING; } N { TYPE NUMBER; } } }
PROGRAM p { INPUT f d; INPUT list few; INPUT list none; INPUT list many; STEPS {
  VALIDATION v { INPUT d; LOOKUP few; LOOKUP none; LOOKUP many; RULES { `+listed(manyRules, "\n", func(i int, condition string) string {
		return fmt.Sprintf(`RECORD r%d { CONDITION %s; ERRMSG "" (S, N1, N2, X); }`, i, condition)
	})+" } } } }"))
	require.NoError(t, err)
	inputs := func(input func(lines []string) edit.Input) edit.Inputs {
		all := edit.Inputs{}
		for name, lines := range data {
			all[name] = input(lines)
		}
		return all
	}
	onServers(t, func(t *testing.T, server server) {
		want := verdicts(t, engine, prog, inputs(func(lines []string) edit.Input { return csv(strings.Join(lines, "\n")) }))
		for i := range manyRules {
			require.True(t, slices.ContainsFunc(want, func(text string) bool { return strings.HasPrefix(text, fmt.Sprintf("r%d ", i)) }), manyRules[i])
		}
		assert.Equal(t, want, verdicts(t, server.Engine, prog, inputs(func(lines []string) edit.Input { return server.table(t, lines...) })))
	})
}
