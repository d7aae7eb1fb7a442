package query

import (
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// ResultName is the name of the result of a Program.
const ResultName = "result"

// Program returns a program that only runs q on some inputs. It may call the
// host's functions. others are names of datasets to suggest after a misspelling.
func (q *Query) Program(inputs []program.Input, host []*fn.Function, others []string) *program.Program {
	return &program.Program{Name: "query", Inputs: inputs, Lower: func(b *program.Builder) {
		datasets := map[string]*program.Dataset{}
		for _, input := range inputs {
			datasets[strings.ToLower(input.Name)] = b.Input(input)
			b.Link(input.Name, ResultName, "query")
		}
		result := q.Lower(b, Environment{
			Dataset: func(name scan.Token) *program.Dataset {
				d := datasets[strings.ToLower(name.Text)]
				if d == nil {
					b.Errorf(name.Span, "unknown dataset %q%s", name.Text, program.DidYouMean(name.Text, slices.Values(others)))
				}
				return d
			},
			Function: func(name scan.Token, _ *program.Frame) *fn.Function {
				if i := slices.IndexFunc(host, func(f *fn.Function) bool { return strings.EqualFold(f.Name, name.Text) }); i >= 0 {
					return host[i]
				}
				return nil
			},
		})
		if result != nil {
			result.Name = ResultName
			b.Output(result)
		}
		b.OutputLog(b.FormatErrors)
	}}
}
