package ecl

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/editgo/edit-go/program/scan"
)

var syntax = &scan.Syntax{
	Symbols:      strings.Fields(`:= <=> <> != <= >= => .. << >> < > = + - * / % & | ^ ~ ! ( ) [ ] { } , ; : . $ #`),
	StringQuotes: "'", // only to report one that never closes
	Own: func(text string) (token, int, string) {
		t, size := ownToken(text)
		if !utf8.ValidString(t.Text) {
			return t, size, outsideSubset("a string whose bytes are not UTF-8")
		}
		return t, size, ""
	},
}

var (
	numberPattern = regexp.MustCompile(`^(?i:0x[0-9a-f]+|0b[01]+|\d[0-9a-f]*x|[01]+b|(\d*\.)?\d+d)\b`)
	stringPattern = regexp.MustCompile(`^('''(\\[\s\S]|[^\\])*?'''|'(\\.|[^\\'\n])*')`)
	escapePattern = regexp.MustCompile(`\\([0-7]{3}|[\s\S])`)
	escapes       = map[string]string{"t": "\t", "n": "\n", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
)

// ownToken scans strings, which have escapes, and numbers with a mark such as 0x or D.
func ownToken(text string) (token, int) {
	if c := text[0]; c == '.' || '0' <= c && c <= '9' {
		number := numberPattern.FindString(text)
		return token{Kind: scan.Number, Text: number}, len(number)
	}
	if text[0] != '\'' {
		return token{}, 0
	}
	written, quote := stringPattern.FindString(text), 1
	if written == "" {
		return token{}, 0
	}
	if strings.HasPrefix(written, "'''") {
		quote = 3
	}
	return token{Kind: scan.String, Text: escapePattern.ReplaceAllStringFunc(written[quote:len(written)-quote], unescape)}, len(written)
}

func unescape(escape string) string {
	if code, err := strconv.ParseUint(escape[1:], 8, 8); err == nil {
		return string([]byte{byte(code)})
	}
	if text, ok := escapes[escape[1:]]; ok {
		return text
	}
	return escape[1:]
}

func upper(name string) string { return strings.ToUpper(name) }
