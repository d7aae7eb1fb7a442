package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

func (v *validator) hierarchical(r *rule) {
	d := v.input()
	keys, ok := v.fields(d, r.keys)
	if !ok {
		return
	}
	names, decl := []token{r.children.name}, r.children.tree
	begin := func() *pass { return v.withChildrenIn(r, d, keys) }
	if decl != nil {
		code := v.field(d, r.children.name)
		if code >= 0 && !slices.Contains(keys, code) {
			v.Errorf(r.children.name.Span, "%s must be one of the rule's KEYS", r.children.name.Text)
		}
		t := v.tree(decl, v.lookup(decl.dataset), d, code)
		if t == nil || !slices.Contains(keys, code) {
			return
		}
		if r.assigns() {
			v.rollUp(r, t, keys, code)
			return
		}
		names = append(names, decl.dataset, decl.code, decl.parent)
		begin = func() *pass {
			v.levels(t) // to find a cycle
			return v.parentsOnly(t, d, keys, code)
		}
	}
	if p := v.join(r, signature("HIERARCHICAL", r.keys, names), begin); p != nil {
		v.eachRecord(r, p, fn.True)
	}
}

// familyPass returns a pass over the records of d, to which the groups of their children are joined.
func (v *validator) familyPass(d *program.Dataset, keys []int, children *program.Dataset, groups *program.Aggregate) *pass {
	p, lists := v.recordPass(d, keys), map[int]*fn.Members{}
	p.scope.child = func(e *childExpr) fn.Expr {
		i := v.field(children, e.field)
		if i < 0 {
			return fn.Null
		}
		if f := children.Fields[i]; lists[i] == nil {
			lists[i] = groups.Members("children_"+f.Name, f.Value, fn.True, sortValues(children.Order))
			lists[i].Most = children.Rel.Size().Most
		}
		return fn.List{lists[i]}
	}
	return p
}

// withChildrenIn begins a pass in which the children are the records of another dataset with equal keys.
func (v *validator) withChildrenIn(r *rule, d *program.Dataset, keys []int) *pass {
	children := v.lookup(r.children.name)
	if children == nil {
		return nil
	}
	childKeys, ok := v.fields(children, r.keys)
	if !ok {
		return nil
	}
	own, theirs := d.Values(keys), children.Values(childKeys)
	for i := range own {
		if !v.comparable(r.keys[i].Span, own[i], theirs[i]) {
			return nil
		}
		both := fn.Comparable(own[i], theirs[i])
		own[i], theirs[i] = both[0], both[1]
	}
	groups := program.NewAggregate(children.Rel, program.DefineAll(theirs)...)
	d.Attach(groups, own)
	return v.familyPass(d, keys, children, groups)
}

// manyRecords is the size from which running a join takes longer than planning it.
const manyRecords = 50_000

// joinKey returns a field of d in the form to convert a tree to. Converting it to
// the field's codes takes longer to plan than few records take to join as text.
func joinKey(d *program.Dataset, field int) fn.Expr {
	key := d.Fields[field].Value
	if d.Rel.Size().Most < manyRecords {
		return fn.Cast(key, key.Type().Plain())
	}
	return key
}

// childGroups groups the records of d by their parent's keys, along some edges of a tree.
func childGroups(d *program.Dataset, keys []int, code int, edges edges) *program.Aggregate {
	values := d.Values(keys)
	values[slices.Index(keys, code)] = edges.parent
	joined := program.NewJoin(program.Inner, d.Rel, edges.rel, fn.Eq(d.Fields[code].Value, edges.code))
	return program.NewAggregate(joined, program.DefineAll(values)...)
}

// parentsOnly begins a pass over the records of d that have children in a tree.
func (v *validator) parentsOnly(t *tree, d *program.Dataset, keys []int, code int) *pass {
	children, key := d.Clone(), joinKey(d, code)
	groups := childGroups(children, keys, code, t.edges(key, fn.True))
	if d.Rel.Size().Most >= manyRecords {
		// Most records are leaves, and a lookup of their codes drops them sooner than the join would.
		all := t.edges(key, fn.True)
		d.Rel = program.NewFilter(d.Rel, &program.Subquery{Needle: key, Rel: all.rel, Value: all.parent})
	}
	d.Rel = program.NewJoin(program.Inner, d.Rel, groups, program.SameKeys(d.Values(keys), program.Columns(groups.Keys)))
	return v.familyPass(d, keys, children, groups)
}

// rollUp lowers a rule that assigns, one level of the tree at a time from the deepest.
func (v *validator) rollUp(r *rule, t *tree, keys []int, code int) {
	v.write(v.decl.input, v.input())
	for _, a := range slices.Concat(r.then, r.otherwise) {
		if target, ok := a.target.(*nameExpr); ok && slices.Contains(keys, v.input().Index(target.name.Text)) {
			v.Errorf(target.span(), "%s is one of the rule's KEYS, so it cannot be assigned", target.name.Text)
		}
	}
	for _, level := range v.levels(t) {
		d, children := v.input(), v.input()
		groups := childGroups(children, keys, code, t.edges(joinKey(d, code), level))
		d.Attach(groups, d.Values(keys))
		hasChildren := fn.IsNotNull(groups.Keys[slices.Index(keys, code)].Column)
		p := v.familyPass(d, keys, children, groups)
		v.eachRecord(r, p, hasChildren)
		p.inspection.Close()
		v.Examine(r.plan, program.NewFilter(d.Rel, hasChildren))
	}
}
