package edit_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// A schemaGenerator makes schemas and records with a string s and a number n.
type schemaGenerator struct{ *rand.Rand }

func (g schemaGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }
func (g schemaGenerator) number() string                { return g.pick("-1", "0", "0.5", "1", "1.5", "2", "3") }
func (g schemaGenerator) text() string                  { return g.pick(`"a"`, `"ab"`, `"ba"`, `"bé"`, `"abc"`) }

// combined returns a schema of leaves, which may be inside combinations.
func (g schemaGenerator) combined(leaf func() string, depth int) string {
	part := func() string { return g.combined(leaf, depth-1) }
	switch choice := g.IntN(6); {
	case depth == 0 || choice > 2:
		return leaf()
	case choice == 0:
		return `{"not": ` + part() + "}"
	case choice == 1:
		return fmt.Sprintf(`{"if": %s, "then": %s, "else": %s}`, part(), part(), part())
	}
	return fmt.Sprintf(`{%q: [%s, %s]}`, g.pick("allOf", "anyOf", "oneOf"), part(), part())
}

func (g schemaGenerator) valueLeaf() string {
	return g.pick(
		fmt.Sprintf(`{%q: %s}`, g.pick("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "const"), g.number()),
		fmt.Sprintf(`{"multipleOf": %s}`, g.pick("0.5", "1.5", "2")),
		fmt.Sprintf(`{%q: %d}`, g.pick("minLength", "maxLength"), g.IntN(4)),
		fmt.Sprintf(`{"pattern": %q}`, g.pick("^a", "a$", "b", "^a|c$", "^..$")),
		fmt.Sprintf(`{"enum": [%s, %s, %s]}`, g.text(), g.number(), g.pick("true", "null")),
		fmt.Sprintf(`{"type": %q}`, g.pick("string", "integer", "number")))
}

func (g schemaGenerator) recordLeaf() string {
	property := fmt.Sprintf(`{"properties": {%q: %s}}`, g.pick("s", "n"), g.combined(g.valueLeaf, 2))
	return g.pick(property, property, property, fmt.Sprintf(`{"required": [%q]}`, g.pick("s", "n")), `{"dependentRequired": {"s": ["n"]}}`)
}

func TestJSONSchemasAgreeWithAValidator(t *testing.T) {
	g := schemaGenerator{rand.New(rand.NewPCG(5, 12))}
	for range 40 {
		text := fmt.Sprintf(`{"properties": {"id": {"type": "integer"}, "s": {"type": "string"}, "n": {"type": "number"}}, "allOf": [%s, %s]}`,
			g.combined(g.recordLeaf, 2), g.recordLeaf())
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		compiler := jsonschema.NewCompiler()
		require.NoError(t, compiler.AddResource("s.json", document))
		validator, err := compiler.Compile("s.json")
		require.NoError(t, err)

		var records []string
		want, got := map[int64]bool{}, map[int64]bool{}
		for row := range int64(30) {
			record := `{"id": 1` + g.pick("", `, "s": `+g.text(), `, "s": `+g.text()) + g.pick("", `, "n": `+g.number(), `, "n": `+g.number()) + "}"
			var instance any
			require.NoError(t, json.Unmarshal([]byte(record), &instance))
			if records = append(records, record); validator.Validate(instance) != nil {
				want[row+1] = true
			}
		}
		prog, err := edit.Compile(edit.Text("s.json", text))
		require.NoError(t, err, text)
		res, err := engine.Run(t.Context(), prog, edit.Inputs{"data": edit.Reader(strings.NewReader(strings.Join(records, "\n")))})
		require.NoError(t, err, text)
		for _, f := range collect(t, res.Findings()) {
			got[f.Row] = true
		}
		require.NoError(t, res.Close())
		require.Equal(t, want, got, "%s\n%s", text, strings.Join(records, "\n"))
	}
}
