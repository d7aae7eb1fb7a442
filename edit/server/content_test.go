package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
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

	// A file is not failed for a mistake in the rules: it waits until they are mended.
	c.ok("PUT definitions/shop.edit", object{"text": ruleOf("SALE > 0")})
	await("paused", func(why string) bool { return strings.Contains(why, "route shops: shop.edit:7") })
	drop("SBS_SHOPS_A_DE_2024_0000.csv")
	c.ok("PUT definitions/shop.edit", object{"text": ruleOf("TRUE")})
	await("verdicts.0.outcome", func(outcome string) bool { return outcome == "accepted" })
	assert.Empty(t, c.ok("GET inbox", nil).get("paused"))
}
