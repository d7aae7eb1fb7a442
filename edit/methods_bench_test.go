package edit_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

const methodRecords = 1_000_000

// methodData writes a CSV file of so many records.
func methodData(b *testing.B, header string, records int, record func(i int, random *rand.Rand) string) string {
	b.Helper()
	text, random := bytes.NewBufferString(header+"\n"), rand.New(rand.NewPCG(1, 2))
	for i := range records {
		text.WriteString(record(i, random) + "\n")
	}
	path := filepath.Join(b.TempDir(), "d.csv")
	require.NoError(b, os.WriteFile(path, text.Bytes(), 0o600))
	return path
}

const firmFields = "ID { TYPE STRING; } G { TYPE STRING; } X { TYPE DOUBLE; } A { TYPE DOUBLE; }"

// firmData has a million firms in a thousand groups. One in a thousand has this year's value in the wrong unit.
func firmData(b *testing.B) string {
	b.Helper()
	return methodData(b, "ID,G,X,A", methodRecords, func(i int, random *rand.Rand) string {
		before := 1000 + 9000*random.Float64()
		now := before * (0.9 + 0.2*random.Float64())
		if random.IntN(1000) == 0 {
			now *= 1000
		}
		return fmt.Sprintf("F%08d,G%03d,%.2f,%.2f", i, random.IntN(1000), now, before)
	})
}

// timeRules times whole runs of some rules on a file.
func timeRules(b *testing.B, name, fields, path, text string, more ...edit.Source) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		p := rules(b, "FIELDS { "+fields+" }", text, more...)
		for b.Loop() {
			res, err := engine.Run(b.Context(), p, edit.Inputs{"d": edit.Path(path)})
			require.NoError(b, err)
			require.NoError(b, res.Close())
		}
	})
}

func conditionRule(condition string) string { return "RECORD r { CONDITION " + condition + "; }" }

// Each run includes the load.
func BenchmarkGroupOutliers(b *testing.B) {
	path := firmData(b)
	for _, c := range [][2]string{
		{"load", "X > 0"},
		{"hb", "NOT hidirogluBerthelot(X BY G)"},
		{"hb-ratio", "NOT hidirogluBerthelot(X, A, exponent: 0.5 BY G)"},
		{"gap", "NOT sigmaGap(X, limit: 3 BY G)"},
		{"gap-ratio", "NOT sigmaGap(X, A, limit: 3 BY G)"},
	} {
		timeRules(b, c[0], firmFields, path, conditionRule(c[1]))
	}
}

// A thousand monthly series of 144 points, each with a wandering level, a season and a few outliers.
func BenchmarkTerror(b *testing.B) {
	const series, months = 1000, 144
	var level, swing float64
	path := methodData(b, "S,P,X", series*months, func(i int, random *rand.Rand) string {
		month := i % months
		if month == 0 {
			level, swing = 4+4*random.Float64(), 0.3*random.Float64()
		}
		level += 0.002 + 0.02*random.NormFloat64()
		x := level + swing*math.Sin(float64(month)*math.Pi/6) + 0.02*random.NormFloat64()
		if random.IntN(100) == 0 {
			x += 0.3
		}
		return fmt.Sprintf("S%d,%d-%02d,%.1f", i/months, 2010+month/12, month%12+1, math.Exp(x))
	})
	for _, model := range []string{"AIRLINE", "AUTO"} {
		timeRules(b, model, "S { TYPE STRING; } P { TYPE PERIOD; } X { TYPE DOUBLE; }", path,
			conditionRule("NOT terror(X, model: '"+model+"' BY S ORDER P)"))
	}
}

// There are a million records, so each millisecond over that of sql is a nanosecond a row.
func BenchmarkGoFunction(b *testing.B) {
	path := firmData(b)
	functions := []edit.Source{
		edit.Func("positive", func(x float64) bool { return x > 0 }),
		edit.Func("prefixed", func(s string) bool { return strings.HasPrefix(s, "F") }),
		edit.Func("prefix", func(s string, n int) string { return s[:n] }),
		edit.Func("within", func(x, low, high float64) bool { return low <= x && x <= high }), // called by reflection
	}
	for _, c := range [][2]string{
		{"sql", "like(ID, 'F%')"}, {"number", "positive(X)"}, {"string", "prefixed(ID)"}, {"strings", "prefix(ID, 1) = 'F'"},
		{"three", "within(X, 0, 10000 * A)"},
	} {
		timeRules(b, c[0], firmFields, path, conditionRule(c[1]), functions...)
	}
}

// The script runs a thousand times, once for each group, and not a million.
func BenchmarkScript(b *testing.B) {
	path := firmData(b)
	timeRules(b, "sql", firmFields, path, conditionRule("G = upper(G)"))
	timeRules(b, "script", firmFields, path, `SCRIPT r { FIELD G; SOURCE "x.js"; }`,
		edit.Text("x.js", "aimReturnStatus = aimValue.equals(aimValue.toUpperCase());"))
}
