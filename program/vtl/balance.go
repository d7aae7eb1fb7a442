package vtl

import (
	"maps"
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A balance has a row for a hierarchical rule and a combination of the other identifiers.
// Its components are those of the hierarchy's data, with no code item and no value yet.
type balance struct {
	*dataset
	rule, relation fn.Expr
	left, right    fn.Expr
	// when is the rule's condition, and produced whether the mode gives the row.
	when, produced fn.Expr
}

// An item is one use of a code item in a rule. Its sign is 0 on the left.
type item struct {
	rule, sign int
	code       *syntax.Name
	when       syntax.Expr
}

// The components that follow those of the data in the members of rules.
const (
	memberItem = iota
	memberRule
	memberSign
	memberRank
)

// balance adds up both sides of some rules, or only the right, in one join and one grouping whatever their number.
func (h *hierarchy) balance(rules []int, withLeft bool) *balance {
	var items []item
	for _, i := range rules {
		rule := h.ruleset.Rules[i]
		if withLeft {
			items = append(items, item{rule: i, code: rule.Left})
		}
		for _, term := range rule.Right {
			if items = append(items, item{i, 1, term.Code, term.When}); term.Negative {
				items[len(items)-1].sign = -1
			}
		}
	}
	members := h.members(items)
	if strings.HasPrefix(h.call.Mode, "always") {
		members = union(members, h.placeholders(rules))
	}
	own := members.components[len(h.data.components):].values()
	x, isLeft := members.components[h.valueAt].value, fn.Eq(own[memberSign], fn.Int(0))
	if !withLeft {
		isLeft = fn.False
	}

	g := newGrouping(members, append(slices.Clone(members.components[:h.codeAt]), measure("#rule", own[memberRule])))
	r := g.reducer()
	b := &balance{rule: g.keys[h.codeAt].value, dataset: &dataset{rel: g.Aggregate, components: slices.Concat(
		g.keys[:h.codeAt], components{h.data.components[h.codeAt].holding(fn.Null), h.data.components[h.valueAt].holding(fn.Null)},
		h.carried(members, g, isLeft))}}
	needed := h.describe(b, rules)

	count := func(test fn.Expr) fn.Expr { return r.Reduce(fn.CountWhere(test, r.Most)) }
	found, onRight := fn.IsNotNull(own[memberSign]), fn.Compare(own[memberSign], fn.NotEqual, fn.Int(0))
	signs := []fn.When{{Test: fn.Int(1), Then: x}}
	if slices.ContainsFunc(items, func(it item) bool { return it.sign < 0 }) {
		signs = append(signs, fn.When{Test: fn.Int(-1), Then: fn.Neg(x)})
	}
	term := fn.Switch(own[memberSign], fn.Null, signs...)
	sum, known := fn.Coalesce(r.Aggregate("sum", term), fn.Int(0)), r.Aggregate("count", term)
	b.left = r.Aggregate("max", fn.If(isLeft, x, fn.Null))
	if strings.HasSuffix(h.call.Mode, "zero") {
		needed, b.left = count(onRight), fn.If(fn.Eq(count(isLeft), fn.Int(0)), fn.Int(0), b.left)
	}
	b.right = fn.If(fn.Eq(known, needed), sum, fn.Null)
	switch b.produced = fn.True; h.call.Mode {
	case "non_zero":
		b.produced = fn.Compare(count(fn.And(found, fn.Not(fn.Same(x, fn.Int(0))))), fn.Greater, fn.Int(0))
	case "", "non_null":
		if b.produced = fn.IsNotNull(b.right); withLeft {
			b.produced = fn.And(b.produced, fn.IsNotNull(b.left))
		}
	}
	return b
}

// describe gives b each rule's relation and condition, and returns how many items its right side has there.
func (h *hierarchy) describe(b *balance, rules []int) (terms fn.Expr) {
	s := ruleScope(h.ruleset, h.variables(b.dataset), &program.Frame{Rel: b.rel})
	var rows [][]fn.Expr
	var whens, absent []fn.When
	for _, i := range rules {
		rule := h.ruleset.Rules[i]
		rows = append(rows, []fn.Expr{fn.Int(i), relationCode(rule.Relation), fn.Int(len(rule.Right))})
		if rule.When != nil {
			whens = append(whens, fn.When{Test: fn.Int(i), Then: h.guarded(rule.When, s)})
		}
		var left []fn.Expr
		for _, term := range rule.Right {
			if term.When != nil {
				left = append(left, fn.If(h.guarded(term.When, s), fn.Int(0), fn.Int(1)))
			}
		}
		if left != nil {
			absent = append(absent, fn.When{Test: fn.Int(i), Then: fn.Total(left...)})
		}
	}
	var facts []fn.Expr
	b.dataset, facts = lookUpRow(b.dataset, b.rule, rows, "relation", "terms")
	b.relation, b.when = facts[0], fn.Switch(b.rule, fn.True, whens...)
	return fn.Sub(facts[1], fn.Switch(b.rule, fn.Int(0), absent...))
}

// members returns the data points that take part in rules, once for each item that they stand for.
func (h *hierarchy) members(items []item) *dataset {
	bySource, hasChoice := map[int][][]fn.Expr{}, false
	for i, it := range items {
		for rank, source := range h.sources(h.ruleset.Rules[it.rule], it.code) {
			bySource[source] = append(bySource[source], []fn.Expr{h.codes[it.code], fn.Int(i), fn.Int(it.rule), fn.Int(it.sign), fn.Int(rank)})
			hasChoice = hasChoice || rank > 0
		}
	}
	var parts []*dataset
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		d := h.computed[source]
		if source == operand {
			d = h.data
		}
		rel, c := constants(bySource[source], "code", "item", "rule", "sign", "rank")
		code, uses := d.components[h.codeAt].value, &program.Frame{Rel: rel}
		on := fn.Eq(code, uses.Let("code", fn.Like(c[0], code)))
		parts = append(parts, d.on(program.NewJoin(program.Inner, d.rel, uses.Rel, on)).having(d.components, memberComponents(c[1:]...)))
	}
	members := union(parts...)
	own := members.components[len(h.data.components):].values()

	s := ruleScope(h.ruleset, h.variables(members), &program.Frame{Rel: members.rel})
	var conditions []fn.When
	for i, it := range items {
		if it.when != nil {
			conditions = append(conditions, fn.When{Test: fn.Int(i), Then: h.guarded(it.when, s)})
		}
	}
	if members = members.where(fn.Switch(own[memberItem], fn.True, conditions...)); !hasChoice {
		return members
	}
	// An item is taken from the first of its sources that has a value for it.
	frame, x := &program.Frame{Rel: members.rel}, members.components[h.valueAt].value
	choice := window{partition: append(members.components[:h.codeAt].values(), own[memberItem]), order: program.Ascending(fn.IsNull(x), own[memberRank])}
	place := choice.over(frame).Rank()
	return members.on(frame.Rel).where(fn.Eq(place, fn.Int(1)))
}

func memberComponents(values ...fn.Expr) components {
	return components{measure("#item", values[memberItem]), measure("#rule", values[memberRule]), measure("#sign", values[memberSign]), measure("#rank", values[memberRank])}
}

// placeholders returns a member with no sign and no value for each rule and combination of the other identifiers.
func (h *hierarchy) placeholders(rules []int) *dataset {
	g := newGrouping(h.data, h.data.components[:h.codeAt])
	blank := slices.Clone(h.data.components)
	copy(blank, g.keys)
	for i := h.codeAt; i < len(blank); i++ {
		blank[i].value = fn.Null
	}
	for i, c := range h.variables(h.data) {
		// Only an identifier has one value for the whole combination.
		if at := slices.Index(h.data.components[:h.codeAt].values(), c.value); at >= 0 {
			blank[h.variablesAt+i].value = g.keys[at].value
		}
	}
	rows := make([][]fn.Expr, len(rules))
	for i, rule := range rules {
		rows[i] = []fn.Expr{fn.Int(rule)}
	}
	rel, rule := constants(rows, "rule")
	groups := program.NewFilter(g.Aggregate, fn.Compare(g.reducer().Aggregate("count", nil), fn.Greater, fn.Int(0)))
	return &dataset{rel: program.NewJoin(program.Inner, groups, rel, fn.True), components: append(blank, memberComponents(fn.Null, rule[0], fn.Null, fn.Null)...)}
}
