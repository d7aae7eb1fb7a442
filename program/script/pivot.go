package script

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type pivotOperation struct {
	keys, fields []token
	transposed   token
	codes        []expr
}

func (p *pivotOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	keys, keysOK := o.fields(d, p.keys)
	fields, fieldsOK := o.measures(d, p.fields, keys)
	across := o.field(d, p.transposed)
	if !keysOK || !fieldsOK || across < 0 {
		return nil
	}
	if !slices.Contains(keys, across) {
		o.Errorf(p.transposed.Span, "%s is in TRKEYS, so it must be in KEYS too", d.Fields[across].Name)
		return nil
	}
	if p.fields == nil {
		fields = slices.DeleteFunc(fields, func(i int) bool { return d.Fields[i].Carried })
	}
	codes, ok := p.resolveCodes(o, d.Fields[across])
	if len(fields) == 0 {
		o.Errorf(o.at, "%s has no field but its KEYS, so there is nothing to pivot", d.Name)
	}
	if !ok || len(fields) == 0 {
		return nil
	}

	position := d.Position()
	result, groups := groupedBy(d, slices.DeleteFunc(slices.Clone(keys), func(key int) bool { return key == across }))
	result.Row, result.Order = groups.Reduce("record", fn.MinOf(d.Row)), program.Ascending(groups.Reduce("position", fn.MinOf(position)))
	tests := make([]fn.Expr, len(codes))
	for i, code := range codes {
		tests[i] = fn.Eq(d.Fields[across].Value, code)
	}
	for _, field := range fields {
		for i, code := range codes {
			f, name := d.Fields[field], format.Text(code.Value)
			if len(fields) > 1 {
				name = f.Name + "_" + name
			}
			pick := func(x fn.Expr) fn.Expr {
				if fn.IsNullLiteral(x) {
					return x
				}
				return groups.Reduce(name, fn.AnyOf(fn.If(tests[i], x, fn.Null)))
			}
			f.Value, f.Unread, f.Caption, f.Mandatory = pick(f.Value), pick(f.Unread), "", false
			if f.Origin != nil && !isLiteral(f.Origin) {
				f.Origin = pick(f.Origin)
			}
			o.add(result, token{Text: name, Span: p.codes[i].span()}, f)
		}
	}
	setKeys(result, result.Keys)

	if !d.UniqueOn(keys) {
		listed := d.Clone()
		listed.Rel = program.NewFilter(d.Rel, fn.Or(tests...))
		twice := repeatedKeys(listed, keys)
		o.Refuse(o.at, twice.Rel, fn.Str(d.Name+" has more than one record for "), twice.KeyText(twice.Keys), fn.Str(", and PIVOT has one cell for them"))
	}
	return result
}

// resolveCodes returns the codes of TRKEYS as values of that key.
func (p *pivotOperation) resolveCodes(o *operating, key program.Field) (codes []*fn.Literal, ok bool) {
	for _, e := range p.codes {
		if !isLiteral(o.value(e, o.constantScope())) { // as a parameter is during analysis
			o.Errorf(e.span(), "a code names a field of the result, so it must be a plain constant")
		} else if code, valid := o.code(e, key).(*fn.Literal); valid {
			codes = append(codes, code)
		}
	}
	return codes, len(codes) == len(p.codes)
}

// measures returns the positions of the named fields, none of which may be a key; with no names, of all but the keys.
func (o *operating) measures(d *program.Dataset, names []token, keys []int) ([]int, bool) {
	if names == nil {
		return others(d, keys...), true
	}
	fields, ok := o.fields(d, names)
	for i, field := range fields {
		if field >= 0 && slices.Contains(keys, field) {
			o.Errorf(names[i].Span, "%s is one of the KEYS, so it cannot be in FIELDS", names[i].Text)
			ok = false
		}
	}
	return fields, ok
}
