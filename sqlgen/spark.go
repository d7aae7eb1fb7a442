package sqlgen

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// Spark is the dialect of Apache Spark 4.
var Spark = &Dialect{
	Name: "spark", Title: "Spark",
	Settings: []string{
		"SET spark.sql.ansi.enabled = true", "SET spark.sql.groupByOrdinal = true",
		// A string is only text, whatever ${…} it has.
		"SET spark.sql.variable.substitute = false", "SET spark.sql.parser.escapedStringLiterals = false",
		// A decimal whose type would pass 38 digits keeps its decimals, since its value is known to fit.
		"SET spark.sql.decimalOperations.allowPrecisionLoss = false", "SET spark.sql.legacy.decimal.retainFractionDigitsOnTruncate = true",
		// None of ours depends on the row, which is what Spark gets wrong there.
		"SET spark.sql.analyzer.allowSubqueryExpressionsInLambdasOrHigherOrderFunctions = true",
		// Moving a filter copies each expression that it names, and could stop a run over a row that a join drops.
		"SET spark.sql.optimizer.excludedRules = org.apache.spark.sql.catalyst.optimizer.PushDownPredicates," +
			"org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughNonJoin",
		"SET spark.sql.constraintPropagation.enabled = false",
		// Spark describes a plan anew after each of its steps, which can take longer than the step.
		"SET spark.sql.ui.explainMode = simple",
	},
	Compiles: true, MostAggregates: 90,
	// A sort takes all rows in one loop. Without it, the JVM compiles the loop a second time, to leave it at each row.
	gathered:  "\nSORT BY spark_partition_id()",
	name:      func(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" },
	text:      func(s string) string { return "'" + sparkEscapes.Replace(s) + "'" },
	list:      func(item string) string { return "ARRAY<" + item + ">" },
	float:     DuckDB.float,
	temporary: "CACHE TABLE ", drop: "UNCACHE TABLE ",
	systemColumns: []string{"current_date"},
	sortsOutputs:  true, anyOrder: "ORDER BY NULL",

	alike: strings.Fields(`TRY_CAST abs bit_count bit_or coalesce count first_value greatest grouping lag last_value lead least max max_by min min_by
		rank row_number sum chr contains left length lower repeat replace right rpad split_part substring translate upper
		acos asin atan atan2 cos cosh covar_pop exp ln log10 pow sin sinh sqrt stddev_pop stddev_samp tan tanh var_pop var_samp
		day dayofyear last_day make_date month year`),
	spellings: map[string]string{
		"VARCHAR": "STRING", "HUGEINT": "DECIMAL(38, 0)",
		"parameter": "CAST(IDENTIFIER('session.`' || {0} || '`') AS {type})",
		"expand":    "explode(array_compact(array({0...})))",
		"stop":      "CAST(raise_error({0}) AS {type})",
		"try":       "{0}",
		// Each of its own adds a hidden column, and past a hundred columns it runs a step several times more slowly.
		"nullif": "CASE WHEN {0} = {1} THEN NULL ELSE {0} END", "within": "({0} >= {1} AND {0} <= {2})",

		// Numbers. floor, ceil and div give a BIGINT, whatever they are given.
		"floor/exact": "floor({0})", "floor": sparkWhole("floor"),
		"ceil/exact": "ceil({0})", "ceil": sparkWhole("ceil"),
		"trunc":    "({0} - {0} % 1)",
		"divide":   "({0} div {1})",
		"isfinite": "(abs({0}) < DOUBLE('inf'))",
		"round/1":  "round({0})", "round/exact": "round({0}, {1})",
		// Its own takes only a constant number of decimals.
		"round": "CASE WHEN {1} < 0 THEN round({0} / pow(10, -{1})) * pow(10, -{1}) ELSE round({0} * pow(10, {1})) / pow(10, {1}) END",
		"significant": "CASE WHEN abs({0}) >= 1e14 THEN DOUBLE(format_string('%.13e', {0})) " +
			"ELSE signum({0}) * floor(abs({0}) * " + sparkShift + " + 0.5e0) / " + sparkShift + " END",
		// A quotient of decimals keeps all 38 digits only if they are all behind the mark.
		"wide quotient": "CAST(replace(STRING(CAST({0} - {0} % {1} AS DECIMAL(38, 0)) * 1e-38BD / CAST({1} AS DECIMAL(38, 0))), '.', '') AS {type})",
		"bitwise &":     sparkBitwise("&"), "bitwise |": sparkBitwise("|"), "bitwise ^": sparkBitwise("^"),
		// In two parts, since a cast to a decimal gives the digits that a float prints as.
		"whole real": "coalesce(TRY_CAST(CAST(TRY_CAST({0} / 4611686018427387904 AS BIGINT) AS DECIMAL(19, 0)) * 4611686018427387904 + " +
			"TRY_CAST({0} % 4611686018427387904 AS BIGINT) AS {type}), 0)",
		"single real": "CASE WHEN abs({0}) < 3.4028235677973366e38 THEN DOUBLE(FLOAT({0})) END",
		// The last bytes of the digest, which go from the least.
		"random": "(shiftright(BIGINT(conv(regexp_replace(right(md5({0} || '/' || {1}), 14), '(..)(..)(..)(..)(..)(..)(..)', '$7$6$5$4$3$2$1'), 16, 10)), 3) " +
			"/ 9007199254740992)",

		// Numbers and text. Java writes a null as "null", and has an exponent from 1e7 on.
		"printf": "CASE WHEN {1} IS NOT NULL THEN format_string({0}, {1}) END",
		"float text": "CASE WHEN {0} = 0 OR abs({0}) BETWEEN 1e-4 AND 1e16 THEN " + sparkWrittenOut("{0}") +
			" ELSE replace(replace(replace(STRING({0}), '.0E', 'E'), 'E', 'e+'), '+-', '-') END",
		"real text": "coalesce(transform(array(" + sparkDigits("{1}") + "), _e -> CASE WHEN INT(split_part(_e, 'e', 2)) BETWEEN -4 AND {1} - 1 " +
			"THEN " + sparkWrittenOut("_e") + " ELSE regexp_replace(_e, '[.]?0*e', 'e') END)[0], 'nan')",
		"real as decimal": "coalesce(TRY_CAST(" + sparkDigits("16") + " AS {type}), 0)",
		"decimal text":    sparkUnpadded("STRING({0})"),
		"if digits":       `CASE WHEN {0} RLIKE r'^[+-]?\d+\z' THEN {0} END`,

		// Strings.
		"concat": "concat_ws('', {0...})", "strlen": "octet_length({0})", "strpos": "instr({0}, {1})",
		"trim": "btrim({0}, {1})", "ltrim": "trim(LEADING {1} FROM {0})", "rtrim": "trim(TRAILING {1} FROM {0})",
		"starts_with": "startswith({0}, {1})", "ends_with": "endswith({0}, {1})",
		"size": "octet_length({0})", "hash": "xxhash64({0...})",
		// Most strings start and end with a byte of ASCII that is no space, which is quickly seen.
		"padded":  "(({0} < '!' OR {0} > '~' OR substring(BINARY({0}), -1) < X'21' OR substring(BINARY({0}), -1) > X'7E') AND {usual})",
		"unicode": "CASE {0} WHEN '' THEN -1 ELSE ascii({0}) END",
		"character": "CASE WHEN {0} BETWEEN 1 AND 55295 OR {0} BETWEEN 57344 AND 1114111 " + // chr stops at 255
			"THEN decode(unhex('0000FEFF' || lpad(hex(INT(round({0}))), 8, '0')), 'UTF-32') END",
		"like":               `({0} LIKE replace({1}, '\\', '\\\\'))`,
		"string_split":       "split({0}, " + sparkQuoted("{1}") + ")",
		"regexp_escape":      sparkQuoted("{0}"),
		"regexp_extract":     "regexp_extract({0}, '(?d)' || {1}, {2})", // or more than \n would end a line
		"regexp_extract_all": "regexp_extract_all({0}, {1}, 0)",
		// As Latin-1, each byte is a character. The pattern finds the parts of characters at both ends.
		"bytes": "CASE WHEN octet_length({0}) = length({0}) THEN substring({0}, {1}, {2}) ELSE " +
			"STRING(encode(regexp_replace(decode(substring(BINARY({0}), {1}, {2}), 'ISO-8859-1'), " +
			`r'\G[\x80-\xBF]|[\xC0-\xFF]\z|[\xE0-\xFF](?=[\x80-\xBF]\z)|[\xF0-\xFF](?=[\x80-\xBF][\x80-\xBF]\z)', '?'), 'ISO-8859-1')) END`,

		// Dates. None becomes a timestamp, so no time zone has a say.
		"date_trunc": "trunc({1}, {0})",
		"day number": "datediff({0}, DATE '0001-01-01')",
		"move date":  "date_add(add_months({0}, INT({1})), INT({2}))",
		"period of": "CASE {1} WHEN 'A' THEN left(STRING({0}), 4) WHEN 'S' THEN left(STRING({0}), 5) || 'S' || ((month({0}) + 5) div 6) " +
			"WHEN 'Q' THEN left(STRING({0}), 5) || 'Q' || quarter({0}) WHEN 'M' THEN left(STRING({0}), 7) " +
			"WHEN 'W' THEN lpad(STRING(extract(YEAROFWEEK FROM {0})), 4, '0') || '-W' || lpad(STRING(weekofyear({0})), 2, '0') WHEN 'D' THEN STRING({0}) END",

		// Aggregates. Its percentiles are floats.
		"any_value/exact": "max({0})", // which keeps half as much for each group
		"any_value":       "any_value({0}, TRUE)", "arg_min_null": "min_by({0}, {1})",
		"fsum":            "nanvl(" + splitSum + ", sum({0}){over})",
		"corr":            "try_divide(covar_pop({0}, {1}), stddev_pop({0}) * stddev_pop({1}))",
		"count in bucket": "size(collect_set({0}))", // count(DISTINCT) would go through three hash tables of all rows
		"count tuples":    "count(DISTINCT struct({1...})) FILTER (WHERE {0})",
		"median":          sparkMedian("collect_list({0})"),
		"quantile_disc":   "get(sort_array(collect_list({0}){over}), INT(ceil(count({0}){over} * {1})) - 1)",
		"quantile_cont":   "percentile({0}, {1})",
		"quartiles":       "percentile({0}, array(0.25, 0.5, 0.75))",

		// Lists. collect_list drops nulls, but not structs that hold them.
		"list":         "(collect_list(named_struct('v', {0})){over}).v",
		"list of":      "(collect_list(named_struct('v', {0})) FILTER (WHERE {1})).v",
		"list literal": "CAST(array({0...}) AS {type})",
		"list_concat":  "flatten(array_compact(array({0...})))",
		"flattened":    "flatten(collect_list({0}))",
		"len":          "size({0})", "list_extract": "get({0}, INT({1}) - 1)", "list_slice": "slice({0}, {1}, {2} - {1} + 1)",
		"array_to_string": "array_join({0}, {1})",
		"list_contains":   "CASE WHEN {1} IS NOT NULL THEN array_contains({0}, {1}) IS TRUE END",
		"list_zip":        "arrays_zip({0...})", "list_unique": "size(array_distinct({0}))",
		"sorted":     "sort_array(array_compact({0}))",
		"distances":  "zip_with(CAST({0} AS {type}), array_repeat({1}, size({0})), (_v, _centre) -> abs(_v - _centre))",
		"low middle": sparkMiddle("array_compact({0})", 1), "high middle": sparkMiddle("array_compact({0})", 0),
		"median of list": sparkMedian("array_compact({0})"),
		// Welford's method.
		"deviation of list": "aggregate(CAST(array_compact({0}) AS ARRAY<DOUBLE>), named_struct('n', 0e0, 'mean', 0e0, 'squares', 0e0), " +
			"(_s, _v) -> named_struct('n', _s.n + 1, 'mean', _s.mean + (_v - _s.mean) / (_s.n + 1), " +
			"'squares', _s.squares + (_v - _s.mean) * (_v - _s.mean - (_v - _s.mean) / (_s.n + 1))), " +
			"_s -> CASE WHEN _s.n > 1 AND _s.squares < DOUBLE('inf') THEN sqrt(_s.squares / (_s.n - 1)) END)",
		"fold": "aggregate(slice(array_sort({0}), 2, size({0})), CAST(get(array_sort({0}), 0) AS {type}), (_so_far, _next) -> CAST({1} AS {type}))",
	},
	rewrites: map[string]func(*fn.Call) *fn.Call{
		fn.MatchesName:      matching("({0} RLIKE {1})", `\z`),
		"upper":             recasing("CASE WHEN octet_length({0}) = length({0}) THEN upper({0}) ELSE translate({0}, {1}, {2}) END", unicode.ToUpper),
		"lower":             recasing("CASE WHEN octet_length({0}) = length({0}) THEN lower({0}) ELSE translate({0}, {1}, {2}) END", unicode.ToLower),
		"float as decimal":  sparkRounding("CAST"),
		"decimal from text": sparkRounding("TRY_CAST"),
		"all true":          sparkAllTrue,
		"sum":               sparkSum,
		"like with escape":  sparkLike,
		"in packed":         sparkUnpacked,
		"ordered list of":   sparkOrderedList,
	},
}

var sparkEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\u0000`)

// sparkShift moves 14 digits of a float before its mark.
const sparkShift = "pow(10, 13 - floor(log10(greatest(abs({0}), 1e-290))))"

// sparkWhole is floor or ceil of a float. Those past a BIGINT are whole already.
func sparkWhole(function string) string {
	return "CASE WHEN abs({0}) < 1e18 THEN DOUBLE(" + function + "({0})) ELSE {0} END"
}

// sparkWrittenOut is a number from 1e-4 to 1e16 as text, with no exponent.
func sparkWrittenOut(x string) string {
	return sparkUnpadded("STRING(CAST(" + x + " AS DECIMAL(38, 21)))")
}

func sparkUnpadded(decimal string) string {
	return "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + decimal + "))"
}

// sparkDigits is a float as C writes it with so many digits and an exponent. Java would round the
// float's shortest text, and not its value. So this doubles or halves the digits of its mantissa.
func sparkDigits(digits string) string {
	const (
		power    = "INT(greatest(floor(log2(abs({0}))) - 53, -1074))"
		mantissa = "CAST(overlay(STRING(BIGINT(abs({0}) / pow(2, " + power + "))) PLACING '.' FROM 2 FOR 0) AS DECIMAL(38, 35))"
		step     = "CAST(_d * CASE WHEN _power > 0 THEN IF(_d < 5, 2, 0.2) ELSE IF(_d < 2, 5, 0.5) END AS DECIMAL(38, 35))"
	)
	rounded := "coalesce(nullif(bround(_d, " + digits + " - 1), 10), 1)"
	return "CASE WHEN {0} = 0 THEN '0.0e+00' WHEN {0} IS NOT NULL THEN aggregate(array_repeat(" + power + ", abs(" + power + ")), " + mantissa +
		", (_d, _power) -> " + step + ", _d -> STRING(IF({0} < 0, -1, 1) * " + rounded + ") || " +
		"format_string('e%+03d', INT(round(log10(abs({0})) - log10(" + rounded + "))))) END"
}

// sparkQuoted is the regular expression that matches just a text.
func sparkQuoted(text string) string { return "regexp_replace(" + text + `, r'\W', r'\\$0')` }

// sparkBitwise works on the two halves of whole numbers, since one of 64 bits and a sign fits no BIGINT.
func sparkBitwise(operator string) string {
	const high, low = "(({%d} - pmod({%[1]d}, 4294967296)) div 4294967296)", "BIGINT(pmod({%d}, 4294967296))"
	both := func(half string) string { return fmt.Sprintf(half, 0) + " " + operator + " " + fmt.Sprintf(half, 1) }
	return "CAST(CAST(" + both(high) + " AS DECIMAL(19, 0)) * 4294967296 + (" + both(low) + ") AS {type})"
}

// sparkMiddle is the higher of the middle values of a list with no nulls, or with 1 the lower.
func sparkMiddle(list string, lower int) string {
	return fmt.Sprintf("get(sort_array(%s), INT((size(%[1]s) - %d) div 2))", list, lower)
}

func sparkMedian(list string) string {
	return "CAST((" + sparkMiddle(list, 0) + " + " + sparkMiddle(list, 1) + ") * 0.5 AS {type})"
}

// sparkRounding returns the rewrite of a cast that rounds. One to an integer would cut a float, and refuse a text with decimals.
func sparkRounding(cast string) func(*fn.Call) *fn.Call {
	return func(call *fn.Call) *fn.Call {
		x := "{0}"
		if call.Type().Storage() <= format.Int64 {
			x = cast + "({0} AS DECIMAL(38, 0))"
		}
		return call.With(&fn.Op{SQL: cast + "(" + x + " AS {type})"}, call.Args...)
	}
}

// sparkSum adds whole numbers as decimals where a BIGINT might overflow. Where it cannot, it adds
// short decimals as whole units, which a float gives exactly. Spark's own sum would make a BigDecimal of each.
func sparkSum(call *fn.Call) *fn.Call {
	switch t, total := call.Args[0].Type(), call.Type().Storage(); {
	case t.Storage() <= format.Int64 && total > format.Int64:
		return call.With(&fn.Op{SQL: "CAST(sum(CAST({0} AS {type})){over} AS {type})"}, call.Args...)
	case total == format.Decimal64 && t.Precision() <= fn.SignificantDigits:
		sql := fmt.Sprintf("CAST(sum(BIGINT(rint(DOUBLE({0}) * 1e%d))){over} * 1e-%[1]dBD AS {type})", t.Scale())
		return call.With(&fn.Op{SQL: sql}, call.Args...)
	}
	return call
}

// sparkAllTrue writes each group of conditions twice, since that is what gets an expression a Java method of its
// own. The JVM soon optimises those, but takes seconds over one long method, and past 8 kB only interprets it.
func sparkAllTrue(call *fn.Call) *fn.Call {
	const groupWeight = 40
	// Were it deterministic, Spark would move it into the filter, whose expressions it does not split.
	sql := "(spark_partition_id() >= 0"
	var group []string
	weight := 0
	for i, arg := range call.Args {
		_, size := survey([]fn.Expr{arg})
		group, weight = append(group, fmt.Sprintf("{%d}", i)), weight+size
		if weight >= groupWeight || i == len(call.Args)-1 {
			// IS TRUE keeps a group whole, where Spark would merge it with another that shares a condition.
			sql += fmt.Sprintf(" AND (%s) IS TRUE AND (%[1]s) IS NOT NULL", strings.Join(group, " AND "))
			group, weight = nil, 0
		}
	}
	return call.With(&fn.Op{SQL: sql + ")", Repeats: true}, call.Args...)
}

// sparkLike drops each escape character that has nothing to escape, which Spark would refuse.
func sparkLike(call *fn.Call) *fn.Call {
	text, _ := fn.ValueOf[string](call.Args[2])
	escape := join([]rune(text), "", func(r rune) string { return class(r, r) })
	needless := fn.Str(fmt.Sprintf("(?s)(%s[%%_%[1]s])|%[1]s(.)", escape))
	return call.With(&fn.Op{SQL: "({0} LIKE regexp_replace({1}, {3}, '$1$2') ESCAPE {2})"}, call.Args[0], call.Args[1], call.Args[2], needless)
}

// sparkUnpacked lists the strings again, since Spark makes a set of constants but searches an array.
func sparkUnpacked(call *fn.Call) *fn.Call {
	packed, _ := fn.ValueOf[string](call.Args[1])
	args := []fn.Expr{call.Args[0]}
	for item := range strings.SplitSeq(packed, "|") {
		args = append(args, fn.Str(item))
	}
	return call.With(&fn.Op{SQL: "({0} IN ({1...}))"}, args...)
}

// sparkOrderedList sorts structs that start with the keys, whose nulls come last.
func sparkOrderedList(call *fn.Call) *fn.Call {
	var keys strings.Builder
	for i := 2; i < len(call.Args); i++ {
		fmt.Fprintf(&keys, "'n%d', {%[1]d} IS NULL, 'k%[1]d', {%[1]d}, ", i)
	}
	return call.With(&fn.Op{SQL: "sort_array(collect_list(named_struct(" + keys.String() + "'v', {0})) FILTER (WHERE {1})).v"}, call.Args...)
}
