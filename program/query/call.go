package query

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/xwb1989/sqlparser"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// synonyms gives the catalogue's name for what SQL calls otherwise.
var synonyms = map[string]string{
	"ceil": "ceiling", "power": "pow", "log10": "log", "char_length": "length", "character_length": "length",
	"substr": "substring", "ifnull": "nvl", "concat": "concatenate", "least": "min", "greatest": "max",
}

// builtIns has the functions of single values, by their names in small letters.
var builtIns = sync.OnceValue(func() map[string]*fn.Function {
	all := map[string]*fn.Function{}
	for _, family := range append(fn.Catalogue(), fn.Family{Functions: fn.StandardSQL()}) {
		for _, f := range family.Functions {
			all[strings.ToLower(f.Name)] = f
		}
	}
	for synonym, name := range synonyms {
		renamed := *all[name]
		renamed.Name, all[synonym] = synonym, &renamed
	}
	return all
})

func builtIn(name string) *fn.Function { return builtIns()[strings.ToLower(name)] }

// arguments returns those of a call, or nil if one is no plain value.
func (l *lowering) arguments(e *sqlparser.FuncExpr) []sqlparser.Expr {
	args := []sqlparser.Expr{}
	for _, arg := range e.Exprs {
		plain, ok := arg.(*sqlparser.AliasedExpr)
		if !ok || !plain.As.IsEmpty() {
			l.errorf(l.span(e), "%s takes values with commas between them", l.token(e.Name).Text)
			return nil
		}
		args = append(args, plain.Expr)
	}
	return args
}

func (l *lowering) call(e *sqlparser.FuncExpr, s *scope) fn.Expr {
	name := l.name(e.Name)
	if a, ok := aggregates[l.word(e.Name)]; ok {
		return l.aggregate(e, a, s)
	}
	args := l.arguments(e)
	switch {
	case args == nil:
		return fn.Null
	case e.Distinct || !e.Qualifier.IsEmpty():
		return l.errorf(l.span(e), "%s is called as %[1]s(…), with no DISTINCT and nothing before it", name.Text)
	case (name.Is("CAST") || name.Is("TRY_CAST")) && len(args) == 2:
		return l.cast(args[0], args[1], name.Is("TRY_CAST"), s)
	case name.Is("DATE") && len(args) == 1:
		return l.cast(args[0], &sqlparser.ColName{Name: e.Name}, false, s)
	case name.Is("EXTRACT") && len(args) == 2:
		name, args = l.leaf(args[0]), args[1:]
		if !name.Is("YEAR") && !name.Is("MONTH") && !name.Is("DAY") {
			return l.errorf(l.span(e), "EXTRACT takes YEAR, MONTH or DAY")
		}
	}

	f := builtIn(name.Text)
	if f == nil && l.env.Function != nil {
		f = l.env.Function(name, s.frame())
	}
	if f == nil {
		names := slices.AppendSeq(slices.Collect(maps.Keys(aggregates)), maps.Keys(builtIns()))
		return l.errorf(name.Span, "unknown function %q%s", name.Text, strings.ToLower(program.DidYouMean(name.Text, slices.Values(names))))
	}
	xs := l.values(args, s)
	mistakes := f.Mistakes(xs)
	for _, mistake := range mistakes {
		at := l.span(e)
		if mistake.Index >= 0 {
			at = l.span(args[mistake.Index])
		}
		l.errorf(at, "%s", mistake.Message)
	}
	if mistakes != nil {
		return fn.Null
	}
	return f.Call(xs, l.observer(s))
}
