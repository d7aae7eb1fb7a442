package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// dimensionDecl is a key in CUBE, with the code of its total or its tree.
type dimensionDecl struct {
	key   token
	total expr
	tree  *treeDecl
}

// A dimension has one of total and ancestry.
type dimension struct {
	decl     dimensionDecl
	total    fn.Expr
	ancestry edges
	// levels has the parents in the tree, from the lowest.
	levels [][]fn.Expr
}

// A cube groups records into cells. A record counts in its own cell and in every total above it.
type cube struct {
	records *program.Dataset
	keys    []int
	// dimensions has, for each key, its totals or nil.
	dimensions []*dimension
	cells      *program.Aggregate
}

// maxDimensions is where one record alone makes 65,536 cells.
const maxDimensions = 16

// newCube returns a cube with no aggregates yet, or nil after a mistake.
func (o *operating) newCube(d *program.Dataset, keys []int, decls []dimensionDecl) *cube {
	if len(decls) > maxDimensions {
		o.Errorf(decls[maxDimensions].key.Span, "this CUBE is over the limit of %d keys; each at least doubles its cells", maxDimensions)
		return nil
	}
	c := &cube{records: d, keys: keys, dimensions: make([]*dimension, len(keys))}
	names := make([]token, len(decls))
	for i, decl := range decls {
		names[i] = decl.key
	}
	fields, ok := o.fields(d, names)
	for i, field := range fields {
		place := slices.Index(keys, field)
		switch {
		case field < 0:
		case place < 0:
			o.Errorf(names[i].Span, "%s is in CUBE, so it must be in KEYS too", names[i].Text)
			ok = false
		default:
			c.dimensions[place] = o.dimension(decls[i], d, field)
			ok = ok && c.dimensions[place] != nil
		}
	}
	if !ok {
		return nil
	}
	rel, codes := c.spread(d.Rel, d.Values(keys))
	c.cells = program.NewAggregate(rel, program.DefineAll(codes)...)
	return c
}

func (o *operating) dimension(decl dimensionDecl, d *program.Dataset, key int) *dimension {
	if decl.tree == nil {
		if total := o.code(decl.total, d.Fields[key]); total != nil {
			return &dimension{decl: decl, total: total}
		}
		return nil
	}
	t := o.tree(decl.tree, o.read(decl.tree.dataset), d, key)
	if t == nil {
		return nil
	}
	levels, _ := o.parentsByLevel(t)
	ancestry := t.ancestry(len(levels))
	o.checkCodes(d, d.Fields[key], decl.tree.dataset.Text, ancestry)
	return &dimension{decl: decl, ancestry: ancestry, levels: levels}
}

// checkCodes adds a finding for each record that no total of a tree will count.
func (o *operating) checkCodes(d *program.Dataset, key program.Field, tree string, ancestry edges) {
	both := fn.Comparable(key.Value, fn.Like(ancestry.code, key.Value))
	known := &program.Subquery{Needle: both[0], Rel: program.NewFilter(ancestry.rel, fn.IsNotNull(both[1])), Value: both[1]}
	records := d.Frame
	inspection := o.InspectRecords(d, &records)
	inspection.Check(program.Check{
		Rule: o.FormatRule(d.Name, "code"), Log: o.FormatErrors, Message: key.Name + " is not a code of " + tree, Fields: []string{key.Name},
		Condition: fn.IsTrue(known), Keys: d.KeyText(d.Keys), Values: fn.Listing(fn.Labelled{Label: key.Name, Value: key.Text()}),
	})
	inspection.Close()
}

// spread repeats each row of rel for every cell that it counts in, and returns those cells' codes.
func (c *cube) spread(rel program.Rel, codes []fn.Expr) (program.Rel, []fn.Expr) {
	codes = slices.Clone(codes)
	for i, dimension := range c.dimensions {
		if dimension != nil {
			rel, codes[i] = dimension.spread(rel, codes[i])
		}
	}
	return rel, codes
}

func (d *dimension) spread(rel program.Rel, code fn.Expr) (program.Rel, fn.Expr) {
	if d.total != nil {
		both := program.NewExpand(rel, "is_total", []fn.Expr{fn.False, fn.True})
		return both, fn.If(both.Column, d.total, code)
	}
	pairs := program.NewProject(d.ancestry.rel, program.DefineAll([]fn.Expr{d.ancestry.code, d.ancestry.parent})...)
	// A code that is not in the tree keeps its own cell.
	return program.NewJoin(program.Left, rel, pairs, fn.Eq(code, pairs.Defs[0].Column)), fn.Coalesce(pairs.Defs[1].Column, code)
}

// group makes the cells group the rows of rel, which have the given codes.
func (c *cube) group(rel program.Rel, codes []fn.Expr) {
	c.cells.Input, codes = c.spread(rel, codes)
	for i, code := range codes {
		c.cells.Keys[i].Expr = code
	}
}

// members returns the list of a value of the records in each cell.
func (c *cube) members(value fn.Expr) *fn.Members {
	d := c.records
	c.group(d.Rel, d.Values(c.keys)) // with the columns that value has added
	m := c.cells.Members("total", value, fn.True, sortValues(d.Order))
	m.Most = d.Rel.Size().Most // no record counts twice in a cell
	return m
}

// finish is called once the cells have all their aggregates, and chooses how the totals are made.
func (c *cube) finish(o *operating, measures program.Rel) {
	var flat []int
	for i, dimension := range c.dimensions {
		if dimension != nil && dimension.total != nil {
			flat = append(flat, i)
		}
	}
	d := c.records
	rel, codes := d.Rel, d.Values(c.keys)
	switch {
	case !slices.ContainsFunc(c.dimensions, func(d *dimension) bool { return d != nil }):
	case o.HasData() && c.needsLayers():
		c.groupByLayers(measures)
	case !slices.ContainsFunc(c.cells.Defs, func(def program.Def) bool { return !fn.Combines(def.Expr) }):
		rel, codes = c.combineFinest()
	case flat != nil && len(flat) <= mostFlatKeysInSets:
		rel, codes = c.groupBySets(flat)
	}
	for _, i := range flat {
		dimension := c.dimensions[i]
		o.Refuse(dimension.decl.total.span(), program.NewFilter(rel, fn.Eq(codes[i], dimension.total)),
			fn.Str(d.Name+" already has records with "), fn.Listing(fn.Labelled{Label: d.Fields[c.keys[i]].Name, Value: dimension.total}),
			fn.Str("; give the total another code, or leave them out with WHERE"))
	}
}

// combineFinest has the records grouped only once, into the finest cells, and
// the totals made from what those hold. It returns those cells and their codes.
func (c *cube) combineFinest() (program.Rel, []fn.Expr) {
	finest := program.NewAggregate(c.records.Rel, program.DefineAll(c.records.Values(c.keys))...)
	for i, def := range c.cells.Defs {
		c.cells.Defs[i].Expr = fn.Combine(def.Expr, finest.Reduce(def.Column.Name, def.Expr))
	}
	codes := program.Columns(finest.Keys)
	c.group(finest, codes)
	return finest, codes
}

// mostFlatKeysInSets bounds the grouping sets, whose number doubles with each key.
const mostFlatKeysInSets = 8

// groupBySets leaves the totals of the flat keys, at the given places, to grouping sets,
// which repeat no record. It returns the cells, and their codes with null for such a total.
func (c *cube) groupBySets(flat []int) (program.Rel, []fn.Expr) {
	rel, codes := c.records.Rel, c.records.Values(c.keys)
	for i, dimension := range c.dimensions {
		if dimension != nil && dimension.total == nil {
			rel, codes[i] = dimension.spread(rel, codes[i])
		}
	}
	if len(flat) == len(codes) {
		codes = append(codes, fn.True) // with no key at all, even no records would make a cell
	}
	columns, results := program.DefineAll(codes), c.cells.Keys
	c.cells.Input, c.cells.Keys = program.NewExtend(rel, columns...), program.DefineAll(program.Columns(columns))
	sets := [][]int{nil}
	for i, key := range c.cells.Keys {
		var without [][]int
		if slices.Contains(flat, i) {
			without = slices.Clone(sets)
			results[i].Expr = fn.If(fn.Eq(fn.Grouping(key.Expr), fn.Int(1)), c.dimensions[i].total, key.Expr)
			c.cells.Defs = append(c.cells.Defs, results[i])
		} else if i < len(results) {
			c.cells.Keys[i].Column = results[i].Column
		}
		for j, set := range sets {
			sets[j] = append(slices.Clip(set), i)
		}
		sets = append(sets, without...)
	}
	c.cells.GroupBySets(sets)
	return c.cells, program.Columns(c.cells.Keys)
}
