// Package scan is the scanner that the front ends share, and the base of their
// recursive-descent parsers.
package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/editgo/edit-go/program"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token. Keywords are words: none is reserved.
const (
	EOF Kind = iota
	Word
	QuotedName
	Number
	String
	Symbol
	// Invalid is text that the scanner has already reported.
	Invalid
)

// A Token is one word, constant or symbol.
type Token struct {
	Kind Kind
	// Text is the token as written or, for strings and quoted names, what it stands for.
	Text string
	Span program.Span
}

// Is reports whether t is the given keyword, in any letter case, or symbol.
func (t Token) Is(text string) bool {
	return t.Kind == Symbol && t.Text == text || t.Kind == Word && strings.EqualFold(t.Text, text)
}

// IsName reports whether t can be a name.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == QuotedName }

// A Syntax is how one language spells its tokens. All have // and /* */ comments.
type Syntax struct {
	// Symbols lists the operators and punctuation; one that starts another comes after it.
	Symbols []string
	// StringQuotes and NameQuotes list the quote marks. A doubled quote stands for itself.
	StringQuotes, NameQuotes string
	// Own, if set, gets the first try at the start of text, and passes with a size
	// of 0. It returns a comment as the zero token.
	Own func(text string) (token Token, size int, mistake string)
}

// Tokens scans a whole source. The last token is EOF.
func (s *Syntax) Tokens(source *program.Source, reporter *program.Reporter) []Token {
	text := source.Text
	tokens := make([]Token, 0, len(text)/4+1)
	for at := 0; at < len(text) && !reporter.Full(); {
		token, size, mistake := s.next(text[at:])
		token.Span = program.Span{Source: source, Start: at, End: at + size}
		if at += size; mistake != "" {
			reporter.SyntaxErrorf(token.Span, "%s", mistake)
			token.Kind = Invalid
		}
		if token.Kind != EOF {
			tokens = append(tokens, token)
		}
	}
	return append(tokens, Token{Span: program.Span{Source: source, Start: len(text), End: len(text)}})
}

// next scans the start of text. Spaces and comments come back as the zero token.
func (s *Syntax) next(text string) (token Token, size int, mistake string) {
	if s.Own != nil {
		if token, size, mistake = s.Own(text); size > 0 {
			return token, size, mistake
		}
	}
	r, width := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsSpace(r):
		return Token{}, span(text, unicode.IsSpace), ""
	case strings.HasPrefix(text, "//"):
		return Token{}, lineLength(text), ""
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return Token{}, end + 4, ""
		}
		return Token{}, len(text), "this comment never ends"
	case isDigit(r) || r == '.' && span(text[1:], isDigit) > 0:
		size = numberLength(text)
		if more := span(text[size:], isWordPart); more > 0 {
			return Token{}, size + more, "this is no number, and a name that starts with a digit must be quoted"
		}
		return Token{Kind: Number, Text: text[:size]}, size, ""
	case r == '_' || unicode.IsLetter(r):
		size = span(text, isWordPart)
		return Token{Kind: Word, Text: text[:size]}, size, ""
	case strings.ContainsRune(s.StringQuotes, r):
		return quoted(String, text)
	case strings.ContainsRune(s.NameQuotes, r):
		return quoted(QuotedName, text)
	case strings.ContainsRune("‘’“”„", r):
		return Token{}, width, "this quote is curly; type a straight one"
	}
	for _, symbol := range s.Symbols {
		if strings.HasPrefix(text, symbol) {
			return Token{Kind: Symbol, Text: symbol}, len(symbol), ""
		}
	}
	return Token{}, width, "unexpected character " + quote(text[:width])
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isWordPart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// span returns the length of the run of characters that text starts with.
func span(text string, in func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, in))
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

func numberLength(text string) int {
	n := span(text, isDigit)
	digitsAfter := func(marks ...string) {
		for _, mark := range marks {
			if rest, ok := strings.CutPrefix(text[n:], mark); ok && span(rest, isDigit) > 0 {
				n += len(mark) + span(rest, isDigit)
				return
			}
		}
	}
	digitsAfter(".")
	digitsAfter("e", "E", "e+", "E+", "e-", "E-")
	return n
}

// quoted scans text that starts with a quote. It may run over several lines.
func quoted(kind Kind, text string) (token Token, size int, mistake string) {
	mark := text[:1]
	for size = 1; ; size++ {
		end := strings.Index(text[size:], mark)
		if end < 0 {
			return Token{}, lineLength(text), "this quote never closes"
		}
		if size += end + 1; !strings.HasPrefix(text[size:], mark) {
			return Token{Kind: kind, Text: strings.ReplaceAll(text[1:size-1], mark+mark, mark)}, size, ""
		}
	}
}
