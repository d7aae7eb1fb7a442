package program

import fn "github.com/editgo/edit-go/functions"

// Unchecked is Input for a language in which no cell is wrong. It adds no checks,
// and gives only the fields of the format, with what is known of them.
func (b *Builder) Unchecked(in Input) (*Dataset, *Table) {
	table := b.binding.Tables[in.Name]
	if table == nil {
		table = declaredTable(in.Name, in.Format)
	}
	scan := NewScan(table)
	d := &Dataset{Name: in.Name, Frame: Frame{scan}, Row: scan.Read("record", table.Row, fn.CountType(table.Size.Most))}
	d.Order = b.order(d, scan)
	for _, stored := range table.Fields[:len(in.Format.Fields)] {
		field := NewField(stored.Name, scan.Read(stored.Name, stored.Column, stored.Type))
		field.Unread = fn.Coalesce(
			scan.Read(stored.Name+"_mistyped", stored.Mistyped, fn.StringType),
			scan.Read(stored.Name+"_overlong", stored.Overlong, fn.StringType))
		d.Fields = append(d.Fields, field)
	}
	return d, table
}
