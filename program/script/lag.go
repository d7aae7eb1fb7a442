package script

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// maxPrevious bounds the list of previous, each of whose values is a join.
const maxPrevious = 400

// lag(x, [n] BY … ORDER field)
func (l *lowering) lag(e *callExpr, s *scope) fn.Expr {
	if len(e.args) < 1 || len(e.args) > 2 {
		l.Errorf(e.span(), "lag takes a value and a distance, as in lag(VALUE, 1 BY COUNTRY ORDER YEAR)")
		return fn.Null
	}
	h := l.history(e, s)
	distance := l.distance(e, 1, s)
	if h == nil {
		return fn.Null
	}
	return h.earlier(distance)
}

// previous(x, n, [step] BY … ORDER field)
func (l *lowering) previous(e *callExpr, s *scope) fn.Expr {
	if len(e.args) < 2 || len(e.args) > 3 {
		l.Errorf(e.span(), "previous takes a value, how many and a step, as in previous(VALUE, 5, 1 BY COUNTRY ORDER YEAR)")
		return fn.Null
	}
	h := l.history(e, s)
	n, step := l.listLength(e.args[1]), l.distance(e, 2, s)
	if h == nil {
		return fn.Null
	}
	values := make(fn.List, n)
	for i := range values {
		values[i] = h.earlier(fn.Mul(fn.Int(i+1), step))
	}
	return values
}

// distance returns argument i of a call, which is 1 if it is left out.
func (l *lowering) distance(e *callExpr, i int, s *scope) fn.Expr {
	if i >= len(e.args) {
		return fn.Int(1)
	}
	return l.expect(e.args[i], l.value(e.args[i], s), format.Number, e.name.Text)
}

// listLength returns a constant count. It is 1 after a mistake, and for a parameter during analysis.
func (l *lowering) listLength(e expr) int {
	x := l.Evaluate(l.expect(e, l.value(e, l.constantScope()), format.Number, "previous"))
	n, _ := fn.ValueOf[decimal.Decimal](x)
	switch {
	case n.IsInteger() && n.IsPositive() && n.LessThanOrEqual(decimal.NewFromInt(maxPrevious)):
		return int(n.IntPart())
	case isLiteral(x) && (!fn.IsNullLiteral(x) || !l.Failed()):
		l.Errorf(e.span(), "previous takes a whole number of values from 1 to %d", maxPrevious)
	}
	return 1
}

// A history has the value of each series at each time.
type history struct {
	*lowering
	call  *callExpr
	frame *program.Frame
	// place is the series and, last, the time of a record of the frame.
	place []fn.Expr
	// points has a row for each series and time, whose last key is the time.
	points *program.Aggregate
	value  fn.Expr
	// repeated is true of the points with several records, and label names them.
	repeated, label fn.Expr
}

// history gathers the first argument of a call along its BY and ORDER, or returns nil.
func (l *lowering) history(e *callExpr, s *scope) *history {
	l.options(e)
	g, ok := l.across(e, s, true)
	if !ok {
		return nil
	}
	value, order := l.value(e.args[0], s), g.order.Value
	if kind := order.Type().Kind; !kind.Numeric() && !fn.IsTime(kind) {
		l.Errorf(e.across.order.Span, "ORDER needs a number, a date or a period, not %s", noun(kind))
		return nil
	}
	records := s.source(append(slices.Clip(g.keys), value, order)...)
	dated := &program.Frame{Rel: program.NewFilter(records, fn.IsNotNull(order))}
	points := slices.Concat(g.keys, timeOf(dated, records, order))
	h := &history{lowering: l, call: e, frame: s.frame, place: slices.Concat(g.keys, timeOf(s.frame, records, order))}
	h.points = program.NewAggregate(dated.Rel, program.DefineAll(points)...)
	h.value = h.points.Reduce(e.name.Text, fn.AnyOf(value))
	unique := s.dataset.Unique
	if len(unique) == 0 || slices.ContainsFunc(unique, func(x fn.Expr) bool { return x != order && !slices.Contains(g.keys, x) }) {
		h.repeated = several(countIn(h.points, fn.True))
		h.label = g.keyText(program.Columns(h.points.Keys[:len(g.keys)]),
			fn.Labelled{Label: g.order.Name, Value: h.points.Reduce(g.order.Name, fn.AnyOf(order))})
	}
	return h
}

// timeOf returns, in a frame of some records, the order field as a number; for a period, after its frequency.
func timeOf(frame *program.Frame, records program.Rel, order fn.Expr) []fn.Expr {
	switch order.Type().Kind {
	case format.Date:
		return []fn.Expr{fn.Ordinal(order)}
	case format.Period: // there are few, and each is slow to take apart
		periods := program.NewAggregate(records, program.Define("period", order))
		period := periods.Keys[0].Column
		return lookupByKeys(frame, []fn.Expr{order}, periods, []fn.Expr{period}, fn.Frequency(period), fn.Ordinal(period))
	default:
		return fn.Comparable(order)
	}
}

// earlier returns the value so many units before each record, or null where there is a gap.
func (h *history) earlier(distance fn.Expr) fn.Expr {
	wanted, last := slices.Clone(h.place), len(h.place)-1
	wanted[last] = fn.Sub(wanted[last], distance)
	keys := program.Columns(h.points.Keys)
	if h.repeated != nil {
		unclear := program.NewJoin(program.Inner, h.frame.Rel, program.NewFilter(h.points, h.repeated), program.SameKeys(wanted, keys))
		h.Refuse(h.call.span(), unclear, fn.Str(h.call.name.Text+" finds more than one record for "), h.label)
	}
	return lookupByKeys(h.frame, wanted, h.points, keys, h.value)[0]
}
