package server

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/report"
)

func TestEveryMessageIsInEveryLanguage(t *testing.T) {
	used := slices.Concat(roleNames[asUser:], []string{"queued", "running", "cancelled", "passed", "warnings", "failed", "accepted", "rejected"})
	sources, _ := filepath.Glob("*.go")
	pages, _ := filepath.Glob("pages/*.html")
	for _, path := range append(sources, pages...) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`(?:refuse\(http\.\w+, |Say\(|[{(]t )"([^"]*)"`).FindAllSubmatch(text, -1) {
			if !strings.HasSuffix(path, "_test.go") {
				used = append(used, string(match[1]))
			}
		}
	}
	assert.ElementsMatch(t, slices.Compact(slices.Sorted(slices.Values(used))), slices.Collect(maps.Keys(messages())))

	verbs := regexp.MustCompile(`%\w`)
	for name, texts := range messages() {
		require.Len(t, texts, len(languages), name)
		for _, text := range texts {
			assert.Equal(t, verbs.FindAllString(name, -1), verbs.FindAllString(text, -1), text)
		}
	}
	assert.Equal(t, report.Languages(), languages[:])
}

func TestLanguageIsChosenOrElseTheBrowsers(t *testing.T) {
	for want, header := range map[string]http.Header{
		"en": {"Accept-Language": {"ja"}},
		"de": {"Accept-Language": {"it, de-AT;q=0.8, en;q=0.5"}},
		"fr": {"Accept-Language": {"de"}, "Cookie": {"edit_lang=fr"}},
	} {
		assert.Equal(t, want, wordsFor(&http.Request{Header: header}).Lang)
	}
}
