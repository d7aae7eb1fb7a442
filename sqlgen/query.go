package sqlgen

import (
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// query writes q, with its columns under the names that they were given.
func (s *statement) query(q program.Query) string {
	items, from := s.selectFrom(q.Rel, needs(), queryExprs(q)...)
	values, keys := items[:len(q.Defs)], items[len(q.Defs):]
	if s.dialect.sortsOutputs {
		q.Order, from = s.namedKeys(q.Order, keys, from)
	}
	order := s.orderBy(q.Order, keys, from+".")
	for i, def := range q.Defs {
		values[i] += " AS " + s.dialect.Quote(def.Column.Name)
	}
	if order != "" {
		order = "\n" + order
	}
	return s.finish(selectList(values) + "\nFROM " + from + order)
}

// namedKeys makes a column of each sort key that is computed, and puts its name among the items.
func (s *statement) namedKeys(keys []program.SortKey, items []string, from string) ([]program.SortKey, string) {
	keys, l := slices.Clone(keys), s.newLayers()
	for i, key := range keys {
		if _, computed := key.Expr.(*fn.Call); computed {
			column := program.NewColumn("key", key.Expr.Type())
			keys[i].Expr, items[i] = column, l.define(column, fragment{sql: items[i]}).sql
		}
	}
	return keys, l.over(from)
}

// orderBy writes sort keys. A bare column gets the qualifier, without which SQL may take it for an output of the same name.
func (s *statement) orderBy(keys []program.SortKey, items []string, qualifier string) string {
	var terms []string
	for i, key := range keys {
		term := items[i]
		switch key.Expr.(type) {
		case *fn.Literal:
			continue
		case *program.Column:
			term = qualifier + term
		}
		if s.dialect.collate != "" && classOf(key.Expr.Type()) == "text" {
			term = "(" + term + ")" + s.dialect.collate
		}
		if key.Descending {
			terms = append(terms, term+" DESC NULLS LAST")
		} else {
			terms = append(terms, term+" ASC NULLS LAST")
		}
	}
	if terms == nil {
		return ""
	}
	return "ORDER BY " + strings.Join(terms, ", ")
}
