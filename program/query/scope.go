package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A scope is the rows that an expression is computed for, and the names that it sees.
type scope struct {
	*table
	// clause names the place in messages.
	clause string
	// groups is set if the rows are groups. The columns are then still those of their members.
	groups *grouping
	around *surroundings
	// aliases are the items that a name means if no field has it.
	aliases []item
}

// leaf returns the token if e is one constant or one name with no qualifier, and otherwise the zero token.
func (l *lowering) leaf(e sqlparser.Expr) scan.Token {
	if name, ok := e.(*sqlparser.ColName); ok && name.Qualifier.IsEmpty() {
		return l.token(name.Name)
	}
	return scan.Token{}
}

func isConstant(token scan.Token) bool {
	return token.Kind == scan.Number || token.Kind == scan.String || token.Is("NULL") || token.Is("TRUE") || token.Is("FALSE")
}

// candidates returns the positions of the columns that e may mean.
func (l *lowering) candidates(e *sqlparser.ColName, t *table) []int {
	if isConstant(l.leaf(e)) || !e.Qualifier.Qualifier.IsEmpty() {
		return nil
	}
	return t.matches(l.token(e.Qualifier.Name).Text, l.token(e.Name).Text)
}

// reference returns the value of a name, or nil if nothing in reach has it.
func (l *lowering) reference(e *sqlparser.ColName, s *scope) fn.Expr {
	switch found := l.candidates(e, s.table); {
	case len(found) > 1:
		a, b := s.columns[found[0]], s.columns[found[1]]
		if a.table == b.table {
			return l.errorf(l.span(e), "%s has several columns %s; name them apart with AS", a.table, a.name)
		}
		return l.errorf(l.span(e), "%s is in both %s and %s; say which, as in %[2]s.%[1]s", a.name, a.table, b.table)
	case len(found) == 1:
		return l.field(s.columns[found[0]].value, s.columns[found[0]].name, l.span(e), s)
	}
	if i := l.named(e, s.aliases); i >= 0 {
		inner := *s
		inner.aliases = nil
		return l.item(s.aliases[i], &inner)
	}
	return l.outerReference(e, s)
}

func (l *lowering) nameValue(e *sqlparser.ColName, s *scope) fn.Expr {
	if token := l.leaf(e); isConstant(token) {
		return l.constant(token)
	}
	if x := l.reference(e, s); x != nil {
		return x
	}
	name, qualifier := l.token(e.Name), l.token(e.Qualifier.Name)
	if l.env.Parameter != nil && e.Qualifier.IsEmpty() {
		if x := l.env.Parameter(name.Text); x != nil {
			return x
		}
	}
	var names []string
	for _, c := range s.columns {
		if c.isIn(qualifier.Text) {
			names = append(names, c.name)
		}
	}
	if names == nil && !e.Qualifier.IsEmpty() {
		return l.errorf(qualifier.Span, "FROM has no dataset %s", qualifier.Text)
	}
	hint := program.DidYouMean(name.Text, slices.Values(names))
	if hint == "" && name.Kind == scan.QuotedName {
		hint = "; a string goes in single quotes"
	}
	return l.errorf(name.Span, "unknown field %q%s", name.Text, hint)
}

// field returns a column of the rows that were read, as s sees it.
func (l *lowering) field(value fn.Expr, name string, at program.Span, s *scope) fn.Expr {
	if s.groups == nil {
		return value
	}
	if key := s.groups.keys[columnSignature(value)]; key != nil {
		return key
	}
	return l.errorf(at, "%s must be in GROUP BY or inside an aggregate", name)
}

func columnSignature(value fn.Expr) string { return fmt.Sprintf("%p", value) }

// signature returns a text that two expressions share if they are the same but for spelling.
func (l *lowering) signature(e sqlparser.Expr, s *scope) string {
	buffer := sqlparser.NewTrackedBuffer(func(b *sqlparser.TrackedBuffer, node sqlparser.SQLNode) {
		switch node := node.(type) {
		case *sqlparser.ParenExpr:
			b.Myprintf("%v", node.Expr)
		case *sqlparser.FuncExpr:
			fmt.Fprint(b, l.word(node.Name), node.Distinct)
			b.Myprintf("(%v)", node.Exprs)
		case *sqlparser.ColName:
			if found, token := l.candidates(node, s.table), l.token(node.Name); len(found) == 1 {
				b.WriteString(columnSignature(s.columns[found[0]].value))
			} else if token.Kind == scan.String {
				fmt.Fprintf(b, "%q", token.Text)
			} else {
				b.WriteString(strings.ToUpper(l.span(node).Text()))
			}
		default:
			b.WriteByte('(')
			node.Format(b)
			b.WriteByte(')')
		}
	})
	buffer.Myprintf("%v", e)
	return buffer.String()
}

func (l *lowering) itemSignature(it item, s *scope) string {
	if it.expr == nil {
		return columnSignature(it.value)
	}
	return l.signature(it.expr, s)
}

// frame returns the rows of s, or nil in ON, whose rows are not a relation yet.
func (s *scope) frame() *program.Frame {
	if s.clause == "ON" {
		return nil
	}
	return &s.Frame
}

func (l *lowering) observer(s *scope) fn.Observer {
	if s.frame() == nil {
		return fn.NoData
	}
	return l.Observer(s.frame())
}
