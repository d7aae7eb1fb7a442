package ecl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A side is the rows of a DEDUP under columns of their own, to be paired with themselves.
type side struct {
	*program.Project
	fields   fields
	keys     []fn.Expr
	position fn.Expr
}

func newSide(d *dataset, keys []fn.Expr) side {
	s := side{fields: slices.Clone(d.fields)}
	s.Project = program.NewProject(d.Rel, program.DefineAll(slices.Concat(d.expressions(), keys, []fn.Expr{d.counter()}))...)
	columns := program.Columns(s.Defs)
	for i := range s.fields {
		s.fields[i].expr = columns[i]
	}
	s.keys, s.position = columns[len(s.fields):len(columns)-1], columns[len(columns)-1]
	return s
}

func (l *lowering) dedupByTests(d *dataset, keys []fn.Expr, how dedup, in *scope) *dataset {
	left, right, c := newSide(d, keys), newSide(d, keys), &context{}
	tests := []fn.Expr{program.SameKeys(left.keys, right.keys)}
	in = in.with("LEFT", func() value { return &row{left.fields, c} }).with("RIGHT", func() value { return &row{right.fields, c} })
	l.within(c, func() {
		for _, test := range how.tests {
			tests = append(tests, l.condition(test, in))
		}
	})
	same := fn.And(tests...)
	pairs := func(on fn.Expr) program.Rel { return program.NewJoin(program.Inner, left.Project, right.Project, on) }

	dropped := &program.Subquery{Needle: d.counter(), Value: left.position}
	if how.right {
		// The survivor is always the row just before.
		dropped.Rel = program.NewFilter(pairs(fn.Eq(fn.Add(left.position, fn.Int(1)), right.position)), same)
		return d.where(fn.Not(dropped))
	}
	// Which row survives depends on those before it, which no query can follow. So the run does.
	var positions [][]fn.Expr
	drop := func(position int) { positions = append(positions, []fn.Expr{fn.Int(position)}) }
	if how.all {
		l.dropAmongAll(program.NewFilter(pairs(fn.Compare(left.position, fn.NotEqual, right.position)), same), left, right, drop)
	} else {
		l.dropNeighbours(d, left, right, same, drop)
	}
	column := program.NewColumn("dropped", d.counter().Type())
	dropped.Rel, dropped.Value = program.NewValues([]*program.Column{column}, positions), column
	return d.where(fn.Not(dropped))
}

// fetchNumbers returns whole numbers from each row of rel, or nothing if there is no data.
func (l *lowering) fetchNumbers(rel program.Rel, xs ...fn.Expr) (rows [][]int) {
	if !l.hasData() {
		return nil
	}
	fetched, _ := l.Fetch(rel, xs...)
	for _, values := range fetched {
		numbers := make([]int, len(values))
		for i, v := range values {
			numbers[i] = format.Int(v)
		}
		rows = append(rows, numbers)
	}
	return rows
}

// dropAmongAll lets each row in turn, unless it is dropped, drop all that it matches.
func (l *lowering) dropAmongAll(matches program.Rel, left, right side, drop func(position int)) {
	pairs, gone := l.fetchNumbers(matches, left.position, right.position), map[int]bool{}
	slices.SortFunc(pairs, slices.Compare)
	for _, pair := range pairs {
		if !gone[pair[0]] && !gone[pair[1]] {
			gone[pair[1]] = true
			drop(pair[1])
		}
	}
}

// dropNeighbours follows the survivors through a block of rows at a time, knowing
// for each row of the block the first after it that does not match it.
func (l *lowering) dropNeighbours(d *dataset, left, right side, same fn.Expr, drop func(position int)) {
	const blockSize = 512
	rows := 0
	for _, counted := range l.fetchNumbers(program.OneRow(), program.RowCount(d.Rel)) {
		rows = counted[0]
	}
	for survivor, first := 1, 2; first <= rows; first += blockSize {
		last := min(first+blockSize-1, rows)
		inBlock := func(s side) fn.Expr {
			return fn.And(fn.Compare(s.position, fn.GreaterOrEqual, fn.Int(first)), fn.Compare(s.position, fn.LessOrEqual, fn.Int(last)))
		}
		pairs := program.NewJoin(program.Inner,
			program.NewFilter(left.Project, fn.Or(inBlock(left), fn.Eq(left.position, fn.Int(survivor)))),
			program.NewFilter(right.Project, inBlock(right)), fn.Compare(left.position, fn.Less, right.position))
		groups := program.NewAggregate(program.NewFilter(pairs, fn.Not(same)), program.Define("position", left.position))
		next := map[int]int{}
		for _, pair := range l.fetchNumbers(groups, groups.Keys[0].Column, groups.Reduce("next", fn.MinOf(right.position))) {
			next[pair[0]] = pair[1]
		}
		for position := first; position <= last; position++ {
			if next[survivor] == position {
				survivor = position
			} else {
				drop(position)
			}
		}
	}
}
