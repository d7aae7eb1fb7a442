package script

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// maxPrevious bounds the list of previous, each of whose values may be a join.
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
	// own is the value in a record, and value that in a point.
	own, value fn.Expr
	// repeated is true of the points with several records, and label names them.
	repeated, label fn.Expr
	// nearby has the windows over the frame that have been made, by what they look at.
	nearby map[neighbour]fn.Expr
}

// A neighbour is a value of the record that is so many places earlier in its series.
type neighbour struct {
	value  fn.Expr
	places int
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
	h := &history{lowering: l, call: e, frame: s.frame, own: value, nearby: map[neighbour]fn.Expr{}}
	h.place = slices.Concat(g.keys, timeOf(s.frame, records, order))
	h.points = program.NewAggregate(dated.Rel, program.DefineAll(points)...)
	h.value = h.points.Reduce(e.name.Text, fn.AnyOf(value))
	unique := s.dataset.Unique
	mayRepeat := len(unique) == 0 || slices.ContainsFunc(unique, func(x fn.Expr) bool { return x != order && !slices.Contains(g.keys, x) })
	if mayRepeat && !l.seesDistinctTimes(records, g.keys, order) {
		h.repeated = several(countIn(h.points, fn.True))
		h.label = g.keyText(program.Columns(h.points.Keys[:len(g.keys)]),
			fn.Labelled{Label: g.order.Name, Value: h.points.Reduce(g.order.Name, fn.AnyOf(order))})
	}
	return h
}

// A repeatTest is whether the records of a relation were seen to have distinct times in each series.
type repeatTest struct {
	records  program.Rel
	place    []fn.Expr
	distinct bool
}

// seesDistinctTimes reports whether there is data, in which no two records have the same series and time.
func (l *lowering) seesDistinctTimes(records program.Rel, series []fn.Expr, order fn.Expr) bool {
	place := append(slices.Clip(series), order)
	for _, t := range l.repeatTests {
		if t.records == records && slices.Equal(t.place, place) {
			return t.distinct
		}
	}
	distinct := l.seesNoRepeats(program.NewFilter(records, fn.IsNotNull(order)), slices.Concat(series, fn.Comparable(order)))
	l.repeatTests = append(l.repeatTests, repeatTest{records, place, distinct})
	return distinct
}

// timeOf returns, in a frame of some records, the order field as a number; for periods that may differ in frequency, after that.
func timeOf(frame *program.Frame, records program.Rel, order fn.Expr) []fn.Expr {
	switch order.Type().Kind {
	case format.Date:
		return []fn.Expr{fn.Ordinal(order)}
	case format.Period: // there are few, and each is slow to take apart
		if fn.HasOneFrequency(order) {
			return []fn.Expr{fn.Ordinal(order)}
		} else if order.Type().Codes != nil {
			return []fn.Expr{fn.Frequency(order), fn.Ordinal(order)}
		}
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
	if n, ok := h.nearDistance(distance); ok {
		return h.among(n, wanted[last])
	}
	keys := program.Columns(h.points.Keys)
	if h.repeated != nil {
		unclear := program.NewJoin(program.Inner, h.frame.Rel, program.NewFilter(h.points, h.repeated), program.SameKeys(wanted, keys))
		h.Refuse(h.call.span(), unclear, fn.Str(h.call.name.Text+" finds more than one record for "), h.label)
	}
	return lookupByKeys(h.frame, wanted, h.points, keys, h.value)[0]
}

// nearDistance returns a distance if the record at it must be among that many before, and they are few.
// A sort then finds it for less than a join.
func (h *history) nearDistance(distance fn.Expr) (int, bool) {
	const most = 12
	n, ok := fn.ValueOf[decimal.Decimal](distance)
	time := h.place[len(h.place)-1].Type()
	near := ok && n.IsInteger() && n.IsPositive() && n.LessThanOrEqual(decimal.NewFromInt(most))
	return int(n.IntPart()), near && h.repeated == nil && time.IsExact() && time.Scale() == 0 && !isLiteral(h.own) && !fn.MayStop(h.own)
}

// among returns the value of the one of the n records before each that has the wanted time.
func (h *history) among(n int, wanted fn.Expr) fn.Expr {
	series, time := h.place[:len(h.place)-1], h.place[len(h.place)-1]
	before := func(x fn.Expr, places int) fn.Expr {
		key := neighbour{x, places}
		if h.nearby[key] == nil {
			h.nearby[key] = h.frame.Over(h.call.name.Text, fn.Lag(x, places), series, program.Ascending(time), nil)
		}
		return h.nearby[key]
	}
	var branches []fn.When
	for places := n; places > 0; places-- {
		branches = append(branches, fn.When{Test: fn.Eq(before(time, places), wanted), Then: before(h.own, places)})
	}
	return fn.Case(fn.Null, branches...)
}
