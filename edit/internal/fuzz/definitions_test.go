package fuzz

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/importers/jsonschema"
	"github.com/editgo/edit-go/importers/xmlrules"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/compile"
	"github.com/editgo/edit-go/program/query"
	"github.com/editgo/edit-go/sqlgen"
)

// analyse compiles some files, which may refer to one another, down to SQL.
func analyse(definitions ...txtar.File) error {
	folder, files := fstest.MapFS{}, []compile.File{}
	for _, d := range definitions {
		folder[d.Name] = &fstest.MapFile{Data: d.Data}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(d.Data)), nil }
		if path.Dir(d.Name) == "." {
			files = append(files, compile.File{Name: d.Name, Open: open, Folder: folder})
		}
	}
	_, plan, err := compile.Files(files, compile.Options{})
	if err != nil {
		return err
	}
	return generate(plan)
}

func generate(plan *program.Plan) error {
	generator := sqlgen.NewGenerator(sqlgen.DuckDB, sqlgen.Storage{})
	kept, tally := plan.Work()
	_, err := generator.Script(tally, kept...)
	for _, result := range plan.Results {
		_, err = generator.Script(result.Query(func(f program.Field) fn.Expr { return f.Value })) // the last error has all the others
	}
	return err
}

// fuzzDefinitions starts from the cases that have a file of some kind. An input is all the files of one, as a txtar archive.
func fuzzDefinitions(f *testing.F, isOfKind func(txtar.File) bool) {
	var texts []string
	for _, files := range seeds().cases {
		archive := txtar.Format(&txtar.Archive{Files: files})
		if i := slices.IndexFunc(files, isOfKind); i >= 0 && len(archive) <= maxSeedSize {
			f.Add(archive, []byte{})
			texts = append(texts, string(files[i].Data))
		}
	}
	require.NotEmpty(f, texts)
	words := vocabularyOf(texts)
	f.Fuzz(func(t *testing.T, archive, dice []byte) {
		bounded(t)
		files := txtar.Parse(archive).Files
		for i, file := range slices.Backward(files) {
			if isOfKind(file) {
				files[i].Data = []byte(words.reword(string(file.Data), dice))
				t.Logf("%s:\n%s", file.Name, files[i].Data)
				break
			}
		}
		if err := analyse(files...); err != nil {
			require.NotEmpty(t, err.Error())
		}
	})
}

func named(extensions ...string) func(txtar.File) bool {
	return func(file txtar.File) bool { return slices.Contains(extensions, path.Ext(file.Name)) }
}

func FuzzEDIT(f *testing.F) { fuzzDefinitions(f, named(".edit")) }
func FuzzVTL(f *testing.F)  { fuzzDefinitions(f, named(".vtl")) }
func FuzzECL(f *testing.F)  { fuzzDefinitions(f, named(".ecl")) }

func FuzzJSONSchema(f *testing.F) {
	fuzzDefinitions(f, func(file txtar.File) bool { return named(".json")(file) && jsonschema.Is(string(file.Data)) })
}

func FuzzXMLRules(f *testing.F) {
	fuzzDefinitions(f, func(file txtar.File) bool { return named(".xml")(file) && xmlrules.Is(file.Data) })
}

func FuzzStructures(f *testing.F) {
	fuzzDefinitions(f, func(file txtar.File) bool {
		return named(".xml", ".edi", ".ges")(file) && !xmlrules.Is(file.Data) && !bytes.Contains(file.Data, []byte("DataSet>"))
	})
}

// everyKind is a format with a field of each kind.
var everyKind = &format.Format{Name: "f", Keys: []int{0}, Fields: []format.Field{
	{Name: "K", Kind: format.String}, {Name: "N", Kind: format.Integer}, {Name: "X", Kind: format.Number},
	{Name: "D", Kind: format.Date}, {Name: "P", Kind: format.Period}, {Name: "B", Kind: format.Boolean},
}}

// analyseSelect compiles a query on the datasets a and b, down to SQL.
func analyseSelect(text string) error {
	reporter := new(program.Reporter)
	q := query.Parse(&program.Source{Name: "query", Text: text}, reporter)
	if q == nil {
		return reporter.Err()
	}
	inputs := []program.Input{{Name: "a", Format: everyKind}, {Name: "b", Format: everyKind}}
	plan, err := q.Program(inputs, nil, nil).Bind(program.Binding{}, reporter)
	if err != nil {
		return err
	}
	return generate(plan)
}

var selects = []string{
	"SELECT DISTINCT k, -n + x * 2 / 3 % 4 AS y, k || 'é' FROM a WHERE NOT b AND x BETWEEN 1 AND 2.5 OR k LIKE 'a%' ORDER BY 2 DESC NULLS FIRST LIMIT 3 OFFSET 1",
	"SELECT k, count(*), count(DISTINCT p), sum(x) s, avg(n), min(d) FROM a GROUP BY k HAVING max(x) > 0 ORDER BY s",
	`SELECT a.*, "c".x AS y FROM a LEFT JOIN b c ON a.k = c.k AND a.n <> 1 JOIN (SELECT k AS j FROM b) e ON j = a.k -- note`,
	"SELECT CASE WHEN x IS NULL THEN 0 ELSE round(x, 2) END, CASE k WHEN 'a' THEN d END, CAST(n AS DECIMAL(9, 2)), coalesce(upper(k), '') FROM a",
	"SELECT k FROM a WHERE n IN (1, 2) AND k NOT IN (SELECT k FROM b) AND x > (SELECT avg(x) FROM b) AND d < '2024-01-31'",
	"SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k) UNION ALL SELECT substr(k, 1, 2) FROM b UNION SELECT NULL FROM a, b",
	"SELECT * FROM a JOIN b USING (k, n) /* note */",
}

func FuzzSelect(f *testing.F) {
	texts := append(textsThat(f, func(text string) bool { return strings.HasPrefix(strings.ToUpper(text), "SELECT ") }), selects...)
	for _, text := range texts {
		f.Add(text, []byte{})
	}
	words := vocabularyOf(texts)
	f.Fuzz(func(t *testing.T, text string, dice []byte) {
		bounded(t)
		text = words.reword(text, dice)
		t.Log(text)
		if err := analyseSelect(text); err != nil {
			require.NotEmpty(t, err.Error())
		}
	})
}
