package sqlgen

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

var (
	// opExpand gives a row for each of its values that is not null.
	opExpand = &fn.Op{Name: "expand", SQL: "unnest(list_filter([{0...}], lambda v: v IS NOT NULL))"}
	// One CASE for all the outcomes is planned in a fraction of the time of one for each.
	opFailures = &fn.Op{SQL: "unnest(list_filter(list_transform([{0...}], lambda v, i: " +
		"CAST(CASE WHEN v IS NULL THEN -i WHEN NOT v THEN i END AS INTEGER)), lambda v: v IS NOT NULL))"}
)

func (s *statement) expansion(n *program.Expand) fn.Expr {
	switch {
	case !n.Failures:
		return opExpand.Of(n.Column.Type(), n.Values...)
	case s.dialect.native:
		return opFailures.Of(n.Column.Type(), n.Values...)
	}
	positions := make([]fn.Expr, len(n.Values))
	for i, outcome := range n.Values {
		positions[i] = fn.Switch(outcome, fn.Int(-i-1), fn.When{Test: fn.True, Then: fn.Null}, fn.When{Test: fn.False, Then: fn.Int(i + 1)})
	}
	return opExpand.Of(n.Column.Type(), positions...)
}
