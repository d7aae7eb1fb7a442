package serverbench

import (
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/servertest"
)

const shared = "../../../../shared/bench"

var scale = flag.String("scale", "0.01", "the size of the data; 1 is a million records for the survey and five for the cube")

// A server is what differs between the engines.
type server struct {
	// load puts a CSV file on the server, with the columns "A VARCHAR, B INTEGER". It returns the input, and its name in SQL.
	load func(t testing.TB, url, name, path, columns string) (edit.Input, string)
	// rewrite turns a statement of the workload's SQL, which no longer has a GROUP BY ALL, into the server's.
	rewrite func(sql string) string
}

// servers has each engine by the last word of its environment variable.
var servers = map[string]server{}

// A workload is ready to run on one server.
type workload struct {
	url           string
	engine        *edit.Engine
	inputs, files edit.Inputs
	programs      map[string]*edit.Program
	// handwritten ends with the query for the findings.
	handwritten []string
}

var (
	loading  = regexp.MustCompile(`^CREATE TABLE (\w+) AS FROM read_csv`)
	declared = regexp.MustCompile(`'(\w+)': '([^']+)'`)
	writing  = regexp.MustCompile(`(?s)^COPY \((.*)\) TO '[^']*'$`)
	// The keys are the plain names that a SELECT starts with.
	groupByAll = regexp.MustCompile(`(?s)SELECT ((?:[A-Z]+,\s+)*[A-Z]+)(,\s+(?:max|sum)\(.*?| FROM .*?)GROUP BY ALL`)
)

// eachWorkload calls use for each workload on each server that the environment names.
func eachWorkload[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, use func(t T, w *workload)) {
	if _, err := os.Stat(shared); err != nil {
		t.Skip("there is no ../shared/bench")
	}
	data := t.TempDir()
	generate := exec.CommandContext(t.Context(), "go", "run", ".", "-out", data, "-scale", *scale, "-seed", "1")
	generate.Dir = filepath.Join(shared, "gen")
	output, err := generate.CombinedOutput()
	require.NoError(t, err, "%s", output)
	for engine, s := range servers {
		for _, name := range []string{"survey", "cube"} {
			t.Run(engine+"/"+name, func(t T) {
				use(t, s.prepare(t, servertest.URL(t, engine), filepath.Join(shared, "workloads", name), data))
			})
		}
	}
}

func (s server) prepare(t testing.TB, url, stem, data string) *workload {
	w := &workload{url: url, engine: open(t, edit.Server(url)), inputs: edit.Inputs{}, files: edit.Inputs{}, programs: map[string]*edit.Program{}}
	script, err := os.ReadFile(stem + ".sql")
	require.NoError(t, err)
	var names []string
	for statement := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(string(script)), ";"), ";\n") {
		table := loading.FindStringSubmatch(statement)
		if table == nil {
			statement = groupByAll.ReplaceAllString(writing.ReplaceAllString(statement, "$1"), "SELECT $1${2}GROUP BY $1")
			w.handwritten = append(w.handwritten, s.rewrite(strings.NewReplacer(names...).Replace(statement)))
			continue
		}
		path := filepath.Join(data, table[1]+".csv")
		input, name := s.load(t, url, table[1], path, columnsOf(t, statement, path))
		w.inputs[table[1]], w.files[table[1]] = input, edit.Path(path)
		names = append(names, "FROM "+table[1], "FROM "+name)
	}
	w.programs["edit"], err = edit.Compile(edit.File(stem + ".edit"))
	require.NoError(t, err)
	definitions := []edit.Source{edit.File(stem + ".vtl"), edit.File(stem + ".json")}
	if domains := filepath.Join(data, "domains.json"); filepath.Base(stem) == "survey" {
		definitions = append(definitions, edit.File(domains))
	}
	w.programs["vtl"], err = edit.Compile(definitions...)
	require.NoError(t, err)
	return w
}

// columnsOf returns the columns that a statement declares for a file, or else strings.
func columnsOf(t testing.TB, statement, path string) string {
	var columns []string
	for _, column := range declared.FindAllStringSubmatch(statement, -1) {
		columns = append(columns, column[1]+" "+column[2])
	}
	if columns != nil {
		return strings.Join(columns, ", ")
	}
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	header, _, _ := strings.Cut(string(content), "\n")
	return strings.ReplaceAll(header, ",", " VARCHAR, ") + " VARCHAR"
}

func open(t testing.TB, options ...edit.Option) *edit.Engine {
	engine, err := edit.Open(options...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

// run writes every result of a program as CSV, and returns how many records they have.
func run(t testing.TB, engine *edit.Engine, prog *edit.Program, all edit.Inputs, w io.Writer) (findings int) {
	inputs := edit.Inputs{}
	for _, input := range prog.Schema().Inputs {
		inputs[input.Name] = all[input.Name]
	}
	res, err := engine.Run(t.Context(), prog, inputs)
	require.NoError(t, err)
	defer res.Close()
	for _, d := range res.Datasets() {
		require.NoError(t, d.WriteCSV(t.Context(), w))
		findings += int(d.Len)
	}
	return findings
}

// byHand runs the hand-written SQL in a session like that of a run, and returns how many findings it gives.
func (w *workload) byHand(t testing.TB) (findings int) {
	server, err := execute.Connect(w.url)
	require.NoError(t, err)
	defer server.Close()
	session, err := server.Begin(t.Context())
	require.NoError(t, err)
	defer session.Close()
	for _, statement := range w.handwritten {
		if !strings.HasPrefix(strings.TrimSpace(statement), "SELECT") {
			require.NoError(t, session.Exec(t.Context(), statement))
			continue
		}
		rows, err := execute.All(t.Context(), session, statement)
		require.NoError(t, err, statement)
		findings += len(rows)
	}
	return findings
}

// rowCell is the ROW of a finding, which a table does not have.
var rowCell = regexp.MustCompile(`,\d*,((ENTERPR|COUNTRY)=)`)

func TestFindingsAreDuckDBs(t *testing.T) {
	eachWorkload(t, func(t *testing.T, w *workload) {
		findings := w.byHand(t)
		require.Positive(t, findings)
		lines := func(engine *edit.Engine, prog *edit.Program, inputs edit.Inputs) []string {
			var b strings.Builder
			assert.Equal(t, findings, run(t, engine, prog, inputs, &b))
			return slices.Sorted(strings.Lines(rowCell.ReplaceAllString(b.String(), ",,$1")))
		}
		for language, prog := range w.programs {
			want, got := lines(open(t), prog, w.files), lines(w.engine, prog, w.inputs)
			require.Len(t, got, len(want), language)
			for i := range want {
				require.Equal(t, want[i], got[i], language)
			}
		}
	})
}

// BenchmarkWorkloads takes turns between the programs, and gives the median time of each as a multiple of the hand-written SQL's.
func BenchmarkWorkloads(b *testing.B) {
	eachWorkload(b, func(b *testing.B, w *workload) {
		seconds := map[string][]float64{}
		timed := func(name string, do func() int) int {
			start := time.Now()
			findings := do()
			seconds[name] = append(seconds[name], time.Since(start).Seconds())
			return findings
		}
		for b.Loop() {
			findings := timed("sql", func() int { return w.byHand(b) })
			for language, prog := range w.programs {
				require.Equal(b, findings, timed(language, func() int { return run(b, w.engine, prog, w.inputs, io.Discard) }))
			}
		}
		median := func(name string) float64 { return slices.Sorted(slices.Values(seconds[name]))[len(seconds[name])/2] }
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median("sql"), "s-by-hand")
		for language := range w.programs {
			b.ReportMetric(median(language)/median("sql"), "x-"+language)
		}
	})
}
