package sdmx

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
)

// A group is the values of some dimensions, and of attributes for all the observations that have those.
type group struct {
	cells []groupCell
	used  bool
}

type groupCell struct {
	column int
	text   []byte
}

// A groupIndex finds the groups that have the same dimensions by their values.
type groupIndex struct {
	dimensions []int
	byKey      map[string][]*group
}

// groups holds the groups of one data set.
type groups struct {
	// pending groups wait for an observation. If the format has no keys, that
	// shows which of their components are dimensions: those that it has too.
	pending []*group
	indexes []groupIndex
	key     []byte
	// unused counts, over all data sets, the groups that no observation has belonged to.
	unused int
}

func (gs *groups) forget() { gs.pending, gs.indexes = nil, nil }

func (gs *groups) add(g *group) { gs.pending, gs.unused = append(gs.pending, g), gs.unused+1 }

// notes counts the groups that no observation, of the kind that they could apply to, has belonged to.
func (gs *groups) notes(observation string) []string {
	if gs.unused == 0 {
		return nil
	}
	return []string{fmt.Sprintf("skipped the attributes of %d of the groups, which no %s belongs to", gs.unused, observation)}
}

// apply fills the empty cells of an observation from its groups.
func (gs *groups) apply(row [][]byte, f *format.Format) {
	for _, g := range gs.pending {
		gs.index(g, func(column int) bool {
			if column < len(f.Fields) && len(f.Keys) > 0 {
				return f.Fields[column].Role == format.Identifier
			}
			return len(row[column]) > 0
		})
	}
	gs.pending = nil
	for _, index := range gs.indexes {
		gs.key = gs.key[:0]
		for _, column := range index.dimensions {
			gs.key = append(append(gs.key, row[column]...), 0)
		}
		for _, g := range index.byKey[string(gs.key)] {
			if !g.used {
				g.used, gs.unused = true, gs.unused-1
			}
			for _, cell := range g.cells {
				if len(row[cell.column]) == 0 {
					row[cell.column] = cell.text
				}
			}
		}
	}
}

func (gs *groups) index(g *group, isDimension func(column int) bool) {
	slices.SortFunc(g.cells, func(a, b groupCell) int { return a.column - b.column })
	var dimensions []int
	var key []byte
	g.cells = slices.DeleteFunc(g.cells, func(cell groupCell) bool {
		if !isDimension(cell.column) {
			return false
		} else if !isOmitted(cell.text) {
			dimensions, key = append(dimensions, cell.column), append(append(key, cell.text...), 0)
		}
		return true
	})
	i := slices.IndexFunc(gs.indexes, func(index groupIndex) bool { return slices.Equal(index.dimensions, dimensions) })
	if i < 0 {
		i, gs.indexes = len(gs.indexes), append(gs.indexes, groupIndex{dimensions, map[string][]*group{}})
	}
	// Of two groups with one key, the later is an update, so it goes first.
	gs.indexes[i].byKey[string(key)] = slices.Insert(gs.indexes[i].byKey[string(key)], 0, g)
}
