package edittest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/servertest"
	_ "github.com/editgo/edit-go/edit/postgres"
	_ "github.com/editgo/edit-go/edit/spark"
	fn "github.com/editgo/edit-go/functions"
)

// refusal matches the diagnostics that docs/engines.md lists.
var refusal = regexp.MustCompile(`runs in Go or JavaScript, which \w+ cannot call|cannot compute matches |` +
	`PostgreSQL has no median over a window|PostgreSQL cannot compute a float `)

// longNumber matches what may be a float, whose last digits depend on the order of its sums.
var longNumber = regexp.MustCompile(`\d+\.\d{10,}`)

// TestEnginesAgree runs every language test on DuckDB and on each server, and compares all that they give.
// PostgreSQL also gets the inputs as tables, where a table can hold them.
func TestEnginesAgree(t *testing.T) {
	const dir = "../../testdata"
	paths, err := Find(dir)
	require.NoError(t, err)
	duck := open(t)
	for _, server := range []string{"postgres", "postgres read-only", "postgres tables", "spark"} {
		t.Run(server, func(t *testing.T) {
			product, way, _ := strings.Cut(server, " ")
			address := servertest.URL(t, product)
			t.Parallel()
			if way == "read-only" {
				separator := map[bool]string{false: "?", true: "&"}[strings.Contains(address, "?")]
				address += separator + "default_transaction_read_only=on"
			}
			engine := open(t, edit.Server(address))
			for _, path := range paths {
				name, _ := filepath.Rel(dir, strings.TrimSuffix(path, ".txt"))
				file, err := readTest(path)
				require.NoError(t, err)
				for _, c := range file.cases {
					t.Run(fmt.Sprintf("%s:%d", filepath.ToSlash(name), c.line), func(t *testing.T) {
						if way == "tables" {
							compareTables(t, c, duck, engine, address)
						} else {
							compare(t, c, duck, engine)
						}
					})
				}
			}
		})
	}
}

func open(t *testing.T, options ...edit.Option) *edit.Engine {
	t.Helper()
	engine, err := edit.Open(options...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func compare(t *testing.T, c *testCase, duck, server *edit.Engine) {
	setup, err := c.setup()
	require.NoError(t, err)
	run := func(engine *edit.Engine) (string, error) {
		res, err := (&Suite{Engine: engine}).execute(t.Context(), c, setup)
		if err != nil {
			return "", err
		}
		return outcome(t, res)
	}
	got, err := run(server)
	if err != nil && refusal.MatchString(err.Error()) {
		t.Skip(err)
	}
	want, wantErr := run(duck)
	require.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(err))
	assert.Equal(t, want, got)
}

// outcome returns the text of everything that a run of a case gives.
func outcome(t *testing.T, res *edit.Result) (string, error) {
	defer res.Close()
	var text strings.Builder
	for _, fact := range []string{"status", "rule", "scalar", "note"} {
		for _, line := range facts[fact](res) {
			if !strings.HasPrefix(line, "PERSIST") {
				fmt.Fprintln(&text, fact, line)
			}
		}
	}
	for _, d := range res.Datasets() {
		fmt.Fprintf(&text, "-- %s, %d --\n", d.Name, d.Len)
		if err := d.WriteCSV(t.Context(), &text); err != nil {
			return "", err
		}
	}
	return longNumber.ReplaceAllStringFunc(text.String(), func(number string) string {
		if f, _ := strconv.ParseFloat(number, 64); strconv.FormatFloat(f, 'f', -1, 64) == number {
			return strconv.FormatFloat(f, 'g', fn.SignificantDigits, 64)
		}
		return number
	}), nil
}
