package server

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// messageTable has a paragraph for each message, with a line for each of languages.
// The English is the message's name too.
//
//go:embed pages/messages.txt
var messageTable string

var languages = [...]string{"en", "fr", "de"}

const languageCookie = "edit_lang"

var messages = sync.OnceValue(func() map[string][]string {
	byEnglish := map[string][]string{}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(messageTable, "\r", "")), "\n\n") {
		texts := strings.Split(paragraph, "\n")
		byEnglish[texts[0]] = texts
	}
	return byEnglish
})

var languageMatcher = sync.OnceValue(func() language.Matcher {
	var tags []language.Tag
	for _, code := range languages {
		tags = append(tags, language.Make(code))
	}
	return language.NewMatcher(tags)
})

// words gives the messages in one language.
type words struct {
	Lang   string
	column int
}

var english = words{Lang: "en"}

// wordsFor returns the language that a user has chosen, or else their browser's.
func wordsFor(r *http.Request) words {
	chosen, accepted := cookie(r, languageCookie), r.Header.Get("Accept-Language")
	if chosen == "" && accepted == "" {
		return english
	}
	_, column := language.MatchStrings(languageMatcher(), chosen, accepted)
	return words{languages[column], column}
}

// Say returns a message, with its arguments filled in.
func (w words) Say(message string, args ...any) string {
	if texts := messages()[message]; texts != nil {
		message = texts[w.column]
	}
	if args == nil {
		return message
	}
	return fmt.Sprintf(message, args...)
}
