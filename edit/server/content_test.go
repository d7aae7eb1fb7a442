package server

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDatasetsAreBrowsedQueriedAndExported(t *testing.T) {
	c := newSite(t, Config{}).as("root").shop("trade")
	rows := c.ok("GET datasets/SHOPS/rows?offset=1&limit=1", nil)
	assert.Equal(t, []string{"[[Bolt -5]]", "3", "Integer"}, []string{rows.get("rows"), rows.get("total"), rows.get("columns.1.type")})
	c.refused(400, "GET datasets/shops/rows?offset=-1", nil)
	large := strings.NewReader(strings.Repeat("x", 30<<20))
	c.refused(409, "PUT datasets/shops", large)
	assert.Zero(t, large.Len(), "the answer waits until the client listens")
	assert.Equal(t, shopData, c.ok("GET datasets/shops/file", nil).text)

	c.ok("PUT datasets/prices 2024", "NAME;PRICE\nAcme;1.250\nCask;2.500\n")
	c.refused(422, "GET datasets/prices 2024/rows", nil) // the point may mark thousands
	c.refused(422, "PUT datasets/prices 2024/reading", object{"layout": object{"colour": "red"}})
	c.ok("PUT datasets/prices 2024/reading", object{"layout": object{"decimal": "."}})
	assert.Equal(t, "[[30]]", c.ok("POST query", object{"sql": "SELECT sum(SALES * PRICE) AS N FROM shops s JOIN `prices 2024` p ON s.NAME = p.NAME"}).get("rows"))
	assert.Equal(t, "8", c.do("POST query", object{"sql": "SELECT SALE FROM shops"}).get("diagnostics.0.column"))

	for _, form := range []string{"parquet", "xlsx", "jsonl"} {
		c.ok("PUT datasets/copy?replace=true", c.ok("GET export?sql=SELECT+*+FROM+shops&form="+form, nil).text)
		assert.Equal(t, "[[Acme 10] [Bolt -5] [Cask 7]]", c.ok("GET datasets/copy/rows", nil).get("rows"), form)
	}

	c.ok("PUT definitions/fixed.edit", object{"text": "FORMAT line { LAYOUT { FIXED; } FIELDS { CODE { TYPE STRING; LENGTH 2; } N { TYPE NUMBER; LENGTH 3; } } }"})
	c.ok("PUT datasets/lines?format=fixed.edit/line", "FR 12\nDE ??\n")
	rows = c.ok("GET datasets/lines/rows", nil)
	assert.Equal(t, []string{"[[FR 12] [DE <nil>]]", "1"}, []string{rows.get("rows"), rows.get("unread")})
	assert.Contains(t, c.refused(422, "GET export?sql=SELECT+*+FROM+`lines`", nil), "would lose")
}

func TestDefinitionsAreCheckedAndNeverOverwrittenUnseen(t *testing.T) {
	c := newSite(t, Config{}).as("root").shop("trade")
	a := c.ok("POST definitions/shop.edit/analysis", object{"text": ruleOf("SALE > 0")})
	assert.Equal(t, []string{"shop.edit", "7"}, []string{a.get("diagnostics.0.file"), a.get("diagnostics.0.line")})
	a = c.ok("GET definitions/shop.edit/analysis", nil)
	assert.Equal(t, []string{"[]", "[shop]", "[shops]", "[data]", "[LEAST]"}, []string{a.get("diagnostics"), a.get("programs"), a.get("formats"), a.get("inputs"), a.get("parameters")})
	a = c.ok("POST definitions/shop.edit/analysis", object{"text": shopRules + "PROGRAM other { INPUT shops more; STEPS {} }", "program": "OTHER"})
	assert.Equal(t, []string{"[shop other]", "[more]"}, []string{a.get("programs"), a.get("inputs")})

	opened := c.ok("GET definitions/shop.edit", nil).get("revision")
	c.ok("PUT definitions/shop.edit", object{"text": "// mine", "revision": opened})
	c.refused(409, "PUT definitions/shop.edit", object{"text": "// theirs", "revision": opened})
	c.refused(409, "PUT definitions/shop.edit", object{"text": "", "revision": ""})
	c.refused(409, "PUT definitions/shop.edit/file", "")
	assert.Equal(t, "// mine", c.ok("GET definitions/shop.edit/file", nil).text)

	c.ok("PUT definitions/wide.edit/file", "\xff\xfe/\x00/\x00\xe9\x00")
	assert.Equal(t, "//é", c.ok("GET definitions/wide.edit", nil).get("text"))
	c.ok("PUT definitions/shop.edit", object{"text": "", "uses": []string{"WIDE.edit"}})
	assert.Equal(t, "“shop.edit” uses it.", c.refused(409, "DELETE definitions/wide.edit", nil))
	c.refused(400, "PUT definitions/page.html", object{"text": ""})
}

func TestInboxFollowsTheDomain(t *testing.T) {
	posted := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		report, _ := io.ReadAll(r.Body)
		posted <- r.URL.Path + " " + string(report)
	}))
	defer receiver.Close()
	s := newSite(t, Config{Settle: 20 * time.Millisecond, Feedback: receiver.URL + "/{domain}"})
	c := s.as("root").shop("trade")
	await := func(path string, holds func(string) bool) {
		t.Helper()
		require.Eventually(t, func() bool { return holds(c.ok("GET inbox", nil).get(path)) }, time.Minute, 20*time.Millisecond)
	}
	drop := func(name string) {
		require.NoError(t, os.WriteFile(s.path("trade", "inbox", name), []byte(shopData), 0o600))
	}
	route := object{"dataset": "SBS_SHOPS_A", "definition": "shop.edit", "parameters": object{"MOST": "{YEAR}"}}
	assert.Contains(t, c.refused(422, "PUT inbox/routes/shops", route), `no parameter "MOST"`)
	route["parameters"], route["layout"] = object{"LEAST": "{PERIOD}"}, object{"colour": "red"}
	assert.Contains(t, c.refused(422, "PUT inbox/routes/shops", route), "layout of data")
	delete(route, "layout")
	c.ok("PUT inbox/routes/shops", route)
	c.refused(409, "DELETE /domains/trade", nil)

	drop("SBS_SHOPS_A_FR_2024_0008.csv")
	await("verdicts.0.outcome", func(outcome string) bool { return outcome == "rejected" })
	assert.Regexp(t, `(?s)^/trade .*SALES=7`, <-posted)
	assert.Contains(t, c.ok("GET inbox/verdicts/"+c.ok("GET inbox", nil).get("verdicts.0.id")+"/reports/html", nil).text, "Sales are too low")

	// A file is not failed for a mistake in the rules, nor given to a later route: it waits until they are mended.
	c.refused(409, "DELETE definitions/shop.edit", nil)
	c.ok("PUT definitions/strict.edit", object{"text": ruleOf("FALSE")})
	c.ok("PUT inbox/routes/the rest", object{"dataset": "*", "definition": "strict.edit"})
	c.ok("PUT definitions/shop.edit", object{"text": ruleOf("SALE > 0")})
	await("paused", func(why string) bool { return strings.Contains(why, "route shops: shop.edit:7") })
	drop("SBS_SHOPS_A_DE_2024_0000.csv")
	drop("SBS_STALLS_A_DE_2024_0000.csv")
	await("verdicts.0.file", func(file string) bool { return strings.Contains(file, "STALLS") })
	assert.FileExists(t, s.path("trade", "inbox", "SBS_SHOPS_A_DE_2024_0000.csv"))
	c.ok("PUT definitions/shop.edit", object{"text": ruleOf("TRUE")})
	await("verdicts.0.outcome", func(outcome string) bool { return outcome == "accepted" })
	assert.Empty(t, c.ok("GET inbox", nil).get("paused"))
}

func TestInboxEndsARunThatIgnoresTheTimeLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, Config{Settle: 20 * time.Millisecond, Limits: Limits{JobTime: 100 * time.Millisecond}})
	c := s.as("root").shop("trade")
	endless, _ := gate(t)
	c.ok("PUT definitions/endless.edit", object{"text": endless})
	c.ok("PUT inbox/routes/all", object{"dataset": "*", "definition": "endless.edit"})
	workers := func() []string {
		folders, _ := filepath.Glob(filepath.Join(s.tempDir(), "worker-*"))
		return folders
	}
	require.Eventually(t, func() bool { return len(workers()) == 2 }, time.Minute, 20*time.Millisecond)
	before := workers()
	// On a busy machine the limit may come before the function is called, so files are sent until one gets there.
	ticks := 0
	require.Eventually(t, func() bool {
		if ticks++; ticks%250 == 1 {
			name := fmt.Sprintf("SBS_SHOPS_A_FR_2024_0000_V%04d.csv", 1+ticks/250)
			assert.NoError(t, os.WriteFile(s.path("trade", "inbox", name), []byte(shopData), 0o600))
		}
		return len(workers()) == 2 && !slices.Equal(workers(), before)
	}, 3*time.Minute, 20*time.Millisecond)
	assert.Equal(t, "its validation took more than 100ms", c.ok("GET inbox", nil).get("verdicts.0.reason"))
}

func TestLaterPagesDoNotReadTheFileAgain(t *testing.T) {
	s := newSite(t, Config{})
	c := s.as("root").shop("trade")
	page := func(offset string) string {
		return c.ok("GET datasets/shops/rows?limit=1&offset="+offset, nil).get("rows")
	}
	assert.Equal(t, "[[Acme 10]]", page("0"))
	require.NoError(t, os.Remove(s.filePath("trade", c.ok("GET datasets/shops", nil).get("revision"))))
	assert.Equal(t, []string{"[[Cask 7]]", "[[Bolt -5]]", "[]"}, []string{page("2"), page("1"), page("3")})

	c.ok("PUT datasets/shops?replace=true", "NAME,SALES\nDune,1\nEcho,2\n")
	assert.Equal(t, "[[Echo 2]]", page("1"))
	c.ok("PUT datasets/shops/reading", object{"layout": object{"missing": "2"}})
	assert.Equal(t, "[[Echo <nil>]]", page("1"))
}

func TestDomainHasLimitedSpace(t *testing.T) {
	s := newSite(t, Config{KeepJobs: time.Hour, Limits: Limits{Storage: 200_000}})
	c := s.as("root").shop("trade")
	require.Equal(t, "done", c.run("shop.edit", shopRules).get("state"))
	c.ok("PUT datasets/filler", strings.Repeat("x", int(200_000-sizeOf(s.path("trade"))-10)))
	assert.Contains(t, c.refused(507, "PUT datasets/more", shopData), "limit of 200 kB")
	assert.Contains(t, c.ok("POST jobs", shopJob("shop.edit", 60)).get("error"), "limit of 200 kB")
	assert.NoDirExists(t, s.jobDir("trade", 2))
	c.ok("PUT datasets/last", "0123456789")
	c.refused(507, "POST jobs", shopJob("shop.edit", 0))
	c.shop("other")

	require.NoError(t, s.dropOldJobs(time.Now().Add(59*time.Minute)))
	c.ok("GET jobs/1/reports/html", nil)
	require.NoError(t, s.dropOldJobs(time.Now().Add(61*time.Minute)))
	c.refused(404, "GET jobs/1", nil)
	c.ok("PUT datasets/more", shopData)
}
