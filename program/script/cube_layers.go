package script

import (
	"cmp"
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// An aggregate such as a median holds all its values, in memory that cannot spill. A large cube of
// them is therefore made in layers, each a statement of its own in which a record counts about once.

const (
	// mostHeld is how many values the cells of a cube may hold at once.
	mostHeld = 4_000_000
	// mostLayers bounds the statements, whose number is multiplied by each key.
	mostLayers = 512
)

// A layer is the records that count in some of a cube's cells, with the codes of those.
type layer struct {
	rel   program.Rel
	codes []fn.Expr
}

// needsLayers reports whether the cells would hold too many values.
func (c *cube) needsLayers() bool {
	layers := 1.0
	for _, d := range c.dimensions {
		if d != nil {
			layers *= float64(max(len(d.levels), 1) + 1)
		}
	}
	mayHold := func(def program.Def) bool { return def.Expr.Type().List || !fn.Combines(def.Expr) }
	return slices.ContainsFunc(c.cells.Defs, mayHold) && layers <= mostLayers && layers*c.records.Rel.Size().Most > mostHeld
}

// groupByLayers has each layer's cells computed apart, and the cube only collect them. measures is the cells with their measures.
func (c *cube) groupByLayers(measures program.Rel) {
	aggregates, layers := c.cells.Defs, c.layers()
	values := takeSummaries(measures, program.Columns(aggregates))
	for _, def := range aggregates {
		values = append(values, program.Def{Column: def.Column, Expr: def.Column})
	}
	parts, rels := make([]*program.Aggregate, len(layers)), make([]program.Rel, len(layers))
	for i, l := range layers {
		groups, own := program.NewAggregate(l.rel, program.DefineAll(l.codes)...), map[fn.Expr]fn.Expr{}
		for _, def := range aggregates {
			own[def.Column] = groups.Reduce(def.Column.Name, def.Expr)
		}
		parts[i] = program.NewAggregate(groups, program.DefineAll(program.Columns(groups.Keys))...)
		for _, value := range values {
			parts[i].Reduce(value.Column.Name, fn.AnyOf(rewritten(value.Expr, func(x fn.Expr) fn.Expr { return own[x] })))
		}
		parts[i].Apart, rels[i] = true, parts[i]
	}
	stack := program.NewStack(rels...)
	for k, key := range c.cells.Keys {
		c.cells.Keys[k].Expr = stack.Column("key", func(i int) fn.Expr { return fn.Cast(parts[i].Keys[k].Column, key.Column.Type()) })
	}
	for k, value := range values {
		values[k].Expr = fn.AnyOf(stack.Column(value.Column.Name, func(i int) fn.Expr { return parts[i].Defs[k].Column }))
	}
	c.cells.Input, c.cells.Defs = stack.Union(), values
}

// takeSummaries puts a new column for each part of the measures that makes one value of
// the lists among some aggregates, and returns those parts. The lists then need not leave their layer.
func takeSummaries(measures program.Rel, aggregates []fn.Expr) (summaries []program.Def) {
	isLocal := func(x fn.Expr) bool {
		local := !fn.MayStop(x)
		rewritten(x, func(x fn.Expr) fn.Expr {
			_, isCall := x.(*fn.Call)
			local = local && (isCall || isLiteral(x) || slices.Contains(aggregates, x))
			return nil
		})
		return local
	}
	take := func(x fn.Expr) fn.Expr {
		call, ok := x.(*fn.Call)
		if !ok || x.Type().List || !slices.ContainsFunc(call.Args, func(arg fn.Expr) bool { return arg.Type().List }) || !isLocal(x) {
			return nil
		}
		summaries = append(summaries, program.Define("summary", x))
		return summaries[len(summaries)-1].Column
	}
	for extend, ok := measures.(*program.Extend); ok; extend, ok = extend.Input.(*program.Extend) {
		for i, def := range extend.Defs {
			extend.Defs[i].Expr = rewritten(def.Expr, take)
		}
	}
	return summaries
}

// rewritten returns x with each outermost part replaced for which replace returns an expression.
func rewritten(x fn.Expr, replace func(fn.Expr) fn.Expr) fn.Expr {
	done := map[fn.Expr]fn.Expr{}
	var rewrite func(x fn.Expr) fn.Expr
	rewrite = func(x fn.Expr) fn.Expr {
		if done[x] != nil {
			return done[x]
		}
		result := replace(x)
		if call, ok := x.(*fn.Call); ok && result == nil {
			args := make([]fn.Expr, len(call.Args))
			for i, arg := range call.Args {
				args[i] = rewrite(arg)
			}
			result = call.With(call.Op, args...)
		}
		done[x] = cmp.Or(result, x)
		return done[x]
	}
	return rewrite(x)
}

func (c *cube) layers() []layer {
	layers := []layer{{c.records.Rel, c.records.Values(c.keys)}}
	for i, d := range c.dimensions {
		if d != nil {
			var split []layer
			for _, l := range layers {
				split = append(split, d.split(l, i)...)
			}
			layers = split
		}
	}
	return layers
}

// split parts a layer by the level that its cells have in the key at some place.
func (d *dimension) split(l layer, place int) (layers []layer) {
	own := l.codes[place]
	add := func(rel program.Rel, code fn.Expr) {
		layers = append(layers, layer{rel, slices.Clone(l.codes)})
		layers[len(layers)-1].codes[place] = code
	}
	if d.total != nil {
		add(l.rel, own)
		add(l.rel, d.total)
		return layers
	}
	add(program.NewFilter(l.rel, fn.Not(fn.IsTrue(fn.In(own, slices.Concat(d.levels...)...)))), own)
	for _, parents := range d.levels {
		links := program.NewFilter(d.ancestry.rel, fn.In(d.ancestry.parent, parents...))
		pairs := program.NewProject(links, program.DefineAll([]fn.Expr{fn.Like(d.ancestry.code, own), d.ancestry.parent})...)
		add(program.NewJoin(program.Inner, l.rel, pairs, fn.Eq(own, pairs.Defs[0].Column)), pairs.Defs[1].Column)
	}
	return layers
}
