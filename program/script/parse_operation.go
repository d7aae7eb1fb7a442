package script

// operation = "{" sort "}" .
func (p *parser) operation(name token) (a action) {
	p.clauses(name, nil, clause{keyword: "SORT", required: true, parse: func() { a = p.sort() }})
	return a
}

// sort = "SORT" "{" input [output] "ORDER" name ["ASC" | "DESC"] {"," …} ";" "}" .
func (p *parser) sort() *sortOperation {
	s := &sortOperation{}
	p.clauses(p.Last(), nil,
		required(simple(p, "INPUT", &s.input, p.datasetName)),
		simple(p, "OUTPUT", &s.output, p.optionalDataset),
		required(listed(p, "ORDER", &s.order, func() orderItem {
			return orderItem{p.fieldName(), !p.Accept("ASC") && p.Accept("DESC")}
		})))
	return s
}
