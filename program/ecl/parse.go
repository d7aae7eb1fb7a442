package ecl

import (
	"slices"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A file is one parsed source.
type file struct {
	source     *program.Source
	statements []statement
	// folder is where it is, from the main file.
	folder string
	// divideByZero is the value of that #OPTION, in capitals.
	divideByZero string
}

type parser struct {
	*scan.Parser
	file *file
	// open counts the blocks whose END has not come yet.
	open int
}

// parse returns nil if the source has a syntax error.
func parse(source *program.Source, reporter *program.Reporter) *file {
	p := &parser{Parser: scan.NewParser(syntax, source, reporter), file: &file{source: source}}
	whole := true
	for !p.AtEnd() {
		ok := p.Try(func() {
			if p.Accept(";") {
				return
			}
			if p.file.statements = append(p.file.statements, p.statement()...); !p.AtEnd() {
				p.Expect(";")
			}
		})
		if !ok {
			whole = false
			p.skipStatement()
		}
	}
	if !whole {
		return nil
	}
	return p.file
}

// skipStatement moves past the top-level statement in which there was an error.
func (p *parser) skipStatement() {
	for !p.AtEnd() {
		switch next := p.Next(); {
		case next.Is("#") || next.Is("MACRO") || next.Is("FUNCTIONMACRO") || next.Is("EMBED") || next.Is("BEGINC"):
			// What follows need not be ECL, and would only give more errors.
			for !p.AtEnd() {
				p.Next()
			}
		case next.Is("END"):
			p.open--
		case next.Is(":=") && (p.At("RECORD", "FUNCTION", "MODULE") || p.At("TRANSFORM") && !p.Peek(1).Is("(")):
			p.open++
		case next.Is(";") && p.open <= 0:
			p.open = 0
			return
		}
	}
}

func (p *parser) refuse(at program.Span, feature string) {
	p.Errorf(at, "%s", outsideSubset(feature))
	p.Abandon()
}

// statement = import | directive | assignment | definition | expr .
func (p *parser) statement() []statement {
	defer p.Nest()()
	switch {
	case p.Accept("IMPORT"):
		return p.imports()
	case p.At("#"):
		p.directive()
		return nil
	case p.Accept("SELF"):
		return []statement{p.assignment()}
	}
	if head := p.definitionHead(); head > 0 {
		return []statement{p.definition(head)}
	}
	action := p.expr()
	if p.Accept(":") {
		p.refuse(p.Peek(0).Span, "the workflow service "+upper(p.Peek(0).Text))
	}
	return []statement{{kind: acts, member: member{value: action}}}
}

// import = "IMPORT" path ["AS" name] {"," path ["AS" name]} | "IMPORT" name {"," name} "FROM" path .
func (p *parser) imports() []statement {
	if p.At("*") {
		p.refuse(p.Peek(0).Span, "IMPORT *")
	}
	all := scan.List(p.Parser, func() statement {
		path := p.importPath()
		name := p.Last()
		if p.Accept("AS") {
			name = p.Name("a name")
		}
		return statement{visibility: "SHARED", member: member{name: name, value: path}}
	})
	if p.Accept("FROM") {
		folder := p.importPath()
		for i, s := range all {
			all[i].value = &selectExpr{node{s.name.Span}, folder, s.name}
		}
	}
	return all
}

// importPath returns a path that starts at Std, at "$" or at "^", which is the folder of the main file.
func (p *parser) importPath() expr {
	first := p.Peek(0)
	var path expr = &leafExpr{node{first.Span}, token{Kind: scan.Symbol, Text: "^"}}
	if p.At("$", "^", "Std") {
		path = &leafExpr{node{first.Span}, p.Next()}
	} else {
		path = &selectExpr{node{first.Span}, path, p.Name("a module")}
	}
	for p.Accept(".") {
		name := p.Name("a name")
		path = &selectExpr{node{first.Span.To(name.Span)}, path, name}
	}
	return path
}

// directive = "#" name "(" expr {"," expr} ")" . Only one option bears on results.
func (p *parser) directive() {
	if name := p.Peek(1); !name.Is("OPTION") && !name.Is("ONWARNING") && !name.Is("WORKUNIT") {
		p.refuse(p.Peek(0).Span.To(name.Span), "the template language (#"+upper(name.Text)+")")
	}
	p.Next()
	call := p.postfix()
	var words []string
	for _, arg := range argumentsOf(call) {
		if leaf, ok := arg.(*leafExpr); ok {
			words = append(words, upper(leaf.Text))
		}
	}
	if len(words) == 2 && words[0] == "DIVIDEBYZERO" {
		if p.file.divideByZero = words[1]; words[1] != "FAIL" && words[1] != "ZERO" && words[1] != "NAN" {
			p.refuse(call.span(), "a divideByZero other than 'zero', 'fail' or 'nan'")
		}
	}
}

// assignment = "SELF" ["." name] ":=" expr .
func (p *parser) assignment() statement {
	s := statement{kind: assigns}
	if p.Accept(".") {
		s.name = p.Name("a field")
	}
	if p.At(".") {
		p.refuse(s.name.Span, "a nested record")
	}
	p.Expect(":=")
	s.value = p.expr()
	return s
}

// definitionHead returns the number of tokens before the ":=" of a definition, or 0 if none starts here.
func (p *parser) definitionHead() int {
	for n, depth := 0, 0; ; n++ {
		switch next := p.Peek(n); {
		case next.Kind == scan.EOF || depth < 0:
			return 0
		case next.Is("(") || next.Is("{"):
			depth++
		case next.Is(")") || next.Is("}"):
			depth--
		case depth > 0:
		case next.Is(":="):
			return n
		case next.Kind != scan.Word && !next.Is(".") && !next.Is("$") || next.Is("END"):
			return 0
		}
	}
}

// startsUntyped reports whether the name of a definition comes next, rather than its type.
func (p *parser) startsUntyped() bool {
	n := 1
	for depth := 0; depth > 0 || n == 1 && p.Peek(n).Is("("); n++ {
		if p.Peek(n).Is("(") {
			depth++
		} else if p.Peek(n).Is(")") {
			depth--
		} else if p.Peek(n).Kind == scan.EOF {
			break
		}
	}
	return p.Peek(n).Is(":=")
}

// definition = ["EXPORT" | "SHARED"] [type] name ["(" parameters ")"] ":=" (expr | block) [":" services] .
func (p *parser) definition(head int) statement {
	var s statement
	start := p.Peek(0)
	if p.At("EXPORT", "SHARED") && head > 1 {
		s.visibility = upper(p.Next().Text)
	}
	if p.At("VIRTUAL", "PATTERN", "TOKEN", "RULE") && !p.startsUntyped() {
		p.refuse(p.Peek(0).Span, upper(p.Peek(0).Text))
	}
	if !p.startsUntyped() {
		s.typ = p.postfix()
	}
	s.name = p.Take(scan.Word, "a name")
	if s.isFunction = p.Accept("("); s.isFunction && !p.Accept(")") {
		s.params = scan.List(p.Parser, p.parameter)
		p.Expect(")")
	}
	if p.Expect(":="); p.At("TYPE") && p.Peek(1).Kind == scan.Word {
		p.refuse(p.Peek(0).Span, "a TYPE structure")
	}
	if p.At("FUNCTION", "MODULE") || p.At("TRANSFORM") && !p.Peek(1).Is("(") {
		s.value = p.block(s.typ)
	} else {
		s.value = p.expr()
	}
	s.at = start.Span.To(p.Last().Span)
	if p.Accept(":") {
		for _, service := range scan.List(p.Parser, p.postfix) {
			if call, ok := service.(*callExpr); ok && keyword(call) == "PERSIST" {
				s.persist = call
			} else if keyword(service) == "INDEPENDENT" {
				s.independent = true
			} else if !slices.Contains([]string{"GLOBAL", "ONWARNING"}, keyword(service)) {
				p.refuse(service.span(), "the workflow service "+keyword(service))
			}
		}
	}
	return s
}

// parameter = [type] name ["=" expr] .
func (p *parser) parameter() (m member) {
	p.Accept("CONST")
	if next := p.Peek(1); !next.Is(",") && !next.Is(")") && !next.Is("=") {
		m.typ = p.postfix()
	}
	if m.name = p.Take(scan.Word, "the name of a parameter"); p.At("(") {
		p.refuse(m.name.Span, "a function as a parameter")
	}
	if p.Accept("=") {
		m.value = p.expr()
	}
	return m
}

// block = ("FUNCTION" | "MODULE" | "TRANSFORM" {"," "SKIP" "(" expr ")"}) {statement ";"} ["RETURN" expr ";"] "END" .
func (p *parser) block(typ expr) *blockExpr {
	start := p.Next()
	b := &blockExpr{keyword: upper(start.Text)}
	p.open++
	switch {
	case b.keyword == "MODULE" && p.At("(", ","):
		p.refuse(start.Span, "a MODULE that inherits or has options")
	case b.keyword == "TRANSFORM" && typ == nil:
		p.Fail(start.Span, "a TRANSFORM needs the record that it gives before its name")
	case b.keyword == "TRANSFORM":
		for b.result = typ; p.Accept(","); {
			p.Expect("SKIP")
			b.skips = append(b.skips, p.primary())
		}
	}
	for !p.At("END") {
		switch {
		case p.Accept(";"):
			continue
		case b.keyword == "FUNCTION" && p.Accept("RETURN"):
			b.result = p.expr()
		default:
			b.statements = append(b.statements, p.statement()...)
		}
		if !p.At("END") && (b.keyword != "TRANSFORM" || !p.Accept(",")) {
			p.Expect(";")
		}
	}
	if b.keyword == "FUNCTION" && b.result == nil {
		p.Fail(start.Span, "this FUNCTION has no RETURN")
	}
	p.open--
	b.at = start.Span.To(p.Next().Span)
	return b
}

// inlineTransform = "TRANSFORM" "(" expr {("," | ";") (statement | "SKIP" "(" expr ")")} ")" .
func (p *parser) inlineTransform() *blockExpr {
	start := p.Next()
	p.Expect("(")
	b := &blockExpr{keyword: "TRANSFORM", result: p.expr()}
	for (p.Accept(",") || p.Accept(";")) && !p.At(")") {
		if p.Accept("SKIP") {
			b.skips = append(b.skips, p.primary())
		} else {
			b.statements = append(b.statements, p.statement()...)
		}
	}
	p.Expect(")")
	b.at = start.Span.To(p.Last().Span)
	return b
}

// record = ("RECORD" ["(" expr ")"] {"," option} | "{") {member ("," | ";")} ("END" | "}") .
func (p *parser) record() *recordExpr {
	start, end := p.Next(), "}"
	r := &recordExpr{}
	if start.Is("RECORD") {
		end = "END"
		if p.open++; p.At("(") {
			r.members = append(r.members, member{value: p.primary()})
		}
	}
	for p.At(",") && (p.Peek(1).Is("MAXLENGTH") || p.Peek(1).Is("PACKED")) {
		p.Next()
		p.postfix()
	}
	for !p.Accept(end) {
		if p.Accept(";") {
			continue
		}
		if r.members = append(r.members, p.member()); p.At("=>") {
			p.refuse(p.Peek(0).Span, "the payload of a DICTIONARY or INDEX")
		} else if !p.At(end) {
			p.Expect(";", ",")
		}
	}
	if start.Is("RECORD") {
		p.open--
	}
	r.at = start.Span.To(p.Last().Span)
	return r
}

// member = [type] name ["{" options "}"] [":=" expr] | expr .
func (p *parser) member() (m member) {
	if !p.Peek(1).Is(":=") {
		first := p.expr()
		if p.Peek(0).Kind != scan.Word || p.At("END") {
			return member{value: first}
		}
		m.typ = first
	}
	if m.name = p.Take(scan.Word, "the name of a field"); p.At("[") {
		p.refuse(m.name.Span, "a child dataset")
	}
	if p.At("{") {
		for _, option := range p.record().members {
			if keyword(option.value) == "DEFAULT" && len(argumentsOf(option.value)) == 1 {
				m.value = argumentsOf(option.value)[0]
			} else if keyword(option.value) == "VIRTUAL" {
				p.refuse(option.value.span(), "a VIRTUAL field")
			}
		}
	}
	if p.Accept(":=") {
		m.value = p.expr()
	}
	return m
}
