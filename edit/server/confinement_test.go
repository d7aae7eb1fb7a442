package server

import (
	"bytes"
	"compress/gzip"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// scriptRules calls the function f of a script.
func scriptRules(source string) string {
	return `FUNCTION f(name STRING) RETURNS BOOLEAN SOURCE "` + source + `";` + "\n" + ruleOf("f(NAME)")
}

func TestUsersReachNoFileAndNoHost(t *testing.T) {
	var visits atomic.Int64
	host := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer host.Close()
	outside := t.TempDir()
	files := map[string]string{
		"own.js": "function f() { return true }", "own.csv": "NAME,SALES\n" + mark + ",-1\n",
		"own.json": `{"type": "string"}`, "Own.ecl": "EXPORT Own := '" + mark + "';",
	}
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(outside, name), []byte(text), 0o600))
	}
	t.Chdir(outside)
	s := newSite(t, Config{Dir: filepath.Join(outside, "state")})
	c := s.as("root").shop("trade")

	// Each text works with the name of a definition, so that its failure with a path is not for another reason.
	texts := map[string]string{
		"own.js":   scriptRules("PLACE"),
		"own.csv":  `LOOKUP more { FORMAT shops; SOURCE "PLACE"; }` + shopRules,
		"own.json": `{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "properties": {"NAME": {"$ref": "PLACE"}}}`,
	}
	for file, text := range texts {
		name := map[bool]string{true: "main.json", false: "main.edit"}[file == "own.json"]
		for _, folder := range []string{"", outside + "/", "../", "../../../../", "file://" + outside + "/", host.URL + "/"} {
			assert.Equal(t, "error", c.run(name, strings.ReplaceAll(text, "PLACE", folder+file)).get("state"), folder+file)
		}
		c.ok("PUT definitions/"+file+"/file", files[file])
		j := c.run(name, strings.ReplaceAll(text, "PLACE", file))
		assert.Equal(t, "done", j.get("state"), j.text)
	}

	ecl := func(text string) answer {
		c.ok("PUT definitions/main.ecl", object{"text": text})
		return c.ok("POST jobs", object{"definition": "main.ecl", "wait": 60})
	}
	assert.Equal(t, "error", ecl("IMPORT $; OUTPUT($.Own);").get("state"))
	c.ok("PUT definitions/Own.ecl/file", "EXPORT Own := 'ours';")
	assert.Contains(t, ecl("IMPORT $; OUTPUT($.Own);").text, "ours")
	for _, place := range []string{filepath.Join(outside, "own.csv"), "own.csv", "*.csv", "../own.csv", host.URL + "/own.csv", "table:own", "postgres" + host.URL[len("http"):]} {
		assert.Contains(t, ecl("OUTPUT(DATASET('"+place+"', {STRING NAME, INTEGER SALES}, CSV));").get("error"), "no data is given", place)
		c.refused(404, "POST jobs", object{"definition": "shop.edit", "inputs": object{"data": place}})
		for _, from := range []string{"'%s'", "`%s`", "read_csv('%s')"} {
			assert.NotContains(t, c.refused(422, "POST query", object{"sql": "SELECT * FROM " + strings.Replace(from, "%s", place, 1)}), mark)
		}
		// An upload is content, never the name of some.
		assert.NotContains(t, c.do("POST definitions/shop.edit/validate", place).text, mark)
	}
	for _, place := range []string{filepath.Join(outside, "made"), "made", "../../../made", "../../../../../made", host.URL + "/made"} {
		rows := "DATASET([{1}], {INTEGER N})"
		ecl("OUTPUT(" + rows + ", , '" + place + "', CSV, OVERWRITE);")
		ecl("OUTPUT(" + rows + ", NAMED('" + place + "'));")
		ecl("kept := " + rows + " : PERSIST('" + place + "'); OUTPUT(kept);")
	}
	require.NoError(t, filepath.WalkDir(outside, func(path string, _ os.DirEntry, _ error) error {
		if strings.Contains(filepath.Base(path), "made") {
			assert.True(t, strings.HasPrefix(path, s.path("trade", "jobs")) || strings.HasPrefix(path, s.path("trade", "cache")), path)
		}
		return nil
	}))

	c.ok("PUT definitions/own.js", object{"text": `function f() { return [typeof require, typeof process, typeof fetch, typeof XMLHttpRequest].every(t => t == "undefined") }`})
	assert.Equal(t, "passed", c.run("main.edit", scriptRules("own.js")).get("status"))
	assert.Zero(t, visits.Load())
}

func TestSharedWorkerKeepsDomainsApart(t *testing.T) {
	root := newSite(t, Config{Limits: Limits{Workers: 1}}).as("root")
	theirs, ours := root.shop("away"), root.shop("trade")
	theirs.ok("PUT datasets/shops?replace=true", "NAME,SALES\n"+mark+",-1\n"+mark+",-2\n")
	// Both domains use the same names and texts, for which each cache could be mistaken.
	for _, c := range []*client{theirs, ours} {
		c.ok("PUT definitions/keep.js", object{"text": `function f(name) { const kept = Object.kept; Object.kept = name; if (kept) throw kept; return false }`})
		c.ok("PUT definitions/keep.ecl", object{"text": "kept := DATASET('data', {STRING NAME, INTEGER SALES}, CSV(HEADING(1))) : PERSIST('kept', REFRESH(FALSE)); OUTPUT(kept, NAMED('errors'));"})
	}
	for _, use := range []func(*client) answer{
		func(c *client) answer { return c.ok("GET datasets/shops/rows?offset=1", nil) },
		func(c *client) answer {
			return c.ok("GET jobs/"+c.run("keep.edit", strings.Replace(scriptRules("keep.js"), "(SALES)", "(NAME)", 1)).get("id")+"/results/errors", nil)
		},
		func(c *client) answer {
			return c.ok("GET jobs/"+c.ok("POST jobs", shopJob("keep.ecl", 60)).get("id")+"/results/errors", nil)
		},
	} {
		require.Contains(t, use(theirs).text, mark)
		assert.NotContains(t, use(ours).text, mark)
	}
	for _, table := range []string{"information_schema.tables", "duckdb_tables", "duckdb_tables()", "edit_scan(1)"} {
		ours.refused(422, "POST query", object{"sql": "SELECT * FROM " + table})
	}
	ours.refused(400, "POST jobs", object{"definition": "shop.edit", "engine": "other"})
}

func TestLimitsHoldAndTheServerGoesOn(t *testing.T) {
	s := newSite(t, Config{Limits: Limits{Upload: 10_000, Memory: 300_000_000, Workers: 1}})
	c := s.as("root").shop("trade")
	isWell := func() {
		t.Helper()
		assert.Equal(t, "failed", c.run("shop.edit", shopRules).get("status"))
	}

	for _, script := range []string{
		`function f() { const all = []; for (;;) all.push(new Uint8Array(1e7)) }`,
		`function f() { const all = new Uint8Array(2e9); for (;;) all[0]++ }`,
	} {
		c.ok("PUT definitions/greedy.js", object{"text": script})
		assert.Equal(t, "it needs more memory than the limit of 300 MB", c.run("greedy.edit", scriptRules("greedy.js")).get("error"))
	}
	assert.Contains(t, c.refused(422, "POST definitions/greedy.edit/validate", shopData), "more memory")
	isWell()
	assert.Equal(t, "the process that ran it crashed", c.run("crash.edit", ruleOf("crash(NAME)")).get("error"))
	isWell()

	large := strings.Repeat("x", 10_001)
	assert.Equal(t, "It is over the limit of 10 kB.", c.refused(413, "PUT datasets/large", large))
	c.refused(413, "PUT datasets/large", io.MultiReader(strings.NewReader(large))) // of no stated length
	c.refused(413, "POST definitions/shop.edit/validate", io.MultiReader(strings.NewReader(large)))
	c.refused(404, "GET datasets/large", nil)

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, shopData+strings.Repeat("Acme,10\n", 100_000))
	require.NoError(t, packer.Close())
	c.ok("PUT datasets/packed", packed.String())
	assert.Contains(t, c.refused(422, "POST definitions/shop.edit/validate", packed.String()), "unpack")
	assert.Contains(t, c.refused(422, "GET datasets/packed/rows", nil), "unpack")

	left, err := os.ReadDir(s.tempDir())
	require.NoError(t, err)
	for _, entry := range left {
		assert.True(t, strings.HasPrefix(entry.Name(), "worker-"), entry.Name())
	}
}

func TestTimeLimitsHold(t *testing.T) {
	c := newSite(t, Config{Limits: Limits{JobTime: 300 * time.Millisecond, RequestTime: 200 * time.Millisecond}}).as("root").shop("trade")
	endless, _ := gate(t)
	assert.Equal(t, "it ran for longer than the limit of 300ms", c.run("endless.edit", endless).get("error"))
	assert.Equal(t, "it ran for longer than the limit of 200ms", c.refused(422, "POST definitions/endless.edit/validate", shopData))
}

func TestOtherSitesAndHostsAreRefused(t *testing.T) {
	s := newSite(t, Config{URL: "https://edit.example.org"})
	c := s.as("root")
	with := func(name, value string) *client {
		changed := *c
		changed.header = http.Header{name: {value}}
		return &changed
	}
	for _, host := range []string{"edit.example.org", "localhost:8080", "127.0.0.1", "[::1]:8080"} {
		with("Host", host).ok("GET /me", nil)
	}
	for _, host := range []string{"other.example", "localhost.other.example", "127.0.0.1.other.example:8080"} {
		with("Host", host).refused(421, "GET /me", nil)
	}
	for _, r := range routes() {
		if line := (trial{name: "x", id: "1"}).line(r, "x"); r.method != http.MethodGet {
			with("Sec-Fetch-Site", "cross-site").refused(403, line, nil)
			with("Sec-Fetch-Site", "same-site").refused(403, line, nil)
			with("Origin", "http://localhost:1").refused(403, line, nil)
		}
	}
	with("Origin", "https://edit.example.org").ok("POST /domains", object{"name": "trade"})
}

func TestUsersTextStaysText(t *testing.T) {
	c := newSite(t, Config{}).as("root").shop("trade")
	const name = "../é\"\r\nSet-Cookie: a=b; <b>.html"
	c.ok("PUT datasets/odd?file="+url.QueryEscape(name), "NAME,SALES\n=1+1,-5\n<b>,-1\n")
	original := c.ok("GET datasets/odd/file", nil)
	disposition, parameters, err := mime.ParseMediaType(original.header.Get("Content-Disposition"))
	require.NoError(t, err)
	assert.Equal(t, []string{"attachment", `é"Set-Cookie: a=b; <b>.html`, "application/octet-stream", ""},
		[]string{disposition, parameters["filename"], original.header.Get("Content-Type"), original.header.Get("Set-Cookie")})
	page := c.ok("GET //domains/trade/datasets/odd", nil).text
	assert.Contains(t, page, "&lt;b&gt;</td>")
	assert.NotContains(t, page, "<b>.html")

	const export = "GET export?sql=SELECT+*+FROM+odd"
	assert.Equal(t, "NAME,SALES\n'=1+1,-5\n<b>,-1\n", c.ok(export, nil).text)
	assert.Equal(t, "NAME,SALES\n=1+1,-5\n<b>,-1\n", c.ok(export+"&exact=true", nil).text)
	book, err := excelize.OpenReader(strings.NewReader(c.ok(export+"&form=xlsx", nil).text))
	require.NoError(t, err)
	formula, _ := book.GetCellFormula(book.GetSheetName(0), "A2")
	value, _ := book.GetCellValue(book.GetSheetName(0), "A2")
	assert.Equal(t, []string{"", "=1+1"}, []string{formula, value})

	c.ok("POST jobs", object{"definition": "shop.edit", "inputs": object{"data": "odd"}, "split": true, "wait": 60})
	assert.Contains(t, c.ok("GET jobs/1/results/data.invalid", nil).text, "\n'=1+1,-5")
	for _, name := range []string{"a%2Fb", "a%5Cb", ".hidden", "a%00", "a%60b", strings.Repeat("x", 101)} {
		c.refused(400, "PUT datasets/"+name, shopData)
	}
	for _, name := range []string{"", "..", "a/b", "Trade", "a.b"} {
		c.refused(400, "POST /domains", object{"name": name})
	}
}

func TestDefuse(t *testing.T) {
	for csv, want := range map[string]string{
		"a,=1\n@b,+c\n":          "a,'=1\n'@b,'+c\n",
		"-5,+1.5,-2e-07,-,\n":    "-5,+1.5,-2e-07,-,\n",
		"-5+1,-e1":               "'-5+1,'-e1",
		`"=a,b","a,=b","-5"`:     `"'=a,b","a,=b","-5"`,
		`"-5"",x"`:               `"'-5"",x"`,
		"a;=b,\"c\n=d\",\t=e":    "a;'=b,\"c\n'=d\",\t'=e",
		"A=1; B=-2,a@b,2024-Q1,": "A=1; B=-2,a@b,2024-Q1,",
	} {
		var got strings.Builder
		require.NoError(t, defuse(&got, strings.NewReader(csv)))
		assert.Equal(t, want, got.String())
	}
}
