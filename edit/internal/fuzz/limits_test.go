package fuzz

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/eurostat"
	"github.com/editgo/edit-go/importers/fixed"
	"github.com/editgo/edit-go/importers/gesmes"
	"github.com/editgo/edit-go/importers/json"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sheets"
)

// These try what docs/limits.md states. Allocation stands in for time, which a busy machine would distort.

var times = strings.Repeat

// numbered repeats a text n times, with 1 to n for @ and the number before that for ~.
func numbered(text string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "@", strconv.Itoa(i+1)), "~", strconv.Itoa(i)))
	}
	return all.String()
}

func nested(open, inner, end string, n int) string { return times(open, n) + inner + times(end, n) }

func editRule(functions, condition string) string {
	return "-- p.edit --\nFORMAT f { FIELDS { X { TYPE DOUBLE; } } }" + functions +
		"PROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; RULES { RECORD r { CONDITION " + condition + "; } } } } }"
}

func editCube(keys int) string {
	return "-- p.edit --\nFORMAT f { FIELDS { " + numbered("K@ { TYPE STRING; } ", keys) + "} } PROGRAM p { INPUT f d; STEPS { DATAOPERATION a { AGGREGATE {" +
		"INPUT d; OUTPUT c; KEYS " + numbered(", K@", keys)[1:] + "; CUBE " + numbered(", K@ TOTAL 'T'", keys)[1:] + "; N := count(1); } } } }"
}

func vtlScript(text string) string {
	return `-- s.json --
{"datasets": [{"name": "d", "components": [{"name": "K", "role": "Identifier", "data_type": "String"}, {"name": "X", "role": "Measure", "data_type": "Number"}]}]}
-- p.vtl --
` + text
}

// doubled applies an operator to its own result sixty times.
func doubled(body string) string {
	return vtlScript("define operator f(a number) is " + body + " end operator; r <- d[calc Y := " + nested("f(", "X", ")", 60) + "];")
}

func eclScript(text string) string { return "-- p.ecl --\nd := DATASET('d', {REAL X}, CSV);" + text }

func schema(definitions string) string {
	return "-- s.json --\n" + `{"type": "object", "properties": {"K": {"$ref": "#/$defs/a40"}}, "$defs": {` + definitions + "}}"
}

// laughs declares entities that would expand to a billion characters.
var laughs = `<!DOCTYPE r [<!ENTITY a0 "a">` + numbered(`<!ENTITY a@ "&a~;&a~;">`, 30) + "]>"

func analyseText(archive string) error { return analyse(txtar.Parse([]byte(archive)).Files...) }

func TestDefinitionsPastALimit(t *testing.T) {
	const deep, long, calls, expanded = "nested more than 200 deep", "limit of 10000 operators", "more than 100000 times", "limit of 10 MB"
	comment := "/*" + times(" ", 1<<20) + "*/"
	for name, c := range map[string]struct{ files, want string }{
		"source size":    {"-- p.vtl --\n" + times(" ", 64<<20+1), "limit of 64 MB"},
		"EDIT brackets":  {editRule("", nested("(", "X", ")", 200)), deep},
		"EDIT NOT":       {editRule("", times("NOT ", 200)+"X"), deep},
		"EDIT chain":     {editRule("", "X"+times("+X", 10_001)), long},
		"EDIT chains":    {editRule("", nested("(", "X", times("+X", 4000)+")", 3)), long},
		"EDIT recursion": {editRule("FUNCTION f() RETURNS BOOLEAN { RETURN f(); }", "f()"), "calls itself"},
		"EDIT calls": {editRule("FUNCTION f0() RETURNS BOOLEAN { RETURN TRUE; }"+
			numbered("FUNCTION f@() RETURNS BOOLEAN { RETURN f~() OR f~(); }", 40), "f40()"), calls},
		"EDIT expansion": {editRule("FUNCTION f() RETURNS BOOLEAN { RETURN NOT "+comment+" TRUE; }", "f()"+times(" OR f()", 10)), expanded},
		"EDIT cube":      {editCube(30), "limit of 16 keys"},
		"VTL brackets":   {vtlScript("r <- " + nested("(", "1", ")", 200) + ";"), deep},
		"VTL else":       {vtlScript("r <- " + times("if true then 1 else ", 200) + "1;"), deep},
		"VTL chain":      {vtlScript("r <- d" + times("+d", 10_001) + ";"), long},
		"VTL clauses":    {vtlScript("r <- d" + times("[keep X]", 10_001) + ";"), long},
		"VTL calls": {vtlScript("define operator f0() is true end operator;" +
			numbered("define operator f@() is f~() or f~() end operator;", 40) + "r <- f40();"), calls},
		"VTL expansion": {vtlScript("define operator f() is not " + comment + " true end operator; r <- f()" + times(" or f()", 10) + ";"), expanded},
		"VTL branches":  {doubled("if a > 1 then a else 1 / a"), "limit of 1000 operations"},
		"EDIT scripts": {editRule(`FUNCTION s(a DOUBLE) RETURNS DOUBLE SOURCE "s.js"; FUNCTION f(a DOUBLE) RETURNS DOUBLE { RETURN a + a; }`,
			nested("f(", "s(X)", ")", 40)+" > 0") + "\n-- s.js --\nfunction s(a) { return a }", "limit of 4 MB"},
		"ECL actions":      {eclScript("a0 := OUTPUT(1);" + numbered("a@ := PARALLEL(a~, a~);", 40) + "a40;"), "limit of 10000 actions"},
		"ECL brackets":     {eclScript("OUTPUT(" + nested("(", "1", ")", 200) + ");"), deep},
		"ECL modules":      {eclScript(times("m := MODULE ", 201)), deep},
		"ECL chain":        {eclScript("OUTPUT(1" + times("+1", 10_001) + ");"), long},
		"ECL filters":      {eclScript("OUTPUT(d" + times("(X > 0)", 10_001) + ");"), long},
		"ECL calls":        {eclScript("f0() := TRUE;" + numbered("f@() := f~() OR f~();", 40) + "OUTPUT(f40());"), calls},
		"ECL expansion":    {eclScript("f() := NOT " + comment + " TRUE; OUTPUT(f()" + times(" OR f()", 10) + ");"), expanded},
		"ECL sets":         {eclScript("s0 := [1];" + numbered("s@ := s~ + s~;", 40) + "OUTPUT(1 IN s40);"), "limit of 100000 items"},
		"ECL import cycle": {"-- p.ecl --\nIMPORT $; OUTPUT($.m.a);\n-- m/a.ecl --\nIMPORT $; EXPORT a := $.b;\n-- m/b.ecl --\nIMPORT $; EXPORT b := $.a;", "depends on itself"},
		"$ref cycle":       {schema(`"a40": {"$ref": "#/$defs/a40"}`), "limit of 100 levels"},
		"$ref doubling": {schema(`"a0": {"type": "string"}` +
			numbered(`, "a@": {"anyOf": [{"$ref": "#/$defs/a~"}, {"$ref": "#/$defs/a~"}]}`, 40)), "500000 subschemas"},
		"JSON nesting":       {schema(`"a40": ` + nested(`{"not": `, "{}", "}", 10_000)), "limit of 10000"},
		"XML nesting":        {"-- s.xml --\n<Structure>" + times("<a>", 200), "limit of 200"},
		"structure entities": {"-- s.xml --\n" + laughs + "<Structure>&a30;</Structure>", "entities are not expanded"},
		"rule entities":      {"-- r.xml --\n" + laughs + `<rules xmlns="urn:edit:rules:1">&a30;</rules>`, "entities are not expanded"},
	} {
		t.Run(name, func(t *testing.T) {
			bounded(t)
			require.ErrorContains(t, analyseText(c.files), c.want)
		})
	}
	for text, want := range map[string]string{
		nested("(", "x", ")", 200): "nested more than", "x" + times("+x", 10_001): long, times("NOT ", 10_001) + "b": long,
		nested("CASE WHEN b THEN ", "1", " END", 10_001): long, times("x FROM a UNION SELECT ", 10_001) + "x": long,
	} {
		require.ErrorContains(t, analyseSelect("SELECT "+text+" FROM a"), want)
	}
}

// What is used twice at each of many steps is still written once.
func TestDefinitionsWithinTheLimits(t *testing.T) {
	for name, files := range map[string]string{
		"EDIT chain":     editRule("", "X = 0"+numbered(" OR X = @", 9990)),
		"EDIT arguments": editRule("FUNCTION f(a BOOLEAN) RETURNS BOOLEAN { RETURN a AND a; }", nested("f(", "X > 0", ")", 60)),
		"EDIT cube":      editCube(16),
		"EDIT list":      editRule("", "in(X"+numbered(", @", 20_000)+")"),
		"VTL sums":       doubled("a + a"),
		"VTL quotients":  doubled("a / a"),
		"VTL items":      vtlScript("r <- d[calc Y := X" + numbered(", Y@ := X"+times("+X", 20), 600) + "];"),
		"VTL strings":    vtlScript(`s0 := "ab";` + numbered("s@ := s~ || s~;", 60) + "r <- s60;"),
		"ECL strings":    eclScript("s0 := 'ab';" + numbered("s@ := s~ + s~;", 60) + "OUTPUT(s60);"),
		"ECL datasets":   eclScript("s0 := d;" + numbered("s@ := s~ + s~;", 60) + "OUTPUT(s60);"),
	} {
		t.Run(name, func(t *testing.T) {
			bounded(t)
			require.NoError(t, analyseText(files))
		})
	}
}

func TestFilesPastALimit(t *testing.T) {
	const observation = "<GenericData><DataSet><Obs "
	sheet := func(old, replacement string) string {
		return string(zipped(t, txtar.Parse([]byte(strings.Replace(workbookParts(t), old, replacement, 1))).Files))
	}
	asCSV, asJSON, asXML, asXLSX := streamed(csv.NewReader), streamed(json.NewReader), streamed(sdmx.NewXMLReader), seeking(sheets.NewXLSXReader)
	huge := times("a", 70<<20)
	for name, c := range map[string]struct {
		open              opener
		start, rest, want string
	}{
		"CSV cell":          {asCSV, "K\n", huge, "limit of 64 MB"},
		"CSV header":        {asCSV, "K", times(",a", 100_000), "limit of 100000 columns"},
		"CSV row":           {asCSV, "K,X\n1,2\n", times(",", 4<<20), "limit of 100000 columns"},
		"SDMX-CSV row":      {streamed(sdmx.NewCSVReader), "DATAFLOW,K\n", times(",", 4<<20), "limit of 100000 columns"},
		"fixed line":        {streamed(fixed.NewReader), "", huge, "limit of 64 MB"},
		"Eurostat line":     {streamed(eurostat.NewReader), "K\\TIME_PERIOD\t2024\n", huge, "limit of 64 MB"},
		"Eurostat header":   {streamed(eurostat.NewReader), "K", times(",a", 100_000) + "\\TIME_PERIOD\t2024\n", "limit of 100000 columns"},
		"JSON cell":         {asJSON, `[{"K": "`, huge, "limit of 64 MB"},
		"JSON line":         {asJSON, `{"K": 1}` + "\n" + `{"K": "`, huge, "limit of 64 MB"},
		"JSON keys":         {asJSON, `{"K": 1`, numbered(`, "a@": 1`, 10_000) + "}", "limit of 10000 different keys"},
		"JSON nesting":      {asJSON, `{"K": `, nested("[", "", "]", 10_001) + "}", "limit of 10000"},
		"SDMX-JSON nesting": {seeking(sdmx.NewJSONReader), `{"dataSets": [{"a": `, times("[", 10_001), "limit of 10000"},
		"SDMX-JSON cell":    {seeking(sdmx.NewJSONReader), `{"dataSets": [{"a": "`, huge, "limit of 64 MB"},
		"SDMX-ML cell":      {asXML, observation + `K="`, huge[:17<<20], "limit of 16 MB"},
		"SDMX-ML columns":   {asXML, observation, numbered(`A@="1" `, 2001) + "/>", "limit of 2000"},
		"SDMX-ML nesting":   {asXML, "<GenericData><Header>", times("<a>", 200), "limit of 200"},
		"SDMX-ML entities":  {asXML, laughs, observation + `K="&a30;"/>`, "entities are not expanded"},
		"GESMES segment":    {seeking(gesmes.NewReader), "UNA:+.? 'UNB+", huge[:2<<20], "limit of 1 MB"},
		"xlsx cell":         {asXLSX, sheet("X &amp; Y", huge[:17<<20]), "", "limit of 16 MB"},
		"xlsx entities":     {asXLSX, sheet("<sst>", laughs+"<sst>"), "", "entities are not expanded"},
	} {
		t.Run(name, func(t *testing.T) {
			data := []byte(c.start + c.rest)
			bounded(t)
			require.ErrorContains(t, c.open.load(t, data, &format.Format{Fields: []format.Field{{Name: "K", Kind: format.String, Length: 9}}}), c.want)
		})
	}
}

func TestShortRowsUnderAWideHeader(t *testing.T) {
	bounded(t)
	file := "K" + numbered(",A@", 3000) + "\n" + times("a\n", 10_000)
	require.NoError(t, streamed(csv.NewReader).load(t, []byte(file), &format.Format{Fields: everyKind.Fields[:1]}))
}
