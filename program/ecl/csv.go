package ecl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

// noSeparator makes each line one field: no text file has the unit separator.
const noSeparator = "\x1f"

// csvLayout reads the options of CSV(…). It also reports whether cells lose the blanks at their start.
func (l *lowering) csvLayout(options []expr, in *scope) (layout format.Layout, dropsBlanks bool) {
	layout, dropsBlanks = format.Layout{Header: format.HeaderNo, Separator: ',', Decimal: '.'}, true
	for _, option := range options {
		if option == nil {
			continue
		}
		understood := true
		switch args := argumentsOf(option); keyword(option) {
		case "HEADING":
			if layout.Skip, understood = 1, len(args) < 2; len(args) == 1 {
				layout.Skip = max(l.smallConstant(args[0], l.whole(args[0], in)), 0)
			}
		case "SEPARATOR":
			texts, spellings := l.optionTexts(args, in), map[string]string{`\,`: ",", "": noSeparator}
			understood = len(texts) < 2 && layout.Set("SEPARATOR", cmp.Or(spellings[strings.Join(texts, "")], strings.Join(texts, ""))) == nil
		case "QUOTE":
			texts := l.optionTexts(args, in)
			layout.Quotes = append([]byte{}, strings.Join(texts, "")...)
			understood = !slices.ContainsFunc(texts, func(quote string) bool { return len(quote) > 1 || quote != "" && quote <= " " })
		case "TERMINATOR":
			understood = strings.Trim(strings.Join(l.optionTexts(args, in), ""), "\r\n") == ""
		case "NOTRIM":
			dropsBlanks = false
		case "MAXLENGTH", "ASCII", "UTF8":
		default:
			understood = false
		}
		if !understood {
			l.refuse(option.span(), "the CSV option "+option.span().Text())
		}
	}
	if layout.Quotes == nil {
		if layout.Quotes = []byte{}; layout.Separator != noSeparator[0] {
			layout.Quotes = []byte(`'"`) // the manual's default is ', or the quote that the file was loaded with
		}
	}
	return layout, dropsBlanks
}

// optionTexts returns the strings of an option, which may be in a set.
func (l *lowering) optionTexts(args []expr, in *scope) (texts []string) {
	for _, arg := range args {
		if list, ok := arg.(*setExpr); ok {
			texts = append(texts, l.optionTexts(list.items, in)...)
		} else if arg != nil {
			texts = append(texts, l.constantText(arg, in, "this option"))
		}
	}
	return texts
}
