package script

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type aggregateOperation struct {
	where    expr
	keys     []token
	cube     []dimensionDecl
	measures []definition
}

func (a *aggregateOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	o.filter(d, a.where)
	keys, ok := o.fields(d, a.keys)
	if a.keys == nil && a.measures == nil {
		o.Errorf(o.at, "AGGREGATE needs KEYS, or something to compute, as in FIRMS := count(ID);")
		return nil
	}
	if !ok {
		return nil
	}
	c := o.newCube(d, keys, a.cube)
	if c == nil {
		return nil
	}

	result := &program.Dataset{Name: d.Name, Frame: program.Frame{Rel: c.cells}, Row: fn.NullOf(program.RowType)}
	for i, key := range keys {
		f := program.NewField(d.Fields[key].Name, c.cells.Keys[i].Column)
		if f.Field = d.Fields[key].Field; c.dimensions[i] != nil {
			f.Length, f.Decimals = 0, 0 // a total's code may be longer than any other
		}
		result.Fields = append(result.Fields, f)
	}
	setKeys(result, others(result))
	result.Unique = result.Values(result.Keys)
	result.Sort(program.Ascending(result.Unique...))
	if len(keys) == 1 { // Position would take a lone whole number for a position, which is never null
		result.Sort(program.Ascending(fn.IsNull(result.Unique[0])))
	}

	s := o.cellScope(c, result)
	for _, measure := range a.measures {
		f := o.define(measure, s)
		if o.add(result, measure.name, f) && d.Index(f.Name) < 0 {
			s.variables.set(f.Name, f.Value)
		}
	}
	c.finish(o, result.Rel)
	return result
}

// cellScope returns the scope of one cell of a cube. Inside an aggregate a name
// is a field of the records; outside, it is one that result has so far.
func (o *operating) cellScope(c *cube, result *program.Dataset) *scope {
	d := c.records
	cell, each := o.recordScope(d), o.recordScope(d)
	cell.frame, cell.records, cell.variables = &result.Frame, nil, &namespace[fn.Expr]{}
	for name := range o.parameters.names() {
		value, _ := o.parameters.get(name)
		cell.variables.set(name, value)
	}
	cell.field = func(name token, _ int) fn.Expr {
		if i := result.Index(name.Text); i >= 0 {
			return result.Fields[i].Value
		}
		o.Errorf(name.Span, "%s is not one of the KEYS, so it stands only inside a function such as sum(%[1]s)", name.Span.Text())
		return fn.Null
	}
	members := func(arg expr) fn.Expr { return fn.List{c.members(o.value(arg, each))} }
	cell.listArgument = func(arg expr) fn.Expr {
		if !o.variesByRecord(arg, d) {
			return o.expr(arg, cell)
		}
		return members(arg)
	}
	cell.aggregate = func(e *callExpr) fn.Expr {
		f, _ := o.catalogue.get(e.name.Text)
		s := *cell
		if _, constant := e.args[0].(*literalExpr); constant { // count(1) counts the records, as in SQL
			s.listArgument = members
		}
		return o.callCatalogue(f, e, &s)
	}
	each.aggregate = func(e *callExpr) fn.Expr {
		o.Errorf(e.span(), "an aggregate inside another needs BY, to say which records it takes")
		return fn.Null
	}
	return cell
}
