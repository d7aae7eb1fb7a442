package program

import fn "github.com/editgo/edit-go/functions"

// Unchecked is Input for a language in which no cell is wrong. It adds no checks,
// and gives only the fields of the format, with what is known of them.
func (b *Builder) Unchecked(in Input) (*Dataset, *Table) {
	table := b.binding.Tables[in.Name]
	if table == nil {
		table = DeclaredTable(in.Name, in.Format)
	}
	scan := &Scan{sized(table.Size), table, map[*Column]string{}}
	d := &Dataset{Name: in.Name, Frame: Frame{scan}, Row: scan.read("record", table.Row, fn.CountType(table.Size.Most))}
	if table.Row != "" {
		d.Order = Ascending(d.Row)
	}
	for _, stored := range table.Fields[:len(in.Format.Fields)] {
		field := NewField(stored.Name, scan.read(stored.Name, stored.Column, stored.Type))
		field.Unread = fn.Coalesce(
			scan.read(stored.Name+"_mistyped", stored.Mistyped, fn.StringType),
			scan.read(stored.Name+"_overlong", stored.Overlong, fn.StringType))
		d.Fields = append(d.Fields, field)
	}
	return d, table
}
