package syntax

import (
	"slices"

	"github.com/editgo/edit-go/program/scan"
)

func (p *parser) definition() {
	switch sort := p.Expect("operator", "datapoint", "hierarchical", "viral"); sort {
	case "operator":
		p.script.Operators = append(p.script.Operators, p.operator())
		p.expectAll("end", sort)
	case "viral":
		p.Expect("propagation")
		p.script.Propagations = append(p.script.Propagations, p.propagation())
		p.expectAll("end", sort, "propagation")
	default:
		p.Expect("ruleset")
		p.script.Rulesets = append(p.script.Rulesets, p.ruleset(sort == "hierarchical"))
		p.expectAll("end", sort, "ruleset")
	}
}

// operator = name '(' [parameter {',' parameter}] ')' ['returns' type] 'is' expr .
func (p *parser) operator() *Operator {
	o := &Operator{Name: p.name("the name of an operator")}
	if p.Expect("("); !p.At(")") {
		o.Parameters = scan.List(p.Parser, func() Parameter {
			parameter := Parameter{Name: p.name("the name of a parameter"), Type: p.dataType(ComponentForm, DatasetForm, SetForm, RulesetForm)}
			if p.Accept("default") {
				parameter.Default = p.scalarItem()
			}
			return parameter
		})
	}
	if p.Expect(")"); p.Accept("returns") {
		o.Returns = p.dataType(ComponentForm, DatasetForm)
	}
	p.Expect("is")
	o.Body = p.expr()
	o.HasFreeNames = slices.ContainsFunc(p.operands, func(name *Name) bool {
		return !slices.ContainsFunc(o.Parameters, func(parameter Parameter) bool { return name.Is(parameter.Name.Text) })
	})
	return o
}

// ruleset = name '(' ('valuedomain' | 'variable') signature ')' 'is' rule {';' rule} .
func (p *parser) ruleset(hierarchical bool) *Ruleset {
	r := &Ruleset{Name: p.name("the name of a ruleset")}
	p.Expect("(")
	r.OnDomains = p.Expect("valuedomain", "variable") == "valuedomain"
	if hierarchical && p.Accept("condition") || !hierarchical && !p.At(")") {
		r.Variables = scan.List(p.Parser, func() Variable {
			name := p.name("the name of a variable or value domain")
			if p.Accept("as") {
				return Variable{name, p.name("an alias")}
			}
			return Variable{name, name}
		})
	}
	if hierarchical {
		p.Expect("rule")
		r.Subject = p.name("the name of a variable or value domain")
	}
	p.expectAll(")", "is")
	for more := true; more; more = p.Accept(";") {
		r.Rules = append(r.Rules, p.rule(hierarchical))
	}
	r.Operands = slices.Clone(p.operands)
	return r
}

// label takes "name:" if that is next.
func (p *parser) label() *Name {
	if !p.Peek(0).IsName() || !p.Peek(1).Is(":") {
		return nil
	}
	defer p.Next()
	return p.plainName("a name")
}

func (p *parser) rule(hierarchical bool) *Rule {
	r := &Rule{Name: p.label()}
	start := p.here()
	if p.Accept("when") {
		r.When = p.componentExpr()
		p.Expect("then")
	}
	if hierarchical {
		p.relation(r)
	} else {
		r.Condition = p.componentExpr()
	}
	r.Node = p.since(start)
	r.Outcome = p.outcome()
	return r
}

// relation = code [comparison] term {term} .
// term = ['+' | '-'] code ['[' expr ']'] .
func (p *parser) relation(r *Rule) {
	r.Left = p.code()
	if r.Relation = p.option("=", "<>", "<", "<=", ">", ">="); r.Relation == "" {
		r.Relation = "="
	}
	for more := true; more; more = p.At("+", "-") || p.Peek(0).IsName() || p.Peek(0).Kind == scan.Number {
		term := Term{Negative: p.option("+", "-") == "-", Code: p.code()}
		if p.Accept("[") {
			term.When = p.componentExpr()
			p.Expect("]")
		}
		r.Right = append(r.Right, term)
	}
}

// code takes a code item: a name, a signed number, or as in VTL 2.1 a name that starts with a digit.
func (p *parser) code() *Name {
	if p.Peek(0).Kind != scan.Number && !p.At("+", "-") {
		return p.name("a code item")
	}
	start, sign := p.here(), p.option("+", "-")
	code := &Name{Node: Node{p.Take(scan.Number, "a code item").Span}}
	p.extend(code, run(start.Source.Text[code.At.End:], isNamePart))
	if code.Node = p.since(start); sign == "-" {
		code.Text = sign + code.Text
	}
	return code
}

func (p *parser) propagation() *Propagation {
	v := &Propagation{Name: p.name("the name of a propagation")}
	p.Expect("(")
	v.OnDomain = p.Expect("valuedomain", "variable") == "valuedomain"
	v.Subject = p.name("the name of a variable or value domain")
	p.expectAll(")", "is")
	if p.Accept("aggregate") {
		v.Aggregate = p.Expect("min", "max", "sum", "avg")
		return v
	}
	for more := true; more; more = p.Accept(";") {
		if v.Cases != nil && p.Accept("else") {
			v.Else = p.constant()
			break
		}
		p.label()
		p.Expect("when")
		values := []*Literal{p.constant()}
		if p.Accept("and") {
			values = append(values, p.constant())
		}
		p.Expect("then")
		v.Cases = append(v.Cases, PropagationCase{values, p.constant()})
	}
	return v
}

// dataType parses a scalar type, or one of some other forms.
func (p *parser) dataType(forms ...Form) *Type {
	start, t := p.here(), &Type{}
	at := func(form Form, keywords ...string) bool {
		t.Form = form
		return slices.Contains(forms, form) && p.At(keywords...)
	}
	switch {
	case at(ComponentForm, "measure", "component", "identifier", "attribute", "viral"):
		t.Keyword, t.Element = p.role(), p.elementType()
	case at(SetForm, "set"):
		t.Keyword, t.Element = p.Next().Text, p.elementType()
	case at(DatasetForm, "dataset"):
		if t.Keyword = p.Next().Text; p.Accept("{") {
			t.Components = scan.List(p.Parser, p.componentType)
			p.Expect("}")
		}
	case at(RulesetForm, "ruleset", "datapoint", "hierarchical"):
		t.Keyword = p.Next().Text
	case at(RulesetForm, "datapoint_on_valuedomains", "datapoint_on_variables", "hierarchical_on_valuedomains", "hierarchical_on_variables"):
		p.rulesetType(t)
	default:
		t = p.scalarType()
	}
	t.Node = p.since(start)
	return t
}

// rulesetType = keyword ['{' (product | name ['(' product ')']) '}'] .
func (p *parser) rulesetType(t *Type) {
	product := func() {
		for more := true; more; more = p.Accept("*") {
			t.Signature = append(t.Signature, p.name("a name"))
		}
	}
	isDatapoint := p.At("datapoint_on_valuedomains", "datapoint_on_variables")
	if t.Keyword = p.Next().Text; !p.Accept("{") {
		return
	}
	if isDatapoint {
		product()
	} else if t.Signature = []*Name{p.name("a name")}; p.Accept("(") {
		product()
		p.Expect(")")
	}
	p.Expect("}")
}

func (p *parser) elementType() *Type {
	if !p.Accept("<") {
		return nil
	}
	t := p.dataType()
	p.Expect(">")
	return t
}

func (p *parser) componentType() ComponentType {
	c := ComponentType{Type: p.dataType(ComponentForm)}
	if c.Type.Form != ComponentForm {
		p.Fail(c.Type.At, "expected the role of a component")
	}
	if p.Accept("_") {
		c.Count = "_" + p.option("+", "*")
	} else {
		c.Name = p.component()
	}
	return c
}

// scalarType = basicType ['[' expr ']' | scalarItems] [['not'] 'null'] .
func (p *parser) scalarType() *Type {
	t := p.basicType()
	if p.Accept("[") {
		t.Condition = p.componentExpr()
		p.Expect("]")
	} else if p.At("{") {
		t.Values = p.scalarItems()
	}
	if t.NotNull = p.Accept("not"); t.NotNull || p.At("null") {
		p.Expect("null")
	}
	return t
}

func (p *parser) basicType() *Type {
	start := p.here()
	t := &Type{Keyword: p.option("string", "integer", "number", "boolean", "date", "time", "time_period", "duration", "scalar")}
	if t.Keyword == "" {
		t.Domain = p.name("a type")
	}
	t.Node = p.since(start)
	return t
}
