package sqlgen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// window writes in one SELECT a chain of windows of which none uses another, so that they can share a sort.
func (s *statement) window(n *program.Window, need *columnSet) string {
	var windows []*program.Window
	var all []fn.Expr
	var input program.Rel
	used := needs()
	for ok := true; ok; {
		if need.take(n.Def.Column) {
			_, xs := program.Parts(n)
			windows, all = append(windows, n), append(all, xs...)
			used.use(xs...)
		}
		input = n.Input
		n, ok = input.(*program.Window)
		ok = ok && !s.isStored(input) && !used.has(n.Def.Column) && n.Head == 0 && (windows == nil || windows[0].Head == 0)
	}
	need.use(all...)
	from := s.from(input, need)
	if windows == nil {
		return from
	}
	if w := windows[0]; w.Head > 0 {
		from = s.head(from, w)
	}
	l, items := s.newLayers(all...), []string{"*"}
	for _, w := range slices.Backward(windows) {
		l.window = " OVER (" + s.over(w, l) + ")"
		items = append(items, l.sql(w.Def.Expr)+" AS "+s.names.column(w.Def.Column))
	}
	return s.with("windowed", selectList(items)+"\nFROM "+l.over(from))
}

// head returns a step with only the first rows of a window, which an engine finds without sorting the rest.
func (s *statement) head(from string, n *program.Window) string {
	xs := program.SortExprs(n.Order)
	l, items := s.newLayers(xs...), make([]string, len(xs))
	for i, x := range xs {
		items[i] = l.sql(x)
	}
	return s.with("first", fmt.Sprintf("SELECT * FROM %s\n%s LIMIT %d", l.over(from), s.orderBy(n.Order, items, ""), n.Head))
}

// over writes what is inside the OVER clause of a window.
func (s *statement) over(n *program.Window, l *layers) string {
	_, xs := program.Parts(n)
	items := make([]string, len(xs)-1)
	for i, x := range xs[1:] {
		items[i] = l.operand(x, 1).sql
	}
	partition, over := items[:len(n.Partition)], s.orderBy(n.Order, items[len(n.Partition):], "")
	over = cmp.Or(over, s.dialect.anyOrder)
	if len(partition) > 0 {
		over = strings.TrimSpace("PARTITION BY " + strings.Join(partition, ", ") + " " + over)
	}
	if e := n.Extent; e != nil {
		unit := "ROWS"
		if e.ByValue {
			unit = "RANGE"
		}
		over += fmt.Sprintf(" %s BETWEEN %s AND %s", unit, offset(e.From), offset(e.To))
	}
	return over
}

func offset(n int) string {
	switch {
	case n == 0:
		return "CURRENT ROW"
	case n == program.Unbounded:
		return "UNBOUNDED FOLLOWING"
	case n == -program.Unbounded:
		return "UNBOUNDED PRECEDING"
	case n < 0:
		return strconv.Itoa(-n) + " PRECEDING"
	}
	return strconv.Itoa(n) + " FOLLOWING"
}
