package ecl

import (
	"fmt"
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A field is a named value in a row. In a layout, its expression is the default, or nil.
type field struct {
	name string
	scalar
}

type fields []field

func (fs fields) index(name string) int {
	return slices.IndexFunc(fs, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// position returns the index of a field that must be there.
func (l *lowering) position(fs fields, name token) int {
	i := fs.index(name.Text)
	if i < 0 {
		names := make([]string, len(fs))
		for i, f := range fs {
			names[i] = f.name
		}
		l.fail(name.Span, "unknown field %q%s", name.Text, program.DidYouMean(name.Text, slices.Values(names)))
	}
	return i
}

// needFields checks that the value of e has the fields of a layout.
func (l *lowering) needFields(e expr, has, layout fields) {
	for _, f := range layout {
		if has.index(f.name) < 0 {
			l.fail(e.span(), "this has no field %s, which its type asks for", f.name)
		}
	}
}

// A record is members that TABLE computes for each row, and that elsewhere give only a layout.
type record struct {
	members *recordExpr
	scope   *scope
	// fixed is the layout of a record that has no members as written, such as RECORDOF gives.
	fixed fields
}

// A row is one row's fields. They can be read only in its context, if it has one.
type row struct {
	fields  fields
	context *context
}

func (l *lowering) rowFields(r *row, at expr) fields {
	if r.context != nil {
		l.readIn(r.context, at.span())
	}
	return r.fields
}

func (l *lowering) rowField(r *row, name token) scalar {
	return l.rowFields(r, node{name.Span})[l.position(r.fields, name)].scalar
}

// readIn notes the use of a value that belongs to the rows of c.
func (l *lowering) readIn(c *context, at program.Span) {
	if l.context.reads++; c != l.context && !l.context.detached {
		l.refuse(at, "a child query (an operation on a dataset that uses the rows of another)")
	}
}

// activeField returns a field of the row of d that is being computed for.
func (l *lowering) activeField(d *dataset, name token) scalar {
	f := d.fields[l.position(d.fields, name)]
	for c := l.context; c != nil && !l.context.detached; c = c.outer {
		if c.rows == nil || !c.rows.comesFrom(d) {
			continue
		}
		l.readIn(c, name.Span)
		if f = c.rows.fields[c.rows.index(f.name)]; c.groups != nil {
			return c.groups.field(f)
		}
		return f.scalar
	}
	return l.placeholder(f.typ, name)
}

// placeholder returns a value of which only the type may be used.
func (l *lowering) placeholder(t scalarType, name token) scalar {
	if l.context.reads++; !l.context.detached {
		l.fail(name.Span, "no row of the dataset that %s belongs to is in scope here", name.Text)
	}
	s := blank(t)
	return s.with(program.NewColumn(name.Text, s.expr.Type()))
}

// layoutOf returns the layout of a record or dataset.
func (l *lowering) layoutOf(e expr, in *scope) fields {
	switch v := l.eval(e, in).(type) {
	case *dataset:
		return withoutValues(v.fields)
	case *row:
		return withoutValues(v.fields)
	default:
		return l.layout(must[*record](l, e, v, "a record"))
	}
}

func withoutValues(fs fields) fields {
	layout := make(fields, len(fs))
	for i, f := range fs {
		layout[i] = field{f.name, scalar{typ: f.typ}}
	}
	return layout
}

// layout returns the fields of a record, with the defaults that depend on no row.
func (l *lowering) layout(r *record) (layout fields) {
	l.within(&context{detached: true}, func() { layout = l.members(r, nil) })
	return layout
}

// members computes a record for the rows of a dataset or, with none, its layout.
func (l *lowering) members(r *record, over *dataset) (all fields) {
	if r.members == nil {
		return r.fixed
	}
	in := r.scope
	if over != nil {
		in = in.over(over)
	}
	defer func(was bool) { l.inMember = was }(l.inMember)
	l.inMember = true
	for _, m := range r.members.members {
		at := m.name.Span
		if at.Source == nil {
			at = m.value.span()
		}
		reads := l.context.reads
		added := l.member(m, len(all)+1, over, in)
		if over == nil && l.context.reads != reads {
			added = withoutValues(added)
		}
		for _, f := range added {
			if all.index(f.name) >= 0 {
				l.fail(at, "the record has two fields %s", f.name)
			}
			if all = append(all, f); over != nil && f.expr == nil {
				l.fail(at, "%s needs a value here, as in %[1]s := 0", f.name)
			}
		}
	}
	if len(all) == 0 {
		l.fail(r.members.at, "a record needs a field")
	}
	return all
}

// member returns the fields that one member gives, the first of which is the nth of its record.
func (l *lowering) member(m member, n int, over *dataset, in *scope) fields {
	if m.typ != nil {
		t := l.fieldType(m.typ, in)
		if m.value == nil {
			return fields{{m.name.Text, scalar{typ: t}}}
		}
		return fields{{m.name.Text, must[scalar](l, m.value, l.memberValue(m.value, in), "a single value").to(t)}}
	}
	switch v := l.memberValue(m.value, in).(type) {
	case scalar:
		return fields{{memberName(m, n), v}}
	case *record:
		if m.name.Text == "" {
			return l.members(v, over)
		}
	case *dataset:
		if m.name.Text == "" {
			all := slices.Clone(v.fields)
			for i, f := range all {
				all[i].scalar = l.activeField(v, token{Text: f.name, Span: m.value.span()})
			}
			return all
		}
	}
	l.refuse(m.value.span(), "a child dataset, nested record or set in a record")
	return nil
}

// memberValue is eval, but a member that repeats a key of its crosstab is that key.
func (l *lowering) memberValue(e expr, in *scope) value {
	if g := l.context.groups; g != nil && in.parent == g.scope {
		if key, ok := g.written[e.span().Text()]; ok {
			return key
		}
	}
	return l.eval(e, in)
}

func (l *lowering) fieldType(e expr, in *scope) scalarType {
	if keyword(e) == "DATASET" {
		l.refuse(e.span(), "a child dataset")
	}
	switch v := l.eval(e, in).(type) {
	case setType:
		l.refuse(e.span(), "a SET OF field")
	case *record, *dataset:
		l.refuse(e.span(), "a nested record")
	default:
		return must[scalarType](l, e, v, "a type")
	}
	return scalarType{}
}

// memberName returns the name of the nth field of a record, which HPCC makes up if there is none.
func memberName(m member, n int) string {
	if m.name.Text != "" {
		return m.name.Text
	}
	if name := lastName(m.value); name != "" {
		return name
	}
	if keyword(m.value) == "COUNT" {
		return fmt.Sprintf("_unnamed_cnt_%d", n)
	}
	return fmt.Sprintf("_unnamed_%d", n)
}

// lastName returns the name that e ends in, if it is only a name.
func lastName(e expr) string {
	if selected, ok := e.(*selectExpr); ok {
		return selected.name.Text
	}
	if word := bareWord(e); word != "" && word != "TRUE" && word != "FALSE" {
		return e.(*leafExpr).Text
	}
	return ""
}

// expressions returns the expression of each field.
func (fs fields) expressions() []fn.Expr {
	xs := make([]fn.Expr, len(fs))
	for i, f := range fs {
		xs[i] = f.expr
	}
	return xs
}
