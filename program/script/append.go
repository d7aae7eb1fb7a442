package script

import (
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// appendAll returns the records of all the inputs, one input after another, with fields matched by name.
func (o *operating) appendAll(inputs []*program.Dataset) *program.Dataset {
	result := &program.Dataset{Name: inputs[0].Name}
	if !o.gatherFields(result, inputs) {
		return nil
	}
	rels, positions := make([]program.Rel, len(inputs)), make([]fn.Expr, len(inputs))
	for i, d := range inputs {
		o.readCarried(d, result)
		positions[i] = d.Position()
		rels[i], result.Open = d.Rel, result.Open || d.Open
	}
	stack := program.NewStack(rels...)
	for i := range result.Fields {
		f := &result.Fields[i]
		parts := make([]program.Field, len(inputs))
		for j, d := range inputs {
			if at := column(d, f.Name); at >= 0 {
				parts[j] = d.Fields[at]
			}
		}
		f.Value = stack.Column(f.Name, func(j int) fn.Expr { return parts[j].Value })
		f.Unread = stack.Column(f.Name+"_unread", func(j int) fn.Expr { return parts[j].Unread })
		f.Origin = stack.Column(f.Name+"_origin", func(j int) fn.Expr { return parts[j].Origin })
	}
	result.Row = stack.Only(0, "record", inputs[0].Row)
	result.Order = program.Ascending(stack.Column("input", fn.Int), stack.Column("position", func(i int) fn.Expr { return positions[i] }))
	for i, d := range inputs {
		result.Verdicts = program.JoinVerdicts(result.Verdicts, d.Verdicts.Moved(stack, i))
	}
	result.Rel = stack.Union()
	setKeys(result, inputs[0].Keys)
	return result
}

// gatherFields declares in result each field of the inputs, and reports whether their types agree.
func (o *operating) gatherFields(result *program.Dataset, inputs []*program.Dataset) bool {
	ok := true
	for _, d := range inputs {
		for _, f := range d.Fields {
			i := column(result, f.Name)
			if i < 0 {
				result.Fields = append(result.Fields, f)
				continue
			}
			known := &result.Fields[i]
			switch _, agree := format.CommonKind(known.Kind, f.Kind); {
			case f.Carried:
			case known.Carried:
				*known = f
			case agree:
				known.Field = widened(known.Field, f.Field)
			default:
				o.Errorf(o.at, "%s is %s in %s, but %s in an input before it", f.Name, f.Kind.Noun(), d.Name, known.Kind.Noun())
				ok = false
			}
		}
	}
	return ok
}

// readCarried gives a carried column of d the type of the field of its name, which another input declares.
func (o *operating) readCarried(d, result *program.Dataset) {
	input := d.Clone()
	for i := range d.Fields {
		f := &d.Fields[i]
		if declared := result.Fields[column(result, f.Name)]; f.Carried && !declared.Carried {
			r := o.Reread(&d.Frame, f.Value, f.Origin, declared.Field, o.at)
			f.Value, f.Unread = r.Value, d.Let(f.Name+"_unread", fn.Coalesce(r.Mistyped, r.Overlong))
			o.CheckReading(o.InspectRecords(input, &d.Frame), input, declared.Field, r)
		}
	}
}
