package sqlgen

import (
	"fmt"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

const (
	// An expression that is used twice gets a name if its SQL is longer than this.
	longestRepeated = 100
	// Any expression gets one past this depth, since engines limit nesting.
	deepest = 60
	// One that may stop the run never does, so it doubles wherever it is used twice.
	longestUnnamed = 4 << 20
)

// layers writes the expressions over one relation. SQL cannot use a name in the
// SELECT that defines it, so each definition goes in the first layer that can hold it.
type layers struct {
	*statement
	uses    map[fn.Expr]int
	written map[fn.Expr]fragment
	// terms has the name that was given to some SQL.
	terms map[string]fragment
	// defs has the definitions of each layer, and joins the clauses that follow its FROM.
	defs, joins [][]string
	// lazy is set if a filter comes next. The engine may then compute the last layer only for the rows that it keeps.
	lazy bool
	// mayJoin is set in the test of a join or filter. A comparison must stay one there, or the engine would try every pair of rows.
	mayJoin bool
	// window is the OVER clause for the next call that is written, if any.
	window string
}

func (s *statement) newLayers(xs ...fn.Expr) *layers {
	l := &layers{statement: s, uses: map[fn.Expr]int{}, written: map[fn.Expr]fragment{}, terms: map[string]fragment{}}
	for _, x := range xs {
		l.countUse(x)
	}
	return l
}

// newTest returns the layers for the test of a join or filter, with no uses counted.
func (s *statement) newTest() *layers {
	l := s.newLayers()
	l.mayJoin = true
	return l
}

func (l *layers) countUse(x fn.Expr) {
	if l.uses[x]++; l.uses[x] > 1 {
		return
	}
	switch x := x.(type) {
	case *fn.Call:
		if x = l.spelt(x); x.Op.Repeats {
			for _, arg := range x.Args {
				l.countUse(arg)
			}
			return
		}
		for s := range slots(x.Op.SQL, len(x.Args)) {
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

// spelt returns a call as it is to be written.
func (l *layers) spelt(call *fn.Call) *fn.Call {
	if l.large && !l.mayJoin {
		call = fn.RoundingLate(call)
	}
	return l.translated(call)
}

// reach makes sure that there is such a layer.
func (l *layers) reach(layer int) {
	if layer == len(l.defs) {
		l.defs, l.joins = append(l.defs, nil), append(l.joins, nil)
	}
}

// define adds a column to the first layer that can hold it.
func (l *layers) define(column *program.Column, value fragment) fragment {
	l.reach(value.layer)
	name := l.names.column(column)
	l.defs[value.layer] = append(l.defs[value.layer], value.sql+" AS "+name)
	l.written[column] = fragment{sql: name, layer: value.layer + 1}
	return l.written[column]
}

// isWorthRepeating reports whether a short expression of operators is better written again
// than named, deep in a chain. Each layer costs the engine's planner as much as all its columns.
func isWorthRepeating(x fn.Expr, value fragment) bool {
	const deep, short = 4, 2 * longestRepeated
	repeat := value.layer >= deep && len(value.sql) < short && !fn.MayStop(x)
	program.Walk([]fn.Expr{x}, func(x fn.Expr) {
		call, isCall := x.(*fn.Call)
		_, isSubquery := x.(*program.Subquery)
		repeat = repeat && !isSubquery && (!isCall || strings.Count(call.Op.SQL, "(") == strings.Count(call.Op.SQL, "CAST("))
	})
	return repeat
}

// sql writes x in place, whatever else uses it.
func (l *layers) sql(x fn.Expr) string { return l.inline(x, 0).sql }

func (l *layers) operand(x fn.Expr, depth int) fragment {
	if t := x.Type(); t.Kind == format.Null && !t.List && !l.dialect.native && !fn.MayStop(x) {
		return fragment{sql: "NULL"} // it is held as a boolean, which only DuckDB takes for any type
	}
	if f, ok := l.written[x]; ok {
		return f
	}
	f := l.inline(x, depth%deepest)
	if _, isLiteral := x.(*fn.Literal); !isLiteral && !fn.MayStop(x) && l.uses[x] > 0 &&
		(l.uses[x] > 1 && len(f.sql) > longestRepeated || depth == deepest) {
		if _, named := l.terms[f.sql]; !named {
			l.terms[f.sql] = l.define(program.NewColumn("term", x.Type()), f)
		}
		f = l.terms[f.sql]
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
		call, over := l.spelt(x), l.window
		l.window = ""
		if over != "" && strings.Contains(call.Op.SQL, "WITHIN GROUP") {
			l.lack(fmt.Errorf("%s has no median over a window", l.dialect.Title))
		}
		args := make([]fragment, len(call.Args))
		for i, arg := range call.Args {
			args[i] = l.operand(arg, depth+1)
		}
		f := l.dialect.fill(call, args, over)
		if fn.MayStop(x) && len(f.sql) > longestUnnamed {
			l.lack(fmt.Errorf("an expression that calls a script or may stop the run is over the limit of %d MB of SQL; assign its parts to fields", longestUnnamed>>20))
			return fragment{sql: "NULL"}
		}
		return f
	case *program.Subquery:
		return l.subquery(x, depth)
	}
	panic(fmt.Sprintf("sqlgen: %T in a plan", x))
}

func (l *layers) subquery(x *program.Subquery, depth int) fragment {
	value, from := l.selectFrom(x.Rel, needs(), x.Value)
	if x.Needle == nil {
		return fragment{sql: "(SELECT " + value[0] + " FROM " + from + ")"}
	}
	needle := l.operand(x.Needle, depth+1)
	if needle.precedence != fn.Atomic {
		needle.sql = "(" + needle.sql + ")"
	}
	filter, _ := x.Rel.(*program.Filter)
	isSmall := filter != nil && isCheap(filter.Input) && x.Rel.Size().Most < l.dialect.fewNeedles
	if !l.dialect.joinsNeedles || isSmall || l.uses[x] == 0 || fn.MayStop(x.Needle) {
		return fragment{needle.sql + " IN (SELECT " + value[0] + " FROM " + from + ")", fn.Comparison, needle.layer}
	}
	found := l.names.column(program.NewColumn("found", x.Value.Type()))
	distinct := l.with("distinct", "SELECT DISTINCT "+value[0]+" AS "+found+" FROM "+from)
	l.reach(needle.layer)
	l.joins[needle.layer] = append(l.joins[needle.layer], "\nLEFT JOIN "+distinct+" ON "+needle.sql+" = "+found)
	return fragment{sql: "CASE WHEN " + needle.sql + " IS NOT NULL THEN " + found + " IS NOT NULL END", layer: needle.layer + 1}
}

// over returns the name of from with the layers added to it.
func (l *layers) over(from string) string {
	for i, defs := range l.defs {
		sql := selectList(append([]string{"*"}, defs...)) + "\nFROM " + from + strings.Join(l.joins[i], "")
		if len(defs) > 0 && (!l.lazy || i < len(l.defs)-1) {
			sql += l.dialect.fence
		}
		from = l.with("computed", sql)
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
