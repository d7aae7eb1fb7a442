package script

import (
	"slices"
	"strconv"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

var syntax = &scan.Syntax{
	Symbols:      []string{"->", ":=", "<>", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "(", ")", "[", "]", "{", "}", ",", ";", ".", ":"},
	StringQuotes: `'"`,
	NameQuotes:   "`",
}

// kinds has the types of the language.
var kinds = map[string]format.Kind{
	"STRING": format.String, "NUMBER": format.Integer, "DOUBLE": format.Number, "BOOLEAN": format.Boolean,
	"DATE": format.Date, "PERIOD": format.Period,
}

type parser struct {
	*scan.Parser
	// lost counts the statements that were skipped because of a syntax error.
	lost int
}

// parse adds the definitions of a source to all. It reports whether they are
// whole enough to analyse: a broken rule is left out, but nothing else can be.
func parse(source *program.Source, all *definitions, reporter *program.Reporter) bool {
	p := &parser{Parser: scan.NewParser(syntax, source, reporter)}
	for !p.AtEnd() {
		ok := p.Try(func() {
			switch p.Expect("FORMAT", "PROGRAM", "FUNCTION", "LOOKUP") {
			case "FORMAT":
				all.formats = append(all.formats, p.format())
			case "PROGRAM":
				all.programs = append(all.programs, p.program())
			case "FUNCTION":
				all.functions = append(all.functions, p.function())
			case "LOOKUP":
				all.lookups = append(all.lookups, p.lookup())
			}
		})
		if !ok {
			p.lost++
			for p.Next(); !p.AtEnd() && (!p.At("FORMAT", "PROGRAM", "FUNCTION") || !p.Peek(1).IsName()); {
				p.Next()
			}
		}
	}
	return p.lost == 0
}

// block = "{" {statement} "}" [";"] .
func (p *parser) block(statement func()) {
	open := p.Peek(0)
	p.Expect("{")
	for !p.Accept("}") {
		if p.AtEnd() {
			p.Fail(open.Span, "this brace never closes")
		}
		if !p.Try(statement) {
			p.lost++
			if p.skipStatement(); p.AtEnd() {
				p.Abandon()
			}
		}
	}
	p.Accept(";")
}

// skipStatement moves past the next semicolon or block, or up to the end of the block that it is in.
func (p *parser) skipStatement() {
	for depth := 0; !p.AtEnd() && (depth > 0 || !p.At("}")); {
		next := p.Next()
		if next.Is("{") {
			depth++
		} else if next.Is("}") {
			depth--
		}
		if depth == 0 && (next.Is(";") || next.Is("}")) {
			return
		}
	}
}

// A clause is a statement that starts with a keyword.
type clause struct {
	keyword string
	parse   func()
	// required clauses must be there, and only repeated ones may be there twice.
	required, repeated bool
	// unless is the keyword of a clause that does in place of a required one.
	unless string
}

// clauses parses a block of clauses, in any order. If other is set, it gets the
// first try at each statement.
func (p *parser) clauses(owner token, other func() bool, clauses ...clause) {
	keywords := make([]string, len(clauses))
	for i, c := range clauses {
		keywords[i] = c.keyword
	}
	seen, lost := map[string]bool{}, p.lost
	p.block(func() {
		if other != nil && other() {
			return
		}
		c := clauses[slices.Index(keywords, p.Expect(keywords...))]
		if seen[c.keyword] && !c.repeated {
			p.Fail(p.Last().Span, "%s is given twice", c.keyword)
		}
		seen[c.keyword] = true
		c.parse()
	})
	whole := p.lost == lost
	for _, c := range clauses {
		if c.required && !seen[c.keyword] && !seen[c.unless] && whole {
			p.Errorf(owner.Span, "%s has no %s", owner.Text, c.keyword)
			p.lost++
		}
	}
}

// simple returns a clause whose value is parsed and then ended by a semicolon.
func simple[T any](p *parser, keyword string, to *T, value func() T) clause {
	return clause{keyword: keyword, parse: func() {
		*to = value()
		p.Expect(";")
	}}
}

// listed returns a clause with one or more values, which may also be repeated.
func listed[T any](p *parser, keyword string, to *[]T, value func() T) clause {
	return clause{keyword: keyword, repeated: true, parse: func() {
		*to = append(*to, scan.List(p.Parser, value)...)
		p.Expect(";")
	}}
}

func required(c clause) clause {
	c.required = true
	return c
}

func (p *parser) quoted() token      { return p.Take(scan.String, "text in quotes") }
func (p *parser) text() string       { return p.quoted().Text }
func (p *parser) formatName() token  { return p.Name("the name of a format") }
func (p *parser) fieldName() token   { return p.Name("the name of a field") }
func (p *parser) datasetName() token { return p.Name("the name of a dataset") }

func (p *parser) optionalDataset() *token { return new(p.datasetName()) }

func (p *parser) kind() format.Kind {
	return kinds[p.Expect("STRING", "NUMBER", "DOUBLE", "BOOLEAN", "DATE", "PERIOD")]
}

// variable = name type .
func (p *parser) variable() variable { return variable{p.Name("the name of a parameter"), p.kind()} }

// format = "FORMAT" name "{" [description] [keys] [layout] ["CLOSED" ";"] "FIELDS" "{" {field} "}" {lookup} [rules] "}" .
func (p *parser) format() *formatDecl {
	f := &formatDecl{name: p.Name("the name of the format")}
	p.clauses(f.name, nil,
		simple(p, "DESCRIPTION", &f.description, p.text),
		listed(p, "KEYS", &f.keys, p.fieldName),
		simple(p, "CLOSED", &f.closed, func() bool { return true }),
		listed(p, "LOOKUP", &f.lookups, p.datasetName),
		p.rules(&f.rules),
		clause{keyword: "LAYOUT", parse: func() {
			p.block(func() { f.layout = append(f.layout, p.layoutOption()) })
		}},
		clause{keyword: "FIELDS", required: true, parse: func() {
			p.block(func() { f.fields = append(f.fields, p.field()) })
		}})
	return f
}

// layoutOption = keyword [value {"," value}] ";" .
func (p *parser) layoutOption() layoutOption {
	p.Expect(format.LayoutOptions()...)
	option := layoutOption{name: p.Last()}
	if !p.At(";") {
		option.values = scan.List(p.Parser, p.plainValue)
	}
	p.Expect(";")
	return option
}

// plainValue = string | word | ["-"] number .
func (p *parser) plainValue() string {
	if p.Accept("-") {
		return "-" + p.Take(scan.Number, "a number").Text
	}
	if kind := p.Peek(0).Kind; kind != scan.Word && kind != scan.Number {
		return p.text()
	}
	return p.Next().Text
}

// field = name "{" {property ";"} "}" .
func (p *parser) field() *fieldDecl {
	d := &fieldDecl{name: p.fieldName()}
	f := &d.field
	f.Name = d.name.Text
	p.clauses(d.name, nil,
		required(simple(p, "TYPE", &f.Kind, p.kind)),
		simple(p, "LENGTH", &d.length, func() *token { return new(p.Take(scan.Number, "a length")) }),
		simple(p, "DESCRIPTION", &f.Description, p.text),
		simple(p, "START", &f.Start, p.column),
		simple(p, "CAPTION", &f.Caption, p.text),
		simple(p, "MANDATORY", &f.Mandatory, func() bool { return true }),
		simple(p, "OPTIONAL", &f.Optional, func() bool { return true }),
		listed(p, "ACROSS", &d.across, p.fieldName),
		simple(p, "EXAMPLE", &f.Example, p.plainValue),
		listed(p, "MISSING", &f.Missing, p.plainValue))
	return d
}

// column = number .
func (p *parser) column() int {
	number := p.Take(scan.Number, "a column")
	column, err := strconv.Atoi(number.Text)
	if err != nil || column < 1 {
		p.Errorf(number.Span, "%s is not a column; the first is 1", number.Text)
	}
	return column
}

// program = "PROGRAM" name "{" {input | parameter | parameterSet} "STEPS" "{" {step} "}" "}" .
func (p *parser) program() *programDecl {
	d := &programDecl{name: p.Name("the name of the program")}
	p.clauses(d.name, nil,
		simple(p, "DESCRIPTION", new(string), p.text),
		listed(p, "INPUT", &d.inputs, func() inputDecl { return inputDecl{p.formatName(), p.datasetName()} }),
		listed(p, "PARAMETER", &d.parameters, p.variable),
		clause{keyword: "PARAMETERSET", repeated: true, parse: func() {
			d.parameterSets = append(d.parameterSets, p.parameterSet())
		}},
		clause{keyword: "STEPS", parse: func() {
			p.block(func() { d.steps = append(d.steps, p.step()) })
		}})
	return d
}

// parameterSet = "PARAMETERSET" name "{" {name "=" expr ";"} "}" .
func (p *parser) parameterSet() parameterSetDecl {
	set := parameterSetDecl{name: p.Name("the name of the set")}
	p.block(func() {
		name := p.Name("the name of a parameter")
		p.Expect("=")
		set.values = append(set.values, parameterValue{name, p.expr()})
		p.Expect(";")
	})
	return set
}

// step = "VALIDATION" name validation | "DATAOPERATION" name "{" operation "}" .
func (p *parser) step() step {
	keyword := p.Expect("VALIDATION", "DATAOPERATION")
	s := step{name: p.Name("the name of the step")}
	if keyword == "VALIDATION" {
		s.action = p.validation(s.name)
		return s
	}
	s.action = p.operation(s.name)
	return s
}
