package sqlgen

import (
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// On large inputs, an expression that works on the text of one column of codes is computed
// once for each code, as the engine plans. Each row then takes its value from that list.

// longestTabulated bounds the SQL of such an expression, in which no part can have a name.
const longestTabulated = 30_000

// A dependence is what an expression needs of a row.
type dependence struct {
	// column is the one column of codes that it reads, unless it is constant or general.
	column  *program.Column
	general bool
	// worthwhile is set if it does more with a code's text than compare it.
	worthwhile    bool
	length, depth int
}

// noteReductions records the aggregate and window calls of rel, which depend on other rows too.
func (g *Generator) noteReductions(rel program.Rel) {
	var defs []program.Def
	switch n := rel.(type) {
	case *program.Aggregate:
		defs = n.Defs
	case *program.Window:
		defs = []program.Def{n.Def}
	}
	for _, def := range defs {
		g.dependences[def.Expr] = dependence{general: true}
	}
}

func (g *Generator) dependenceOf(x fn.Expr) dependence {
	switch x := x.(type) {
	case *fn.Literal:
		return dependence{length: 10}
	case *program.Column:
		return dependence{column: x, general: x.Type().Codes == nil, length: 10}
	case *fn.Call:
		d, ok := g.dependences[x]
		if !ok {
			d = g.dependenceOfCall(x)
			g.dependences[x] = d
		}
		return d
	}
	return dependence{general: true}
}

func (g *Generator) dependenceOfCall(call *fn.Call) dependence {
	// A lambda cannot make rows or hold a subquery, and a call with no arguments may be another lambda's variable.
	unfit := strings.HasPrefix(call.Op.SQL, "unnest(") || strings.Contains(call.Op.SQL, "SELECT") || len(call.Args) == 0
	isGeneral := func(arg fn.Expr) bool { return g.dependenceOf(arg).general }
	if unfit || fn.MayStop(call) || call.Type().List || slices.ContainsFunc(call.Args, isGeneral) {
		return dependence{general: true}
	}
	d := dependence{length: len(call.Op.SQL)}
	for s := range slots(call.Op.SQL, len(call.Args)) {
		for _, arg := range call.Args[s.first:s.end] {
			part := g.dependenceOf(arg)
			if part.column != nil && d.column != nil && part.column != d.column {
				return dependence{general: true}
			}
			if part.column != nil {
				d.column = part.column
			}
			d.worthwhile = d.worthwhile || part.worthwhile || fn.IsDecoded(arg) && call.Op.Precedence != fn.Comparison
			d.length, d.depth = d.length+part.length, max(d.depth, part.depth+1)
		}
	}
	d.general = d.length > longestTabulated || d.depth > deepest
	return d
}

// tabulated returns a call with the same value that is computed once for each code, or else call.
func (g *Generator) tabulated(call *fn.Call) *fn.Call {
	d := g.dependenceOf(call)
	if d.general || d.column == nil || !d.worthwhile {
		return call
	}
	if g.translations[call] == nil {
		body := strings.ReplaceAll(g.ofCode(call, map[fn.Expr]fragment{}).sql, "{", "{}")
		// Some codes may never reach the expression in a row, so it must not fail on them.
		op := &fn.Op{SQL: "list_extract(list_transform(list_prepend(NULL, {1}), lambda _code: try(" + body + ")), " +
			"coalesce(CAST(enum_code({0}) AS INTEGER) + 2, 1))"}
		g.translations[call] = call.With(op, d.column, fn.Texts(d.column.Type().Codes.Values))
	}
	return g.translations[call]
}

// ofCode writes x with the lambda's variable for its column.
func (g *Generator) ofCode(x fn.Expr, written map[fn.Expr]fragment) fragment {
	switch x := x.(type) {
	case *fn.Literal:
		return g.dialect.literal(x)
	case *fn.Call:
		if _, isColumn := x.Args[0].(*program.Column); isColumn && fn.IsDecoded(x) {
			return fragment{sql: "_code"}
		}
		if _, ok := written[x]; !ok {
			args := make([]fragment, len(x.Args))
			for i, arg := range x.Args {
				args[i] = g.ofCode(arg, written)
			}
			written[x] = g.dialect.fill(x, args, "")
		}
		return written[x]
	}
	return fragment{sql: "CAST(_code AS " + g.dialect.Type(x.Type()) + ")"}
}
