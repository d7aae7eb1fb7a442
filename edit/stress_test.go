package edit_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

var (
	stressRecords = flag.Int("stress-records", 3000, "how many records each run of TestCancelAtAnyMoment has")
	stressCancels = flag.Int("stress-cancels", 3, "how often TestCancelAtAnyMoment cancels each step")
)

// stressRules has a query while lowering, stored stages, a Go function and a script.
const stressRules = `
FORMAT f { KEYS GEO, TIME_PERIOD; FIELDS { GEO { TYPE STRING; } TIME_PERIOD { TYPE PERIOD; } OBS_VALUE { TYPE DOUBLE; } } }
FORMAT links { FIELDS { CODE { TYPE STRING; } PARENT { TYPE STRING; } } }
FUNCTION quiet(code STRING) RETURNS STRING SOURCE "quiet.js";
PROGRAM p { INPUT f d; INPUT links tree; STEPS {
  VALIDATION v { INPUT d; RULES {
    RECORD own { CONDITION small(OBS_VALUE); ERRMSG "large" (OBS_VALUE); }
    RECORD first { CONDITION GEO <> 'G0' OR quiet(GEO) = 'g0'; }
    RECORD cap { CONDITION OBS_VALUE <= mean(OBS_VALUE BY ALL) * 2; ELSE { OBS_VALUE := 0; } } } }
  DATAOPERATION a { AGGREGATE { INPUT d; OUTPUT cube; WHERE GEO = 'G0'; KEYS GEO; CUBE GEO IN tree (CODE, PARENT); N := count(1); } } } }`

// stressProgram fails the records whose value is not below a bound.
func stressProgram(t *testing.T, bound int) *edit.Program {
	p, err := edit.Compile(edit.Text("p.edit", stressRules), edit.Text("quiet.js", "function quiet(s) { return s.toLowerCase(); }"),
		edit.Func("small", func(x float64) bool { return x < float64(bound) }))
	require.NoError(t, err)
	return p
}

// series has n records with the values 0 to n-1, twenty years for each area.
func series(n int) string {
	var b strings.Builder
	b.WriteString("GEO,TIME_PERIOD,OBS_VALUE\n")
	for i := range n {
		fmt.Fprintf(&b, "G%d,%d,%d\n", i/20, 2000+i%20, i)
	}
	return b.String()
}

func stressInputs(d edit.Input) edit.Inputs {
	return edit.Inputs{"d": d, "tree": csv("CODE,PARENT\nG0,EU\nEU,WORLD\n")}
}

func count[T any](items iter.Seq2[T, error]) (n int, _ error) {
	for _, err := range items {
		if err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

// A use is something to do with a result. It may write to a folder.
type use struct {
	name string
	do   func(ctx context.Context, res *edit.Result, dir string) error
}

func uses() []use {
	all := []use{
		{"rows", func(ctx context.Context, res *edit.Result, _ string) error {
			_, err := count(res.WithContext(ctx).Valid("d").Rows())
			return err
		}},
		{"findings", func(ctx context.Context, res *edit.Result, _ string) error {
			_, err := count(res.WithContext(ctx).Findings())
			return err
		}},
		{"terminal", func(ctx context.Context, res *edit.Result, _ string) error {
			return report.Terminal(io.Discard, res.WithContext(ctx), report.Options{})
		}},
		{"folder", func(ctx context.Context, res *edit.Result, dir string) error { return res.WriteDir(ctx, dir) }},
	}
	headers := map[string][]edit.WriteOption{
		"gesmes":   {edit.Header("sender", "FR2"), edit.Header("receiver", "4D0")},
		"sdmx-csv": {edit.Header("dataflow", "ESTAT:F(1.0)")},
	}
	for _, form := range edit.Forms() {
		all = append(all, use{form, func(ctx context.Context, res *edit.Result, dir string) error {
			return res.Dataset("d").WriteFile(ctx, filepath.Join(dir, form), append(headers[form], edit.To(form))...)
		}})
	}
	for _, name := range []string{"report.html", "report.xlsx", "report.json", "report.xml"} {
		all = append(all, use{name, func(ctx context.Context, res *edit.Result, dir string) error {
			return report.WriteFiles(ctx, res, report.Options{}, filepath.Join(dir, name))
		}})
	}
	return all
}

func TestConcurrentRunsOfAllKinds(t *testing.T) {
	e, shared, all := watchedEngine(t), stressProgram(t, 10), uses()
	var runs errgroup.Group
	for i := range 32 {
		prog, bound, records, dir := shared, 10, 100+i, t.TempDir()
		if i%2 == 1 { // its Go function has the name of every other's
			prog, bound = stressProgram(t, i), i
		}
		runs.Go(func() error {
			res, err := e.Run(t.Context(), prog, stressInputs(csv(series(records))))
			if err != nil {
				return err
			}
			var readers errgroup.Group
			for _, u := range []use{all[i%len(all)], all[(i+5)%len(all)]} {
				readers.Go(func() error { return u.do(t.Context(), res, dir) })
			}
			findings, err := count(res.Findings())
			assert.Equal(t, [3]int64{int64(bound), 0, 3}, [3]int64{res.Rules()[0].Passed, res.Rules()[1].Failed, res.Dataset("cube").Len})
			assert.Equal(t, records-bound, findings)
			return errors.Join(err, readers.Wait(), res.Close())
		})
		runs.Go(func() error { // and beside each, one that is cancelled
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i*i)*time.Millisecond/2)
			defer cancel()
			res, err := e.Run(ctx, prog, stressInputs(csv(series(records))))
			if errors.Is(err, context.DeadlineExceeded) {
				return nil
			} else if err != nil {
				return err
			}
			return res.Close()
		})
	}
	require.NoError(t, runs.Wait())
}

// cancelAtRandom times a step, and then repeats it with a cancel at seeded moments of that
// time. prepare returns the step. With -v it logs the longest wait for one to return.
func cancelAtRandom(t *testing.T, cancels int, prepare func() (step func(context.Context) error)) {
	step, start := prepare(), time.Now()
	require.NoError(t, step(t.Context()))
	whole, random, longest := time.Since(start), rand.New(rand.NewPCG(1, uint64(len(t.Name())))), time.Duration(0)
	for i := range cancels {
		step, moment := prepare(), time.Duration(float64(whole)*(float64(i)+random.Float64())/float64(cancels))
		ctx, cancel := context.WithTimeout(t.Context(), moment)
		start, err := time.Now(), step(ctx)
		longest = max(longest, time.Since(start)-moment)
		if cancel(); err != nil {
			require.ErrorIs(t, err, context.DeadlineExceeded)
		}
	}
	t.Logf("it takes %v, and at most %v after a cancel", whole.Round(time.Millisecond), longest.Round(time.Millisecond))
}

func TestCancelAtAnyMoment(t *testing.T) {
	e, prog, text := watchedEngine(t), stressProgram(t, 10), series(*stressRecords)
	run := func(t *testing.T, d edit.Input) *edit.Result {
		res, err := e.Run(t.Context(), prog, stressInputs(d))
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, res.Close()) })
		return res
	}
	inputs := t.TempDir()
	for _, u := range uses() {
		t.Run("write "+u.name, func(t *testing.T) {
			require.NoError(t, u.do(t.Context(), run(t, csv(text)), inputs))
			cancelAtRandom(t, *stressCancels, func() func(context.Context) error {
				res, dir := run(t, csv(text)), t.TempDir()
				return func(ctx context.Context) error {
					err := u.do(ctx, res, dir)
					if left, _ := os.ReadDir(dir); err != nil {
						assert.Empty(t, left)
					}
					return errors.Join(err, res.Close())
				}
			})
		})
	}

	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, text)
	require.NoError(t, errors.Join(err, w.Close(), os.WriteFile(filepath.Join(inputs, "gz"), packed.Bytes(), 0o666)))
	for _, form := range append(edit.Forms(), "gz") {
		t.Run("run on "+form, func(t *testing.T) {
			cancelAtRandom(t, 2**stressCancels, func() func(context.Context) error {
				return func(ctx context.Context) error {
					res, err := e.Run(ctx, prog, stressInputs(edit.Path(filepath.Join(inputs, form))))
					if err != nil {
						return err
					}
					return res.Close()
				}
			})
		})
	}
}
