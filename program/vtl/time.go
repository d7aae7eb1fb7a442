package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

func dateDifference(c *invocation) fn.Expr {
	return fn.Abs(fn.Elapsed(vtlops.LastDay(c.args[1]), vtlops.LastDay(c.args[0])))
}

func dateAdd(c *invocation) fn.Expr {
	day, n, unit := vtlops.LastDay(c.args[0]), c.args[1], c.args[2]
	if letter, ok := fn.ValueOf[string](unit); ok && letter == "Y" {
		unit = fn.Str("A")
	}
	months, days := vtlops.CalendarLength(c.defuse(c.coerce(c.at, unit, duration, "dateadd"), &c.hazards))
	return c.inCalendar(c.at, fn.MoveDate(day, fn.Mul(months, n), fn.Mul(days, n)), c.args...)
}

// inCalendar returns a time that was moved, and stops the run where that has left it null.
func (l *lowering) inCalendar(at syntax.Expr, moved fn.Expr, operands ...fn.Expr) fn.Expr {
	return l.guard(at, moved, fn.Strict(fn.IsNull(moved), operands...), "the result is outside the years 1 to 9999")
}

func daysTo(split func(days fn.Expr) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr { return split(c.atLeast(0, 0, "the days")) }
}

// timeIdentifier returns the position of the one identifier that is a time.
func (l *lowering) timeIdentifier(at syntax.Expr, d *dataset, operator string) int {
	found := slices.DeleteFunc(d.identifiersBesides(nil), func(i int) bool { return !isTime(d.components[i].kind()) })
	if len(found) != 1 {
		l.fail(at, "%s needs exactly one identifier that is a Date, TimePeriod or Time, and %s has %d", operator, d, len(found))
	}
	return found[0]
}

// periodIdentifier returns the value of the one identifier that is a period.
func (l *lowering) periodIdentifier(e *syntax.Call, d *dataset) fn.Expr {
	found := slices.DeleteFunc(d.identifiers(), func(c component) bool { return c.kind() != format.Period })
	if len(found) != 1 {
		l.fail(e, "%s needs exactly one identifier that is a TimePeriod, and %s has %d", e.Operator, d, len(found))
	}
	return found[0].value
}

func (l *lowering) periodIndicator(e *syntax.Call, s *scope) value {
	if len(e.Args) == 0 {
		if s.data == nil {
			l.fail(e, "outside a clause, period_indicator needs an operand")
		}
		return vtlops.Indicator(l.periodIdentifier(e, s.data))
	}
	v := l.eval(e.Args[0], s)
	if d, ok := v.(*dataset); ok {
		return l.distinct(e, d.having(d.identifiers(), components{defaultMeasure(vtlops.Indicator(l.periodIdentifier(e, d)))}, d.viral()))
	}
	return vtlops.Indicator(l.convert(e.Args[0], v.(fn.Expr), format.Period, e.Operator))
}

func (l *lowering) timeAgg(e *syntax.Call, s *scope) value {
	if e.Args[2] != nil {
		coarsen := func(c *invocation) fn.Expr { return l.coarsen(e, c.args[0], s) }
		result := l.apply(e, e.Operator, operator{of(anyTime), 1, timeMeasures, coarsen}, e.Args[2:], s)
		if d, ok := result.(*dataset); ok {
			l.onlyMeasure(e, d, e.Operator)
		}
		return result
	}
	if s.data == nil {
		l.fail(e, "outside a clause, time_agg needs an operand")
	}
	return l.coarsen(e, s.data.components[l.timeIdentifier(e, s.data, e.Operator)].value, s)
}

// frequency returns the letter that an argument of time_agg gives, and its rank from the longest.
func (l *lowering) frequency(e syntax.Expr, s *scope) (letter, rank fn.Expr) {
	letter = l.scalar(e, &scope{bound: s.bound})
	if letter.Type().Kind != duration {
		letter = l.convert(e, letter, text, "time_agg")
	}
	letter = fn.Text(letter)
	if constant, ok := fn.ValueOf[string](letter); ok {
		i := slices.IndexFunc(fn.Frequencies, func(f string) bool { return f == constant || format.ISODuration(f) == constant })
		if i < 0 {
			l.fail(e, "a frequency is one of A, S, Q, M, W and D, not %q", constant)
		}
		letter = fn.Str(fn.Frequencies[i])
	}
	return letter, vtlops.FrequencyRank(letter)
}

// coarsen returns the time of a longer frequency that x is in. A week is in the one that has its last day.
func (l *lowering) coarsen(e *syntax.Call, x fn.Expr, s *scope) fn.Expr {
	const tooFine = "time_agg converts only to a longer frequency"
	letter, rank := l.frequency(e.Args[0], s)
	if e.Args[1] != nil {
		_, from := l.frequency(e.Args[1], s)
		x = l.guard(e, x, fn.Compare(from, fn.Less, rank), tooFine)
	}
	period := fn.PeriodOf(vtlops.LastDay(x), letter)
	switch kind := x.Type().Kind; {
	case kind == format.Period:
		return l.guard(e, period, fn.Compare(vtlops.FrequencyRank(fn.Frequency(x)), fn.Less, rank), tooFine+", and cannot convert ", x)
	case kind == format.Interval:
		return l.guard(e, vtlops.AsInterval(period), fn.Compare(vtlops.FirstDay(x), fn.Less, fn.FirstDay(period)), tooFine+", and cannot convert ", x)
	case e.Option == "first":
		return fn.FirstDay(period)
	}
	return fn.LastDay(period)
}
