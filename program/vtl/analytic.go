package vtl

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A window is the data points that an analytic operator takes in for each one.
type window struct {
	partition []fn.Expr
	order     []program.SortKey
	extent    *program.Extent
}

// over returns the reducer that adds columns over w to a frame.
func (w window) over(frame *program.Frame) vtlops.Reducer {
	return vtlops.Reducer{Most: frame.Rel.Size().Most, Reduce: func(aggregate fn.Expr) fn.Expr {
		return frame.Over("analytic", aggregate, w.partition, w.order, w.extent)
	}}
}

func (l *lowering) analytic(e *syntax.Analytic, s *scope) value {
	if s.data != nil {
		if !s.analytic {
			l.fail(e, "%s with over can stand only in calc or filter, and not inside another such operator", e.Operator)
		}
		var x fn.Expr
		if e.Operand != nil {
			inner := *s
			inner.analytic = false
			x = l.convert(e.Operand, l.scalar(e.Operand, &inner), aggregateKind(e.Operator), e.Operator)
		}
		return l.overWindow(e, l.window(e, s).over(s.frame), x, s)
	}
	d := l.dataset(e.Operand, s, e.Operator)
	s = s.inside(d)
	r := l.window(e, s).over(s.frame)
	measures := l.reduceMeasures(e, e.Operator, d, func(_ string, x fn.Expr) fn.Expr { return l.overWindow(e, r, x, s) })
	viral := l.reduceViral(e, d.viral(), r)
	return l.distinct(e, d.on(s.frame.Rel).having(d.identifiers(), measures, viral))
}

func (l *lowering) overWindow(e *syntax.Analytic, r vtlops.Reducer, x fn.Expr, s *scope) fn.Expr {
	switch e.Operator {
	case "rank":
		return r.Rank()
	case "ratio_to_report":
		total := r.Aggregate("sum", x)
		return l.guard(e, fn.Div(x, total), fn.Eq(total, fn.Int(0)), "division by zero: the values of a partition add up to 0")
	case "lag", "lead":
		offset, otherwise := 1, fn.Null
		if e.Offset != nil {
			if offset = l.count(e.Offset, s, e.Operator); offset < 1 {
				l.fail(e.Offset, "the offset of %s must be positive", e.Operator)
			}
		}
		if e.Default != nil {
			otherwise = l.scalar(e.Default, &scope{})
		}
		both := l.unify(e, e.Operator, x, otherwise)
		return r.Neighbour(e.Operator, both[0], offset, both[1])
	}
	return r.Aggregate(e.Operator, x)
}

// count returns the value of a whole number that shapes the plan, or 1 if only a run will know it.
func (l *lowering) count(e syntax.Expr, s *scope, operator string) int {
	const most = 1_000_000_000
	if n, ok := fn.ValueOf[decimal.Decimal](fn.Clamp(l.constant(e, s, integer, operator), -most, most)); ok {
		return int(n.IntPart())
	}
	return 1
}

func (l *lowering) window(e *syntax.Analytic, s *scope) (w window) {
	var names []*syntax.Name
	for _, item := range e.Order {
		names = append(names, item.Name)
	}
	d := l.expecting(s.data, s, names...)
	ordered := l.findAll(d, names, s)
	for i, item := range e.Order {
		w.order = append(w.order, program.SortKey{Expr: vtlops.Sortable(d.components[ordered[i]].value), Descending: item.Descending})
	}
	partition := d.identifiersBesides(ordered)
	if e.Partition != nil {
		partition = l.selected(d, e.Partition, s)
	}
	for _, i := range partition {
		w.partition = append(w.partition, d.components[i].value)
	}

	if e.Window != nil {
		w.extent = l.extent(e.Window, s)
	}
	switch selects := slices.Contains([]string{"lag", "lead", "first_value", "last_value"}, e.Operator); {
	case e.Window != nil && e.Window.Range:
		l.measureRange(e, &w, d, ordered, s.frame)
	case e.Window == nil && e.Order == nil && selects:
		w.extent = &program.Extent{From: -program.Unbounded, To: program.Unbounded}
		fallthrough
	case e.Window != nil || selects && e.Operator != "last_value":
		// Data points that tie are taken in the order of their identifiers, so that every run agrees.
		for _, i := range d.identifiersBesides(slices.Concat(ordered, partition)) {
			w.order = append(w.order, program.SortKey{Expr: vtlops.Sortable(d.components[i].value)})
		}
	}
	return w
}

func (l *lowering) extent(e *syntax.Window, s *scope) *program.Extent {
	offset := func(limit syntax.Limit) int {
		if limit.Distance == nil {
			return limit.Direction * program.Unbounded
		}
		n := l.count(limit.Distance, s, "a window")
		if n < 0 {
			l.fail(limit.Distance, "a window's distance cannot be negative")
		}
		return limit.Direction * n
	}
	extent := &program.Extent{ByValue: e.Range, From: offset(e.From), To: offset(e.To)}
	if extent.From == program.Unbounded || extent.To == -program.Unbounded || extent.From > extent.To && l.isKnown(e) {
		l.fail(e, "this window ends before it starts")
	}
	return extent
}

// isKnown reports whether the limits of a window have their real values.
func (l *lowering) isKnown(e *syntax.Window) bool {
	_, fromName := e.From.Distance.(*syntax.Name)
	_, toName := e.To.Distance.(*syntax.Name)
	return l.HasData() || !fromName && !toName
}

// measureRange makes the order of a range a number that distances can be measured in.
func (l *lowering) measureRange(e *syntax.Analytic, w *window, d *dataset, ordered []int, frame *program.Frame) {
	if e.Window.From.Distance == nil && e.Window.To.Distance == nil {
		return
	}
	if len(ordered) != 1 {
		l.fail(e.Window, "a range with a distance needs order by one component")
	}
	switch c := d.components[ordered[0]]; c.kind() {
	case format.Period:
		w.partition = append(w.partition, fn.Frequency(c.value))
		fallthrough
	case format.Date:
		w.order[0].Expr = fn.Ordinal(c.value)
	case integer, number:
		// The engine adds the distances to it, which needs room.
		w.order[0].Expr = fn.Cast(c.value, fn.Add(c.value, fn.Constant(integer, decimal.New(1, 10))).Type())
	default:
		l.fail(e.Window, "a range cannot be measured in %s, which is %s", c.name, c.kind())
	}
	// SQL needs a sort key here even if it is constant, as it is for a column with no values.
	key := program.Define("distance", w.order[0].Expr)
	frame.Rel, w.order[0].Expr = program.NewExtend(frame.Rel, key), key.Column
}
