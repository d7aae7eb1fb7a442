package sqlgen

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"

	fn "github.com/editgo/edit-go/functions"
)

// matching returns the rewrite of a test against a constant RE2 pattern. The template
// gets one that spells out each class of characters, since engines disagree on
// \w, \b and letter case, and that has the anchor end for the end of the text.
func matching(template, end string) func(*fn.Call) *fn.Call {
	op := &fn.Op{SQL: template}
	return func(call *fn.Call) *fn.Call {
		if fn.IsNullLiteral(call.Args[1]) {
			return call.With(op, call.Args...)
		}
		pattern, constant := fn.ValueOf[string](call.Args[1])
		re, err := syntax.Parse(pattern, syntax.Perl)
		if !constant || err != nil {
			return nil
		}
		return call.With(op, call.Args[0], fn.Str("^"+plainPattern(re.Simplify(), end)+end))
	}
}

func plainPattern(re *syntax.Regexp, end string) string {
	const word = "[0-9A-Za-z_]"
	parts := func(separator string) string {
		return "(?:" + join(re.Sub, separator, func(sub *syntax.Regexp) string { return plainPattern(sub, end) }) + ")"
	}
	switch re.Op {
	case syntax.OpLiteral:
		return join(re.Rune, "", func(r rune) string {
			ranges := []rune{r, r}
			for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
				ranges = append(ranges, other, other)
			}
			return class(ranges...)
		})
	case syntax.OpCharClass, syntax.OpNoMatch:
		return class(re.Rune...)
	case syntax.OpAnyCharNotNL:
		return `[^\n]`
	case syntax.OpAnyChar:
		return class(0, unicode.MaxRune)
	case syntax.OpAlternate:
		return parts("|")
	case syntax.OpStar:
		return parts("") + "*"
	case syntax.OpPlus:
		return parts("") + "+"
	case syntax.OpQuest:
		return parts("") + "?"
	case syntax.OpBeginText:
		return "^"
	case syntax.OpEndText:
		return end
	case syntax.OpBeginLine:
		return `(?<![^\n])`
	case syntax.OpEndLine:
		return `(?![^\n])`
	case syntax.OpWordBoundary:
		return fmt.Sprintf("(?:(?<=%s)(?!%[1]s)|(?<!%[1]s)(?=%[1]s))", word)
	case syntax.OpNoWordBoundary:
		return fmt.Sprintf("(?:(?<=%s)(?=%[1]s)|(?<!%[1]s)(?!%[1]s))", word)
	}
	return parts("")
}

// class matches a character in some ranges, each given by its first and last.
func class(ranges ...rune) string {
	char := func(r rune) string {
		if r > 0xffff || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return string(r)
		}
		return fmt.Sprintf(`\u%04x`, r)
	}
	switch {
	case len(ranges) == 0:
		return "(?!)"
	case len(ranges) == 2 && ranges[0] == ranges[1]:
		return char(ranges[0])
	}
	return "[" + join(slices.Collect(slices.Chunk(ranges, 2)), "", func(r []rune) string { return char(r[0]) + "-" + char(r[1]) }) + "]"
}
