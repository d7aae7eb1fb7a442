package sqlgen

import (
	"fmt"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

const (
	// An expression that is used twice gets a name if its SQL is longer than this.
	longestRepeated = 100
	// Any expression gets one past this depth, since engines limit nesting.
	deepest = 60
)

// layers writes the expressions over one relation. SQL cannot use a name in the
// SELECT that defines it, so each definition goes in the first layer that can hold it.
type layers struct {
	*statement
	uses    map[fn.Expr]int
	written map[fn.Expr]fragment
	defs    [][]string
}

func (s *statement) newLayers(xs ...fn.Expr) *layers {
	l := &layers{statement: s, uses: map[fn.Expr]int{}, written: map[fn.Expr]fragment{}}
	for _, x := range xs {
		l.countUse(x)
	}
	return l
}

func (l *layers) countUse(x fn.Expr) {
	if l.uses[x]++; l.uses[x] > 1 {
		return
	}
	switch x := x.(type) {
	case *fn.Call:
		for s := range slots(l.dialect.template(x), len(x.Args)) {
			for _, arg := range x.Args[s.first:s.end] {
				l.countUse(arg)
			}
		}
	case *program.Subquery:
		if x.Needle != nil {
			l.countUse(x.Needle)
		}
	}
}

// define adds a column to the first layer that can hold it.
func (l *layers) define(column *program.Column, value fragment) fragment {
	if value.layer == len(l.defs) {
		l.defs = append(l.defs, nil)
	}
	name := l.names.column(column)
	l.defs[value.layer] = append(l.defs[value.layer], value.sql+" AS "+name)
	l.written[column] = fragment{sql: name, layer: value.layer + 1}
	return l.written[column]
}

// sql writes x in place, whatever else uses it.
func (l *layers) sql(x fn.Expr) string { return l.inline(x, 0).sql }

func (l *layers) operand(x fn.Expr, depth int) fragment {
	if f, ok := l.written[x]; ok {
		return f
	}
	f := l.inline(x, depth%deepest)
	if _, isLiteral := x.(*fn.Literal); !isLiteral && !fn.MayStop(x) && l.uses[x] > 0 &&
		(l.uses[x] > 1 && len(f.sql) > longestRepeated || depth == deepest) {
		f = l.define(program.NewColumn("term", x.Type()), f)
	}
	l.written[x] = f
	return f
}

func (l *layers) inline(x fn.Expr, depth int) fragment {
	if f, ok := l.written[x]; ok {
		return f
	}
	switch x := x.(type) {
	case *fn.Literal:
		return l.dialect.literal(x)
	case *program.Column:
		return fragment{sql: l.names.column(x)}
	case *fn.Call:
		args := make([]fragment, len(x.Args))
		for i, arg := range x.Args {
			args[i] = l.operand(arg, depth+1)
		}
		if x.Op.Go != nil {
			l.goFuncs[x.Op.Go.Name] = x.Op.Go
		}
		return l.dialect.fill(x, args)
	case *program.Subquery:
		inner := "(" + l.selectOne(x.Rel, x.Value) + ")"
		if x.Needle == nil {
			return fragment{sql: inner}
		}
		needle := l.operand(x.Needle, depth+1)
		if needle.precedence != fn.Atomic {
			needle.sql = "(" + needle.sql + ")"
		}
		return fragment{needle.sql + " IN " + inner, fn.Comparison, needle.layer}
	}
	panic(fmt.Sprintf("sqlgen: %T in a plan", x))
}

// over returns the name of from with the layers added to it.
func (l *layers) over(from string) string {
	for _, defs := range l.defs {
		from = l.with("computed", selectList(append([]string{"*"}, defs...))+"\nFROM "+from)
	}
	return from
}

func selectList(items []string) string {
	if len(items) == 0 {
		return "SELECT 1" // only the number of rows matters
	}
	if line := "SELECT " + strings.Join(items, ", "); len(line) <= 100 {
		return line
	}
	return "SELECT\n  " + strings.Join(items, ",\n  ")
}
