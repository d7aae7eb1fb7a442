package program

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// Input returns the records of an input, and adds to FormatErrors the checks
// that hold them to their format. Call it once for each input.
func (b *Builder) Input(in Input) *Dataset {
	table := b.binding.Tables[in.Name]
	if table == nil {
		table = declaredTable(in.Name, in.Format)
	}
	scan := NewScan(table)
	read := scan.Read
	d := &Dataset{Name: in.Name, Frame: Frame{scan}, Keys: in.Format.Keys, Open: true, Verdicts: &Verdicts{}}
	d.Row = read("record", table.Row, fn.CountType(table.Size.Most))
	d.Order = b.order(d, scan)

	c, origin := b.newConformity(d), b.origin(table, d.Row)
	for i, stored := range table.Fields {
		field := NewField(stored.Name, read(stored.Name, stored.Column, stored.Type))
		field.Origin = origin
		if field.Carried = i >= len(in.Format.Fields); !field.Carried {
			field.Field = in.Format.Fields[i]
			c.field(&field, stored, slices.Contains(d.Keys, i),
				read(stored.Name+"_mistyped", stored.Mistyped, fn.StringType),
				read(stored.Name+"_overlong", stored.Overlong, fn.StringType),
				read(stored.Name+"_missing", stored.StatedMissing, fn.StringType))
		}
		d.Fields = append(d.Fields, field)
	}
	malformed := read("malformed", table.Malformed, fn.StringType)
	c.add(c.layout, "the record has too few or too many cells", fn.IsNull(malformed), fn.Labelled{Label: "record", Value: malformed})

	b.inspectConformity(c, d, table.UniqueKeys)
	return d
}

// inspectConformity runs the checks, and one for duplicates unless the keys are known to be unique.
// The findings count against the records of judged, which is the dataset that goes on.
func (b *Builder) inspectConformity(c *conformity, judged *Dataset, uniqueKeys bool) {
	d := c.dataset
	records := &Frame{d.Rel}
	if uniqueKeys {
		d.Unique = d.Values(d.Keys)
	} else if len(d.Keys) > 0 {
		c.add(c.duplicate, "another record has the same keys", fn.IsNull(sharedKeys(d, records)))
	}
	c.inspect(b.InspectRecords(judged, records))
}

// conformity gathers the checks of one dataset against its format.
type conformity struct {
	log     *Log
	dataset *Dataset
	checks  []Check

	mistyped, length, mandatory, duplicate, layout *Rule
}

func (b *Builder) newConformity(d *Dataset) *conformity {
	rule := func(name string) *Rule { return b.FormatRule(d.Name, name) }
	return &conformity{b.FormatErrors, d, nil, rule("type"), rule("length"), rule("mandatory"), rule("duplicate"), rule("layout")}
}

func (c *conformity) add(rule *Rule, message string, condition fn.Expr, cell ...fn.Labelled) {
	if condition == fn.True {
		return
	}
	check := Check{Rule: rule, Log: c.log, Message: message, Condition: condition, Values: fn.Listing(cell...)}
	if len(cell) > 0 && rule != c.layout {
		check.Fields = []string{cell[0].Label}
	}
	c.checks = append(c.checks, check)
}

// inspect adds the checks to an inspection, and closes it.
func (c *conformity) inspect(in *Inspection) {
	keys := c.dataset.KeyText(c.dataset.Keys)
	for _, rule := range []*Rule{c.mistyped, c.length, c.mandatory, c.duplicate, c.layout} {
		for _, check := range c.checks {
			if check.Keys = keys; check.Rule == rule {
				in.Check(check)
			}
		}
	}
	in.Close()
}

// readable finds the cells of a field that are not of its kind, and gives the reason where that is not plain to see.
func (c *conformity) readable(f format.Field, mistyped fn.Expr) {
	if fn.IsNullLiteral(mistyped) {
		return
	}
	message, cell := fmt.Sprintf("%s is not %s", f.Name, f.Kind.Noun()), fn.Labelled{Label: f.Name, Value: mistyped}
	settled := fn.IsNull(mistyped)
	for _, p := range f.Kind.Pitfalls() {
		falls := fn.Matches(mistyped, p.Pattern)
		c.add(c.mistyped, message+": "+p.Reason, fn.Or(settled, fn.Not(falls)), cell)
		settled = fn.Or(settled, falls)
	}
	c.add(c.mistyped, message, settled, cell)
}

// field checks one field, and makes null what rules must not see.
func (c *conformity) field(f *Field, stored StoredField, key bool, mistyped, overlong, statedMissing fn.Expr) {
	cell := func(text fn.Expr) fn.Labelled { return fn.Labelled{Label: f.Name, Value: text} }
	c.readable(f.Field, mistyped)

	if f.Kind.Numeric() {
		// The loader has done this for text, but a table may hold wider numbers than its format.
		value, fits := fn.Fit(f.Value, f.Field)
		if fits = fn.And(fits, fn.Same(value, f.Value)); !Holds(f.Field, f.Value.Type()) {
			overlong = c.dataset.Let(f.Name+"_overlong", fn.If(fn.IsTrue(fits), overlong, fn.FullText(f.Value)))
			f.Value = c.dataset.Let(f.Name, fn.If(fits, value, fn.Null))
		}
		c.add(c.length, TooLong(f.Field), fn.IsNull(overlong), cell(overlong))
	} else if f.Kind == format.String && f.Length > 0 && stored.Longest > f.Length {
		_, fits := fn.Fit(f.Value, f.Field)
		c.add(c.length, TooLong(f.Field), fn.IsNotFalse(fits), cell(f.Value))
	}
	f.Unread = c.dataset.Let(f.Name+"_unread", fn.Coalesce(mistyped, overlong))

	if (f.Mandatory || key) && !stored.Complete {
		c.add(c.mandatory, f.Name+" is empty", fn.Or(fn.IsNotNull(f.Value), fn.IsNotNull(f.Unread), fn.IsNotNull(statedMissing)), cell(fn.Null))
	}
}

// Holds reports whether every number of type t fits the field.
func Holds(f format.Field, t format.Type) bool {
	if f.Length == 0 {
		return f.Kind == format.Number || t.Scale() == 0
	}
	return t.IsApproximate() || t.Scale() <= f.Decimals && t.Bound() <= f.DeclaredType().Bound()
}

// TooLong returns the message for a value that does not fit a field's length.
func TooLong(f format.Field) string {
	switch {
	case f.Kind == format.String:
		return fmt.Sprintf("%s has more than %d characters", f.Name, f.Length)
	case f.Length == 0:
		return fmt.Sprintf("%s has more than %d digits", f.Name, format.MaxDigits)
	case f.Kind == format.Integer:
		return fmt.Sprintf("%s has more than %d digits", f.Name, f.Length)
	}
	return fmt.Sprintf("%s has more than %d digits before the mark or %d after it", f.Name, f.Length-f.Decimals, f.Decimals)
}

// sharedKeys returns, in the frame of d's records, a value that is null unless
// another record has the same keys. Keys that could not be read differ by their text.
func sharedKeys(d *Dataset, records *Frame) fn.Expr {
	keys := d.Values(d.Keys)
	for _, key := range d.Keys {
		if unread := d.Fields[key].Unread; !fn.IsNullLiteral(unread) {
			keys = append(keys, unread)
		}
	}
	shared, sharedBy, count := repeated(d.Rel, keys)
	records.Rel = NewJoin(Lookup, records.Rel, shared, SameKeys(keys, sharedBy))
	return count
}

// repeated returns a row for each combination of keys that several rows of rel have, with those keys and the number of rows.
func repeated(rel Rel, keys []fn.Expr) (_ Rel, groupKeys []fn.Expr, count fn.Expr) {
	groups := NewAggregate(rel, DefineAll(keys)...)
	count = groups.Reduce("records", fn.CountWhere(fn.True, rel.Size().Most))
	return NewFilter(groups, fn.Compare(count, fn.Greater, fn.Int(1))), Columns(groups.Keys), count
}
