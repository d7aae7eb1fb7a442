package program

import (
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A counter is a relation whose rows are wanted as a number.
type counter struct {
	rel Rel
	// code is set for failures, which are counted by check.
	code     fn.Expr
	receives []func(n int64)
}

func (b *Builder) count(rel Rel, receive func(n int64)) {
	if size := rel.Size(); size.Exact {
		receive(int64(size.Most))
		return
	}
	for i := range b.plan.counters {
		if c := &b.plan.counters[i]; c.rel == rel && c.code == nil {
			c.receives = append(c.receives, receive)
			return
		}
	}
	b.plan.counters = append(b.plan.counters, counter{rel: rel, receives: []func(int64){receive}})
}

// withoutColumns returns the relation that rel only adds columns to.
func withoutColumns(rel Rel) Rel {
	for {
		switch node := rel.(type) {
		case *Extend:
			rel = node.Input
		case *Window:
			rel = node.Input
		case *Join:
			if node.Kind != Lookup {
				return rel
			}
			rel = node.Left
		default:
			return rel
		}
	}
}

func (p *Plan) countFailures(rel Rel, code fn.Expr) {
	p.counters = append(p.counters, counter{rel: rel, code: code})
}

// Work returns what a run computes: the queries whose rows it keeps for reading
// later, and the query whose rows Tally takes.
func (p *Plan) Work() (kept []Query, tally Query) {
	counters := p.counters[:len(p.counters):len(p.counters)]
	for _, log := range p.logs {
		if rel, columns := log.rel(); len(log.inputs) > 0 {
			counters = append(counters, counter{rel: rel, code: columns[0]})
			kept = append(kept, Query{Rel: rel, Defs: DefineAll([]fn.Expr{columns[0], columns[1], columns[2], columns[3]})})
		}
	}
	for _, result := range p.Results {
		if result.Log == nil {
			q := result.Query(Field.Text)
			q.Defs = append(q.Defs, Define("record", result.Row))
			kept = append(kept, q)
		}
	}

	// The counters of whole relations are numbered on from the last check.
	var inputs []Rel
	var rows [][]fn.Expr
	for i, c := range counters {
		groups, code := NewAggregate(c.rel), fn.Int(len(p.checks)+1+i)
		if c.code != nil {
			groups = NewAggregate(c.rel, Define("code", c.code))
			code = groups.Keys[0].Column
		}
		inputs = append(inputs, groups)
		rows = append(rows, []fn.Expr{code, groups.Reduce("records", fn.CountWhere(fn.True, MaxRows))})
	}
	code, count := NewColumn("code", codeType), NewColumn("records", RowType)
	return kept, Query{Rel: NewUnion([]*Column{code, count}, inputs, rows), Defs: DefineAll([]fn.Expr{code, count})}
}

// Tally sets the counts of the rules and results from the rows of Work's tally
// query. If limit is positive, the logs keep only so many findings of each rule.
func (p *Plan) Tally(rows [][]format.Value, limit int64) {
	logged := map[*Log]map[*Rule]int64{}
	for _, row := range rows {
		code, n := int(row[0].(decimal.Decimal).IntPart()), row[1].(decimal.Decimal).IntPart()
		if code > len(p.checks) {
			for _, receive := range p.counters[code-len(p.checks)-1].receives {
				receive(n)
			}
			continue
		}
		c := p.Check(code)
		if code < 0 {
			c.Rule.Unknown += n
		} else {
			c.Rule.Failed += n
		}
		if c.Log != nil {
			c.Rule.Findings += n
			if logged[c.Log] == nil {
				logged[c.Log] = map[*Rule]int64{}
			}
			logged[c.Log][c.Rule] += n
		}
	}
	p.tallied = true
	for _, result := range p.Results {
		if result.Log == nil {
			continue
		}
		result.Dataset = p.Findings(limit, result.Log).Dataset
		for _, n := range logged[result.Log] {
			if limit > 0 {
				n = min(n, limit)
			}
			result.Rows += n
		}
	}
}
