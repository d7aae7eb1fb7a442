package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A joining is one join being lowered. The name of each operand is its alias.
type joining struct {
	*lowering
	*syntax.Join
	scope    *scope
	operands []*dataset
	// keys has a component for each name on which operands are matched.
	keys components
}

func (l *lowering) join(e *syntax.Join, s *scope) *dataset {
	j := &joining{lowering: l, Join: e, scope: s}
	j.evaluateOperands()
	j.findKeys()
	j.checkDefaultRules()

	d, rest := j.operands[0], slices.Clone(j.operands[1:])
	for len(rest) > 0 {
		next := 0
		if j.Operator == "inner_join" {
			next = slices.IndexFunc(rest, func(other *dataset) bool { return len(j.common(d, other)) > 0 })
		}
		if next < 0 || j.Operator != "cross_join" && len(j.common(d, rest[next])) == 0 {
			l.fail(e, "%s has no identifier in common with the other operands of %s", rest[0], j.Operator)
		}
		d, rest = j.step(d, rest[next]), slices.Delete(rest, next, next+1)
	}
	d = j.defaultIdentifiers(d)

	for _, c := range e.Clauses {
		if c.Keyword == "apply" {
			d = j.applyToMeasures(d, c)
		} else {
			d = l.clause(d, c, s)
		}
	}
	result := d.having(d.components)
	for i := range result.components {
		result.components[i].aliases = nil
	}
	return l.distinct(e, result)
}

func (j *joining) evaluateOperands() {
	var aliases namespace[bool]
	for _, operand := range j.Operands {
		d := j.dataset(operand.Value, j.scope, j.Operator)
		alias := operand.Alias
		if name, ok := operand.Value.(*syntax.Name); ok && alias == nil {
			alias = name
		} else if alias == nil {
			alias = &syntax.Name{Node: syntax.Node{At: operand.Value.Span()}, Text: d.name}
		}
		if _, taken := aliases.find(alias); taken || alias.Text == "" && len(j.Operands) > 1 {
			j.fail(alias, "this operand needs an alias of its own, as in: as d%d", len(j.operands)+1)
		}
		aliases.add(alias.Text, true)
		if len(j.operands) > 0 || j.Operator == "full_join" {
			d = d.fresh()
		}
		d = d.having(d.components)
		for i := range d.components {
			d.components[i].aliases = []string{alias.Text}
		}
		d.name, j.operands = alias.Text, append(j.operands, d)
	}
}

func (j *joining) findKeys() {
	first, last := j.operands[0], j.operands[len(j.operands)-1]
	for _, name := range j.Using {
		j.addUsing(j.scope.actual(name))
	}
	if j.Using != nil || j.Operator == "cross_join" {
		return
	}
	for i, d := range j.operands {
		ids := d.identifiers()
		switch {
		case j.Operator == "full_join" && !ids.matches(first.identifiers()):
			j.fail(j.Join, "without using, full_join needs the same identifiers in all its operands, not %s and %s", first.identifiers(), ids)
		case j.Operator == "left_join" && i > 0 && (!first.identifiers().covers(ids) || !ids.matches(last.identifiers())):
			j.fail(j.Join, "without using, the operands of left_join after the first need the same identifiers, all of which %s has", first)
		}
		j.keys = append(j.keys, ids...)
	}
}

// addUsing adds a key. As in VTL 2.1, one operand may have it in another role than that of identifier.
func (j *joining) addUsing(name *syntax.Name) {
	if j.keys.has(name.Text) {
		j.fail(name, "%s is listed twice", name)
	}
	var found components
	for i, d := range j.operands {
		positions := d.matching(&syntax.Name{Text: name.Text, Exact: name.Exact})
		if positions == nil && (j.Operator == "full_join" || j.Operator == "left_join" && i == 0) {
			j.noComponent(d, name)
		} else if positions == nil {
			continue
		}
		c := d.components[positions[0]]
		mayDiffer := j.Operator == "inner_join" && len(found.with(format.Identifier)) == len(found) || j.Operator == "left_join" && i == 0
		if found = append(found, c); c.role != format.Identifier && !mayDiffer {
			j.fail(name, "%s must be an identifier of %s", name, d)
		}
	}
	if len(found) < min(2, len(j.operands)) {
		j.fail(name, "%s must be in at least two operands", name)
	}
	j.keys = append(j.keys, found[0])
}

// isKey reports whether operands are matched on c.
func (j *joining) isKey(c component) bool {
	return j.keys.has(c.name) && (j.Using != nil || c.role == format.Identifier)
}

// common returns the keys of right that left has too.
func (j *joining) common(left, right *dataset) components {
	own := slices.DeleteFunc(slices.Clone(left.components), func(c component) bool { return !j.isKey(c) })
	return slices.DeleteFunc(slices.Clone(right.components), func(c component) bool { return !j.isKey(c) || !own.has(c.name) })
}

// step joins one more operand. Keys and viral attributes appear once, and other namesakes side by side.
func (j *joining) step(left, right *dataset) *dataset {
	result, keys := left.having(left.components), j.common(left, right)
	var tests []fn.Expr
	for _, c := range right.components {
		isKey := j.isKey(c) && keys.has(c.name)
		i := slices.IndexFunc(result.components, func(own component) bool {
			return components{own}.has(c.name) && (isKey && j.isKey(own) || own.role == format.ViralAttribute && c.role == own.role)
		})
		if i < 0 {
			result.components = append(result.components, c)
			continue
		}
		own := &result.components[i]
		own.aliases = slices.Concat(own.aliases, c.aliases)
		if !isKey {
			own.value = j.combine(j.Join, *own, c)
			continue
		}
		tests = append(tests, j.agree(j.Join, components{*own}, components{c}))
		if j.Operator == "full_join" {
			own.value = fn.Coalesce(own.value, c.value)
		} else if c.role != format.Identifier {
			own.role = c.role
		}
	}
	kind := program.Inner
	switch j.Operator {
	case "full_join":
		kind = program.Full
	case "left_join":
		if kind = program.Left; keys.covers(right.identifiers()) {
			kind = program.Lookup
		}
	}
	result.rel = program.NewJoin(kind, left.rel, right.rel, fn.And(tests...))
	return result
}

// mayBeNull reports whether c is an identifier that an outer join leaves null where its operand has no match.
func (j *joining) mayBeNull(c component) bool {
	outer := j.Operator == "full_join" || j.Operator == "left_join" && c.aliases[0] != j.operands[0].name
	return outer && c.role == format.Identifier && !j.isKey(c)
}

// checkDefaultRules holds the rules after using to the identifiers that need them.
func (j *joining) checkDefaultRules() {
	for _, item := range j.Defaults {
		needed := slices.ContainsFunc(j.operands, func(d *dataset) bool {
			return slices.ContainsFunc(d.matching(item.Name), func(i int) bool { return j.mayBeNull(d.components[i]) })
		})
		if !needed || fn.IsNullLiteral(j.scalar(item.Value, j.scope)) {
			j.fail(item.Name, "nvl gives a value other than null to an identifier that the join can leave null, and %s is none", item.Name)
		}
	}
}

// defaultIdentifiers gives the identifiers that an outer join leaves null their values from nvl.
func (j *joining) defaultIdentifiers(d *dataset) *dataset {
	d = d.having(d.components)
	for i, c := range d.components {
		if !j.mayBeNull(c) {
			continue
		}
		var rule *syntax.Item
		for _, item := range j.Defaults {
			if slices.Contains(d.matching(item.Name), i) && (rule == nil || item.Name.Of != nil) {
				rule = &item
			}
		}
		if rule == nil {
			j.fail(j.Join, "the identifier %s of %s is not in using, so it needs nvl(%[1]s, constant) after it", c.name, c.aliases[0])
		}
		d.components[i].value = fn.Coalesce(c.value, j.coerce(rule.Value, j.scalar(rule.Value, j.scope), c.kind(), "nvl"))
	}
	return d
}

// applyToMeasures computes the expression of apply for each measure that
// the operands named in it all have, and whose type suits it.
func (j *joining) applyToMeasures(d *dataset, c *syntax.Clause) *dataset {
	operands := slices.DeleteFunc(slices.Clone(j.operands), func(operand *dataset) bool {
		return !slices.ContainsFunc(c.Operands, func(name *syntax.Name) bool { return name.Is(operand.name) })
	})
	if len(operands) == 0 {
		operands = j.operands
	}
	var made components
	var replaced []int
	var unsuited *scope
	frame := &program.Frame{Rel: d.rel}
	for _, m := range operands[0].measures() {
		if slices.ContainsFunc(operands, func(other *dataset) bool { return !other.measures().has(m.name) }) {
			continue
		}
		s, namesakes := &scope{data: d, closed: true, frame: frame, bound: j.scope.bound.clone()}, d.matching(&syntax.Name{Text: m.name})
		for _, i := range namesakes {
			s.bound.replace(d.components[i].aliases[0], d.components[i].value)
		}
		if j.succeeds(func() { made = append(made, measure(m.name, j.scalar(c.Value, s))) }) {
			replaced = append(replaced, namesakes...)
		} else if unsuited == nil {
			unsuited = s
		}
	}
	if made == nil && unsuited != nil {
		j.scalar(c.Value, unsuited) // for its mistake
	}
	if made == nil {
		j.failShape(c, "apply needs a measure that all the operands have")
	}
	return d.on(frame.Rel).having(d.components.without(replaced...), made)
}
