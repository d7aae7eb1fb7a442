package syntax

import (
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

type parser struct {
	*scan.Parser
	script *Script
	// inComponent is set where the grammar takes only expressions on components.
	inComponent bool
	mayCheck    bool
	// operands has the names that the statement uses as operands.
	operands []*Name
}

// Parse returns the script that the sources make together, and whether it is whole.
func Parse(sources []*program.Source, reporter *program.Reporter) (script *Script, whole bool) {
	script, whole = &Script{Mentioned: map[string]int{}}, true
	for _, source := range sources {
		p := &parser{Parser: scan.NewParser(tokens, source, reporter), script: script}
		for !p.AtEnd() {
			defining := p.At("define")
			if !p.Try(p.statement) {
				whole = false
				p.skipStatement(defining)
			}
		}
	}
	return script, whole && !reporter.Full()
}

// skipStatement passes the rest of a statement that has a mistake. A definition has semicolons inside.
func (p *parser) skipStatement(defining bool) {
	for !p.AtEnd() {
		token := p.Next()
		if defining = defining && !token.Is("end"); !defining && token.Is(";") {
			return
		}
	}
}

// statement = (name (':=' | '<-') expr | definition) ';' .
func (p *parser) statement() {
	p.inComponent, p.mayCheck, p.operands = false, false, p.operands[:0]
	if p.Accept("define") {
		p.definition()
	} else {
		s := &Statement{Name: p.name("the name of a result"), Persistent: p.Expect(":=", "<-") == "<-", Value: p.expr()}
		s.MayCheck = p.mayCheck
		p.script.Statements = append(p.script.Statements, s)
	}
	p.Expect(";")
}

func (p *parser) here() program.Span { return p.Peek(0).Span }

// since returns the node from start to the token taken last.
func (p *parser) since(start program.Span) Node { return Node{start.To(p.Last().Span)} }

// option takes one of some keywords if it is next, and returns it or "".
func (p *parser) option(keywords ...string) string {
	if p.At(keywords...) {
		return p.Next().Text
	}
	return ""
}

// expectAll takes keywords in turn.
func (p *parser) expectAll(keywords ...string) {
	for _, keyword := range keywords {
		p.Expect(keyword)
	}
}

// At is the base's, but no name is taken for a keyword that it differs from in letter case.
func (p *parser) At(texts ...string) bool {
	return p.Peek(0).Kind == scan.Symbol && p.Parser.At(texts...)
}

// Accept takes a keyword or symbol if it is next.
func (p *parser) Accept(text string) bool { return p.At(text) && p.Parser.Accept(text) }

// Expect takes one of the keywords or symbols.
func (p *parser) Expect(texts ...string) string {
	if next := p.Peek(0); next.Kind == scan.Word && p.Parser.At(texts...) {
		p.Fail(next.Span, "keywords are written in small letters: %s", strings.ToLower(next.Text))
	}
	return p.Parser.Expect(texts...)
}

// plainName takes one token as a name.
func (p *parser) plainName(what string) *Name {
	if next := p.Peek(0); next.Kind == scan.Symbol && reserved[next.Text] && next.Text != "_" {
		p.Fail(next.Span, "expected %s, not the keyword %s; as a name it is written '%s'", what, next.Text, next.Text)
	}
	token := p.Name(what)
	return &Name{Node: Node{token.Span}, Text: token.Text, Exact: token.Kind == scan.QuotedName}
}

// name takes a name, which may be an SDMX reference of several tokens.
func (p *parser) name(what string) *Name {
	name := p.plainName(what)
	if !name.Exact && p.At(":") {
		p.extend(name, len(sdmxReference.FindString(name.At.Source.Text[name.At.End:])))
	}
	return name
}

// extend makes the next bytes of the source part of a name.
func (p *parser) extend(name *Name, size int) {
	for end := name.At.End + size; p.here().Start < end && !p.AtEnd(); {
		name.At.End = p.Next().Span.End
	}
	name.Text = name.At.Text()
}

// component = name ['#' name] .
func (p *parser) component() *Name {
	name := p.name("the name of a component")
	if p.Accept("#") {
		of := name
		name = p.name("the name of a component")
		name.Of, name.Node = of, p.since(of.At)
	}
	return name
}

func (p *parser) components() []*Name { return scan.List(p.Parser, p.component) }

// variable takes the name of an operand.
func (p *parser) variable() *Name { return p.mention(p.name("a name")) }

func (p *parser) mention(name *Name) *Name {
	p.script.Mentioned[strings.ToLower(name.Text)]++
	p.operands = append(p.operands, name)
	return name
}

// constant = ['+' | '-'] number | string | 'true' | 'false' | 'null' .
func (p *parser) constant() *Literal {
	start := p.here()
	switch {
	case p.Peek(0).Kind == scan.String:
		return p.text()
	case p.At("true", "false"):
		return &Literal{Node{start}, format.Boolean, p.Next().Text == "true"}
	case p.Accept("null"):
		return &Literal{Node: Node{start}}
	}
	sign := p.option("+", "-")
	digits, kind := p.Take(scan.Number, "a constant").Text, format.Integer
	if strings.Contains(digits, ".") {
		kind = format.Number
	}
	const longest = 300 // a float holds no number with more digits before the mark
	if len(digits) > longest {
		p.Fail(p.Last().Span, "this number has more than %d digits", longest)
	}
	return &Literal{p.since(start), kind, decimal.RequireFromString(sign + digits)}
}

func (p *parser) text() *Literal {
	token := p.Take(scan.String, "a string in double quotes")
	return &Literal{Node{token.Span}, format.String, token.Text}
}

// wholeOrVariable = ['+' | '-'] integer | name .
func (p *parser) wholeOrVariable() Expr {
	if p.Peek(0).IsName() {
		return p.variable()
	}
	n := p.constant()
	if n.Kind != format.Integer {
		p.Fail(n.At, "expected a whole number or a name")
	}
	return n
}

// scalarItem = constant | 'cast' '(' constant ',' basicType [',' string] ')' .
func (p *parser) scalarItem() Expr {
	start := p.here()
	if !p.Accept("cast") {
		return p.constant()
	}
	p.Expect("(")
	cast := p.castTo(start, p.constant())
	if cast.To.Domain != nil {
		p.Fail(cast.To.At, "expected a basic type")
	}
	return cast
}

func (p *parser) scalarOrVariable() Expr {
	if p.Peek(0).IsName() {
		return p.variable()
	}
	return p.scalarItem()
}

// scalarItems = '{' scalarItem {',' scalarItem} '}' .
func (p *parser) scalarItems() []Expr {
	p.Expect("{")
	items := scan.List(p.Parser, p.scalarItem)
	p.Expect("}")
	return items
}

// ParseCondition returns the one expression on components that a source holds, or nil.
func ParseCondition(source *program.Source, reporter *program.Reporter) (condition Expr) {
	p := &parser{Parser: scan.NewParser(tokens, source, reporter), script: &Script{Mentioned: map[string]int{}}}
	p.Try(func() {
		x := p.componentExpr()
		p.Take(scan.EOF, "the end of the condition")
		condition = x
	})
	return condition
}
