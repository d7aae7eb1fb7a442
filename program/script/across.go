package script

import (
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A grouping is the BY and ORDER of a call, as columns of the scope's frame.
type grouping struct {
	// keys part the records into groups; null is a key like any other. BY ALL, or no BY, has none.
	keys   []fn.Expr
	labels []string
	// order is the ORDER field, if the call takes one.
	order program.Field
}

// keyText returns keys, which stand for the grouping's own in some relation, as a finding's KEYS shows them.
func (g grouping) keyText(keys []fn.Expr, more ...fn.Labelled) fn.Expr {
	labelled := make([]fn.Labelled, len(keys))
	for i, key := range keys {
		labelled[i] = fn.Labelled{Label: g.labels[i], Value: key}
	}
	return fn.Listing(append(labelled, more...)...)
}

// callAcross lowers e if it reaches across records, and reports whether it does.
func (l *lowering) callAcross(e *callExpr, s *scope) (fn.Expr, bool) {
	for _, f := range acrossForms {
		if strings.EqualFold(f.name, e.name.Text) {
			return f.lower(l, e, s), true
		}
	}
	if !IsBuiltIn(e.name.Text) && !l.catalogue.has(e.name.Text) && !l.functions.has(e.name.Text) {
		return nil, false
	}
	l.options(e)
	if e.across == nil {
		return nil, false
	}
	if f, ok := l.catalogue.get(e.name.Text); ok && f.Aggregates() {
		return l.aggregateBy(f, e, s), true
	}
	l.Errorf(e.across.span(), "%s takes no BY or ORDER", e.name.Text)
	return fn.Null, true
}

// across resolves the BY and ORDER of a call. ORDER is required if ordered is
// set, and otherwise refused. It reports false after a mistake.
func (l *lowering) across(e *callExpr, s *scope, ordered bool) (g grouping, ok bool) {
	decl := e.across
	if decl == nil {
		decl = &acrossDecl{place: e.place}
	}
	switch {
	case s.records == nil:
		l.Errorf(decl.span(), "%s can look across records only in a RECORD rule, or on the records of a data operation", e.name.Text)
		return g, false
	case ordered && decl.order == nil:
		l.Errorf(e.span(), "%s needs ORDER and the field that puts the records in order", e.name.Text)
		return g, false
	case !ordered && decl.order != nil:
		l.Errorf(decl.order.Span, "%s takes no ORDER", e.name.Text)
		return g, false
	}
	for _, key := range decl.keys {
		// Constants part nothing.
		if x := l.value(key, s); !isLiteral(x) {
			g.keys, g.labels = append(g.keys, s.frame.Let("key", fn.Comparable(x)[0])), append(g.labels, l.label(key))
		}
	}
	if ordered {
		i := l.field(s.dataset, *decl.order)
		if i < 0 {
			return g, false
		}
		g.order = s.dataset.Fields[i]
	}
	return g, true
}

func isLiteral(x fn.Expr) bool {
	_, ok := x.(*fn.Literal)
	return ok
}

// options returns the options of a call, under the names that it takes. Any other is a mistake.
func (l *lowering) options(e *callExpr, names ...string) map[string]expr {
	given := map[string]expr{}
	for _, option := range e.options {
		name := option.name
		i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name.Text) })
		switch {
		case i < 0:
			l.Errorf(name.Span, "%s has no option %q%s", e.name.Text, name.Text, program.DidYouMean(name.Text, slices.Values(names)))
		case given[names[i]] != nil:
			l.Errorf(name.Span, "%s is given twice", names[i])
		default:
			given[names[i]] = option.value
		}
	}
	return given
}

// source returns the relation in which to group some values. Where it can, that is the
// records without the columns that other expressions have added, which would have to be stored.
func (s *scope) source(values ...fn.Expr) program.Rel {
	known := map[fn.Expr]bool{}
	for _, f := range s.records.Fields {
		known[f.Value] = true
	}
	var isAdded func(x fn.Expr) bool
	isAdded = func(x fn.Expr) bool {
		if known[x] || isLiteral(x) {
			return false
		}
		call, ok := x.(*fn.Call)
		known[x] = ok && !slices.ContainsFunc(call.Args, isAdded)
		return !known[x]
	}
	if slices.ContainsFunc(values, isAdded) {
		return s.frame.Rel
	}
	return s.records.Rel
}

// aggregateBy lowers a list function over the records that share its BY keys with this one.
func (l *lowering) aggregateBy(f *fn.Function, e *callExpr, s *scope) fn.Expr {
	g, ok := l.across(e, s, false)
	if !ok {
		return fn.Null
	}
	groups := program.NewAggregate(s.frame.Rel, program.DefineAll(g.keys)...)
	var values []fn.Expr
	members := *s
	members.listArgument = func(arg expr) fn.Expr {
		value := l.value(arg, s)
		values = append(values, value)
		groups.Input = s.source(slices.Concat(g.keys, values)...)
		return fn.List{groups.Members(f.Name, value, fn.True, sortValues(s.dataset.Order))}
	}
	if !f.Param(0).List {
		member := *f
		member.Build = func(args []fn.Expr) fn.Expr { return isMember(s.frame, groups.Input, g.keys, args[0], values) }
		return l.callCatalogue(&member, e, &members)
	}
	// The function is worked out once for each group, not for each of its records.
	result := l.callCatalogue(f, e, &members)
	return lookupByKeys(s.frame, g.keys, groups, program.Columns(groups.Keys), result)[0]
}

// isMember is in(x, values… BY keys). It is a join, where a list would be searched for each record.
func isMember(frame *program.Frame, records program.Rel, keys []fn.Expr, x fn.Expr, values []fn.Expr) fn.Expr {
	found := make([]fn.Expr, len(values))
	for i, value := range values {
		both := fn.Comparable(x, value)
		distinct := program.NewAggregate(records, program.DefineAll(append(slices.Clip(keys), both[1]))...)
		frame.Attach(distinct, append(slices.Clip(keys), both[0]))
		found[i] = fn.IsNotNull(distinct.Keys[len(keys)].Column)
	}
	return fn.Strict(fn.Or(found...), x)
}
