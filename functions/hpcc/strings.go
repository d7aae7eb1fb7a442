package hpcc

import (
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

const (
	smallLetters = "abcdefghijklmnopqrstuvwxyz"
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	opLength = &fn.Op{SQL: "strlen({0})"}
	opPad    = &fn.Op{SQL: "concat({0}, repeat(' ', CAST({1} AS BIGINT) - strlen({0})))"}
	// The bytes from {1} on, {2} at most. Each that is parted from its character becomes a question mark.
	opBytes = &fn.Op{Name: "bytes", SQL: "CASE WHEN {1} = 1 AND strlen({0}) <= {2} THEN {0} WHEN strlen({0}) = length({0}) THEN substring({0}, {1}, {2}) " +
		"ELSE decode(unhex(substring(hex({0}), 2 * {1} - 1, 2 * {2})), 'replace') END"}
	opDropBlanks = &fn.Op{SQL: "ltrim({0}, ' ' || chr(9))"}
	opTrimRight  = &fn.Op{SQL: "rtrim({0}, ' ')"}
	opTrimLeft   = &fn.Op{SQL: "ltrim({0}, ' ')"}
	opReplace    = &fn.Op{SQL: "replace({0}, {1}, {2})"}
	// The engine's own change of case is much quicker, and agrees on ASCII.
	opUpper = &fn.Op{Name: "ascii upper", SQL: "CASE WHEN strlen({0}) = length({0}) THEN upper({0}) ELSE translate({0}, '" + smallLetters + "', '" + capitals + "') END"}
	opLower = &fn.Op{Name: "ascii lower", SQL: "CASE WHEN strlen({0}) = length({0}) THEN lower({0}) ELSE translate({0}, '" + capitals + "', '" + smallLetters + "') END"}

	opFindFirst = &fn.Op{SQL: "CASE WHEN {1} = '' THEN 0 WHEN strlen({0}) = length({0}) THEN strpos({0}, {1}) " +
		"WHEN contains({0}, {1}) THEN strlen(left({0}, strpos({0}, {1}) - 1)) + 1 ELSE 0 END"}
	opFind = &fn.Op{SQL: "CASE WHEN {1} = '' OR {2} < 1 OR {2} >= len(string_split({0}, {1})) THEN 0 " +
		"ELSE strlen(array_to_string(list_slice(string_split({0}, {1}), 1, {2}), {1})) + 1 END"}
	opWord = &fn.Op{Name: "word", SQL: "CASE WHEN {1} < 1 THEN '' ELSE coalesce(list_extract(regexp_extract_all({0}, '[^ ]+'), {1}), '') END"}

	// Each takes the longest start of a string that is a number, which is most often all of it.
	opLeadingWhole = &fn.Op{Name: "leading whole", SQL: `coalesce(TRY_CAST(replace(regexp_extract({0}, '^[ \t]*([+-]?[ \t]*\d+)', 1), ' ', '') AS {type}), 0)`}
	opLeadingExact = &fn.Op{Name: "leading decimal", SQL: `coalesce(TRY_CAST(regexp_extract({0}, '^[ \t]*([+-]?(\d+(\.\d+)?|\.\d+))', 1) AS {type}), 0)`}
	opLeadingReal  = &fn.Op{Name: "leading real", SQL: `TRY_CAST(regexp_extract({0}, '^[ \t]*([+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)', 1) AS {type})`}
)

// folded applies op to a string, or fold if the string is constant.
func folded(s fn.Expr, fold func(string) string, op *fn.Op, more ...fn.Expr) fn.Expr {
	if text, ok := fn.ValueOf[string](s); ok {
		return fn.Str(fold(text))
	}
	return op.Of(fn.StringType, append([]fn.Expr{s}, more...)...)
}

// Length returns the number of bytes in s.
func Length(s fn.Expr) fn.Expr {
	if text, ok := fn.ValueOf[string](s); ok {
		return fn.Int(len(text))
	}
	return opLength.Of(fn.PositionType, s)
}

// Pad returns s with spaces after it, up to n bytes.
func Pad(s fn.Expr, n int) fn.Expr {
	return folded(s, func(text string) string { return text + strings.Repeat(" ", max(n-len(text), 0)) }, opPad, fn.Int(n))
}

// Cut returns no more than the first n bytes of s.
func Cut(s fn.Expr, n int) fn.Expr {
	return folded(s, func(text string) string {
		text = text[:min(n, len(text))]
		intact := strings.ToValidUTF8(text, "")
		return intact + strings.Repeat("?", len(text)-len(intact))
	}, opBytes, fn.Int(1), fn.Int(n))
}

// TrimRight returns s without the spaces at its end.
func TrimRight(s fn.Expr) fn.Expr {
	return folded(s, func(text string) string { return strings.TrimRight(text, " ") }, opTrimRight)
}

// TrimLeft returns s without the spaces at its start.
func TrimLeft(s fn.Expr) fn.Expr {
	return folded(s, func(text string) string { return strings.TrimLeft(text, " ") }, opTrimLeft)
}

// DropBlanks returns s without the spaces and tabs at its start.
func DropBlanks(s fn.Expr) fn.Expr { return opDropBlanks.Of(fn.StringType, s) }

// TrimAll returns s without any spaces.
func TrimAll(s fn.Expr) fn.Expr { return Replace(s, fn.Str(" "), fn.Str("")) }

// Replace returns s with every old replaced.
func Replace(s, old, replacement fn.Expr) fn.Expr {
	return opReplace.Of(fn.StringType, s, old, replacement)
}

// Upper returns s with its ASCII letters in capitals.
func Upper(s fn.Expr) fn.Expr { return opUpper.Of(fn.StringType, s) }

// Lower returns s with its ASCII letters small.
func Lower(s fn.Expr) fn.Expr { return opLower.Of(fn.StringType, s) }

// LongestString is the most bytes that padding gives a string.
const LongestString = 1_000_000

// Slice returns the bytes of s from first to last, with spaces for those
// past its end. If last is nil, it is the end of s.
func Slice(s, first, last fn.Expr) fn.Expr {
	first = fn.Clamp(first, 1, LongestString*100)
	if last == nil {
		return opBytes.Of(fn.StringType, s, first, fn.Int(LongestString*100))
	}
	length := fn.Clamp(fn.Add(fn.Sub(last, first), fn.Int(1)), 0, LongestString)
	return opPad.Of(fn.StringType, opBytes.Of(fn.StringType, s, first, length), length)
}

// Find returns the position of the nth part in s, without overlap, or 0.
func Find(s, part, n fn.Expr) fn.Expr {
	if fn.Eq(n, fn.Int(1)) != fn.True {
		return opFind.Of(fn.PositionType, s, part, fn.Position(n))
	}
	text, isConstant := fn.ValueOf[string](s)
	if wanted, _ := fn.ValueOf[string](part); isConstant && wanted != "" {
		if before, _, found := strings.Cut(text, wanted); found {
			return fn.Int(len(before) + 1)
		}
	}
	return opFindFirst.Of(fn.PositionType, s, part)
}

// Word returns the nth run of characters other than spaces, or the empty string.
func Word(s, n fn.Expr) fn.Expr { return opWord.Of(fn.StringType, s, fn.Position(n)) }

// LeadingWhole returns the whole number that s starts with, or 0. It has at most that many digits.
func LeadingWhole(s fn.Expr, digits int) fn.Expr {
	return opLeadingWhole.Of(format.Digits(format.Integer, min(digits, format.MaxDigits), 0), s)
}

// LeadingDecimal returns the number that s starts with, rounded to scale decimals, or 0.
func LeadingDecimal(s fn.Expr, scale int) fn.Expr {
	return opLeadingExact.Of(format.Digits(format.Number, format.MaxDigits-scale, scale), s)
}

// LeadingReal returns the real that s starts with, or 0.
func LeadingReal(s fn.Expr) fn.Expr {
	return fn.Coalesce(opFinite.Of(Real, opLeadingReal.Of(Real, s)), fn.Int(0))
}

// RealText returns a real as C's %g does with that many digits.
func RealText(x fn.Expr, digits int) fn.Expr { return opRealText.Of(fn.StringType, x, fn.Int(digits)) }

var opRealText = &fn.Op{Name: "real text", SQL: "coalesce(printf('%.' || {1} || 'g', {0} + 0), 'nan')"}
