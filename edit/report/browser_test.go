package report

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/internal/browsertest"
)

// browse opens a file in Chromium, or skips the test if there is none.
func browse(t *testing.T, path string) context.Context {
	t.Helper()
	ctx := browsertest.Start(t, 2*time.Minute)
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String())))
	return ctx
}

func TestPageInBrowser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, WriteFiles(t.Context(), run(t, shopRules, shopData), Options{}, path))
	ctx := browse(t, path)
	visible := func(selector string) []string {
		texts, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](
			`[...document.querySelectorAll("`+selector+`")].filter(e => e.checkVisibility()).map(e => e.textContent)`))
		require.NoError(t, err)
		return texts
	}
	press := func(selector, keys string) {
		require.NoError(t, chromedp.Do(ctx, chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys)))
	}

	assert.Equal(t, []string{"Failed"}, visible("h1"))
	assert.Contains(t, visible(".records td"), script)
	assert.Contains(t, visible(".name b"), "<b>Negative</b> sales")
	assert.Equal(t, []string{"✎ empty 1"}, visible("td.changed"))

	press("#severity", "W")
	assert.Equal(t, []string{"Many staff"}, visible(".name b"))
	assert.Equal(t, []string{"4"}, visible(".records tbody th"))
	assert.Equal(t, []string{"500"}, visible("td.marked.Warning"))

	press(".rule:not([hidden]) a", "\r")
	require.NoError(t, chromedp.Do(ctx, chromedp.WaitVisible(chromedp.CSS("#comment:not(:empty)"))))
	assert.Equal(t, []string{"Warning (small): Many staff [STAFF=500]"}, visible("#comment"))

	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+path)))
	press("#rule", "sign")
	assert.Equal(t, []string{"2", "3"}, visible(".records tbody th"))
	press("#search", "n/a")
	assert.Equal(t, []string{"n/a"}, visible("td.marked.Error")[1:])
	press("#search", "zzz")
	assert.Equal(t, []string{"Nothing on this page matches."}, visible("#nothing"))
}

func TestPageInPrint(t *testing.T) {
	var names []string
	for i := range 40 {
		names = append(names, fmt.Sprint("F", i))
	}
	res := run(t, `FORMAT f { FIELDS { `+strings.Join(names, " { TYPE NUMBER; } ")+` { TYPE NUMBER; } } }
PROGRAM p { INPUT f data; STEPS { VALIDATION v { INPUT data; RULES { RECORD r { CONDITION F39 < 0; } } } } }`,
		strings.Join(names, ",")+"\n"+strings.Repeat("1234567,", 39)+"1\n")
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, WriteFiles(t.Context(), res, Options{}, path))
	ctx := browse(t, path)
	evaluate := func(code string) string {
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](code))
		require.NoError(t, err)
		return text
	}
	const filtersShow = `String(document.getElementById("filters").checkVisibility())`

	require.NoError(t, chromedp.Do(ctx, chromedp.Focus(chromedp.CSS("#search")), chromedp.KeyEvent("F39")))
	assert.Equal(t, `"F39"`, evaluate(`
		[...document.styleSheets[0].cssRules].find(rule => rule.conditionText === "print").media.mediaText = "all";
		dispatchEvent(new Event("beforeprint"));
		getComputedStyle(document.querySelector("td.marked"), "::after").content`))
	assert.Equal(t, "true", evaluate(filtersShow), "a filtered page must not pass for the whole")
	assert.Equal(t, "false", evaluate(`document.getElementById("search").value = ""; filter();`+filtersShow))
}
