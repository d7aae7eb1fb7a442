package edit_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

const persisted = `
	d := DATASET('~test::d', {STRING2 k, UNSIGNED n}, THOR);
	factor := 2;
	other := 1;
	sums := TABLE(d, {k, total := SUM(GROUP, n * factor), half := SUM(GROUP, n) / 2}, k) : PERSIST('sums', EXPIRE(3));
	OUTPUT(SORT(sums, -total), NAMED('r'));
	OUTPUT(other);`

// A persistence is an input file and a cache folder.
type persistence struct {
	t            *testing.T
	input, cache string
}

func newPersistence(t *testing.T) persistence {
	t.Helper()
	p := persistence{t, filepath.Join(t.TempDir(), "d.csv"), filepath.Join(t.TempDir(), "cache[1]")}
	p.write("k,n\na,1\nb,5\na,2\n")
	return p
}

func (p persistence) write(content string) {
	require.NoError(p.t, os.WriteFile(p.input, []byte(content), 0o600))
}

// run returns the result r, the notes, and whether any input was read.
func (p persistence) run(code string, options ...edit.RunOption) (result, notes string, read bool) {
	prog, err := edit.Compile(edit.Text("p.ecl", code))
	require.NoError(p.t, err)
	watch := edit.OnProgress(func(progress edit.Progress) { read = read || strings.HasPrefix(progress.Stage, "reading") })
	res, err := engine.Run(p.t.Context(), prog, edit.Inputs{"d": edit.Path(p.input)}, append(options, edit.Cache(p.cache), watch)...)
	require.NoError(p.t, err)
	defer res.Close()
	return written(p.t, res.Dataset("r")), strings.Join(res.Notes(), "; "), read
}

func (p persistence) expect(code, wantResult, wantNote string) {
	p.t.Helper()
	result, notes, read := p.run(code)
	assert.Equal(p.t, wantResult, result)
	assert.Equal(p.t, wantNote, notes)
	assert.Equal(p.t, strings.Contains(wantNote, "built"), read, "whether the input was read")
}

func (p persistence) file(extension string) string {
	entries, err := os.ReadDir(p.cache)
	require.NoError(p.t, err)
	require.Len(p.t, entries, 2)
	return filepath.Join(p.cache, strings.TrimSuffix(entries[0].Name(), ".json")+extension)
}

const sums = "k,total,half\nb ,10,2.5\na ,6,1.5\n"

func TestPersistRebuildsOnlyWhenItMust(t *testing.T) {
	p := newPersistence(t)
	p.expect(persisted, sums, "PERSIST sums: built")
	p.expect(persisted, sums, "PERSIST sums: reused")

	p.write("k,n\na,1\nb,5\na,2\n")
	harmless := strings.NewReplacer("other := 1", "other := 7", "SUM(GROUP, n) / 2", "sum(group, N) /* half */ / 2", "EXPIRE(3)", "EXPIRE(4)")
	p.expect(harmless.Replace(persisted), sums, "PERSIST sums: reused")

	before, err := os.Stat(p.input)
	require.NoError(t, err)
	p.write("k,n\na,1\nb,7\na,2\n")
	require.NoError(t, os.Chtimes(p.input, before.ModTime(), before.ModTime()))
	p.expect(persisted, "k,total,half\nb ,14,3.5\na ,6,1.5\n", "PERSIST sums: rebuilt, since its inputs had changed")

	tripled, want := strings.Replace(persisted, "factor := 2", "factor := 3", 1), "k,total,half\nb ,21,3.5\na ,9,1.5\n"
	p.expect(tripled, want, "PERSIST sums: rebuilt, since its code had changed")

	old := time.Now().Add(-73 * time.Hour)
	require.NoError(t, os.Chtimes(p.file(".parquet"), old, old))
	p.expect(tripled, want, "PERSIST sums: rebuilt, since it had expired")

	_, notes, _ := p.run(tripled, edit.Layout("d", "missing", "7"))
	assert.Equal(t, "PERSIST sums: rebuilt, since its inputs had changed", notes)
}

func TestPersistRebuildsADamagedEntry(t *testing.T) {
	p := newPersistence(t)
	p.expect(persisted, sums, "PERSIST sums: built")
	for _, extension := range []string{".parquet", ".json"} {
		for _, damage := range []func([]byte) []byte{
			func(content []byte) []byte { return content[:len(content)/2] },
			func(content []byte) []byte { content[len(content)-10] ^= 1; return content },
		} {
			content, err := os.ReadFile(p.file(extension))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(p.file(extension), damage(content), 0o600))
			p.expect(persisted, sums, "PERSIST sums: rebuilt, since its kept copy was damaged")
		}
	}
	p.expect(persisted, sums, "PERSIST sums: reused")
}

func TestPersistWithoutRefresh(t *testing.T) {
	p, code := newPersistence(t), strings.Replace(persisted, "EXPIRE(3)", "REFRESH(FALSE)", 1)
	p.expect(code, sums, "PERSIST sums: built")
	p.write("k,n\n")
	p.expect(code, sums, "PERSIST sums: reused")
}

func TestPersistInsideAnother(t *testing.T) {
	const code = `
		d := DATASET('d', {STRING k, UNSIGNED n}, THOR);
		first := DEDUP(d, LEFT.n < RIGHT.n + 1) : PERSIST('first');
		most := MAX(first, n) + 10 : PERSIST('most');
		OUTPUT(DATASET([most], {INTEGER m}), NAMED('r'));`
	p := newPersistence(t)
	p.expect(code, "m\n11\n", "PERSIST first: built; PERSIST most: built")
	p.expect(code, "m\n11\n", "PERSIST first: reused; PERSIST most: reused")
	result, notes, read := p.run(strings.Replace(code, "+ 10", "+ 20", 1))
	assert.Equal(t, "m\n21\n", result)
	assert.Equal(t, "PERSIST first: reused; PERSIST most: rebuilt, since its code had changed", notes)
	assert.False(t, read)
}

func TestPersistNeverTrustsAStream(t *testing.T) {
	prog, err := edit.Compile(edit.Text("p.ecl", persisted))
	require.NoError(t, err)
	folder := t.TempDir()
	for data, want := range map[string]string{"k,n\na,1\n": "a ,2,0.5\n", "k,n\nb,2\n": "b ,4,1\n"} {
		res := runOn(t, engine, prog, csv(data), edit.Cache(folder))
		assert.Equal(t, "k,total,half\n"+want, written(t, res.Dataset("r")))
		assert.Contains(t, res.Notes()[0], "built and not kept")
	}
}

func TestPersistTakesRunsAtOnce(t *testing.T) {
	p := newPersistence(t)
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			code, want := persisted, sums
			if i%2 == 1 {
				code, want = strings.Replace(code, "factor := 2", "factor := 1", 1), "k,total,half\nb ,5,2.5\na ,3,1.5\n"
			}
			for range 3 {
				result, _, _ := p.run(code)
				assert.Equal(t, want, result)
			}
		})
	}
	runs.Wait()
	p.file(".json") // no draft is left
}
