package script

import "github.com/editgo/edit-go/program/scan"

// function = "FUNCTION" name "(" [variable {"," variable}] ")" "RETURNS" type
// ("{" "RETURN" expr ";" "}" | "SOURCE" string ";") .
func (p *parser) function() *functionDecl {
	f := &functionDecl{name: p.Name("the name of the function")}
	if p.Expect("("); !p.At(")") {
		f.params = scan.List(p.Parser, p.variable)
	}
	p.Expect(")")
	p.Expect("RETURNS")
	f.result = p.kind()
	if p.Accept("SOURCE") {
		f.source = p.scriptSource()
		p.Expect(";")
		return f
	}
	p.clauses(f.name, nil, required(simple(p, "RETURN", &f.body, p.expr)))
	return f
}
