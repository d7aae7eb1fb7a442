package query

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// placeholder returns the identifier that stands for a token in sqlparser's tree.
func placeholder(token int) string { return "t" + strconv.Itoa(token) }

// position returns the number of the token that an identifier stands for, or -1.
func position(identifier fmt.Stringer) int {
	if n, err := strconv.Atoi(strings.TrimPrefix(identifier.String(), "t")); err == nil {
		return n
	}
	return -1
}

// token returns what an identifier stands for; the zero token if it is empty.
func (q *Query) token(identifier fmt.Stringer) scan.Token {
	if at := position(identifier); at >= 0 {
		return q.tokens[at]
	}
	return scan.Token{}
}

// span returns the stretch from the first name or constant in a node to the
// last, with the brackets that they leave open.
func (q *Query) span(node sqlparser.SQLNode) program.Span {
	first, last := len(q.tokens), -1
	visit(node, func(node sqlparser.SQLNode) bool {
		at := -1
		switch node := node.(type) {
		case sqlparser.ColIdent:
			at = position(node)
		case sqlparser.TableIdent:
			at = position(node)
		case *sqlparser.FuncExpr:
			at = position(node.Name)
		}
		if at >= 0 {
			first, last = min(first, at), max(last, at)
		}
		return true
	})
	if last < 0 {
		return q.tokens[0].Span
	}
	_, isCall := node.(*sqlparser.FuncExpr)
	for at, open := first, 0; at <= last || (open > 0 || isCall && at == first+1) && q.tokens[at].Kind != scan.EOF; at++ {
		if last = max(last, at); q.tokens[at].Is("(") {
			open++
		} else if q.tokens[at].Is(")") {
			open = max(open-1, 0)
		}
	}
	return q.tokens[first].Span.To(q.tokens[last].Span)
}

// visit calls enter for node and, wherever it returns true, for the nodes inside.
func visit(node sqlparser.SQLNode, enter func(sqlparser.SQLNode) bool) {
	_ = sqlparser.Walk(func(node sqlparser.SQLNode) (bool, error) { return enter(node), nil }, node) // only enter could fail
}
