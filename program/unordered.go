package program

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// The records of a table on a server have no order. So that every run gives the
// same output, they get a stand-in: that of their keys, or of all their fields.
// No value may depend on it.

// order returns the order of the records of d, which has just been read from a scan.
func (b *Builder) order(d *Dataset, scan *Scan) (order []SortKey) {
	table := scan.Table
	if table.Row != "" {
		return Ascending(d.Row)
	} else if !table.Unordered {
		return nil
	}
	fields := slices.Clone(d.Keys)
	for i := range table.Fields {
		if !table.UniqueKeys && !slices.Contains(fields, i) {
			fields = append(fields, i)
		}
	}
	add := func(name, column string, t format.Type) {
		if standIn, ok := scan.Read(name+"_order", column, t).(*Column); ok {
			b.standIns, order = append(b.standIns, standIn), append(order, SortKey{Expr: standIn})
		}
	}
	for _, i := range fields {
		f := table.Fields[i]
		add(f.Name, f.Column, f.Type)
		add(f.Name, f.Mistyped, fn.StringType)
		add(f.Name, f.Overlong, fn.StringType)
	}
	return order
}

// NeedsOrder reports a mistake if an operation, which takes some values from the rows of
// each partition by their order, would get others in another order that the data might have.
func (b *Builder) NeedsOrder(at Span, operation string, rel Rel, partition []fn.Expr, order []SortKey, values []fn.Expr) {
	if b.standIns == nil {
		return
	}
	if b.originsOf(rel).ties(rel, partition, order, values) {
		b.Errorf(at, "%s depends on the order of records, and a table has none; sort them by fields that tell them all apart", operation)
	}
}

// A choice keeps one of the records of a dataset that agree in some values, by a stand-in.
type choice struct {
	among *Dataset
	tied  []fn.Expr
}

// KeepsFirst notes that d is about to lose all but the first of the records that agree in
// some values. They may differ in their findings, which only Split depends on.
func (b *Builder) KeepsFirst(d *Dataset, same []fn.Expr) {
	if b.standIns == nil {
		return
	}
	if tied, ok := b.originsOf(d.Rel).tied(same, d.Order); ok {
		among := d.Clone()
		among.Verdicts, d.Verdicts = JoinVerdicts(d.Verdicts), JoinVerdicts(d.Verdicts)
		d.Verdicts.choices = append(d.Verdicts.choices, choice{among, tied})
	}
}

// SplitTies returns relations that have rows if Split would part d otherwise, were a table in another order.
func (p *Plan) SplitTies(d *Dataset) (ties []Rel) {
	for _, c := range JoinVerdicts(d.Verdicts).choices {
		if rel, rejected := p.judged(c.among); rejected != fn.False {
			ties = append(ties, differing(rel, c.tied, []fn.Expr{rejected}))
		}
	}
	return ties
}

// origins traces values back to the stand-ins for an order.
type origins struct {
	*Builder
	sources map[*Column][]fn.Expr
	windows map[*Column]*Window
	seen    map[Rel]bool
	known   map[fn.Expr]bool
}

func (b *Builder) originsOf(rel Rel) *origins {
	o := &origins{Builder: b, sources: map[*Column][]fn.Expr{}, windows: map[*Column]*Window{}, seen: map[Rel]bool{}, known: map[fn.Expr]bool{}}
	o.collect(rel)
	return o
}

func (o *origins) collect(rel Rel) {
	if o.seen[rel] {
		return
	}
	o.seen[rel] = true
	var defs []Def
	switch n := rel.(type) {
	case *Extend:
		defs = n.Defs
	case *Project:
		defs = n.Defs
	case *Aggregate:
		defs = slices.Concat(n.Keys, n.Defs)
	case *Window:
		o.windows[n.Def.Column] = n
	case *Union:
		for _, row := range n.Rows {
			for i, column := range n.Columns {
				defs = append(defs, Def{column, row[i]})
			}
		}
	}
	for _, def := range defs {
		o.sources[def.Column] = append(o.sources[def.Column], def.Expr)
	}
	inputs, _ := Parts(rel)
	for _, input := range inputs {
		o.collect(input)
	}
}

// isArbitrary reports whether x is made from a stand-in.
func (o *origins) isArbitrary(x fn.Expr) bool {
	arbitrary, ok := o.known[x]
	if ok {
		return arbitrary
	}
	switch x := x.(type) {
	case *fn.Call:
		// An aggregate that picks a value by an order has been through NeedsOrder itself.
		arbitrary = len(x.Args) > 0 && o.isArbitrary(x.Args[0]) || !x.Op.Picks && slices.ContainsFunc(x.Args, o.isArbitrary)
	case *Column:
		if w := o.windows[x]; w != nil {
			arbitrary = o.ties(w.Input, w.Partition, w.Order, SortExprs(w.Order))
		} else {
			arbitrary = slices.Contains(o.standIns, x) || slices.ContainsFunc(o.sources[x], o.isArbitrary)
		}
	}
	o.known[x] = arbitrary
	return arbitrary
}

// ties reports whether rows with different values are put in order only by a stand-in.
func (o *origins) ties(rel Rel, partition []fn.Expr, order []SortKey, values []fn.Expr) bool {
	tied, ok := o.tied(partition, order)
	if !ok {
		return false
	}
	rows, ok := o.Fetch(OneRow(), RowCount(differing(rel, tied, values)))
	return ok && format.Int(rows[0][0]) > 0
}

// tied returns what rows agree in if only a stand-in puts them in order; or false if the order has none.
func (o *origins) tied(partition []fn.Expr, order []SortKey) ([]fn.Expr, bool) {
	keys := SortExprs(order)
	sorted := slices.IndexFunc(keys, o.isArbitrary)
	if sorted < 0 {
		return nil, false
	}
	return slices.Concat(partition, keys[:sorted]), true
}

// differing has a row for each set of rows that agree in tied, and not in values.
func differing(rel Rel, tied, values []fn.Expr) Rel {
	different := NewAggregate(rel, DefineAll(slices.Concat(tied, values))...)
	sets, _, _ := repeated(different, Columns(different.Keys[:len(tied)]))
	return sets
}
