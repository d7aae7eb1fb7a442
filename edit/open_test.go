package edit_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestSchemaMarksOpenResults(t *testing.T) {
	prog, err := edit.Compile(edit.Text("p.edit", `FORMAT f { FIELDS { K { TYPE STRING; } } }
		PROGRAM p { INPUT f d; STEPS {
			DATAOPERATION a { COPY { INPUT d; OUTPUT whole; } }
			DATAOPERATION b { COPY { INPUT d; OUTPUT named; FIELDS K; } }
			DATAOPERATION c { MERGE { INPUT named, whole; OUTPUT merged; KEYS K; } }
			DATAOPERATION d { UNPIVOT { INPUT d; OUTPUT long; KEYS K; INTO Y NUMBER, V DOUBLE; } } } }`))
	require.NoError(t, err)
	var open []string
	for _, result := range prog.Schema().Results {
		if result.Open {
			open = append(open, result.Name)
		}
	}
	require.Equal(t, []string{"whole", "merged"}, open)
}
