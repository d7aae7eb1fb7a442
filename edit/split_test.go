package edit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestValidAndInvalid(t *testing.T) {
	const (
		head = `FORMAT f { FIELDS { G { TYPE STRING; } K { TYPE STRING; } V { TYPE NUMBER; } } } PROGRAM p { INPUT f d; STEPS { `
		data = "G,K,V\na,x,1\na,y,2\n,x,4\n,y,3\nb,x,five\n"
	)
	check := func(input, rules string) string {
		return "VALIDATION on_" + input + " { INPUT " + input + "; RULES { " + rules + " } } "
	}
	for name, c := range map[string]struct{ steps, dataset, valid, invalid string }{
		"format errors": {"", "D", "G,K,V\na,x,1\na,y,2\n,x,4\n,y,3\n", "G,K,V\nb,x,five\n"},
		"only errors on records count": {
			check("d", `RECORD a { CONDITION V <> 1; ERRMSG "" SEVERITY "Warning"; } RECORD b { CONDITION V < 3; }
				RECORD c { CONDITION V = 1; ELSE { K := 'z'; } } DATASET e { CONDITION FALSE; }`),
			"d", "G,K,V\na,x,1\na,z,2\n", "G,K,V\n,z,4\n,z,3\nb,z,five\n",
		},
		"a group has its members, even when keys change and records are created": {
			check("d", `RECORD a { CONDITION TRUE; } VERTICAL b { EXPRESSION { KEYS G, K; TRKEYS K; CONDITION V['x'] < V['y']; } }
				RECORD c { G := nvl(G, 'n'); } VERTICAL e { EXPRESSION { KEYS G, K; TRKEYS K; V['t'] := sum(V[*]); } }
				RECORD f { CONDITION V <> 3 OR K <> 't'; }`),
			"d", "G,K,V\na,x,1\na,y,2\nn,t,7\n", "G,K,V\nn,x,4\nn,y,3\nb,x,five\na,t,3\n",
		},
		"findings on a copy are not on its source": {
			"DATAOPERATION c { COPY { INPUT d; OUTPUT e; } } " + check("e", "RECORD a { CONDITION V > 9; }"),
			"d", "G,K,V\na,x,1\na,y,2\n,x,4\n,y,3\n", "G,K,V\nb,x,five\n",
		},
		"cells have no ROW": {
			"DATAOPERATION c { AGGREGATE { INPUT d; OUTPUT e; KEYS K; S := sum(V); N := count(V); } } " + check("e", "RECORD a { CONDITION N > 2; }"),
			"e", "K,S,N\nx,5,3\n", "K,S,N\ny,5,2\n",
		},
		"records share a ROW": {
			"DATAOPERATION c { UNPIVOT { INPUT d; KEYS G; INTO H STRING, C STRING; } } " + check("d", "RECORD a { CONDITION H = 'V' AND C <> '4'; }"),
			"d", "G,H,C\na,V,1\na,V,2\n,V,3\n", "G,H,C\na,K,x\na,K,y\n,K,x\n,V,4\n,K,y\nb,K,x\nb,V,five\n",
		},
		"either input of a merge": {
			"DATAOPERATION a { AGGREGATE { INPUT d; OUTPUT e; KEYS G; S := sum(V); } } " + check("e", "RECORD a { CONDITION S <> 3; }") +
				"DATAOPERATION b { MERGE { INPUT d, e; OUTPUT f; KEYS G; } } DATAOPERATION c { MERGE { INPUT e, f; } }" +
				"DATAOPERATION d { COPY { INPUT e; FIELDS V, S; } }",
			"e", "V,S\n,7\n4,7\n3,7\n", "V,S\n,3\n,\n1,3\n2,3\nfive,\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			prog, err := edit.Compile(edit.Text("p.edit", head+c.steps+" } }"))
			require.NoError(t, err)
			res := runOn(t, engine, prog, csv(data), edit.MaxFindings(1))
			valid, invalid := res.Valid(c.dataset), res.Invalid(c.dataset)
			assert.Equal(t, c.valid, written(t, valid))
			assert.Equal(t, c.invalid, written(t, invalid))
			assert.Len(t, collect(t, invalid.Rows()), int(invalid.Len))
			assert.ErrorContains(t, res.Valid("other").WriteCSV(t.Context(), nil), `no dataset "other"`)
		})
	}
}
