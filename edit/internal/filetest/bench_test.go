package filetest

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

const (
	observations      = 1_000_000
	months            = 100
	observationFields = "FREQ STRING 1, AREA STRING 3, ITEM STRING 4, UNIT STRING 3, TIME PERIOD 7, OBS_VALUE DOUBLE 12.2, OBS_STATUS STRING 1"
)

// series writes every observation with a layout for its cells.
func series(layout string) string {
	var out bytes.Buffer
	random := rand.New(rand.NewPCG(1, 2))
	for i := range observations {
		n, month := i/months, i%months
		fmt.Fprintf(&out, layout, "M", fmt.Sprintf("A%02d", n%50), fmt.Sprintf("I%03d", n/50), "EUR",
			fmt.Sprintf("%d-%02d", 2010+month/12, month%12+1), float64(random.IntN(10_000_000))/100, "AEP"[random.IntN(3)])
	}
	return out.String()
}

func bulk() string {
	var out bytes.Buffer
	out.WriteString(`freq,area,item,unit\TIME_PERIOD`)
	for month := range months {
		fmt.Fprintf(&out, "\t%d-%02d ", 2010+month/12, month%12+1)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range observations {
		if n := i / months; i%months == 0 {
			fmt.Fprintf(&out, "\nM,A%02d,I%03d,EUR", n%50, n/50)
		}
		fmt.Fprintf(&out, "\t%.2f %c", float64(random.IntN(10_000_000))/100, "aep"[random.IntN(3)])
	}
	return out.String()
}

const seriesHeader, seriesLine = "FREQ,AREA,ITEM,UNIT,TIME,OBS_VALUE,OBS_STATUS\n", "%s,%s,%s,%s,%s,%.2f,%c\n"

// BenchmarkRead checks one rule on a million observations in each format.
func BenchmarkRead(b *testing.B) {
	const rule = "PROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; ERROR e; RULES { RECORD r { CONDITION OBS_VALUE >= 0; } } } } }"
	program, err := edit.Compile(edit.Text("p.edit", formatOf(observationFields)+rule))
	require.NoError(b, err)
	csv := seriesHeader + series(seriesLine)
	source := run(b, observationFields, text(csv))
	as := func(form string) func() string { return func() string { return written(b, source, edit.To(form)) } }
	for _, c := range []struct {
		name    string
		content func() string
	}{
		{"csv", as("csv")},
		{"csv.gz", func() string { return gzipped(csv) }},
		{"fixed", func() string { return series("%s%s%s%s%s%12.2f%c\n") }},
		{"bulk", bulk},
		{"gesmes", as("gesmes")},
		{"parquet", as("parquet")},
		{"jsonl", as("jsonl")},
		{"xlsx", as("xlsx")},
	} {
		b.Run(c.name, func(b *testing.B) {
			path, content := filepath.Join(b.TempDir(), "d"), c.content()
			require.NoError(b, os.WriteFile(path, []byte(content), 0o666))
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				result, err := engine.Run(b.Context(), program, edit.Inputs{"d": edit.Path(path)}, edit.Layout("d", "fixed", fmt.Sprint(c.name == "fixed")))
				require.NoError(b, err)
				require.EqualValues(b, observations, result.Rules()[0].Passed)
				require.Equal(b, edit.Passed, result.Status())
				require.NoError(b, result.Close())
			}
		})
	}
}

// BenchmarkWrite writes a million observations in each form.
func BenchmarkWrite(b *testing.B) {
	source := run(b, observationFields, text(seriesHeader+series(seriesLine))).Dataset("d")
	for _, form := range []string{"csv", "parquet", "jsonl", "gesmes", "xlsx"} {
		b.Run(form, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, source.Write(b.Context(), io.Discard, edit.To(form)))
			}
		})
	}
}
