package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// Languages returns the codes that Options.Lang takes.
func Languages() []string { return slices.Clone(languages[:]) }

// words gives the messages in one language. Templates call its methods.
type words struct {
	printer *message.Printer
	// Lang is the language's code.
	Lang string
	// plain leaves the digits of numbers ungrouped.
	plain bool
}

// newWords builds the catalogue of one language, so that no other is paid for.
func newWords(lang string) (*words, error) {
	lang = cmp.Or(strings.ToLower(lang), languages[0])
	column := slices.Index(languages[:], lang)
	if column < 0 {
		return nil, fmt.Errorf("reports are in %s, not %q", strings.Join(languages[:], ", "), lang)
	}
	tag, catalogue := language.Make(lang), catalog.NewBuilder()
	for _, m := range messages {
		text := catalog.String(m.text[column])
		if one, other, counts := strings.Cut(strings.ReplaceAll(m.text[column], "#", "%[2]s"), "|"); counts {
			text = plural.Selectf(1, "%d", plural.One, one, plural.Other, other)
		}
		if err := catalogue.Set(tag, m.id, text); err != nil {
			return nil, err
		}
	}
	return &words{printer: message.NewPrinter(tag, message.Catalog(catalogue)), Lang: lang}, nil
}

// Say returns a message.
func (w *words) Say(id string, args ...any) string {
	return w.printer.Sprintf(message.Key(id, id), args...)
}

// Count returns a message that counts.
func (w *words) Count(id string, n int64) string { return w.Say(id, n, w.Number(n)) }

// Number returns a count as the language writes it.
func (w *words) Number(n int64) string {
	if w.plain {
		return strconv.FormatInt(n, 10)
	}
	return w.printer.Sprint(n)
}

// shown says that only some of all are shown; nothing if all are.
func (w *words) shown(id string, some int, all int64) string {
	if int64(some) >= all {
		return ""
	}
	return w.Say(id, w.Number(int64(some)), w.Number(all))
}

func (w *words) sayAll(ids ...string) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = w.Say(id)
	}
	return texts
}
