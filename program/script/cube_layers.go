package script

import (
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
	return layers <= mostLayers && layers*c.records.Rel.Size().Most > mostHeld
}

// groupByLayers has each layer's cells computed apart, and the cube only collect them.
func (c *cube) groupByLayers() {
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
	parts, rels := make([]*program.Aggregate, len(layers)), make([]program.Rel, len(layers))
	for i, l := range layers {
		parts[i] = program.NewAggregate(l.rel, program.DefineAll(l.codes)...)
		parts[i].Apart, rels[i] = true, parts[i]
	}
	stack := program.NewStack(rels...)
	for k, key := range c.cells.Keys {
		c.cells.Keys[k].Expr = stack.Column("key", func(i int) fn.Expr { return fn.Cast(parts[i].Keys[k].Column, key.Column.Type()) })
	}
	for k, def := range c.cells.Defs {
		c.cells.Defs[k].Expr = fn.AnyOf(stack.Column(def.Column.Name, func(i int) fn.Expr { return parts[i].Reduce(def.Column.Name, def.Expr) }))
	}
	c.cells.Input = stack.Union()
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
