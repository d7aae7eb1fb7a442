package functions

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"github.com/editgo/edit-go/format"
)

// blanks is the SQL for what trimming removes: a space, a tab, the line ends and a space that does not break.
const blanks = "' ' || chr(9) || chr(10) || chr(13) || chr(160)"

var (
	opUpper = &Op{Name: "upper", SQL: "upper({0})"}
	opLower = &Op{Name: "lower", SQL: "lower({0})"}
	opTrim  = &Op{SQL: "trim({0}, " + blanks + ")"}

	opCharacter = &Op{Name: "character", SQL: "CASE WHEN {0} BETWEEN 1 AND 55295 OR {0} BETWEEN 57344 AND 1114111 THEN chr(CAST({0} AS INTEGER)) END"}

	opPadDecimals = &Op{SQL: "split_part({0}, '.', 1) || CASE WHEN {1} <= 0 THEN '' " +
		"ELSE '.' || rpad(split_part({0}, '.', 2), CAST({1} AS INTEGER), '0') END", Precedence: Additive}
	opPadLeft   = &Op{SQL: "repeat(' ', {1} - length({0})) || {0}", Precedence: Additive}
	opFixedText = &Op{Name: "fixed text", SQL: "printf('%.' || CAST(greatest({1}, 0) AS VARCHAR) || 'f', {0} + 0)"}
)

// widest bounds the padding that a rule can ask for.
const widest = 10_000

// Trim returns s without the blanks around it.
func Trim(s Expr) Expr {
	if _, isCall := s.(*Call); isCall {
		return opTrim.Of(StringType, s)
	}
	return If(opPadded.Of(BooleanType, s), opTrim.Of(StringType, s), decoded(s))
}

var stringFunctions = []*Function{
	{
		Name: "length", Params: texts("s"), Doc: "How many characters s has.",
		Build:    unary(Length),
		Examples: []Example{{"length(lower('Türkiye'))", "7"}},
	},
	{
		Name: "lower", Params: texts("s"), Doc: "s in small letters.",
		Build:    unary(func(s Expr) Expr { return opLower.Of(StringType, s) }),
		Examples: []Example{{"lower('ÉIRE')", "éire"}},
	},
	{
		Name: "upper", Params: texts("s"), Doc: "s in capitals.",
		Build:    unary(func(s Expr) Expr { return opUpper.Of(StringType, s) }),
		Examples: []Example{{"upper('Köln')", "KÖLN"}},
	},
	{
		Name: "trim", Params: texts("s"), Doc: "s without spaces, tabs and line ends around it.",
		Build:    unary(Trim),
		Examples: []Example{{"trim(' a b ')", "a b"}},
	},
	{
		Name: "ltrim", Params: texts("s"), Doc: "s trimmed at its start.",
		Build:    sql(StringType, "ltrim({0}, "+blanks+")"),
		Examples: []Example{{"length(ltrim('  a '))", "2"}},
	},
	{
		Name: "rtrim", Params: texts("s"), Doc: "s trimmed at its end.",
		Build:    sql(StringType, "rtrim({0}, "+blanks+")"),
		Examples: []Example{{"length(rtrim('  a '))", "3"}},
	},
	{
		Name: "left", Params: slices.Concat(texts("s"), numbers("n")), Doc: "The first n characters of s.",
		Build:    end(opLeft),
		Examples: []Example{{"left('FR10', 2)", "FR"}, {"length(left('FR10', -1))", "0"}},
	},
	{
		Name: "right", Params: slices.Concat(texts("s"), numbers("n")), Doc: "The last n characters of s.",
		Build:    end(&Op{SQL: "right({0}, {1})"}),
		Examples: []Example{{"right('FR10', 2)", "10"}},
	},
	{
		Name: "substring", Params: slices.Concat(texts("s"), numbers("from", "n")),
		Doc:      "The characters of s at the n positions that start at from. Positions outside s give nothing.",
		Build:    substring,
		Examples: []Example{{"substring('Türkiye', 2, 3)", "ürk"}, {"substring('abc', 0, 2)", "a"}},
	},
	{
		Name: "ascii", Params: texts("s"), Doc: "The Unicode number of the first character of s.",
		Build:    sql(PositionType, "nullif(unicode({0}), -1)"),
		Examples: []Example{{"ascii('€')", "8364"}, {"ascii('')", "null"}},
	},
	{
		Name: "chr", Params: numbers("n"), Doc: "The character with Unicode number n; null if there is none.",
		Build:    func(args []Expr) Expr { return opCharacter.Of(StringType, args...) },
		Examples: []Example{{"chr(233)", "é"}, {"chr(-1)", "null"}},
	},
	{
		Name: "firstIndexOf", Params: slices.Concat(texts("part", "s"), numbers("from")),
		Doc: "The position of the first part in s that starts at or after from, or 0.",
		Build: search(&Op{SQL: "CASE WHEN strpos({1}, {0}) = 0 THEN 0 " +
			"ELSE strpos({1}, {0}) + {2} - 1 END"}),
		Examples: []Example{{"firstIndexOf('a', 'banana', 3)", "4"}, {"firstIndexOf('x', 'banana', 1)", "0"}},
	},
	{
		Name: "lastIndexOf", Params: slices.Concat(texts("part", "s"), numbers("from")),
		Doc: "The position of the last part in s that starts at or after from, or 0.",
		Build: search(&Op{Name: "last index", SQL: "CASE WHEN strpos({1}, {0}) = 0 THEN 0 " +
			"ELSE length(regexp_extract({1}, '(?s)^(.*)' || regexp_escape({0}), 1)) + {2} END"}),
		Examples: []Example{{"lastIndexOf('ana', 'banana', 1)", "4"}, {"lastIndexOf('b', 'banana', 2)", "0"}},
	},
	{
		Name: "occurs", Params: texts("s", "part"), Doc: "How often part is in s, without overlap.",
		Build:    sql(PositionType, "divide(length({0}) - length(replace({0}, {1}, '')), greatest(length({1}), 1))"),
		Examples: []Example{{"occurs('aaaaa', 'aa')", "2"}, {"occurs('a', '')", "0"}},
	},
	{
		Name: "replace", Params: texts("s", "old", "new"), Doc: "s with every old replaced by new.",
		Build:    sql(StringType, "replace({0}, {1}, {2})"),
		Examples: []Example{{"replace('01.11', '.', '')", "0111"}},
	},
	{
		Name: "part", Params: slices.Concat(texts("s", "separator"), numbers("n")),
		Doc:      "The nth part of s between separators; null if there is none.",
		Build:    sql(StringType, "CASE WHEN {2} >= 1 AND {1} IS NOT NULL THEN list_extract(string_split({0}, {1}), {2}) END"),
		Examples: []Example{{"part('A.FR.330', '.', 2)", "FR"}, {"part('A.FR', '.', 3)", "null"}},
	},
	{
		Name: "concatenate", Params: []Param{{Name: "s"}}, Variadic: true, Doc: "The values joined as text, skipping nulls.",
		Build:    func(args []Expr) Expr { return Concat(args...) },
		Examples: []Example{{"concatenate('V', NULL, 1.50)", "V1.5"}},
	},
	{
		Name: "printf", Params: []Param{{Name: "format", Kind: format.String}, {Name: "x"}}, Variadic: true, Optional: 1,
		Doc:   "The values laid out as by C's printf, with `%s %d %i %u %x %X %o %c %f %e %E %g %G`.",
		Check: checkPrintf, Build: buildPrintf,
		Examples: []Example{{"printf('%s-%03d', 'a', 7)", "a-007"}, {"printf('%.1f%%', 12.34)", "12.3%"}},
	},
	{
		Name: "str", Params: numbers("x", "width", "decimals"),
		Doc:      "x rounded to that many decimals, with spaces before it up to the width. It is never cut.",
		Build:    fixedText,
		Examples: []Example{{"replace(str(30.25, 7, 3), ' ', '_')", "_30.250"}, {"str(2 / 3, 1, 2)", "0.67"}},
	},
	{
		Name: "strToDouble", Params: texts("s"), Doc: "The number that s spells with a decimal point; null if it is no number.",
		Adapt:    func(args []Expr, observe Observer) Expr { return NumberFromText(args[0], observe) },
		Examples: []Example{{"strToDouble('1000000.1') - 1000000", "0.1"}, {"strToDouble('1_000')", "null"}},
	},
	{
		Name: "like", Params: texts("s", "pattern"), Doc: "Whether s fits the pattern, in which `%` is any text and `_` any character.",
		Build:    func(args []Expr) Expr { return opLike.Of(BooleanType, args...) },
		Examples: []Example{{"like('Türkiye', 'T_r%')", "true"}},
	},
	{
		Name: "matches", Params: texts("s", "regexp"), Doc: "Whether the whole of s fits a regular expression in RE2 syntax.",
		Check: checkRegexp, Build: matches,
		Examples: []Example{{`matches('FR10', '[A-Z]{2}\d+')`, "true"}, {"matches('FR10', 'FR')", "false"}},
	},
}

// atLeast returns the whole number x, or low if x is less.
func atLeast(x Expr, low int) Expr { return If(Compare(x, Less, Int(low)), Int(low), x) }

func end(op *Op) func([]Expr) Expr {
	return func(args []Expr) Expr { return op.Of(StringType, args[0], atLeast(Position(args[1]), 0)) }
}

var (
	opSubstring = &Op{SQL: "substring({0}, {1}, {2})"}
	opRest      = &Op{SQL: "substring({0}, {1})"}
	opMatches   = &Op{Name: MatchesName, SQL: "regexp_full_match({0}, {1})"}
	opLike      = &Op{Name: "like", SQL: "({0} LIKE {1})"}
	opTry       = &Op{SQL: "try({0})"}
)

// MatchesName names the test against a regular expression. Only DuckDB takes one that is no constant.
const MatchesName = "matches with a pattern that is no constant"

// From returns s from a positive position on.
func From(s, position Expr) Expr { return opRest.Of(StringType, s, position) }

var opLeft = &Op{SQL: "left({0}, {1})"}

// Left returns the first n characters of s; n must not be negative.
func Left(s, n Expr) Expr { return opLeft.Of(StringType, s, n) }

func substring(args []Expr) Expr {
	from := Position(args[1])
	first := atLeast(from, 1)
	return opSubstring.Of(StringType, args[0], first, atLeast(Sub(Add(from, Position(args[2])), first), 0))
}

// search returns a Build that gives op the part, the text from the start position on, and that position.
func search(op *Op) func([]Expr) Expr {
	return func(args []Expr) Expr {
		from := atLeast(Position(args[2]), 1)
		return op.Of(PositionType, args[0], From(args[1], from), from)
	}
}

func fixedText(args []Expr) Expr {
	width, decimals := Clamp(Whole(args[1]), -widest, widest), Clamp(Whole(args[2]), -widest, widest)
	x := Round(args[0], decimals)
	if n, ok := intConstant(decimals); ok && n > 0 && x.Type().IsExact() {
		if t := format.Exact(format.Number, x.Type().Bound(), n); t.IsExact() {
			return opPadLeft.Of(StringType, opCast.Of(StringType, opCast.Of(t, x)), width) // a decimal prints all its places
		}
	}
	digits := Text(x)
	text := opPadDecimals.Of(StringType, digits, decimals)
	if x.Type().IsApproximate() {
		text = If(opLike.Of(BooleanType, digits, Str("%e%")), opFixedText.Of(StringType, x, decimals), text)
	}
	return opPadLeft.Of(StringType, text, width)
}

func checkRegexp(args []Expr) *ArgError {
	pattern, _ := ValueOf[string](args[1])
	_, err := syntax.Parse(pattern, syntax.Perl)
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return &ArgError{1, fmt.Sprintf("this is not a regular expression: %s in `%s`", mistake.Code, mistake.Expr)}
	}
	return nil
}

// Matches returns whether the whole of s fits a regular expression.
func Matches(s Expr, pattern string) Expr { return matches([]Expr{s, Str(pattern)}) }

func matches(args []Expr) Expr {
	test := opMatches.Of(BooleanType, args...)
	if isPresent(args[1]) || MayStop(test) {
		return test
	}
	return opTry.Of(BooleanType, test) // a pattern from the data may be no pattern
}
