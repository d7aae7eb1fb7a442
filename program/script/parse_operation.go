package script

import "github.com/editgo/edit-go/program/scan"

// operations has the parser of each data operation, under its keyword.
var operations = []struct {
	keyword string
	parse   func(*parser) action
}{
	{"SORT", (*parser).sort},
	{"COPY", (*parser).copy},
	{"ALTER", (*parser).alter},
	{"MERGE", (*parser).merge},
	{"UNPIVOT", (*parser).unpivot},
	{"PIVOT", (*parser).pivot},
	{"AGGREGATE", (*parser).aggregate},
	{"SQL", (*parser).sql},
}

// operation = "{" (sort | copy | alter | merge | unpivot | pivot | aggregate | sql) "}" .
func (p *parser) operation(name token) (a action) {
	choices := make([]clause, len(operations))
	for i, o := range operations {
		choices[i] = clause{keyword: o.keyword, repeated: true, parse: func() {
			if a != nil {
				p.Fail(p.Last().Span, "%s has an operation already; give this one a DATAOPERATION of its own", name.Text)
			}
			a = o.parse(p)
		}}
	}
	lost := p.lost
	if p.clauses(name, nil, choices...); a == nil && p.lost == lost {
		p.Errorf(name.Span, "%s has no operation", name.Text)
		p.lost++
	}
	return a
}

// transformation = "{" "INPUT" name ";" ["OUTPUT" name ";"] ["ERROR" name ";"] {clause} "}" .
func (p *parser) transformation(t transformer, other func() bool, own ...clause) action {
	o := &operation{transformer: t}
	inputs := simple(p, "INPUT", &o.inputs, func() []token { return []token{p.datasetName()} })
	if _, several := t.(*mergeOperation); several {
		inputs = listed(p, "INPUT", &o.inputs, p.datasetName)
	}
	o.keyword = p.Last()
	shared := []clause{required(inputs), simple(p, "OUTPUT", &o.output, p.optionalDataset)}
	switch t.(type) {
	case *copyOperation, *alterOperation, *aggregateOperation: // their expressions can hold an outlier test
		own = append(own, simple(p, "ERROR", &o.errors, p.optionalDataset))
	}
	p.clauses(o.keyword, other, append(shared, own...)...)
	return o
}

// sort = "SORT" transformation with "ORDER" name ["ASC" | "DESC"] {"," …} ";" .
func (p *parser) sort() action {
	s := &sortOperation{}
	return p.transformation(s, nil, required(listed(p, "ORDER", &s.order, func() orderItem {
		return orderItem{p.fieldName(), !p.Accept("ASC") && p.Accept("DESC")}
	})))
}

// copy = "COPY" transformation with ["FIELDS" names ";"] ["WHERE" expr ";"] ["DISTINCT" ";"] .
func (p *parser) copy() action {
	c := &copyOperation{}
	return p.transformation(c, nil,
		listed(p, "FIELDS", &c.fields, p.fieldName),
		simple(p, "WHERE", &c.where, p.expr),
		simple(p, "DISTINCT", &c.distinct, func() bool { return true }))
}

// alter = "ALTER" transformation with {"ADD" definition ";" | "RENAME" name "TO" name ";" | "DROP" name ";"} .
func (p *parser) alter() action {
	a := &alterOperation{}
	return p.transformation(a, nil,
		listed(p, "ADD", &a.changes, func() alteration { return addition{p.definition()} }),
		listed(p, "RENAME", &a.changes, func() alteration {
			from := p.fieldName()
			p.Expect("TO")
			return renaming{from, p.fieldName()}
		}),
		listed(p, "DROP", &a.changes, func() alteration { return removal{p.fieldName()} }))
}

// definition = name [type] ":=" expr .
func (p *parser) definition() definition {
	d := definition{name: p.fieldName()}
	if p.Peek(0).Kind == scan.Word {
		d.kind = p.kind()
	}
	p.Expect(":=")
	d.value = p.expr()
	return d
}

// merge = "MERGE" transformation with ["KEYS" names ";" ["JOIN" ("INNER" | "LEFT" | "FULL") ";"]] .
func (p *parser) merge() action {
	m := &mergeOperation{}
	return p.transformation(m, nil,
		listed(p, "KEYS", &m.keys, p.fieldName),
		simple(p, "JOIN", &m.join, func() *token {
			p.Expect("INNER", "LEFT", "FULL")
			return new(p.Last())
		}))
}

// unpivot = "UNPIVOT" transformation with ["KEYS" names ";"] "INTO" name type "," name type ";" ["FIELDS" names ";"] .
func (p *parser) unpivot() action {
	u := &unpivotOperation{}
	return p.transformation(u, nil,
		listed(p, "KEYS", &u.keys, p.fieldName),
		listed(p, "FIELDS", &u.fields, p.fieldName),
		required(simple(p, "INTO", &u.cell, func() variable {
			u.heading = variable{p.fieldName(), p.kind()}
			p.Expect(",")
			return variable{p.fieldName(), p.kind()}
		})))
}

// pivot = "PIVOT" transformation with "KEYS" names ";" "TRKEYS" name "(" expr {"," expr} ")" ";" ["FIELDS" names ";"] .
func (p *parser) pivot() action {
	o := &pivotOperation{}
	return p.transformation(o, nil,
		required(listed(p, "KEYS", &o.keys, p.fieldName)),
		listed(p, "FIELDS", &o.fields, p.fieldName),
		required(simple(p, "TRKEYS", &o.transposed, func() token {
			name := p.fieldName()
			p.Expect("(")
			o.codes = scan.List(p.Parser, p.expr)
			p.Expect(")")
			return name
		})))
}

// aggregate = "AGGREGATE" transformation with ["WHERE" expr ";"] ["KEYS" names ";"] ["CUBE" dimension {"," dimension} ";"] {definition ";"} .
func (p *parser) aggregate() action {
	a := &aggregateOperation{}
	measure := func() bool {
		next := p.Peek(1)
		ok := next.Is(":=") || next.Is("=") || next.Kind == scan.Word && p.Peek(2).Is(":=")
		if ok {
			a.measures = append(a.measures, p.definition())
			p.Expect(";")
		}
		return ok
	}
	return p.transformation(a, measure,
		simple(p, "WHERE", &a.where, p.expr),
		listed(p, "KEYS", &a.keys, p.fieldName),
		listed(p, "CUBE", &a.cube, p.dimension))
}

// dimension = name ("TOTAL" expr | "IN" tree) .
func (p *parser) dimension() dimensionDecl {
	d := dimensionDecl{key: p.fieldName()}
	if p.Expect("TOTAL", "IN") == "IN" {
		d.tree = p.tree()
	} else {
		d.total = p.expr()
	}
	return d
}
