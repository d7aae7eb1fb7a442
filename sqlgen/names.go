package sqlgen

import (
	"strconv"
	"strings"

	"github.com/editgo/edit-go/program"
)

// names gives every column and table a name of its own, so that no SQL needs a
// qualifier and none of our names can collide with a user's.
type names struct {
	dialect *Dialect
	columns map[*program.Column]string
	// next holds, for each name in use, in small letters, the next suffix to try.
	next map[string]int
}

func newNames(d *Dialect) names {
	n := names{d, map[*program.Column]string{}, map[string]int{}}
	for _, system := range d.systemColumns {
		n.next[system] = 1
	}
	return n
}

func (n *names) column(c *program.Column) string {
	name, ok := n.columns[c]
	if !ok {
		// Names that start with _ are those of steps, and of what templates define.
		name = n.dialect.Quote(n.unique(strings.TrimLeft(c.Name, "_")))
		n.columns[c] = name
	}
	return name
}

func (n *names) unique(base string) string {
	const longest = 48 // PostgreSQL cuts names at 63 bytes
	base = strings.ToValidUTF8(strings.ReplaceAll(base[:min(len(base), longest)], "\x00", ""), "")
	key, name := strings.ToLower(base), base
	for name == "" || n.next[strings.ToLower(name)] > 0 {
		n.next[key]++
		name = base + "_" + strconv.Itoa(n.next[key])
	}
	n.next[strings.ToLower(name)] = 1
	return name
}
