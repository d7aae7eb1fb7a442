// Package query is the front end for SQL: it types one SELECT and lowers it to
// the plan, so a query reaches only the datasets that it is given.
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

// A Query is a parsed SELECT. It is immutable.
type Query struct {
	tokens    []scan.Token
	statement sqlparser.SelectStatement
}

// Parse parses a source that holds one SELECT. It returns nil after a mistake.
func Parse(source *program.Source, reporter *program.Reporter) *Query {
	return parse(source.Text, func(at program.Span) program.Span {
		at.Source = source
		return at
	}, reporter)
}

// ParseString is Parse for a SELECT in a string constant of another language.
// Diagnostics point into the constant.
func ParseString(constant scan.Token, reporter *program.Reporter) *Query {
	written := constant.Span.Text()
	var places []int // of each byte of the SELECT, and of its end
	for at := 1; at < len(written); at++ {
		if places = append(places, constant.Span.Start+at); written[at] == written[0] {
			at++
		}
	}
	return parse(constant.Text, func(at program.Span) program.Span {
		return program.Span{Source: constant.Span.Source, Start: places[at.Start], End: places[at.End]}
	}, reporter)
}

// Datasets returns the names of the datasets that q reads, as often as it names them.
func (q *Query) Datasets() (names []string) {
	visit(q.statement, func(node sqlparser.SQLNode) bool {
		if source, ok := node.(*sqlparser.AliasedTableExpr); ok {
			if name, ok := source.Expr.(sqlparser.TableName); ok && q.token(name.Name).IsName() {
				names = append(names, q.token(name.Name).Text)
			}
		}
		return true
	})
	return names
}

// An Environment is all that a query can reach.
type Environment struct {
	// Dataset returns the dataset of that name, or reports why it cannot and returns nil.
	Dataset func(name scan.Token) *program.Dataset
	// Function, if set, returns a function beyond the built-in ones, or nil. It
	// will be computed for the rows of frame, which is nil in the ON of a join.
	Function func(name scan.Token, frame *program.Frame) *fn.Function
	// Parameter, if set, returns the value of a name that is no field, or nil.
	Parameter func(name string) fn.Expr
}

// Lower returns the result of q, with no name and no keys, or nil after a mistake.
func (q *Query) Lower(b *program.Builder, env Environment) *program.Dataset {
	l := &lowering{Query: q, Builder: b, env: env, outerNames: map[*sqlparser.Subquery][]*sqlparser.ColName{}}
	t := l.statement(q.statement, nil)
	if t == nil || l.mistaken {
		return nil
	}
	d := &program.Dataset{Frame: t.Frame, Row: t.row, Order: t.order, Open: t.open}
	taken := map[string]bool{}
	for i, c := range slices.Concat(t.columns, t.carried) {
		name := c.name
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s_%d", c.name, n)
		}
		f := program.NewField(name, d.Let(name, typed(c.value)))
		f.Carried, taken[strings.ToLower(name)] = i >= len(t.columns), true
		d.Fields = append(d.Fields, f)
	}
	return d
}

// typed makes the literal NULL a string, since a field must have a type.
func typed(x fn.Expr) fn.Expr {
	if x.Type() == fn.Null.Type() {
		return fn.NullOf(fn.StringType)
	}
	return x
}

// A lowering turns one query into a plan. An expression with a mistake becomes
// fn.Null, which fits anywhere, and a table with one becomes nil.
type lowering struct {
	*Query
	*program.Builder
	env      Environment
	mistaken bool
	// outerNames has, for each subquery met so far, its references to the queries around it.
	outerNames map[*sqlparser.Subquery][]*sqlparser.ColName
}

func (l *lowering) errorf(at program.Span, message string, args ...any) fn.Expr {
	l.mistaken = true
	l.Errorf(at, message, args...)
	return fn.Null
}

// word returns the token that an identifier stands for, in capitals.
func (q *Query) word(identifier fmt.Stringer) string {
	return strings.ToUpper(q.token(identifier).Text)
}
