package script

import "github.com/editgo/edit-go/program/scan"

// validation = "{" input {lookup} [error] ["FORMAT" name ";"] [rules] "}" .
func (p *parser) validation(name token) *validation {
	v := &validation{}
	rules := required(p.rules(&v.rules))
	rules.unless = "FORMAT"
	p.clauses(name, nil,
		required(simple(p, "INPUT", &v.input, p.datasetName)),
		listed(p, "LOOKUP", &v.lookups, p.datasetName),
		simple(p, "ERROR", &v.errors, p.optionalDataset),
		simple(p, "FORMAT", &v.format, func() *token { return new(p.formatName()) }),
		rules)
	return v
}

// rules = "RULES" "{" {rule} "}" .
func (p *parser) rules(to *[]*ruleDecl) clause {
	return clause{keyword: "RULES", parse: func() {
		// No other rule depends on a broken one, so analysis can go on without it.
		lost := p.lost
		p.block(func() {
			before := p.lost
			if r := p.rule(); p.lost == before {
				*to = append(*to, r)
			}
		})
		p.lost = lost
	}}
}

// rule = ("RECORD" | "DATASET") name body | ("VERTICAL" | "HIERARCHICAL") name "{" "EXPRESSION" body "}" |
// "SCRIPT" name script .
func (p *parser) rule() *ruleDecl {
	r := &ruleDecl{kind: p.Expect("RECORD", "DATASET", "VERTICAL", "HIERARCHICAL", "SCRIPT")}
	r.name = p.Name("the name of the rule")
	expression := func(own clause) {
		p.clauses(r.name, nil, clause{keyword: "EXPRESSION", required: true, parse: func() {
			p.body(r, required(listed(p, "KEYS", &r.keys, p.fieldName)), required(own))
		}})
	}
	switch r.kind {
	case "VERTICAL":
		expression(listed(p, "TRKEYS", &r.transposed, p.fieldName))
	case "HIERARCHICAL":
		expression(simple(p, "CHILDREN", &r.children, p.children))
	case "SCRIPT":
		p.script(r)
	default:
		p.body(r)
	}
	return r
}

// script = "{" "FIELD" name ";" "SOURCE" string ";" ["SEPARATOR" string ";"] ["CLEAN" ";"] [message] "}" .
func (p *parser) script(r *ruleDecl) {
	s := &scriptDecl{}
	r.script = s
	p.clauses(r.name, nil,
		required(simple(p, "FIELD", &s.field, p.fieldName)),
		required(simple(p, "SOURCE", &s.source, p.scriptSource)),
		simple(p, "SEPARATOR", &s.separator, func() *token { return new(p.Take(scan.String, "a separator in quotes")) }),
		simple(p, "CLEAN", &s.clean, func() bool { return true }),
		simple(p, "ERRMSG", &r.message, p.message))
}

func (p *parser) scriptSource() *scriptSource {
	return &scriptSource{path: p.Take(scan.String, "the name of a file in quotes")}
}

// body = "{" ({assignment} | "CONDITION" expr ";" [message] ["THEN" assignments] ["ELSE" assignments]) "}" .
func (p *parser) body(r *ruleDecl, own ...clause) {
	var plain []assignment
	branch := func(keyword string, to *[]assignment) clause {
		return clause{keyword: keyword, parse: func() {
			r.branches = true
			p.block(func() { *to = append(*to, p.assignment()) })
		}}
	}
	lost := p.lost
	p.clauses(r.name, func() bool {
		ok := p.Peek(1).Is(":=") || p.Peek(1).Is("[") || p.Peek(1).Is(".") || p.Peek(1).Is("=")
		if ok {
			plain = append(plain, p.assignment())
		}
		return ok
	}, append(own,
		simple(p, "CONDITION", &r.condition, p.expr),
		simple(p, "ERRMSG", &r.message, p.message),
		branch("THEN", &r.then), branch("ELSE", &r.otherwise))...)

	switch {
	case p.lost > lost:
	case r.condition != nil && plain != nil:
		p.Errorf(plain[0].target.span(), "in a rule with a CONDITION, assignments go in THEN or ELSE")
	case r.condition == nil && (plain == nil || r.branches || r.message != nil):
		p.Errorf(r.name.Span, "%s has no CONDITION", r.name.Text)
	case r.condition == nil:
		r.then = plain
	}
}

// assignment = primary ":=" expr ";" .
func (p *parser) assignment() assignment {
	target := p.reference(p.fieldName())
	p.Expect(":=")
	a := assignment{target, p.expr()}
	p.Expect(";")
	return a
}

// message = string ["SEVERITY" string] ["(" [expr {"," expr}] ")"] .
func (p *parser) message() *messageDecl {
	m := &messageDecl{text: p.text()}
	if p.Accept("SEVERITY") {
		if p.Peek(0).Kind == scan.Word {
			m.severity = new(p.Next())
		} else {
			m.severity = new(p.Take(scan.String, `"Error", "Warning" or "Info"`))
		}
	}
	if p.Accept("(") {
		m.values = p.arguments()
	}
	return m
}

// children = name ["IN" tree] .
func (p *parser) children() *childrenDecl {
	c := &childrenDecl{name: p.Name("the name of a dataset or a key")}
	if p.Accept("IN") {
		c.tree = p.tree()
	}
	return c
}

// tree = name "(" name "," name ")" .
func (p *parser) tree() *treeDecl {
	t := &treeDecl{dataset: p.datasetName()}
	p.Expect("(")
	t.code = p.fieldName()
	p.Expect(",")
	t.parent = p.fieldName()
	p.Expect(")")
	return t
}
