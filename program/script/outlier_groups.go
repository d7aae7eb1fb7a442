package script

import (
	"fmt"
	"math"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/outlier"
	"github.com/editgo/edit-go/program"
)

// Hidiroglou-Berthelot and sigma gap, as Statistics Canada's Banff defines them.
// Each is a few aggregates and joins, none of which sorts the records.

// An admission says which records of a group are used, and how many it needs.
type admission struct {
	negative, zero bool
	fewest         int
}

func (c *outlierCall) admission(fewest int) admission {
	return admission{c.flag("accept_negative", false), c.flag("accept_zero", true), c.count("min_obs", 10, fewest, math.MaxInt32)}
}

// tested returns the value or ratio that is tested, or null for a record that takes no part.
func (c *outlierCall) tested(s admission) fn.Expr {
	if len(c.args) == 2 {
		return outlier.Ratio(c.args[0], c.args[1])
	}
	return outlier.Accepted(c.args[0], s.negative, s.zero)
}

// census returns the groups, their aggregate, and whether each has enough values of z to be judged.
func (c *outlierCall) census(j *judgement, s admission, z fn.Expr) (g *groups, aggregate *program.Aggregate, usable, judged fn.Expr) {
	records := c.scope.frame.Rel
	g, aggregate = groupBy(records, c.keys)
	usable = aggregate.Reduce("usable", fn.CountOf(z, records.Size().Most))
	judged = fn.Compare(usable, fn.GreaterOrEqual, fn.Int(s.fewest))

	// With no BY there is a group even when there are no records.
	size := aggregate.Reduce("records", fn.CountWhere(fn.True, records.Size().Most))
	j.groups, j.row = aggregate, aggregate.Reduce("record", fn.MinOf(c.scope.dataset.Row))
	j.warning = program.Check{
		Message:   fmt.Sprintf("the group is too small for %s to judge: it needs %d usable records", c.method.name, s.fewest),
		Condition: fn.If(fn.Or(judged, fn.Eq(size, fn.Int(0))), fn.True, fn.Null),
		Keys:      c.keyText(g.keys), Values: fn.Listing(fn.Labelled{Label: "usable", Value: usable}),
	}
	return g, aggregate, usable, judged
}

// outside is true where z is beyond a bound on a side that is tested, and otherwise false.
func outside(z, lower, upper fn.Expr, side string) fn.Expr {
	left, right := fn.And(fn.Bool(side != "RIGHT"), outlier.Below(z, lower)), fn.And(fn.Bool(side != "LEFT"), outlier.Below(upper, z))
	return fn.IsTrue(fn.Or(left, right))
}

// effects are the figures of Hidiroglou-Berthelot.
type effects struct {
	// judged has the groups that are judged, each with its quartiles and its median ratio.
	judged                 groups
	quartiles, medianRatio fn.Expr
}

func hidirogluBerthelot(c *outlierCall) fn.Expr {
	limit, side, s := outlier.Number(c.positive("limit", 4)), c.choice("side", "BOTH", "LEFT", "RIGHT"), c.admission(3)
	floor := c.number("mdm", 0.05, "0 or more", func(f float64) bool { return f >= 0 })
	exponent := c.number("exponent", 0, "from 0 to 1", func(f float64) bool { return f >= 0 && f <= 1 })
	e := judge(c, []any{s, exponent}, func(j *judgement) effects { return c.effects(j, s, exponent) })

	// Each call works out its own bounds, for the groups, and only then joins them to the records.
	g, columns := e.judged.copy(e.quartiles, e.medianRatio)
	quartile := func(n int) fn.Expr { return g.Let("quartile", outlier.Quartile(columns[0], n)) }
	first, median, third := quartile(1), quartile(2), quartile(3)
	reach := func(distance fn.Expr) fn.Expr {
		return fn.Mul(limit, fn.List{distance, fn.Abs(fn.Mul(outlier.Number(floor), median))}.Max())
	}
	lower, upper := g.Let("lower", fn.Sub(median, reach(fn.Sub(median, first)))), g.Let("upper", fn.Add(median, reach(fn.Sub(third, median))))
	// A value on a bound passes. A quartile's rounding is multiplied with the distance to it.
	margin := outlier.Margin(fn.Mul(fn.Add(limit, fn.Int(1)), fn.Add(fn.Abs(first), fn.Abs(third))))
	lowest, highest := g.Let("lowest", fn.Sub(lower, margin)), g.Let("highest", fn.Add(upper, margin))
	frame := c.scope.frame
	frame.Rel = g.onto(frame.Rel, c.keys)

	effect := frame.Let("effect", c.effect(s, columns[1], exponent))
	switch c.function {
	case "hbScore":
		return fn.Strict(effect, median)
	case "hbLower":
		return fn.Strict(lower, effect)
	case "hbUpper":
		return fn.Strict(upper, effect)
	}
	plot := bounded(effect, lower, upper, side)
	if plot.Outlier = outside(effect, lowest, highest, side); len(c.args) == 2 {
		plot.Measure = "hbScore"
	}
	return c.plotted(plot)
}

// effect returns what Hidiroglou-Berthelot compares with its bounds.
func (c *outlierCall) effect(s admission, medianRatio fn.Expr, exponent float64) fn.Expr {
	if len(c.args) == 1 {
		return c.tested(s)
	}
	return outlier.Effect(c.tested(s), medianRatio, c.args[0], c.args[1], exponent)
}

func (c *outlierCall) effects(j *judgement, s admission, exponent float64) effects {
	records, z, medianRatio := c.scope.frame.Rel, c.tested(s), fn.Null
	census, aggregate, _, judged := c.census(j, s, z)
	if len(c.args) == 2 {
		medianRatio = aggregate.Reduce("median", outlier.MedianOf(z))
		records = census.onto(records, c.keys)
	}

	// The padding of each group also brings its median ratio, and whether it is judged.
	padding := program.NewExpand(program.NewFilter(census.Rel, judged), "padding", outlier.Padding())
	effect, median, isJudged := program.NewColumn("effect", format.Type{}), program.NewColumn("median", format.Type{}), program.NewColumn("judged", format.Type{})
	columns, keys := []*program.Column{effect, median, isJudged}, program.DefineAll(c.keys)
	for _, key := range keys {
		columns = append(columns, key.Column)
	}
	g, spread := groupBy(program.NewUnion(columns, []program.Rel{records, padding}, [][]fn.Expr{
		append([]fn.Expr{c.effect(s, medianRatio, exponent), fn.Null, fn.Null}, c.keys...),
		append([]fn.Expr{padding.Column, medianRatio, fn.True}, census.keys...),
	}), program.Columns(keys))
	g.Rel = program.NewFilter(g.Rel, spread.Reduce("judged", fn.MaxOf(isJudged)))
	return effects{*g, spread.Reduce("quartiles", outlier.QuartilesOf(effect)), spread.Reduce("median", fn.MaxOf(median))}
}

// A gapSearch is the settings of sigma gap.
type gapSearch struct {
	admission
	limit, centile float64
	sigma          string
}

// cuts are the figures of sigma gap: the values, and the inner ends of the first wide gap on each side.
type cuts struct{ z, lower, upper fn.Expr }

func sigmaGap(c *outlierCall) fn.Expr {
	if c.options["limit"] == nil {
		c.Errorf(c.call.span(), "sigmaGap needs a limit, as in sigmaGap(VALUE, limit: 1.5)")
	}
	side := c.choice("side", "BOTH", "LEFT", "RIGHT")
	usual, least := 0.0, 0.0
	if side == "BOTH" {
		usual = 75
	}
	if side == "BOTH" && (c.options["side"] == nil || c.option("side", format.String) != nil) {
		least = 50 // a parameter may yet choose one side
	}
	search := gapSearch{c.admission(5), c.positive("limit", 1), usual, c.choice("sigma", "MAD", "STD")}
	search.centile = c.number("start_centile", usual, fmt.Sprintf("from %v to below 100", least), func(f float64) bool { return f >= least && f < 100 })
	found := judge(c, search, func(j *judgement) cuts { return c.cuts(j, search) })
	plot := bounded(found.z, found.lower, found.upper, side)
	plot.Outlier = outside(found.z, found.lower, found.upper, side)
	return c.plotted(plot)
}

// cuts finds the gaps between buckets that are too narrow to hold one, so only the buckets are sorted.
func (c *outlierCall) cuts(j *judgement, s gapSearch) cuts {
	const madScale = 1.4826 // makes it the standard deviation of a normal distribution
	frame, z := c.scope.frame, c.tested(s.admission)
	g, aggregate, usable, judged := c.census(j, s.admission, z)
	var sigma fn.Expr
	if s.sigma == "STD" {
		sigma = aggregate.Reduce("sigma", outlier.DeviationOf(z))
	} else {
		distance := outlier.Distance(z, aggregate.Reduce("median", outlier.MedianOf(z)))
		g, aggregate = groupBy(g.onto(frame.Rel, c.keys), c.keys)
		sigma = fn.Mul(outlier.Number(madScale), aggregate.Reduce("mad", outlier.MedianOf(distance)))
		usable = aggregate.Reduce("usable", fn.MaxOf(usable))
		judged = fn.Compare(usable, fn.GreaterOrEqual, fn.Int(s.fewest))
	}
	g.Rel = program.NewFilter(g.Rel, judged)
	gap := g.Let("gap", fn.Mul(outlier.Number(s.limit), sigma))
	// The walk to the right starts after this many values, and that to the left before as many.
	start := g.Let("start", fn.Floor(fn.Div(fn.Mul(fn.Add(usable, fn.Int(1)), outlier.Number(s.centile)), fn.Int(100))))
	mirrored := g.Let("mirrored", fn.Sub(usable, start))
	width := g.Let("width", fn.Mul(gap, outlier.Number(0.99)))

	// The records that take no part make a last bucket, whose bounds are null.
	records := program.Frame{Rel: g.onto(frame.Rel, c.keys)}
	value := records.Let("value", z)
	buckets, bucket := groupBy(records.Rel, append([]fn.Expr{outlier.Bucket(value, width)}, c.keys...))
	least, size := bucket.Reduce("least", fn.MinOf(value)), bucket.Reduce("records", fn.CountWhere(fn.True, records.Rel.Size().Most))
	inOrder := func(name string, call fn.Expr) fn.Expr {
		return buckets.Over(name, call, buckets.keys[1:], program.Ascending(least), nil)
	}
	ofGroup := func(x fn.Expr) fn.Expr { return bucket.Reduce("shared", fn.AnyOf(x)) }
	previous := inOrder("previous", outlier.Previous(bucket.Reduce("greatest", fn.MaxOf(value))))
	before := fn.Sub(inOrder("running", outlier.RunningTotal(size)), size)
	margin := outlier.Margin(fn.Mul(outlier.Number(1+s.limit), fn.Add(fn.Abs(least), fn.Abs(previous))))
	wide := outlier.Below(fn.Total(previous, ofGroup(gap), margin), least)

	found, ends := groupBy(program.NewFilter(buckets.Rel, wide), buckets.keys[1:])
	lower := ends.Reduce("lower", fn.MaxOf(fn.If(fn.Compare(before, fn.LessOrEqual, ofGroup(mirrored)), least, fn.Null)))
	upper := ends.Reduce("upper", fn.MinOf(fn.If(fn.Compare(before, fn.GreaterOrEqual, ofGroup(start)), previous, fn.Null)))
	frame.Rel = found.onto(frame.Rel, c.keys)
	return cuts{frame.Let("value", z), lower, upper}
}
