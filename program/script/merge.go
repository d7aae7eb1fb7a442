package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type mergeOperation struct {
	keys []token
	join *token
}

var joinKinds = map[string]program.JoinKind{"INNER": program.Inner, "LEFT": program.Left, "FULL": program.Full}

func (m *mergeOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	kind := program.Full
	switch {
	case len(inputs) < 2:
		o.Errorf(o.at, "MERGE needs two inputs or more")
		return nil
	case m.keys == nil && m.join != nil:
		o.Errorf(m.join.Span, "JOIN needs KEYS; without both, MERGE appends its inputs")
		return nil
	case m.keys == nil:
		return o.appendAll(inputs)
	case m.join != nil:
		kind = joinKinds[strings.ToUpper(m.join.Text)]
	}
	d := inputs[0]
	for _, e := range inputs[1:] {
		if !o.match(d, e, m.keys, kind) {
			return nil
		}
	}
	return d
}

// match joins the records of e to those of d that have the same keys, and reports whether it could.
func (o *operating) match(d, e *program.Dataset, names []token, kind program.JoinKind) bool {
	own, ownOK := o.fields(d, names)
	theirs, theirsOK := o.fields(e, names)
	if !ownOK || !theirsOK {
		return false
	}
	ok := true
	for i, name := range names {
		ok = o.comparable(name.Span, d.Fields[own[i]].Value, e.Fields[theirs[i]].Value) && ok
	}
	rest := others(e, theirs...)
	for _, i := range rest {
		if f := e.Fields[i]; !f.Carried && d.Index(f.Name) >= 0 {
			o.Errorf(o.at, "%s and %s both have a field %s, which is not among the KEYS; rename or drop one with ALTER", d.Name, e.Name, f.Name)
			ok = false
		}
	}
	if !ok {
		return false
	}
	if !d.UniqueOn(own) && !e.UniqueOn(theirs) && !o.seesNoRepeats(e.Rel, cells(e, theirs)) {
		o.refuseManyToMany(d, e, own, theirs)
	} else if kind == program.Left && e.UniqueOn(theirs) {
		kind = program.Lookup
	}

	// Positions are null where a record has no partner, which puts those of e alone last.
	d.Position()
	e.Position()
	d.Detach()
	e.Detach()
	d.Rel = program.NewJoin(kind, d.Rel, e.Rel, program.SameKeys(cells(d, own), cells(e, theirs)))
	d.Order, d.Open = slices.Concat(d.Order, e.Order), d.Open || e.Open
	d.Verdicts = program.JoinVerdicts(d.Verdicts, e.Verdicts)
	for i := range own {
		if key, other := &d.Fields[own[i]], e.Fields[theirs[i]]; kind == program.Full {
			key.Field = widened(key.Field, other.Field)
			key.Value = d.Let(key.Name, fn.Coalesce(key.Value, other.Value))
			key.Unread = d.Let(key.Name+"_unread", fn.Coalesce(key.Unread, other.Unread))
		}
	}
	keys := slices.Clone(d.Keys)
	for _, i := range rest {
		f := e.Fields[i]
		if f.Carried {
			f.Name = unusedName(d, f.Name)
		}
		if len(keys) > 0 && slices.Contains(e.Keys, i) {
			keys = append(keys, len(d.Fields))
		}
		o.add(d, token{Text: f.Name, Span: o.at}, f)
	}
	setKeys(d, keys)
	return true
}

// refuseManyToMany stops the run if some key is repeated both in d and in e.
func (o *operating) refuseManyToMany(d, e *program.Dataset, own, theirs []int) {
	left, right := repeatedKeys(d, own), repeatedKeys(e, theirs)
	both := program.NewJoin(program.Inner, left.Rel, right.Rel, program.SameKeys(cells(left, left.Keys), cells(right, right.Keys)))
	o.Refuse(o.at, both, fn.Str("the key "), left.KeyText(left.Keys),
		fn.Str(fmt.Sprintf(" is repeated both in %s and in %s, so MERGE cannot tell which records belong together", d.Name, e.Name)))
	// The run stops only after the join, which such keys could make enormous.
	refused := lookupByKeys(&e.Frame, cells(e, theirs), both, cells(left, left.Keys), fn.True)[0]
	e.Rel = program.NewFilter(e.Rel, fn.IsNull(refused))
}

// widened returns the declaration of a field that holds the values of both a and b.
func widened(a, b format.Field) format.Field {
	a.Kind, _ = format.CommonKind(a.Kind, b.Kind)
	if a.Mandatory = a.Mandatory && b.Mandatory; a.Length == 0 || b.Length == 0 {
		a.Length, a.Decimals = 0, 0
		return a
	}
	whole := max(a.Length-a.Decimals, b.Length-b.Decimals)
	a.Decimals = max(a.Decimals, b.Decimals)
	a.Length = whole + a.Decimals
	return a
}
