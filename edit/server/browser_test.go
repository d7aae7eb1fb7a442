package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/internal/browsertest"
)

// screenshotsVariable names a folder that gets a picture of each page that the test sees.
const screenshotsVariable = "EDIT_SCREENSHOTS"

type browser struct {
	t   *testing.T
	ctx context.Context
}

// newBrowser starts Chromium, or skips the test if there is none. A script's error, or a refusal under the content policy, fails the test.
func newBrowser(t *testing.T) browser {
	ctx := browsertest.Start(t, 5*time.Minute, chromedp.Flag("accept-lang", "en"))
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(1320, 860))
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			if err == nil && message.Source != "network" && (message.Type == "error" || message.Type == "exception") {
				t.Errorf("the browser says: %+v", message)
			}
		}
	}()
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

// until waits for a script to give true, through any loads of pages.
func (b browser) until(script string, args ...any) {
	b.t.Helper()
	script = fmt.Sprintf(script, args...)
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if ok, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+script+`)`)); ok {
			return
		} else if time.Since(start) > 40*time.Second {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location + "\n" + document.body.innerText`))
			b.t.Fatalf("never true: %s\non %s", script, text)
		}
	}
}

func (b browser) see(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

// click presses what has a text, once it is there.
func (b browser) click(selector, text string) {
	b.t.Helper()
	b.see(selector, text)
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(
		`[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)).click(), true`, selector, text)))
	require.NoError(b.t, err)
}

// fill gives a form's fields their values, which come in pairs with their names.
func (b browser) fill(form string, pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.until(`(f => (f.value = %q, f.dispatchEvent(new Event("input", {bubbles: true})), f.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%q).elements[%q])`,
			pairs[i+1], form, pairs[i])
	}
}

func (b browser) submit(form string, pairs ...string) {
	b.t.Helper()
	b.fill(form, pairs...)
	b.click(form+" button", "")
}

func (b browser) upload(path string, pairs ...string) {
	b.t.Helper()
	path, err := filepath.Abs(path)
	require.NoError(b.t, err)
	b.see("#upload", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#upload [type=file]"), []string{path}))
	b.submit("#upload", pairs...)
}

// look requires that a page fits a phone's screen and a desktop's.
func (b browser) look(name string) {
	b.t.Helper()
	for _, width := range []int64{375, 1320} {
		b.do(chromedp.EmulateViewport(width, 860))
		b.until(`innerWidth === %d`, width)
		if dir := os.Getenv(screenshotsVariable); dir != "" {
			time.Sleep(200 * time.Millisecond)
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, width)), picture, 0o666))
		}
		tooWide, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](
			`[...document.querySelectorAll("html, .tabs, .card, h1")].filter(e => e.scrollWidth > e.clientWidth || e.matches("h1") && e.clientHeight > 100).map(e => e.innerText.slice(0, 40))`))
		require.NoError(b.t, err)
		assert.Empty(b.t, tooWide, "%s at %d pixels", name, width)
	}
}

func (b browser) switchTo(name string) {
	b.t.Helper()
	b.click("#sign-out", "")
	b.see("h1", "Sign in")
	b.submit("main form", "name", name, "password", password)
	b.see("h1", "Domains")
}

// runToReport runs the survey, and reads the job's report. The example's data breaks the rule "balance".
func (b browser) runToReport(id int) {
	b.t.Helper()
	b.click(".tabs a", "New job")
	b.see("h1", "New job")
	b.fill("[data-instant]", "definition", "survey.edit")
	b.see("#new-job", "firms")
	b.look("run")
	b.submit("#new-job")
	b.see("h1", fmt.Sprintf("Job %d failed", id))
	b.look("job")
	b.until(`(location = document.querySelector("iframe").src)`)
	b.see("h1", "Failed")
	b.see(".rule", "balance")
	b.until(`origin === "null" && typeof filter === "function"`) // its script runs, with none of our rights
	b.until(`(history.back(), true)`)
	b.see("h1", "Job")
}

func TestFromFirstStartToAReportInEachRole(t *testing.T) {
	b := newBrowser(t)
	s := newSite(t, Config{URL: "http://SELF/validation", Settle: 50 * time.Millisecond})
	const survey = "../../examples/survey/"

	b.do(chromedp.Navigate(s.url))
	b.see(".notice", "no administrator yet")
	link := s.url + s.Invite()
	b.do(chromedp.Navigate(link))
	b.until(`document.querySelector(".brand img").naturalWidth`)
	b.look("setup")
	b.submit("main form", "name", "admin", "password", password)
	b.submit("#new-domain", "name", "sbs", "title", "Structural business statistics")
	b.see("th", "sbs")
	for _, name := range []string{"coder", "clerk"} {
		b.submit("#new-user", "name", name, "password", password)
		b.see("summary", name)
	}
	b.click("#new-group label", "clerk")
	b.submit("#new-group", "name", "processing")
	b.see("summary", "processingclerk")
	b.click("summary", "coder")
	b.look("administration")
	b.click("td a", "Members")
	b.submit("#grant", "name", "coder", "role", "programmer")
	b.see("td", "programmer")
	b.submit("#grant", "kind", "groups", "name", "procesing", "role", "user")
	b.see(".said", "“procesing” was not found.")
	b.submit("#grant", "name", "processing")
	b.see("th", "processing")
	b.look("members")

	b.switchTo("coder")
	b.look("home")
	b.click(".tiles a", "Structural")
	b.upload(survey+"units.csv", "kind", "lookups")
	b.see("h1", "units lookup")
	b.click(".tabs a", "Datasets")
	b.upload(survey + "firms.csv")
	b.see("h1", "firms")
	b.click("summary", "How the file is read")
	b.look("dataset")
	b.submit("#reading", "layout[missing]", "n/a AT13")
	b.see(".data tr", "004211nullC10")
	b.click("summary", "How the file is read")
	b.submit("#reading", "layout[missing]", "")
	b.see(".data tr", "004211AT13C10")
	b.click(".tabs a", "Definitions")
	b.submit("#new-definition", "name", "shop.edit")
	b.see("h1", "shop.edit")
	b.see("#diagnostics", "No mistakes found.")
	b.do(chromedp.Focus(chromedp.CSS("textarea")), chromedp.KeyEvent("  FORMAT\r{"))
	b.see("#painted", "  FORMAT\n  {")
	b.see("#diagnostics", "2:3")
	b.fill("#editor", "text", ruleOf("SALE >= LEAST"))
	b.see("#diagnostics", "did you mean")
	b.see(".mistake", "SALE")
	b.see(".keyword", "PROGRAM")
	b.look("editor-mistake")
	b.fill("#editor", "text", shopRules)
	b.see("#graph", "errors")
	b.see("#results", "SEVERITY")
	b.see("#unsaved", "")
	b.click("#save", "")
	b.until(`document.getElementById("unsaved").hidden`)
	for _, example := range []string{"vtl/trade.json", "vtl/trade.vtl", "ecl/sales.ecl", "survey/survey.edit"} {
		b.click(".tabs a", "Definitions")
		b.upload("../../examples/" + example)
		b.see("h1", filepath.Base(example))
		if filepath.Ext(example) == ".vtl" {
			b.see("#diagnostics .bad", "")
			b.click("summary", "Compiled with")
			b.click("aside label", "trade.json")
			b.click("#save", "")
			b.until(`document.getElementById("unsaved").hidden`)
		}
		if filepath.Ext(example) != ".json" {
			b.see("#diagnostics", "No mistakes found.")
			b.see("#graph", "")
			b.look("editor-" + filepath.Ext(example)[1:])
		}
	}
	b.click(".tabs a", "Definitions")
	b.see("h1", "Definitions")
	b.look("definitions")
	b.runToReport(1)
	b.click(".tabs a", "Inbox")
	b.see("h1", "Inbox")
	b.fill("[data-instant]", "definition", "survey.edit")
	b.submit("#new-route", "name", "firms", "dataset", "SBS_FIRMS_A", "countries[]", "FR, DE")
	b.see("td", "FR DE")
	firms, err := os.ReadFile(survey + "firms.csv")
	require.NoError(t, err)
	for _, name := range []string{"SBS_FIRMS_A_FR_2024_0000_V0001.csv", "notes.txt"} {
		require.NoError(t, os.WriteFile(s.path("sbs", "inbox", name), firms, 0o600))
	}
	root := s.as("root").in("sbs")
	require.Eventually(t, func() bool { return root.ok("GET inbox", nil).get("verdicts.#") == "2" }, time.Minute, 50*time.Millisecond)
	b.do(chromedp.Reload())
	b.see(".tag", "rejected")
	b.look("inbox")

	b.switchTo("clerk")
	b.click(".tiles a", "Structural")
	b.upload(survey + "firms.csv")
	b.see(".said", "The name “firms” is taken.")
	b.look("datasets")
	b.click("#upload label", "Replace")
	b.submit("#upload")
	b.click("main a", "Query")
	b.submit("#query", "sql", "SELECT '<img src=x onerror=alert(1)>' AS TEXT, count(*) AS N FROM firms")
	b.see(".data td", "<img src=x onerror=alert(1)>")
	b.look("query")
	b.runToReport(2)
	b.click("main a", "survey.edit")
	b.see("#graph", "errors")
	b.until(`document.querySelector("textarea").readOnly && !document.getElementById("save")`)
	b.click(".bar a", "clerk")
	b.submit("#new-token", "name", "loader")
	b.see(".said", "edit_")
	b.submit("#password", "old", password, "new", password+"!")
	b.see(".said", "has been changed")
	b.look("account")
	b.do(chromedp.Navigate(s.url + "/administration"))
	b.see(".notice", "This needs the role of administrator of the server.")
	b.look("problem")

	b.switchTo("admin")
	b.click(".tiles a", "Structural")
	b.runToReport(3)
	b.click("#results summary", "")
	b.submit("#results form", "dataset", "found")
	b.see(".data td", "Costs do not add up")
	root.ok("PUT datasets/found?replace=true", "N\n"+strings.Repeat("1\n", 150))
	b.do(chromedp.Reload())
	b.click("[rel=next]", "")
	b.see(".about", "Rows 101 to 150 of 150")
	b.click(".tabs a", "Datasets")
	b.see("h1", "Datasets")
	b.until(`(confirm = () => true)`)
	b.submit(`[data-api$="/found"]`)
	b.until(`!document.body.textContent.includes("found")`)
	slow, _ := gate(t)
	root.ok("PUT definitions/slow.edit", object{"text": slow})
	root.ok("PUT datasets/shops", shopData)
	root.ok("POST jobs", shopJob("slow.edit", 0))
	b.click(".tabs a", "Jobs")
	b.see("h1", "Jobs")
	b.click("[data-lang]", "de")
	b.see("h1", "Aufträge")
	b.look("jobs-de")
	b.click("[data-lang]", "fr")
	b.click("th a", "Traitement 4")
	b.see("[role=status]", "Contrôle")
	b.look("job-running-fr")
	b.submit("#cancel")
	b.see("h1", "annulé")
	b.click("#sign-out", "")
	b.see("h1", "Se connecter")
	b.look("login-fr")

	b.do(chromedp.Navigate(link))
	b.see(".notice", "Ce lien a déjà servi")
	assert.Equal(t, "programmer", root.ok("GET members", nil).get("users.coder"))
}
