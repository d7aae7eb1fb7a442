package script

import (
	"slices"

	"github.com/editgo/edit-go/program/scan"
)

var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

// from returns the place from the start of a token to the last one taken.
func (p *parser) from(first token) place { return place(first.Span.To(p.Last().Span)) }

// expr = disjunction ["->" expr] .
func (p *parser) expr() expr {
	defer p.Nest()()
	return p.chain(p.disjunction, "->")
}

func (p *parser) disjunction() expr { return p.chain(p.conjunction, "OR") }
func (p *parser) conjunction() expr { return p.chain(p.negation, "AND") }
func (p *parser) sum() expr         { return p.chain(p.product, "+", "-") }
func (p *parser) product() expr     { return p.chain(p.signed, "*", "/") }

// chain = operand {operator operand} .
func (p *parser) chain(operand func() expr, operators ...string) expr {
	defer p.EndChain(p.StartChain())
	first, only := p.Peek(0), operand()
	if !p.At(operators...) {
		return only
	}
	c := &chainExpr{operands: []expr{only}}
	for p.At(operators...) {
		c.operators = append(c.operators, p.Next())
		p.Link()
		c.operands = append(c.operands, operand())
	}
	c.place = p.from(first)
	return c
}

// negation = "NOT" negation | sum [comparison sum] .
func (p *parser) negation() expr {
	// NOT is the name of a field if no operand follows it.
	if next := p.Peek(1); p.At("NOT") && (next.Kind != scan.Symbol || slices.ContainsFunc([]string{"(", "-"}, next.Is)) {
		return p.unary(p.negation)
	}
	e := p.chain(p.sum, comparisons...)
	if c, ok := e.(*chainExpr); ok && len(c.operators) > 1 && slices.ContainsFunc(comparisons, c.operators[1].Is) {
		p.Fail(c.operators[1].Span, "comparisons cannot be chained; join them with AND, or use between")
	}
	return e
}

// signed = ("-" | "+") signed | primary .
func (p *parser) signed() expr {
	if p.At("-", "+") {
		return p.unary(p.signed)
	}
	return p.primary()
}

func (p *parser) unary(operand func() expr) expr {
	defer p.Nest()()
	e := &unaryExpr{operator: p.Next()}
	e.operand = operand()
	e.place = p.from(e.operator)
	return e
}

// primary = literal | "(" expr ")" | call | reference .
func (p *parser) primary() expr {
	first := p.Peek(0)
	switch {
	case first.Kind == scan.Number || first.Kind == scan.String || p.At("NULL", "TRUE", "FALSE"):
		return &literalExpr{place(first.Span), p.Next()}
	case p.Accept("("):
		inner := p.expr()
		p.Expect(")")
		return &bracketExpr{p.from(first), inner}
	}
	name := p.Name("a value")
	if p.Accept("(") {
		return p.call(name)
	}
	return p.reference(name)
}

// call = name "(" [argument {"," argument}] [across] ")" .
// argument = [name ":"] expr .
func (p *parser) call(name token) expr {
	e := &callExpr{name: name}
	for more := !p.At(")"); more; more = p.Accept(",") {
		switch {
		case p.Peek(1).Is(":"):
			option := p.Name("the name of an option")
			p.Next()
			e.options = append(e.options, callOption{option, p.expr()})
		case e.options != nil:
			p.Unexpected(`another option, as in "limit: 4"`)
		default:
			e.args = append(e.args, p.expr())
		}
	}
	if p.At("BY", "ORDER") {
		e.across = p.across()
	}
	p.Expect(")")
	e.place = p.from(name)
	return e
}

// across = ["BY" ("ALL" | expr {"," expr})] ["ORDER" name] .
func (p *parser) across() *acrossDecl {
	first, a := p.Peek(0), &acrossDecl{}
	if p.Accept("BY") {
		// ALL is the name of a field if more of an expression follows it.
		if next := p.Peek(1); p.At("ALL") && (next.Is(")") || next.Is("ORDER")) {
			p.Next()
		} else {
			a.keys = scan.List(p.Parser, p.expr)
		}
	}
	if p.Accept("ORDER") {
		a.order = new(p.fieldName())
	}
	a.place = p.from(first)
	return a
}

// arguments = [expr {"," expr}] ")" .
func (p *parser) arguments() (args []expr) {
	if !p.At(")") {
		args = scan.List(p.Parser, p.expr)
	}
	p.Expect(")")
	return args
}

// reference = "children" "." name | name {"[" ("*" | expr {"," expr}) "]"} .
func (p *parser) reference(name token) expr {
	if name.Is("children") && p.Accept(".") {
		field := p.fieldName()
		return &childExpr{p.from(name), field}
	}
	var indexes [][]expr
	for p.Accept("[") {
		var values []expr
		if !p.Accept("*") {
			values = scan.List(p.Parser, p.expr)
		}
		p.Expect("]")
		indexes = append(indexes, values)
	}
	if indexes == nil {
		return &nameExpr{place(name.Span), name}
	}
	return &cellExpr{p.from(name), name, indexes}
}
