package vtl

import (
	"maps"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A hierarchy is a hierarchical ruleset applied to a dataset.
type hierarchy struct {
	*lowering
	call    *syntax.RulesetCall
	ruleset *syntax.Ruleset
	// model is the operand. In data, its components have fixed places.
	model, data *dataset
	// The places in data are those of the other identifiers, then these, then those of the viral attributes.
	codeAt, valueAt, variablesAt int

	codes map[*syntax.Name]fn.Expr
	// known has the code items of the ruleset's value domain, if that is enumerated.
	known map[string]bool
	// definitions has the equations of each code item, and levels how far it is above the operand's items.
	definitions map[string][]int
	levels      map[string]int
	// computed has what the equations of each level give, with the components of data.
	computed map[int]*dataset
}

func (l *lowering) newHierarchy(e *syntax.RulesetCall, d *dataset, r *syntax.Ruleset, variables components, s *scope) *hierarchy {
	if r.OnDomains && e.Rule == nil {
		l.fail(e, "%s is defined on a value domain, so %s needs rule and the identifier to apply it to", r.Name, e.Operator)
	}
	at := l.associate(e, d, r, r.Subject, e.Rule, s, format.Identifier)
	m := l.onlyMeasure(e.Dataset, d, e.Operator)
	m.value = l.convert(e.Dataset, m.value, number, e.Operator+" on "+m.name)
	others := d.components.without(at).with(format.Identifier)
	carried := make(components, len(variables))
	for i, v := range variables {
		carried[i] = component{name: "#" + r.Variables[i].Alias.Text, role: format.Attribute, value: v.value}
	}
	h := &hierarchy{
		lowering: l, call: e, ruleset: r, model: d, data: d.having(others, components{d.components[at], m}, carried, d.viral()),
		codeAt: len(others), valueAt: len(others) + 1, variablesAt: len(others) + 2,
		codes: map[*syntax.Name]fn.Expr{}, definitions: map[string][]int{}, levels: map[string]int{}, computed: map[int]*dataset{},
	}
	h.data.row = nil
	if domain, ok := l.domains.find(r.Subject); ok && r.OnDomains && domain.Values != nil {
		h.known = map[string]bool{}
		for _, value := range domain.Values {
			h.known[format.Text(value)] = true
		}
	}
	for i, rule := range r.Rules {
		h.resolve(rule.Left)
		for _, term := range rule.Right {
			h.resolve(term.Code)
		}
		if rule.Relation == "=" {
			h.definitions[h.key(rule.Left)] = append(h.definitions[h.key(rule.Left)], i)
		}
	}
	return h
}

// resolve reads a code item as a value of the rule's identifier.
func (h *hierarchy) resolve(code *syntax.Name) {
	id := h.data.components[h.codeAt]
	value, err := format.Parse(id.kind(), code.Text)
	if err != nil {
		h.fail(code, "%v, as the values of %s are", err, id.name)
	}
	if h.codes[code] = fn.Constant(id.kind(), value); h.known != nil && !h.known[h.key(code)] {
		h.fail(code, "%s is not a code item of %s", code, h.ruleset.Subject)
	}
}

func (h *hierarchy) key(code *syntax.Name) string {
	return format.Text(h.codes[code].(*fn.Literal).Value)
}

// level returns 0 for an item that no equation defines, and otherwise one more than for any that it is made of.
func (h *hierarchy) level(code *syntax.Name) int {
	const pending = -1
	key := h.key(code)
	if level, ok := h.levels[key]; level == pending {
		h.fail(code, "the rules of %s have a cycle: %s is computed from itself", h.ruleset.Name, code)
	} else if ok {
		return level
	}
	h.levels[key] = pending
	level := 0
	for _, i := range h.definitions[key] {
		level = max(level, 1)
		for _, term := range h.ruleset.Rules[i].Right {
			if h.key(term.Code) != key {
				level = max(level, h.level(term.Code)+1)
			}
		}
	}
	h.levels[key] = level
	return level
}

// operand stands for the operand among the levels that an item can be taken from.
const operand = 0

// sources returns where an item of a rule is taken from, the preferred place first.
func (h *hierarchy) sources(rule *syntax.Rule, code *syntax.Name) []int {
	isOwn := rule.Relation == "=" && h.key(code) == h.key(rule.Left)
	switch input := h.call.Input; {
	case input == "dataset" || input == "" && h.call.Operator != "hierarchy" || isOwn || h.level(code) == operand:
		return []int{operand}
	case input == "dataset_priority":
		return []int{operand, h.level(code)}
	case input == "rule_priority":
		return []int{h.level(code), operand}
	}
	return []int{h.level(code)}
}

// computeLevels works out the equations, level by level. Those with the same left side are added up.
func (h *hierarchy) computeLevels() (parts []*dataset) {
	byLevel := map[int][]int{}
	for i, rule := range h.ruleset.Rules {
		if rule.Relation != "=" {
			continue
		}
		if level := h.level(rule.Left); h.call.Input == "dataset" {
			byLevel[1] = append(byLevel[1], i)
		} else {
			byLevel[level] = append(byLevel[level], i)
		}
	}
	for _, level := range slices.Sorted(maps.Keys(byLevel)) {
		b := h.balance(byLevel[level], false)
		produced := b.produced
		if h.call.Mode == "non_zero" {
			produced = fn.And(produced, fn.Not(fn.Same(b.right, fn.Int(0))))
		}
		d := h.named(b.where(fn.And(b.when, produced)), b.rule, byLevel[level])
		d.components[h.valueAt].value = b.right
		if slices.ContainsFunc(byLevel[level], func(i int) bool { return len(h.definitions[h.key(h.ruleset.Rules[i].Left)]) > 1 }) {
			d = h.addedUp(d)
		}
		h.computed[level] = d.settled("")
		parts = append(parts, h.computed[level])
	}
	return parts
}

// named returns d with the left code item of each row's rule as its identifier.
func (h *hierarchy) named(d *dataset, rule fn.Expr, rules []int) *dataset {
	rows := make([][]fn.Expr, len(rules))
	for i, r := range rules {
		rows[i] = []fn.Expr{fn.Int(r), h.codes[h.ruleset.Rules[r].Left]}
	}
	d, left := lookUpRow(d, rule, rows, "item")
	d = d.having(d.components)
	d.components[h.codeAt].value = left[0]
	return d
}

func (h *hierarchy) addedUp(d *dataset) *dataset {
	g := newGrouping(d, d.components[:h.valueAt])
	r, m := g.reducer(), d.components[h.valueAt]
	sum := fn.If(fn.Eq(r.Aggregate("count", m.value), r.Aggregate("count", nil)), r.Aggregate("sum", m.value), fn.Null)
	return g.dataset(components{m.holding(sum)}, h.carried(d, g, fn.False))
}

// carried returns the variables and the viral attributes of d for each group.
// A variable has the value of the row that is preferred, or else the greatest.
func (h *hierarchy) carried(d *dataset, g *grouping, preferred fn.Expr) components {
	r, variables := g.reducer(), slices.Clone(h.variables(d))
	for i, c := range variables {
		if variables[i].value = r.Aggregate("max", c.value); preferred != fn.False {
			variables[i].value = fn.Coalesce(r.Aggregate("max", fn.If(preferred, c.value, fn.Null)), variables[i].value)
		}
	}
	return append(variables, h.reduceViral(h.call, d.viral(), r)...)
}

func (h *hierarchy) variables(d *dataset) components {
	return d.components[h.variablesAt : h.variablesAt+len(h.ruleset.Variables)]
}

// inModelOrder returns the identifiers and the measure of d as the operand has them, and its viral attributes.
func (h *hierarchy) inModelOrder(d *dataset) *dataset {
	ids := h.model.identifiers()
	for i, c := range ids {
		ids[i] = d.components.named(c.name)
	}
	return d.having(ids, components{d.components[h.valueAt]}, d.viral())
}

func (h *hierarchy) compute() *dataset {
	parts := h.computeLevels()
	if parts == nil {
		h.fail(h.call.Ruleset, "%s has no rule with =, so it computes nothing", h.ruleset.Name)
	}
	result := h.inModelOrder(union(parts...))
	if h.call.Output == "all" {
		return h.leftmost(h.call, result, h.inModelOrder(h.data))
	}
	return result
}

func (h *hierarchy) check() *dataset {
	if h.call.Input == "dataset_priority" {
		h.computeLevels()
	}
	var rules []int
	checks, relations := make([]program.Check, len(h.ruleset.Rules)), map[string]bool{}
	for i, rule := range h.ruleset.Rules {
		checks[i] = h.newCheck(ruleName(h.ruleset, i), h.model, rule, rule.Outcome, []string{h.data.components[h.valueAt].name})
		if only := rule.Right[0]; len(rule.Right) > 1 || rule.Relation != "=" || only.Negative || h.key(only.Code) != h.key(rule.Left) {
			rules, relations[rule.Relation] = append(rules, i), true
		}
	}
	if rules == nil {
		h.fail(h.call.Ruleset, "the rules of %s only equate items with themselves, so they check nothing", h.ruleset.Name)
	}
	b := h.balance(rules, true)
	var comparisons []fn.When
	for _, relation := range slices.Sorted(maps.Keys(relations)) {
		comparisons = append(comparisons, fn.When{Test: relationCode(relation), Then: fn.Compare(b.left, fn.Relation(relation), b.right)})
	}
	holds := comparisons[0].Then
	holds = fn.Switch(b.relation, holds, comparisons[1:]...)

	d := b.where(b.produced).having(b.components, components{
		measure("#rule", b.rule), measure("#outcome", implies(b.when, holds)), measure("imbalance", fn.If(b.when, fn.Sub(b.left, b.right), fn.Null)),
	})
	d.components[h.valueAt].value = b.left
	ruleAt, weight := len(b.components), fn.Int(1)
	if d = d.settled(""); h.call.Output == "" || h.call.Output == "invalid" {
		d, weight = condensed(d, ruleAt, ruleAt+1)
	}
	rule, outcome, imbalance := d.components[ruleAt].value, d.components[ruleAt+1].value, d.components[ruleAt+2:]
	panel := h.newPanel(checks...)
	panel.Examine(d.rel, rule, weight)

	d = h.inModelOrder(h.named(d, rule, rules))
	v := newVerdict(d, rule, outcome, append(d.measures(), imbalance...).listing(), d.components, imbalance)
	v.report(panel)
	return h.labelled(h.call, h.ruleset, v, imbalance)
}

func relationCode(relation string) fn.Expr {
	return fn.Int(slices.Index(strings.Fields("= <> < <= > >="), relation))
}

// condensed returns the rows of d whose outcome is not true, and one row for all
// the others of each rule, with how many rows each stands for. Little is then left to store.
func condensed(d *dataset, ruleAt, outcomeAt int) (*dataset, fn.Expr) {
	keys, open := slices.Clone(d.components), fn.Not(fn.IsTrue(d.components[outcomeAt].value))
	for i, c := range keys {
		if i != ruleAt && i != outcomeAt {
			keys[i].value = fn.If(open, c.value, fn.Null)
		}
	}
	g := newGrouping(d, keys)
	return g.dataset(), g.reducer().Aggregate("count", nil)
}
