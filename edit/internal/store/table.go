// Package store holds loaded tables, column by column, for an engine to scan.
//
// Blocks are built in parallel and each keeps its cells as narrowly as it can.
// A column gets its type only when all its blocks are there, and is widened to
// that as it is read, so nothing is ever stored twice.
package store

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/format"
)

// A Vector is the cells of one column in one block. Nil is all nulls.
type Vector struct {
	// tags is 0 for a null. For a string it is a position in the dictionary,
	// from 1, and for any other value a scaleTag.
	tags ints
	// A number's coefficient is high·2⁶⁴ + low.
	low, high ints

	// The dictionary: entries strings, which end at those places in text.
	entries int
	ends    ints
	text    blob
	// codes maps a tag to a position in the column's Codes.
	codes []uint16
}

// A Block is some rows of a table.
type Block struct {
	Rows    int
	Vectors []*Vector

	first int64 // rows before it
}

// A Table is blocks of typed columns.
type Table struct {
	Types  []format.Type
	Blocks []*Block
	Rows   int64

	space *Space
}

// NewTable joins blocks, in order. A string column whose values repeat gets Codes.
func NewTable(space *Space, types []format.Type, blocks []*Block) *Table {
	t := &Table{Types: types, Blocks: blocks, space: space}
	for _, b := range blocks {
		b.first = t.Rows
		t.Rows += int64(b.Rows)
	}
	c := t.NewCursor()
	for column := range types {
		if t.isText(column) {
			t.encode(c, column)
		}
	}
	return t
}

func (t *Table) isText(column int) bool {
	kind := t.Types[column].Kind
	return kind == format.String || kind.IsSpelt()
}

// maxCodes is where the cost of declaring codes to an engine outweighs their gain.
const maxCodes = 10_000

func (t *Table) encode(c *Cursor, column int) {
	ids := map[string]uint16{}
	codes := make([][]uint16, len(t.Blocks))
	for i, b := range t.Blocks {
		c.Open(b)
		dictionary := c.Dictionary(column)
		if dictionary.Len() > maxCodes {
			return
		}
		codes[i] = make([]uint16, 1+dictionary.Len())
		for tag := 1; tag <= dictionary.Len(); tag++ {
			id, ok := ids[string(dictionary.At(tag))]
			if !ok {
				id = uint16(len(ids))
				ids[string(dictionary.At(tag))] = id
			}
			codes[i][tag] = id
		}
		if len(ids) > maxCodes {
			return
		}
	}
	values := slices.Sorted(maps.Keys(ids))
	hasZero := func(s string) bool { return strings.Contains(s, "\x00") } // it ends a C string
	if len(values) == 0 || 2*int64(len(values)) > t.Rows || slices.ContainsFunc(values, hasZero) {
		return
	}
	places := make([]uint16, len(values))
	for place, value := range values {
		places[ids[value]] = uint16(place)
	}
	for i, b := range t.Blocks {
		if v := b.Vectors[column]; v != nil {
			for tag := 1; tag < len(codes[i]); tag++ {
				codes[i][tag] = places[codes[i][tag]]
			}
			v.codes = codes[i]
		}
	}
	t.Types[column].Codes = &format.Codes{Values: values}
}

// Err returns the first failure to write or read the table's data.
func (t *Table) Err() error { return t.space.Err() }

// IsEmpty reports whether a column has only nulls.
func (t *Table) IsEmpty(column int) bool {
	return !slices.ContainsFunc(t.Blocks, func(b *Block) bool { return b.Vectors[column] != nil })
}

// RowColumn is what an engine calls the position of a row, from 1.
const RowColumn = "position"

// ColumnName returns what an engine calls a column.
func ColumnName(column int) string { return "c" + strconv.Itoa(column) }
