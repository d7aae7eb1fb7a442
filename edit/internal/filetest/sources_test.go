package filetest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

const pair = "A STRING, X DOUBLE"

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return out.String()
}

// zipped makes an archive of files, each given as a name and its content.
func zipped(files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		member, _ := w.Create(files[i])
		_, _ = io.WriteString(member, files[i+1])
	}
	_ = w.Close()
	return out.String()
}

func TestGlobReadsEachFileOnItsOwnTerms(t *testing.T) {
	dir := folder(t,
		"1.csv", "A,X\na,1.5\nb,1.234\n",
		"2.csv", "A title\nNOTE;X;A\nn;2,5;c\n;1,234;d\n",
		"3.gz", gzipped(`{"A": "e", "X": "abc", "LATE": 1}`),
		"~$4.xlsx", "a lock")
	result := run(t, pair, edit.Path(filepath.Join(dir, "*")))
	assert.Equal(t, "A,X,NOTE,LATE\na,1.5,,\nb,1.234,,\nc,2.5,n,\nd,1.234,,\ne,abc,,1\n", written(t, result))
	assert.Equal(t, []string{"d: " + filepath.Join(dir, "2.csv") + ": skipped 1 title row above the header"}, result.Notes())
	var rows []int64
	for finding, err := range result.Findings() {
		require.NoError(t, err)
		rows = append(rows, finding.Row)
	}
	assert.Equal(t, []int64{5}, rows)
	require.ErrorContains(t, result.Dataset("d").WriteFile(t.Context(), filepath.Join(dir, "2.csv")), "it is an input")
}

func TestGlobs(t *testing.T) {
	dir := folder(t, "d[1].csv", "A,X\nliteral,1\n", "d1.csv", "A,X\nmatched,1\n", "d2.csv", "A\n")
	assert.Equal(t, "A,X\nliteral,1\n", written(t, run(t, pair, edit.Path(filepath.Join(dir, "d[1].csv")))))
	assert.Contains(t, refusal(t, pair, edit.Path(filepath.Join(dir, "*.tsv"))), "no file matches")
	assert.Contains(t, refusal(t, pair, edit.Path(filepath.Join(dir, "d?.csv"))), "d2.csv: ")
	assert.Contains(t, refusal(t, pair, edit.Path(dir)), "folder")
}

func TestArchives(t *testing.T) {
	archive := zipped("x/b.csv", "A,X\nb,2\n", "x/a.csv", "A,X\na,1\n", "__MACOSX/x/._a.csv", "\x00\x05")
	assert.Equal(t, "A,X\na,1\nb,2\n", written(t, run(t, pair, text(archive))))

	book := written(t, run(t, pair, text("A,X\na,1\n")), edit.To("xlsx"))
	path := filepath.Join(folder(t, "d.zip", zipped("README.txt", "Read me", "d.xlsx", book)), "d.zip")
	assert.Equal(t, "A,X\na,1\n", written(t, run(t, pair, edit.Path(path+"#*.xlsx"))))
	assert.Contains(t, refusal(t, pair, edit.Path(path)), "README.txt: ")
	assert.Contains(t, refusal(t, pair, edit.Path(path+"#*.csv")), "no file *.csv")
}

func TestLimitsOnArchives(t *testing.T) {
	large := "A,X\n" + strings.Repeat("a,1\n", 10_000)
	book := written(t, run(t, pair, text(large)), edit.To("xlsx"))
	for _, content := range []string{gzipped(large), zipped("d.csv", large), zipped("d.gz", gzipped(large)), book} {
		assert.Contains(t, refusal(t, pair, text(content), edit.MaxUnpacked(30_000)), "more than the limit of 30 kB")
	}
	assert.Contains(t, refusal(t, pair, text(gzipped(gzipped(gzipped(gzipped(large)))))), "limit of 3 deep")
}

func TestCutOffFilesNeverPass(t *testing.T) {
	const fields, content = "K STRING, T PERIOD, X DOUBLE", "K,T,X\nA,2020,1\nA,2021,2\nB,2020,3\n"
	result := run(t, fields, text(content))
	for name, whole := range map[string]string{
		"gz":     gzipped(content),
		"zip":    zipped("d.csv", content),
		"json":   `[{"K": "A", "T": 2020, "X": 1}, {"K": "A", "T": 2021, "X": 2}]`,
		"gesmes": strings.TrimSpace(written(t, result, edit.To("gesmes"))),
		"xlsx":   written(t, result, edit.To("xlsx")),
	} {
		for at := len(whole) - 1; at > 14; at -= 1 + len(whole)/500*10 {
			require.Contains(t, refusal(t, fields, text(whole[:at])), "cut off", "%s at %d", name, at)
		}
	}
}

func TestWrongKindsOfFile(t *testing.T) {
	for content, want := range map[string]string{
		"%PDF-1.7\n":                     "PDF document",
		"\n<!DOCTYPE html><p>Log in</p>": "web page",
		"\xfd7zXZ\x00":                   "only .gz and .zip",
		zipped("content.xml", "", "META-INF/manifest.xml", ""): "save it as .xlsx",
	} {
		assert.Contains(t, refusal(t, pair, text(content)), want)
	}
	assert.Equal(t, "PAR1,UNA\n1,2\n", written(t, run(t, "PAR1 NUMBER, UNA NUMBER", text("[Table 1]\nPAR1,UNA\n1,2\n"))))
}

func TestHTTP(t *testing.T) {
	var files sync.Map
	files.Store("/d.csv", "A,X\na,1\n")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch content, ok := files.Load(r.URL.Path); {
		case r.URL.Path == "/moved.csv":
			http.Redirect(w, r, "/d.csv", http.StatusFound)
		case r.URL.Path == "/short.csv":
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "A,X\na,1\n")
		case r.Method == http.MethodPut:
			body, _ := io.ReadAll(r.Body)
			files.Store(r.URL.Path, string(body))
		case ok:
			_, _ = io.WriteString(w, content.(string))
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()

	result := run(t, pair, edit.Path(server.URL+"/moved.csv?a=*"))
	require.NoError(t, result.WriteDir(t.Context(), server.URL+"/out", edit.To("parquet")))
	result = run(t, pair, edit.Path(server.URL+"/out/d.parquet"))
	assert.Equal(t, "A,X\na,1\n", written(t, result))
	require.ErrorContains(t, result.Dataset("d").WriteFile(t.Context(), server.URL+"/out/d.parquet"), "it is an input")
	require.ErrorContains(t, result.Dataset("d").WriteFile(t.Context(), server.URL+"/moved.csv"), "302")
	assert.Contains(t, refusal(t, pair, edit.Path(server.URL+"/short.csv")), "broke off")

	message := refusal(t, pair, edit.Path(strings.Replace(server.URL, "//", "//me:secret@", 1)+"/none.csv?token=secret"))
	assert.Contains(t, message, "404")
	assert.NotContains(t, message, "secret")
	assert.Contains(t, refusal(t, pair, edit.Path("nosuch://x/d.csv")), "no kind of URL")
}
