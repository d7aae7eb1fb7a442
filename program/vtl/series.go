package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A timeline is the time series of a dataset. Each frequency makes series of its own.
type timeline struct {
	*dataset
	// at is the position of the time identifier, and others are the rest.
	at     int
	others components
	// step is the frequency of a series of dates.
	step dateStep
}

// A dateStep is so many months or days.
type dateStep struct {
	months, days int
	monthEnds    bool
}

func (t *timeline) time() fn.Expr { return t.components[t.at].value }

// length returns how long one step from x is: either its months or its days, and 0 for the other.
func (t *timeline) length(x fn.Expr) (months, days fn.Expr) {
	switch x.Type().Kind {
	case format.Date:
		return fn.Int(t.step.months), fn.Int(t.step.days)
	case format.Period:
		return fn.PeriodLength(x)
	}
	first, last, one := vtlops.FirstDay(x), vtlops.LastDay(x), fn.Int(1)
	wholeMonths := fn.And(fn.Eq(fn.DayOfMonth(first), one), fn.Eq(last, vtlops.MonthEnd(last)))
	return fn.If(wholeMonths, fn.Add(fn.Sub(vtlops.MonthNumber(last), vtlops.MonthNumber(first)), one), fn.Int(0)),
		fn.If(wholeMonths, fn.Int(0), fn.Add(fn.Elapsed(last, first), one))
}

// keys returns what tells one series from another.
func (t *timeline) keys() components {
	switch x := t.time(); x.Type().Kind {
	case format.Date:
		return t.others
	case format.Period:
		return append(slices.Clip(t.others), measure("frequency", fn.Frequency(x)))
	default:
		months, days := t.length(x)
		return append(slices.Clip(t.others), measure("months", months), measure("days", days))
	}
}

// shift returns x so many steps later.
func (t *timeline) shift(x, n fn.Expr) fn.Expr {
	months, days := t.length(x)
	move := func(n fn.Expr) fn.Expr { return fn.MoveDate(vtlops.FirstDay(x), fn.Mul(months, n), fn.Mul(days, n)) }
	switch {
	case x.Type().Kind == format.Period:
		return fn.Shift(x, n)
	case x.Type().Kind == format.Interval:
		return vtlops.Interval(move(n), fn.Shift(move(fn.Add(n, fn.Int(1))), fn.Int(-1)))
	case t.step.monthEnds:
		return vtlops.MonthEnd(move(n))
	}
	return move(n)
}

// steps returns how many steps from x the one is that a day falls in.
func (t *timeline) steps(x, day fn.Expr) fn.Expr {
	months, days := t.length(x)
	first := vtlops.FirstDay(x)
	inMonths := fn.Compare(months, fn.Greater, fn.Int(0))
	return vtlops.Quotient(fn.If(inMonths, fn.Sub(vtlops.MonthNumber(day), vtlops.MonthNumber(first)), fn.Elapsed(day, first)), fn.Add(months, days))
}

func (l *lowering) series(e *syntax.Call, s *scope) *dataset {
	d := l.dataset(e.Args[0], s, e.Operator).settled("")
	t := &timeline{dataset: d, at: l.timeIdentifier(e, d, e.Operator)}
	t.others = d.components.without(t.at).with(format.Identifier)
	if e.Operator == "flow_to_stock" || e.Operator == "stock_to_flow" {
		return l.accumulate(e, t)
	}
	if t.time().Type().Kind == format.Date {
		t.step = l.inferStep(t)
	}
	if e.Operator == "fill_time_series" {
		return l.fill(t, e.Option != "single")
	}
	result := d.having(d.components)
	result.components[t.at].value = l.inCalendar(e, t.shift(t.time(), l.constant(e.Args[1], s, integer, e.Operator)))
	return result.settled("")
}

// accumulate lowers flow_to_stock and stock_to_flow. A null stays null, and adds nothing to a stock.
func (l *lowering) accumulate(e *syntax.Call, t *timeline) *dataset {
	frame, result := &program.Frame{Rel: t.rel}, t.having(t.components)
	r := window{partition: t.keys().values(), order: program.Ascending(t.time())}.over(frame)
	l.someMeasures(e, t.dataset, e.Operator)
	for i, c := range result.components {
		if c.role != format.Measure {
			continue
		}
		if x := l.convert(e, c.value, number, e.Operator+" on "+c.name); e.Operator == "flow_to_stock" {
			result.components[i].value = fn.Strict(r.Aggregate("sum", x), x)
		} else {
			result.components[i].value = fn.Sub(x, r.Neighbour("lag", x, 1, fn.Int(0)))
		}
	}
	return result.on(frame.Rel)
}

// inferStep returns the longest frequency of which every gap within a series is a multiple.
// If no series has two dates, it is the longest whose periods all the dates start, or all end.
func (l *lowering) inferStep(t *timeline) dateStep {
	frame, x := &program.Frame{Rel: t.rel}, t.time()
	start := window{partition: t.others.values()}.over(frame).Aggregate("min", x)
	divides := func(n int, of fn.Expr) fn.Expr { return fn.Eq(fn.Mod(of, fn.Int(n)), fn.Int(0)) }
	monthEnd, gap := fn.Eq(x, vtlops.MonthEnd(x)), fn.Sub(vtlops.MonthNumber(x), vtlops.MonthNumber(start))
	sameDay := fn.Or(fn.Eq(x, fn.MoveDate(start, gap, fn.Int(0))), fn.Eq(start, fn.MoveDate(x, fn.Neg(gap), fn.Int(0))))

	// What holds for every data point.
	facts := []fn.Expr{fn.Eq(x, start), monthEnd, fn.Eq(fn.DayOfMonth(x), fn.Int(1)), sameDay, divides(7, fn.Elapsed(x, start))}
	lengths := []int{12, 6, 3, 1}
	for _, months := range lengths {
		facts = append(facts, divides(months, gap), divides(months, fn.Sub(fn.Month(x), fn.If(monthEnd, fn.Int(0), fn.Int(1)))))
	}
	for i, fact := range facts {
		facts[i] = fn.MinOf(fact)
	}
	seen := l.Observer(frame)(facts...)
	if seen == nil {
		return dateStep{days: 1}
	}
	holds := func(i int) bool { return seen[i] == true }
	lone, monthEnds, monthStarts, sameDays, weekly := holds(0), holds(1), holds(2), holds(3), holds(4)
	for i, months := range lengths {
		if apart, aligned := holds(5+2*i), holds(6+2*i); lone && aligned && (monthEnds || monthStarts) || !lone && apart && (monthEnds || sameDays) {
			return dateStep{months: months, monthEnds: monthEnds}
		}
	}
	if weekly && !lone {
		return dateStep{days: 7}
	}
	return dateStep{days: 1}
}

// fill adds the missing data points of each series, between its own limits or those of all.
func (l *lowering) fill(t *timeline, all bool) *dataset {
	x := t.time()
	g := newGrouping(t.dataset, t.keys())
	anchor := g.Reduce("anchor", fn.MinOf(x))
	first, last := vtlops.FirstDay(anchor), fn.Expr(g.Reduce("last", fn.MaxOf(vtlops.LastDay(x))))
	series := &program.Frame{Rel: g.Aggregate}
	if all {
		whole := window{}.over(series)
		first, last = whole.Aggregate("min", first), whole.Aggregate("max", last)
	}
	from := t.steps(anchor, first)
	if x.Type().Kind == format.Date {
		// A date stands for no stretch of days, so the earliest step may fall before the limit.
		from = fn.Add(from, fn.If(fn.Compare(t.shift(anchor, from), fn.Less, first), fn.Int(1), fn.Int(0)))
	}
	from = series.Let("from", from)
	span := series.Let("span", fn.Sub(t.steps(anchor, last), from))

	longest := 0
	if seen := l.Observer(series)(fn.MaxOf(span)); seen != nil && seen[0] != nil {
		longest = format.Int(seen[0])
	}
	numbers, n := upTo(longest)
	// Most series share their limits with others, and so their times, which are slow to work out.
	limits := []fn.Expr{anchor, from, span, last}
	calendars := program.NewAggregate(series.Rel, program.DefineAll(limits)...)
	shared := program.Columns(calendars.Keys)
	anchor, from, span, last = calendars.Keys[0].Column, shared[1], shared[2], shared[3]
	expected := &program.Frame{Rel: program.NewJoin(program.Inner, calendars, numbers, fn.Compare(n, fn.LessOrEqual, span))}
	time := expected.Let("time", t.shift(anchor, fn.Add(from, n)))
	times := program.NewFilter(expected.Rel, fn.Compare(vtlops.FirstDay(time), fn.LessOrEqual, last))
	blank := &dataset{rel: program.NewJoin(program.Inner, series.Rel, times, program.SameKeys(limits, shared))}
	for i, c := range t.components {
		switch {
		case i == t.at:
			c.value = time
		case c.role == format.Identifier:
			c.value = g.keys.named(c.name).value
		default:
			c.value = fn.NullOf(c.value.Type())
		}
		blank.components = append(blank.components, c)
	}
	return l.leftmost(nil, t.dataset, blank)
}

// upTo returns a relation with the numbers from 0 to at least last, made as all combinations of some digits.
func upTo(last int) (program.Rel, fn.Expr) {
	const base = 64
	var rel program.Rel
	n := fn.Int(0)
	for unit := 1; unit <= max(last, 1); unit *= base {
		var rows [][]fn.Expr
		for digit := range min(base, last/unit+1) {
			rows = append(rows, []fn.Expr{fn.Int(digit * unit)})
		}
		digits := program.NewValues([]*program.Column{program.NewColumn("step", format.Type{})}, rows)
		if n = fn.Add(n, digits.Columns[0]); rel == nil {
			rel = digits
		} else {
			rel = program.NewJoin(program.Inner, rel, digits, fn.True)
		}
	}
	return rel, n
}
