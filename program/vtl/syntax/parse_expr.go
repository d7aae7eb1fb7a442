package syntax

import (
	"slices"

	"github.com/editgo/edit-go/program/scan"
)

// precedence is how tightly each infix operator binds.
var precedence = map[string]int{
	"or": 1, "xor": 1, "and": 2, "in": 3, "not_in": 3,
	"=": 4, "<>": 4, "<": 4, "<=": 4, ">": 4, ">=": 4,
	"+": 5, "-": 5, "||": 5, "*": 6, "/": 6,
}

func (p *parser) expr() Expr { return p.binary(1) }

// componentExpr parses an expression on components.
func (p *parser) componentExpr() Expr {
	outer := p.inComponent
	p.inComponent = true
	x := p.expr()
	p.inComponent = outer
	return x
}

// binary parses operands with the operators between them that bind at least so tightly.
func (p *parser) binary(least int) Expr {
	defer p.EndChain(p.StartChain())
	start := p.here()
	x := p.unary()
	for {
		operator := p.Peek(0)
		level := precedence[operator.Text]
		if operator.Kind != scan.Symbol || level < least {
			return x
		}
		p.Next()
		p.Link()
		if level != precedence["in"] {
			args := []Expr{x, p.binary(level + 1)}
			x = &Call{Node: p.since(start), Operator: operator.Text, Args: args}
			continue
		}
		in := &In{Value: x, Negated: operator.Text == "not_in"}
		if p.At("{") {
			in.Items = p.scalarItems()
		} else {
			in.Set = p.name("a set or the name of a value domain")
		}
		in.Node, x = p.since(start), in
	}
}

// unary = ('+' | '-' | 'not') unary | primary {'[' clause ']' | '#' name} .
func (p *parser) unary() Expr {
	defer p.Nest()()
	start := p.here()
	isNumber := p.At("+", "-") && p.Peek(1).Kind == scan.Number
	if !isNumber && p.At("+", "-", "not") {
		operator, args := p.Next().Text, []Expr{p.unary()}
		return &Call{Node: p.since(start), Operator: "unary " + operator, Args: args}
	}
	defer p.EndChain(p.StartChain())
	x := p.primary()
	for !p.inComponent {
		switch {
		case p.Accept("["):
			clause := p.clause("rename", "aggr", "filter", "calc", "keep", "drop", "pivot", "unpivot", "sub")
			p.Expect("]")
			x = &Clauses{p.since(start), x, clause}
		case p.Accept("#"):
			name := p.name("the name of a component")
			x = &Membership{p.since(start), x, name}
		default:
			return x
		}
		p.Link()
	}
	return x
}

func (p *parser) primary() Expr {
	switch next := p.Peek(0); {
	case next.IsName():
		return p.named()
	case next.Kind == scan.Number || next.Kind == scan.String || p.At("+", "-", "true", "false", "null"):
		return p.constant()
	case p.Accept("("):
		x := p.expr()
		p.Expect(")")
		return x
	case p.At("if", "case"):
		return p.conditional()
	}
	return p.operatorCall()
}

// named parses a name, or a call of a user's operator.
func (p *parser) named() Expr {
	var name *Name
	if p.inComponent {
		name = p.component()
	} else {
		name = p.name("a name")
	}
	if name.Of != nil || !p.Accept("(") {
		return p.mention(name)
	}
	call := &UserCall{Name: name}
	if !p.At(")") {
		call.Args = scan.List(p.Parser, p.optionalExpr)
	}
	p.Expect(")")
	call.Node, p.mayCheck = p.since(name.At), true
	return call
}

func (p *parser) optionalExpr() Expr {
	if p.Accept("_") {
		return nil
	}
	return p.expr()
}

// conditional = ('if' branch | 'case' 'when' branch {'when' branch}) 'else' expr .
// branch = expr 'then' expr .
func (p *parser) conditional() Expr {
	start, c := p.here(), &Conditional{}
	isCase := p.Expect("if", "case") == "case"
	if isCase {
		p.Expect("when")
	}
	for more := true; more; more = isCase && p.Accept("when") || !isCase && p.elseIf() {
		c.Conditions = append(c.Conditions, p.expr())
		p.Expect("then")
		c.Results = append(c.Results, p.expr())
	}
	p.Expect("else")
	c.Results = append(c.Results, p.expr())
	c.Node = p.since(start)
	return c
}

// elseIf takes "else if" among components, so that a long chain of them does not nest.
func (p *parser) elseIf() bool {
	next := p.Peek(1)
	return p.inComponent && next.Kind == scan.Symbol && next.Text == "if" && p.Accept("else") && p.Accept("if")
}

// clause parses a clause that starts with one of the keywords.
func (p *parser) clause(keywords ...string) *Clause {
	start := p.here()
	c := &Clause{Keyword: p.Expect(keywords...)}
	switch c.Keyword {
	case "filter":
		c.Value = p.componentExpr()
	case "apply":
		before := len(p.operands)
		c.Value = p.expr()
		c.Operands = slices.Clone(p.operands[before:])
	case "pivot", "unpivot":
		c.Items = []Item{{Name: p.component()}}
		p.Expect(",")
		c.Items = append(c.Items, Item{Name: p.component()})
	default:
		c.Items = scan.List(p.Parser, func() Item { return p.item(c.Keyword) })
		if c.Keyword == "aggr" {
			c.Grouping = p.grouping()
		}
	}
	c.Node = p.since(start)
	return c
}

func (p *parser) item(clause string) (item Item) {
	if clause == "calc" || clause == "aggr" {
		item.Role = p.role()
	}
	item.Name = p.component()
	switch clause {
	case "rename":
		p.Expect("to")
		item.Value = p.component()
	case "sub":
		p.Expect("=")
		item.Value = p.scalarOrVariable()
	case "calc", "aggr":
		p.Expect(":=")
		item.Value = p.componentExpr()
		if _, ok := item.Value.(*Aggregate); clause == "aggr" && !ok {
			p.Fail(item.Value.Span(), "expected one aggregate, such as sum(x)")
		}
	}
	return item
}

// role takes the role of a component if one is next.
func (p *parser) role() string {
	if p.Accept("viral") {
		return "viral " + p.Expect("attribute")
	}
	return p.option("measure", "component", "identifier", "attribute")
}

// grouping = ['group' (('by' | 'except') components | 'all') [timeAgg] ['having' expr]] .
func (p *parser) grouping() *Grouping {
	if !p.Accept("group") {
		return nil
	}
	how := p.Expect("by", "except", "all")
	g := &Grouping{Except: how != "by"}
	if how != "all" {
		g.Names = p.components()
	}
	if start := p.here(); p.Accept("time_agg") {
		p.Expect("(")
		g.Time = &Call{Operator: "time_agg", Args: []Expr{p.frequency(), nil, nil}}
		if p.Accept(",") {
			g.Time.Option = p.Expect("first", "last")
		}
		p.Expect(")")
		g.Time.Node = p.since(start)
	}
	if p.Accept("having") {
		g.Having = p.componentExpr()
	}
	return g
}

func (p *parser) frequency() Expr {
	if p.Peek(0).IsName() {
		return p.variable()
	}
	return p.text()
}
