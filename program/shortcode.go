package program

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// An engine that compiles its statements spends most of a pass in code that is not yet optimised.
// So what runs for each of many rows is kept short, at the price of a statement more.

func (b *Builder) wantsShortCode(rows Rel) bool {
	return b.binding.Compiles && rows.Size().Most >= ManyRows
}

// narrowPasses divides some checks into passes that read few columns each.
func (b *Builder) narrowPasses(codes []int) (passes [][]int) {
	const widest = 40
	read := map[*Column]bool{}
	for _, code := range codes {
		own, shared := columnsOf(b.plan.checks[code-1]), 0
		for column := range own {
			if read[column] {
				shared++
			}
		}
		// Nothing is gained by a pass that reads most of the same columns again.
		isFull := len(read) >= widest && 2*shared <= len(read)
		if last := len(passes) - 1; last < 0 || isFull || len(passes[last]) == PassSize {
			passes = append(passes, nil)
			clear(read)
		}
		passes[len(passes)-1] = append(passes[len(passes)-1], code)
		maps.Copy(read, own)
	}
	return passes
}

func columnsOf(c Check) map[*Column]bool {
	columns := map[*Column]bool{}
	Walk([]fn.Expr{c.Condition, c.Keys, c.Values}, func(x fn.Expr) {
		if column, ok := x.(*Column); ok {
			columns[column] = true
		}
	})
	return columns
}

// screen sets aside the rows that fail, without asking why. It returns them,
// and the outcomes as they are to be computed again there.
func screen(input Rel, outcomes []Def) (Rel, []Def) {
	frame, outcomes := &Frame{input}, slices.Clone(outcomes)
	for i, outcome := range outcomes {
		if isCostlyToRepeat(outcome.Expr) {
			outcomes[i].Expr = frame.Let(outcome.Column.Name, outcome.Expr)
		}
	}
	passes := frame.Let("passes", fn.AllTrue(DefExprs(outcomes)...))
	return &Filter{atMost(input.Size().Most), frame.Rel, fn.Not(passes), true}, outcomes
}

// isCostlyToRepeat reports whether x reads another relation or has a long list.
func isCostlyToRepeat(x fn.Expr) (costly bool) {
	const long = 250
	Walk([]fn.Expr{x}, func(x fn.Expr) {
		switch x := x.(type) {
		case *Subquery:
			costly = true
		case *fn.Call:
			costly = costly || len(x.Args) > long
		case *fn.Literal:
			text, _ := x.Value.(string)
			costly = costly || len(text) > long
		}
	})
	return costly
}

type listKey struct {
	rel   Rel
	value fn.Expr
}

// Among returns whether needle, in one of some rows, is a value in any row of list. It is unknown if needle is null.
func (b *Builder) Among(rows Rel, needle fn.Expr, list Rel, value fn.Expr) fn.Expr {
	const short, mostInAll = 2000, 10_000 // more take longer to parse than the joins that they spare
	present := NewFilter(list, fn.IsNotNull(value))
	isShort := list.Size().Most <= float64(min(short, mostInAll-b.listed))
	if t := value.Type(); b.wantsShortCode(rows) && isShort && (t.Kind == format.String || t.IsExact()) {
		key := listKey{list, value}
		if _, fetched := b.lists[key]; !fetched {
			b.lists[key] = b.constants(present, value)
		}
		if constants := b.lists[key]; constants != nil {
			b.listed += len(constants)
			return fn.In(needle, constants...)
		}
	}
	return fn.Strict(&Subquery{Needle: needle, Rel: present, Value: value}, needle)
}

// constants fetches the values in rel, or returns nil if SQL should not spell one of them.
func (b *Builder) constants(rel Rel, value fn.Expr) (all []fn.Expr) {
	const longest = 100
	rows, _ := b.Fetch(rel, value)
	for _, row := range rows {
		if text := format.Text(row[0]); len(text) > longest || !utf8.ValidString(text) {
			return nil
		}
		all = append(all, fn.Constant(value.Type().Kind, row[0]))
	}
	return all
}
