package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// claim frees a name for a new field of d, and reports whether it could. A
// carried column, which analysis cannot know of, gives way and gets a number.
func (o *operating) claim(d *program.Dataset, name token) bool {
	i := column(d, name.Text)
	switch {
	case i < 0:
	case d.Fields[i].Carried:
		d.Fields[i].Name = unusedName(d, d.Fields[i].Name)
	default:
		o.Errorf(name.Span, "there is already a field %s", d.Fields[i].Name)
		return false
	}
	return true
}

// add gives d a new last field, and reports whether its name was free.
func (o *operating) add(d *program.Dataset, name token, f program.Field) bool {
	free := o.claim(d, name)
	if f.Name = name.Text; free {
		d.Fields = append(d.Fields, f)
	}
	return free
}

// column is Dataset.Index for carried columns too.
func column(d *program.Dataset, name string) int {
	return slices.IndexFunc(d.Fields, func(f program.Field) bool { return strings.EqualFold(f.Name, name) })
}

func unusedName(d *program.Dataset, name string) string {
	unused := name
	for n := 2; column(d, unused) >= 0; n++ {
		unused = fmt.Sprintf("%s_%d", name, n)
	}
	return unused
}

// keep leaves d with the fields at the given positions, in that order, and with the keys among them.
func keep(d *program.Dataset, positions []int) {
	fields := make([]program.Field, len(positions))
	for i, position := range positions {
		fields[i] = d.Fields[position]
	}
	var keys []int
	for _, key := range d.Keys {
		if i := slices.Index(positions, key); i >= 0 {
			keys = append(keys, i)
		}
	}
	d.Fields, d.Keys = fields, keys
}

// others returns the positions of the fields of d that are not among those given.
func others(d *program.Dataset, positions ...int) (rest []int) {
	for i := range d.Fields {
		if !slices.Contains(positions, i) {
			rest = append(rest, i)
		}
	}
	return rest
}

// setKeys makes the fields at the given positions the keys of d, and no others.
func setKeys(d *program.Dataset, keys []int) {
	d.Keys = keys
	for i := range d.Fields {
		if f := &d.Fields[i]; slices.Contains(keys, i) {
			f.Role = format.Identifier
		} else if f.Role == format.Identifier {
			f.Role = format.Measure
		}
	}
}
