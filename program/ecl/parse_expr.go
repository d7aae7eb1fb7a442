package ecl

import (
	"slices"

	"github.com/editgo/edit-go/program/scan"
)

// levels has the binary operators, from the loosest. NOT comes before the comparisons.
var levels = [][]string{
	{"OR"},
	{"AND"},
	{"=", "<>", "!=", "<", "<=", ">", ">=", "<=>", "IN", "BETWEEN"},
	{"|", "^"},
	{"&"},
	{"<<", ">>"},
	{"+", "-"},
	{"*", "/", "%", "DIV"},
}

const comparisons = 2

func (p *parser) expr() expr {
	defer p.Nest()()
	return p.binary(0)
}

func (p *parser) binary(level int) expr {
	if level == len(levels) {
		return p.unary()
	}
	if level == comparisons && p.At("NOT", "~", "!") {
		defer p.Nest()()
		start, operand := p.Next(), p.binary(level)
		return &prefixExpr{node{start.Span.To(operand.span())}, "NOT", operand}
	}
	defer p.EndChain(p.StartChain())
	left := p.binary(level + 1)
	for ; ; p.Link() {
		negated := level == comparisons && p.At("NOT") && (p.Peek(1).Is("IN") || p.Peek(1).Is("BETWEEN"))
		if negated {
			p.Next()
		} else if !p.At(levels[level]...) {
			return left
		}
		operator, right := upper(p.Next().Text), p.binary(level+1)
		if operator == "BETWEEN" {
			p.Expect("AND")
			high := p.binary(level + 1)
			right = &setExpr{node{right.span().To(high.span())}, []expr{right, high}}
		}
		at := node{left.span().To(right.span())}
		if left = (&binaryExpr{at, operator, left, right}); negated {
			left = &prefixExpr{at, "NOT", left}
		}
	}
}

// unary = ("+" | "-" | "(" type ")") unary | postfix .
func (p *parser) unary() expr {
	start := p.Peek(0)
	switch {
	case p.At("+", "-", "NOT", "~"):
		defer p.Nest()()
		operator := upper(p.Next().Text)
		if operator == "~" {
			operator = "NOT"
		}
		operand := p.unary()
		return &prefixExpr{node{start.Span.To(operand.span())}, operator, operand}
	case p.At("(") && p.Peek(1).Is(">"):
		p.refuse(start.Span, "a type transfer")
	case p.At("(") && p.startsCast():
		defer p.Nest()()
		p.Next()
		typ := p.postfix()
		p.Expect(")")
		operand := p.unary()
		return &castExpr{node{start.Span.To(operand.span())}, typ, operand}
	}
	return p.postfix()
}

// startsCast reports whether the bracket that comes next holds a type: a built-in one, or a name with a value after it.
func (p *parser) startsCast() bool {
	first, n := p.Peek(1), 2
	if _, ok := builtInType(first.Text); first.Kind != scan.Word || ok || first.Is("TYPEOF") || first.Is("SET") && p.Peek(2).Is("OF") {
		return first.Kind == scan.Word
	}
	for p.Peek(n).Is(".") {
		n += 2
	}
	next := p.Peek(n + 1)
	isOperator := next.Is("NOT") || next.Is("END") || slices.ContainsFunc(slices.Concat(levels...), next.Is)
	return p.Peek(n).Is(")") && (next.Kind == scan.Number || next.Kind == scan.String || next.Is("(") || next.Kind == scan.Word && !isOperator)
}

// postfix = primary {"." name | "(" [argument {"," argument}] ")" | "[" [expr] [".." [expr]] "]"} .
func (p *parser) postfix() expr {
	defer p.EndChain(p.StartChain())
	e := p.primary()
	start := e.span()
	for ; ; p.Link() {
		switch {
		case p.Accept("."):
			name := p.Name("a name")
			e = &selectExpr{node{start.To(name.Span)}, e, name}
		case p.Accept("("):
			call := &callExpr{callee: e}
			if !p.At(")") {
				call.args = p.arguments()
			}
			p.Expect(")")
			call.at, e = start.To(p.Last().Span), call
		case p.Accept("["):
			index := &indexExpr{of: e}
			if p.Accept("NOBOUNDCHECK"); !p.At("..") {
				index.first = p.expr()
			}
			if index.isRange = p.Accept(".."); index.isRange && !p.Accept("*") && !p.At("]") {
				index.last = p.expr()
			}
			p.Expect("]")
			index.at, e = start.To(p.Last().Span), index
		default:
			return e
		}
	}
}

// arguments may also be parted by semicolons, as a list of actions is.
func (p *parser) arguments() []expr {
	args := []expr{p.argument()}
	for p.Accept(",") || p.Accept(";") && !p.At(")") {
		args = append(args, p.argument())
	}
	return args
}

// argument = [("KEEP" | "EXCEPT" | "NAMED") expr | [name ":="] expr ["=>" expr] | ["WHOLE"] "RECORD"] .
func (p *parser) argument() expr {
	start, next := p.Peek(0), p.Peek(1)
	switch {
	case p.At(",", ")"):
		return nil
	case p.At("WHOLE") && next.Is("RECORD") || p.At("RECORD") && (next.Is(",") || next.Is(")")):
		p.Accept("WHOLE")
		return &leafExpr{node{start.Span}, p.Next()}
	case p.At("KEEP", "EXCEPT") && (next.Kind == scan.Word || next.Kind == scan.Number):
		callee, operand := &leafExpr{node{start.Span}, p.Next()}, p.expr()
		return &callExpr{node{start.Span.To(operand.span())}, callee, []expr{operand}}
	case p.At("NAMED") && p.Peek(2).Is(":="):
		p.Next()
	}
	left := p.expr()
	if !p.At("=>", ":=") {
		return left
	}
	operator, right := p.Next().Text, p.expr()
	return &binaryExpr{node{left.span().To(right.span())}, operator, left, right}
}

// primary = name | constant | "(" expr ")" | "[" [expr {"," expr}] "]" | "SET" "OF" type | record | inlineTransform .
func (p *parser) primary() expr {
	start, next := p.Peek(0), p.Peek(1)
	adjoins := start.Span.End == next.Span.Start
	switch {
	case p.Accept("("):
		e := p.expr()
		p.Expect(")")
		return e
	case p.Accept("["):
		set := &setExpr{}
		if !p.At("]") {
			set.items = scan.List(p.Parser, p.argument)
		}
		p.Expect("]")
		if set.at = start.Span.To(p.Last().Span); slices.Contains(set.items, nil) {
			p.Fail(set.at, "this set has a comma with no value")
		}
		return set
	case p.At("{", "RECORD"):
		return p.record()
	case p.At("TRANSFORM") && next.Is("("):
		return p.inlineTransform()
	case p.At("SET") && next.Is("OF"):
		defer p.Nest()()
		p.Next()
		p.Next()
		typ := p.postfix()
		return &prefixExpr{node{start.Span.To(typ.span())}, "SET OF", typ}
	case p.At("UNSIGNED") && next.Kind == scan.Word && integerPattern.MatchString(next.Text):
		p.Next()
		start.Text += p.Next().Text[len("INTEGER"):]
		return &leafExpr{node{start.Span.To(next.Span)}, start}
	case p.At("#") && next.Is("IFDEFINED"):
		return p.ifDefined()
	case p.At("#"):
		p.refuse(start.Span.To(next.Span), "the template language (#"+upper(next.Text)+")")
	case start.Kind == scan.Word && next.Kind == scan.String && adjoins && len(start.Text) <= 2:
		p.refuse(start.Span.To(next.Span), "a Unicode, DATA or other prefixed string")
	case start.Kind == scan.Word && structures[upper(start.Text)] != "":
		p.refuse(start.Span, structures[upper(start.Text)])
	case start.Kind != scan.Word && start.Kind != scan.Number && start.Kind != scan.String && !p.At("$"):
		p.Unexpected("a value")
	}
	return &leafExpr{node{start.Span}, p.Next()}
}

// ifDefined = "#" "IFDEFINED" "(" expr "," expr ")" .
func (p *parser) ifDefined() expr {
	p.Next()
	call := p.postfix()
	if args := argumentsOf(call); len(args) == 2 && args[1] != nil {
		if _, isSetting := args[0].(*selectExpr); isSetting {
			return &callExpr{node{call.span()}, &leafExpr{node{call.span()}, token{Kind: scan.Word, Text: "#IFDEFINED"}}, args}
		}
	}
	p.refuse(call.span(), "this use of #IFDEFINED")
	return nil
}
