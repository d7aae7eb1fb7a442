package script

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/query"
	"github.com/editgo/edit-go/program/scan"
)

type sqlOperation struct {
	output token
	// query is nil if it has a syntax error.
	query *query.Query
}

// sql = "SQL" "{" "OUTPUT" name ";" "QUERY" string ";" "}" .
func (p *parser) sql() action {
	s := &sqlOperation{}
	p.clauses(p.Last(), nil,
		required(simple(p, "OUTPUT", &s.output, p.datasetName)),
		required(simple(p, "QUERY", &s.query, func() *query.Query {
			return query.ParseString(p.Take(scan.String, "a SELECT in quotes"), p.Reporter)
		})))
	return s
}

func (s *sqlOperation) lower(l *lowering) {
	var result *program.Dataset
	var read []string
	if s.query != nil {
		result = s.query.Lower(l.Builder, query.Environment{
			Dataset: func(name token) *program.Dataset {
				d := l.dataset(name)
				if d != nil {
					read = append(read, d.Name)
				}
				return d
			},
			Function: l.queryFunction,
			Parameter: func(name string) fn.Expr {
				value, _ := l.parameters.get(name)
				return value
			},
		})
	}
	if l.write(s.output, result); result != nil {
		for _, from := range read {
			l.Link(from, result.Name, l.step)
		}
	}
}

// queryFunction returns a function of the host or of the program, for a query to call.
func (l *lowering) queryFunction(name token, frame *program.Frame) *fn.Function {
	decl, ok := l.functions.get(name.Text)
	if !ok {
		f, _ := l.catalogue.get(name.Text)
		return f
	}
	if frame == nil {
		l.Errorf(name.Span, "a function of the program cannot stand in ON; call it in WHERE or in a subquery")
		frame = l.constantScope().frame
	}
	return l.inlined(decl, &callExpr{name: name}, &scope{frame: frame})
}
