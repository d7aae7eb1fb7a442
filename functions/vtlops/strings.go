package vtlops

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

var (
	opConcat    = &fn.Op{SQL: "({0} || {1})"}
	opSubstring = &fn.Op{SQL: "substring({0}, {1}, {2})"}
)

// Concat joins two strings; null if either is.
func Concat(a, b fn.Expr) fn.Expr {
	_, isA := fn.ValueOf[string](a)
	if _, isB := fn.ValueOf[string](b); isA && isB {
		return fn.Concat(a, b)
	}
	return opConcat.Of(fn.StringType, a, b)
}

// Substring returns so many characters of s from a positive position on.
func Substring(s, start, length fn.Expr) fn.Expr {
	return opSubstring.Of(fn.StringType, s, fn.Position(start), fn.Position(length))
}

// Matches returns whether the whole of s fits a regular expression, or what is wrong with a constant one.
func Matches(s, pattern fn.Expr) (x fn.Expr, mistake string) {
	f, args := catalogue()["matches"], []fn.Expr{s, pattern}
	if mistakes := f.Mistakes(args); mistakes != nil {
		return nil, mistakes[0].Message
	}
	return f.Call(args, fn.NoData), ""
}

// strict returns a Go function that is null where any argument is.
func strict(name string, call func(args []any) (any, error)) *fn.Op {
	return (&fn.GoFunc{Name: name, Call: func(args []any) (any, error) {
		for _, arg := range args {
			if arg == nil {
				return nil, nil
			}
		}
		return call(args)
	}}).Op()
}

var opToGo = &fn.Op{SQL: "CAST({0} AS {type})"}

var opLocate = strict("instr", func(args []any) (any, error) {
	s, part, start, occurrence := args[0].(string), args[1].(string), args[2].(int64), args[3].(int64)
	position := int64(0)
	for at := range s {
		if position++; position >= start && strings.HasPrefix(s[at:], part) {
			if occurrence--; occurrence == 0 {
				return position, nil
			}
		}
	}
	return int64(0), nil
})

// Locate returns the position of the nth occurrence of part in s from a start on, or 0. Occurrences may overlap.
func Locate(s, part, start, occurrence fn.Expr) fn.Expr {
	if n, ok := fn.ValueOf[decimal.Decimal](occurrence); ok && n.Equal(decimal.NewFromInt(1)) {
		return BuiltIn("firstIndexOf")(part, s, start)
	}
	whole := func(x fn.Expr) fn.Expr { return opToGo.Of(fn.GoInteger, fn.Position(x)) }
	return opLocate.Of(fn.GoInteger, s, part, whole(start), whole(occurrence))
}

var distances = map[string]*fn.Op{
	"levenshtein":         {SQL: "CAST(levenshtein({0}, {1}) AS DOUBLE)"},
	"damerau_levenshtein": {SQL: "CAST(damerau_levenshtein({0}, {1}) AS DOUBLE)"},
	"hamming":             {SQL: "CASE WHEN {0} = {1} THEN 0e0 WHEN length({0}) = length({1}) THEN CAST(hamming({0}, {1}) AS DOUBLE) END"},
	"jaro_winkler":        {SQL: "CASE WHEN {0} = {1} THEN 1e0 ELSE jaro_winkler_similarity({0}, {1}) END"},
}

// opNarrow rewrites its first string with one byte for each character of the two, since engines compare bytes.
var opNarrow = strict("string_distance", func(args []any) (any, error) {
	s, first, second := args[0].(string), args[1].(string), args[2].(string)
	// A character that only one string has matches nothing, so all such can share a byte.
	const onlyFirst, onlySecond, firstShared = 1, 2, 3
	bytes := map[rune]byte{}
	for _, r := range first {
		if bytes[r] == 0 && strings.ContainsRune(second, r) {
			if firstShared+len(bytes) == utf8.RuneSelf {
				return nil, errTooVaried
			}
			bytes[r] = byte(firstShared + len(bytes))
		}
	}
	return strings.Map(func(r rune) rune {
		switch {
		case bytes[r] != 0:
			return rune(bytes[r])
		case s == first:
			return onlyFirst
		}
		return onlySecond
	}, s), nil
})

var (
	errTooVaried = errors.New("the strings have more than 125 different characters in common")
	opIsASCII    = &fn.Op{SQL: "(strlen({0}) = length({0}))"}
)

// Distance returns how far apart two strings are, in characters. By Jaro and Winkler, equal strings score 1.
func Distance(method string, a, b fn.Expr) fn.Expr {
	t, op := format.Approximate(format.Number, fn.PositionType.Bound()), distances[method]
	return fn.If(opIsASCII.Of(fn.BooleanType, Concat(a, b)), op.Of(t, a, b),
		op.Of(t, opNarrow.Of(fn.StringType, a, a, b), opNarrow.Of(fn.StringType, b, a, b)))
}
