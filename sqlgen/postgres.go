package sqlgen

import (
	"fmt"
	"strings"
	"unicode"

	fn "github.com/editgo/edit-go/functions"
)

// Postgres is the dialect of PostgreSQL 14 and later.
var Postgres = &Dialect{
	Name: "postgres", Title: "PostgreSQL", MostAggregates: 1600,
	Settings: []string{
		"SET standard_conforming_strings = on", "SET DateStyle = ISO", "SET extra_float_digits = 1",
		// Compiling the expressions of many rules takes longer than running them.
		"SET jit = off",
		// The planner takes a join on computed keys for tiny, and would then loop over all of it for each row.
		"SET enable_nestloop = off",
	},
	float:     func(digits string) string { return "CAST(" + digits + " AS FLOAT8)" },
	temporary: "CREATE TEMP TABLE ", drop: "DROP TABLE ", inserts: true,
	systemColumns: []string{"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"},
	collate:       ` COLLATE "C"`, fence: "\nOFFSET 0", materialized: "MATERIALIZED ", joinsNeedles: true, fewNeedles: 10_000,

	alike: strings.Fields(`abs bit_or ceil coalesce concat count first_value floor greatest grouping lag last_value lead least
		length ltrim max min nullif rank replace row_number rtrim strpos sum translate trunc
		atan atan2 corr cos covar_pop sin stddev_pop stddev_samp tan tanh var_pop var_samp
		array_to_string chr cosh make_date rpad sinh`),
	spellings: map[string]string{
		"VARCHAR": "TEXT", "DOUBLE": "FLOAT8", "HUGEINT": "NUMERIC",
		"parameter": "CAST(current_setting('edit.' || {0}) AS {type})",
		"expand":    "unnest(array_remove(ARRAY[{0...}], NULL))",
		// A cast is the only way to fail. The clock keeps the planner from trying it ahead of time.
		"stop": "CAST(CAST(CAST({0} || '" + StopEnd + "' || left(CAST(clock_timestamp() AS TEXT), 0) AS INTEGER) AS TEXT) AS {type})",
		"try":  "{0}",

		// IS NOT DISTINCT FROM cannot be hashed, so a join on it would try every pair.
		"same": pgSame("0"), "same/text": pgSame("''"), "same/boolean": pgSame("FALSE"), "same/date": pgSame("DATE '0001-01-01'"),
		"</text": `{0} COLLATE "C" < {1}`, "<=/text": `{0} COLLATE "C" <= {1}`,
		">/text": `{0} COLLATE "C" > {1}`, ">=/text": `{0} COLLATE "C" >= {1}`,
		"least/text": `least({0} COLLATE "C", {1...})`, "greatest/text": `greatest({0} COLLATE "C", {1...})`,
		"in packed": "{0} = ANY(string_to_array({1}, '|'))",

		// Numbers. Where DuckDB gives infinity or NaN, PostgreSQL fails.
		"divide":      "div({0}, {1})",
		"isfinite":    "(abs({0}) < 'Infinity')",
		"round/1":     "(sign({0}) * CASE WHEN abs({0}) - floor(abs({0})) < 0.5 THEN floor(abs({0})) ELSE ceil(abs({0})) END)",
		"round/exact": "round(CAST({0} AS NUMERIC), {1})",
		"round":       pgRound("{1}"),
		"significant": pgRound("(13 - floor(log(greatest(abs({0}), 1e-290))))"),
		"exp":         "CASE WHEN {0} < -745 THEN 0 WHEN {0} < 709.78 THEN exp({0}) END",
		"ln":          "CASE WHEN {0} > 0 THEN ln({0}) END",
		"log10":       "CASE WHEN {0} > 0 THEN log({0}) END",
		"sqrt":        "CASE WHEN {0} >= 0 THEN sqrt({0}) END",
		"asin":        "CASE WHEN abs({0}) <= 1 THEN asin({0}) END",
		"acos":        "CASE WHEN abs({0}) <= 1 THEN acos({0}) END",
		"pow": "CASE WHEN {0} = 0 THEN CASE WHEN {1} >= 0 THEN pow({0}, {1}) END WHEN {0} < 0 AND {1} <> floor({1}) THEN NULL " +
			"WHEN {1} * ln(abs(nullif({0}, 0))) < -745 THEN 0 WHEN {1} * ln(abs(nullif({0}, 0))) < 709.78 THEN pow({0}, {1}) END",
		"bitwise &": pgBitwise("&"), "bitwise |": pgBitwise("|"), "bitwise ^": pgBitwise("#"),
		// Only a cast to BIGINT keeps every binary digit.
		"whole real": "coalesce((SELECT " + pgFit("trunc(CAST({0} / pow(2, _k) AS BIGINT) * pow(2, CAST(_k AS NUMERIC)))") +
			" FROM greatest(floor(ln(abs({0}) + 1) / ln(2)) - 60, 0) AS _k), 0)",
		"real as decimal": "coalesce(" + pgFit("CAST("+pgDigits("{0}", "15")+" AS NUMERIC)") + ", 0)",
		"single real":     "CASE WHEN abs({0}) < 1e-45 THEN 0 WHEN abs({0}) < 3.4028235e38 THEN CAST(CAST({0} AS REAL) AS FLOAT8) END",
		// The last half of the digest, whose bytes go from the least.
		"random": "(SELECT CAST(div(sum(get_byte(_d, 8 + _i) * pow(256.0, _i)), 2048) AS FLOAT8) / 9007199254740992 " +
			"FROM decode(md5({0} || '/' || {1}), 'hex') AS _d, generate_series(0, 7) AS _i)",
		"decimals": "min_scale({0})",

		// Numbers and text.
		"decimal text":     "CAST(trim_scale({0}) AS TEXT)",
		"float as decimal": "CAST(" + pgDecimal("{0}") + " AS {type})",
		"fourteen digits":  "CAST(" + pgDigits("{0}", "13") + " AS FLOAT8)",
		"float text":       "CASE WHEN abs({0}) BETWEEN 1 AND 1e16 THEN CAST(" + pgDecimal("{0}") + " AS TEXT) ELSE CAST({0} + 0 AS TEXT) END",
		"fixed text":       "CAST(round(" + pgDecimal("{0}") + ", CAST(greatest({1}, 0) AS INTEGER)) AS TEXT)",
		"real text": "coalesce((SELECT CASE WHEN CAST(split_part(_e, 'e', 2) AS INTEGER) BETWEEN -4 AND {1} - 1 " +
			`THEN CAST(trim_scale(CAST(_e AS NUMERIC)) AS TEXT) ELSE regexp_replace(_e, '\.?0*e', 'e') END ` +
			"FROM ltrim(" + pgDigits("{0} + 0", "{1} - 1") + ") AS _e), 'nan')",
		"decimals of text": `length(rtrim(coalesce(substring({0} FROM '\.(\d+)'), ''), '0')) - ` +
			`coalesce(CAST(substring({0} FROM '[eE]([+-]?\d{}1,9})$') AS INTEGER), 0)`,
		"if digits":         `CASE WHEN {0} ~ '^[+-]?\d+$' THEN {0} END`,
		"leading whole":     "coalesce(" + pgFit(`CAST(translate(substring({0} FROM '^[ \t]*([+-]?[ \t]*\d+)'), E' \t', '') AS NUMERIC)`) + ", 0)",
		"leading decimal":   "coalesce(" + pgFit(`CAST(substring({0} FROM '^[ \t]*([+-]?(\d+(\.\d+)?|\.\d+))') AS NUMERIC)`) + ", 0)",
		"leading real":      pgFloat(`substring({0} FROM '^[ \t]*([+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)')`),
		"decimal from text": pgFit("CAST({0} AS NUMERIC)"),
		"float from text":   pgFloat("{0}"),

		// Strings. Their functions take no position wider than an INTEGER.
		"substring/2": "substr({0}, CAST({1} AS INTEGER))", "substring/3": "substr({0}, CAST({1} AS INTEGER), CAST({2} AS INTEGER))",
		"left": "left({0}, CAST({1} AS INTEGER))", "right": "right({0}, CAST({1} AS INTEGER))",
		"repeat": "repeat({0}, CAST({1} AS INTEGER))", "split_part": "split_part({0}, {1}, CAST({2} AS INTEGER))",
		"trim": "btrim({0}, {1})", "strlen": "octet_length({0})", "contains": "(strpos({0}, {1}) > 0)",
		"unicode":     "CASE {0} WHEN '' THEN -1 ELSE ascii({0}) END",
		"ascii upper": `upper({0} COLLATE "C")`, "ascii lower": `lower({0} COLLATE "C")`,
		// White space is at most 32 past a multiple of 128, or else has the bit 8192.
		"padded":    "(least((ascii({0}) & 8319) # 8192, (ascii(right({0}, 1)) & 8319) # 8192) <= 8192 + 32)",
		"bit_count": "bit_count(CAST({0} AS BIT(64)))",
		"size":      "octet_length({0})", "hash": "hash_record_extended(ROW({0...}), 0)",
		"like":           "({0} LIKE {1} ESCAPE '')",
		"last index":     "CASE WHEN strpos({1}, {0}) = 0 THEN 0 ELSE length({1}) - strpos(reverse({1}), reverse({0})) - length({0}) + 1 + {2} END",
		"string_split":   "CASE {0} WHEN '' THEN ARRAY[''] ELSE string_to_array({0}, nullif({1}, '')) END",
		"regexp_extract": `CASE WHEN {0} IS NOT NULL THEN coalesce((regexp_match({0} COLLATE "C", '(' || {1} || ')'))[{2} + 1], '') END`,
		"word":           "coalesce((array_remove(string_to_array({0}, ' '), ''))[{1}], '')",
		"bytes": "CASE WHEN octet_length({0}) = length({0}) THEN substr({0}, CAST({1} AS INTEGER), CAST({2} AS INTEGER)) ELSE " +
			"(SELECT string_agg(CASE _kept WHEN octet_length(_c) THEN _c ELSE repeat('?', CAST(_kept AS INTEGER)) END, '' ORDER BY _end) " +
			"FROM (SELECT _c, sum(octet_length(_c)) OVER (ORDER BY _i) AS _end FROM unnest(string_to_array({0}, NULL)) WITH ORDINALITY AS _t(_c, _i)) AS _t, " +
			"LATERAL (SELECT least(_end, {1} + {2} - 1) - greatest(_end - octet_length(_c), {1} - 1) AS _kept) AS _k) END",

		// Dates.
		"year": pgPart("year"), "month": pgPart("month"), "day": pgPart("day"), "dayofyear": pgPart("doy"),
		"date_trunc": "date_trunc({0}, CAST({1} AS TIMESTAMP))",
		"last_day":   "CAST(date_trunc('month', CAST({0} AS TIMESTAMP)) + INTERVAL '1 month - 1 day' AS DATE)",
		// Its dates start in 4713 BC.
		"move date": "CASE WHEN 31 * {1} + {2} > DATE '4000-01-01 BC' - {0} " +
			"THEN CAST({0} + make_interval(months => CAST({1} AS INTEGER)) AS DATE) + CAST({2} AS INTEGER) END",
		"period of": `CASE WHEN {1} = 'S' THEN to_char(CAST({0} AS TIMESTAMP), 'YYYY-"S"') || (` + pgPart("month") + " + 5) / 6 ELSE to_char(CAST({0} AS TIMESTAMP), " +
			`CASE {1} WHEN 'A' THEN 'YYYY' WHEN 'Q' THEN 'YYYY-"Q"Q' WHEN 'M' THEN 'YYYY-MM' WHEN 'W' THEN 'IYYY-"W"IW' WHEN 'D' THEN 'YYYY-MM-DD' END) END`,
		"date from text": `(SELECT _d FROM substring({0} COLLATE "C" FROM '^(?!0000)\d\d\d\d-(?:0[1-9]|1[0-2])-\d\d$') AS _s, ` +
			"LATERAL (SELECT CAST(left(_s, 8) || '01' AS DATE) + CAST(right(_s, 2) AS INTEGER) - 1 AS _d) AS _t WHERE CAST(_d AS TEXT) = _s)",

		// Aggregates.
		"min/text": `min({0} COLLATE "C")`, "max/text": `max({0} COLLATE "C")`, "min/boolean": "bool_and({0})", "max/boolean": "bool_or({0})",
		"any_value": "max({0})", "any_value/boolean": "bool_or({0})",
		"min_by": pgExtremeBy("min"), "max_by": pgExtremeBy("max"), "arg_min_null": "(array_agg({0} ORDER BY {1}))[1]",
		"fsum":          splitSum,
		"count tuples":  "count(DISTINCT ROW({1...})) FILTER (WHERE {0})",
		"median":        "CAST((" + pgMiddle("{0}") + " + " + pgMiddle("{0} DESC") + ") / 2 AS {type})",
		"quantile_disc": "percentile_disc({1}) WITHIN GROUP (ORDER BY {0})",
		"quantile_cont": "percentile_cont({1}) WITHIN GROUP (ORDER BY {0})",
		"quartiles":     "percentile_cont(ARRAY[0.25, 0.5, 0.75]) WITHIN GROUP (ORDER BY {0})",

		// Lists.
		"list": "array_agg({0})", "list of": "array_agg({0}) FILTER (WHERE {1})", "list literal": "CAST(ARRAY[{0...}] AS {type})",
		"list_concat": "({0... || })", "len": "cardinality({0})", "list_extract": "({0})[{1}]", "list_slice": "({0})[{1}:{2}]",
		"list_contains": "CASE WHEN {1} IS NOT NULL THEN ({1} = ANY({0})) IS TRUE END",
		// Lists of different lengths make no array, so they are joined as text.
		"flattened":  "CAST('{}' || string_agg(btrim(CAST({0} AS TEXT), '{}}'), ',') || '}' AS {type})",
		"all differ": "(SELECT count(*) FROM (SELECT DISTINCT * FROM unnest({0...})) AS _t) = (SELECT count(*) FROM unnest({0...}))",
		"sorted":     "ARRAY(SELECT _v FROM unnest({0}) AS _v WHERE _v IS NOT NULL ORDER BY 1)",
		"distances":  "ARRAY(SELECT abs(_v - {1}) FROM unnest({0}) AS _v)",
		"low middle": pgOfList(pgMiddle("_v")), "high middle": pgOfList(pgMiddle("_v DESC")),
		"median of list":    pgOfList("CAST((CAST(" + pgMiddle("_v") + " AS NUMERIC) + " + pgMiddle("_v DESC") + ") / 2 AS {type})"),
		"deviation of list": pgOfList("stddev_samp(CAST(_v AS FLOAT8))"),
		"fold": `(WITH RECURSIVE _f(_i, _so_far, _all) AS (SELECT 1, _all[1], _all FROM (SELECT array_agg(_v ORDER BY _v) AS _all FROM unnest({0}) AS _v) AS _t ` +
			"UNION ALL SELECT _i + 1, CAST({1} AS {type}), _all FROM _f, LATERAL (SELECT _all[_i + 1] AS _next) AS _n WHERE _i < cardinality(_all)) " +
			"SELECT _so_far FROM _f WHERE _i = cardinality(_all))",
	},
	rewrites: map[string]func(*fn.Call) *fn.Call{
		fn.MatchesName: matching(`({0} COLLATE "C" ~ {1})`, "$"),
		"upper":        recasing(`CASE WHEN octet_length({0}) = length({0}) THEN upper({0} COLLATE "C") ELSE translate({0}, {1}, {2}) END`, unicode.ToUpper),
		"lower":        recasing(`CASE WHEN octet_length({0}) = length({0}) THEN lower({0} COLLATE "C") ELSE translate({0}, {1}, {2}) END`, unicode.ToLower),
		"stored": func(call *fn.Call) *fn.Call {
			if call.Type().Scale() > 0 { // a NUMERIC's digits are its own, and a cast would copy it at each use
				return call.With(&fn.Op{SQL: "{0}"}, call.Args...)
			}
			return call
		},
		"finite": pgFinite,
		"ordered list of": func(call *fn.Call) *fn.Call {
			keys := make([]string, len(call.Args)-2)
			for i, key := range call.Args[2:] {
				if keys[i] = fmt.Sprintf("{%d}", i+2); classOf(key.Type()) == "text" {
					keys[i] += ` COLLATE "C"`
				}
			}
			return call.With(&fn.Op{SQL: "array_agg({0} ORDER BY " + strings.Join(keys, ", ") + ") FILTER (WHERE {1})"}, call.Args...)
		},
	},
}

// StopEnd follows the message of fn.Stop in PostgreSQL's error, which goes on in the server's language.
const StopEnd = " :edit stops"

// splitSum adds floats about as closely as DuckDB does: the leading halves of their digits add up almost without error.
const splitSum = "(sum({0} * 134217729 - ({0} * 134217729 - {0})){over} + sum({0} - ({0} * 134217729 - ({0} * 134217729 - {0}))){over})"

// pgFinite tests the operands of arithmetic on floats, since an infinite result is an error.
func pgFinite(call *fn.Call) *fn.Call {
	const most = "1.797693134862315e308"
	fits := map[string]string{
		"{0} + {1}": "abs({0} / 2 + {1} / 2) < " + most + " / 2", "{0} - {1}": "abs({0} / 2 - {1} / 2) < " + most + " / 2",
		"{0} * {1}": "abs({0}) < " + most + " / greatest(abs({1}), 1)", "{0} / {1}": "abs({0}) < " + most + " * least(abs({1}), 1)",
	}
	if inner, ok := call.Args[0].(*fn.Call); ok && fits[inner.Op.SQL] != "" {
		return call.With(&fn.Op{SQL: "CASE WHEN " + fits[inner.Op.SQL] + " THEN " + inner.Op.SQL + " END"}, inner.Args...)
	}
	return call.With(&fn.Op{SQL: "{0}"}, call.Args...)
}

func pgSame(standIn string) string {
	return "coalesce({0}, " + standIn + ") = coalesce({1}, " + standIn + ") AND ({0} IS NULL) = ({1} IS NULL)"
}

// pgDecimal is the decimal that a float prints as. A plain cast keeps only 15 digits, and the text may have 17 where fewer would do.
func pgDecimal(x string) string {
	return fmt.Sprintf("CASE WHEN CAST(CAST(%s AS NUMERIC) AS FLOAT8) = %[1]s THEN CAST(%[1]s AS NUMERIC) ELSE CAST(CAST(%[1]s AS TEXT) AS NUMERIC) END", x)
}

// pgDigits is a float as text, with so many decimals and an exponent.
func pgDigits(x, decimals string) string {
	return "to_char(" + x + ", '9.' || repeat('9', " + decimals + ") || 'EEEE')"
}

// pgRound rounds a float to n decimals, halves away from zero, by DuckDB's steps.
func pgRound(n string) string {
	return fmt.Sprintf("(sign({0}) * CASE WHEN %s < 0 THEN floor(abs({0}) / %[2]s + 0.5) * %[2]s ELSE floor(abs({0}) * %[3]s + 0.5) / %[3]s END)",
		n, "pow(10, CAST(-"+n+" AS FLOAT8))", "pow(10, CAST("+n+" AS FLOAT8))")
}

// pgFit is a decimal as the type of the result, or null if it has too many digits.
func pgFit(x string) string {
	return "CASE WHEN abs(" + x + ") < 1e{digits} THEN CAST(" + x + " AS {type}) END"
}

// pgFloat reads the text of a number, which may be past the range of floats.
func pgFloat(text string) string {
	const farExponent = `regexp_replace(%s, '[eE]([+-]?)0*[1-9]\d\d\d+', 'e\1999')`
	return "(SELECT CASE WHEN abs(_n) < 1e-323 THEN 0 WHEN abs(_n) < 1.797693134862315e308 THEN CAST(_n AS FLOAT8) END " +
		"FROM CAST(" + fmt.Sprintf(farExponent, text) + " AS NUMERIC) AS _n)"
}

// pgBitwise works on the two halves of whole numbers, since one of 64 bits and a sign fits no BIGINT.
func pgBitwise(operator string) string {
	const high, low = "CAST(floor(CAST({%d} AS NUMERIC) * 0.00000000023283064365386962890625) AS BIGINT)", "CAST(mod({%d}, 4294967296) AS BIGINT)"
	return fmt.Sprintf("CAST(CAST("+high+" %s "+high+" AS NUMERIC) * 4294967296 + (("+low+" %s "+low+") & 4294967295) AS {type})", 0, operator, 1, 0, operator, 1)
}

func pgPart(field string) string { return "CAST(extract(" + field + " FROM {0}) AS INTEGER)" }

// pgExtremeBy picks a text by a key, which is a whole number or a text of 14 characters or more.
func pgExtremeBy(extreme string) string {
	const key = "lpad(CAST({1} AS TEXT), greatest(length(CAST({1} AS TEXT)), 14), '0')"
	return "(" + extreme + "(ARRAY[" + key + `, {0}] COLLATE "C") FILTER (WHERE {1} IS NOT NULL){over})[2]`
}

func pgMiddle(order string) string {
	return "percentile_disc(0.5) WITHIN GROUP (ORDER BY " + order + ")"
}

func pgOfList(aggregate string) string { return "(SELECT " + aggregate + " FROM unnest({0}) AS _v)" }
