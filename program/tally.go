package program

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A counter is a relation whose rows are wanted as a number.
type counter struct {
	rel Rel
	// code is set for failures, which are counted by check.
	code     fn.Expr
	receives []func(n int64)
	// weight, if set, is how many rows each row stands for.
	weight fn.Expr
	// text is set if what is wanted is the least of some text, for receiveText.
	text        fn.Expr
	receiveText func(text format.Value) error
}

// Refuse stops the run if rel has any row, with a message that is made of the least one's values.
func (b *Builder) Refuse(at Span, rel Rel, message ...fn.Expr) {
	b.plan.counters = append(b.plan.counters, counter{rel: rel, text: fn.Concat(message...), receiveText: func(text format.Value) error {
		if text == nil {
			return nil
		}
		return fmt.Errorf("%s: %s", at, text)
	}})
}

// A Scalar is a single value that a run gives back.
type Scalar struct {
	Name string
	Kind format.Kind
	// Value is set by Tally.
	Value format.Value
}

// OutputScalar makes x, in the only row of rel, a result of the run.
func (b *Builder) OutputScalar(name string, rel Rel, x fn.Expr) {
	s := &Scalar{Name: name, Kind: x.Type().Kind}
	b.plan.Scalars = append(b.plan.Scalars, s)
	b.plan.counters = append(b.plan.counters, counter{rel: rel, text: fn.FullText(x), receiveText: func(text format.Value) (err error) {
		if text != nil {
			s.Value, err = format.Parse(s.Kind, text.(string))
		}
		return err
	}})
}

func (b *Builder) count(rel Rel, receive func(n int64)) {
	if size := rel.Size(); size.Exact {
		receive(int64(size.Most))
		return
	}
	for i := range b.plan.counters {
		if c := &b.plan.counters[i]; c.rel == rel && c.receives != nil {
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
		if c.text != nil {
			rows = append(rows, []fn.Expr{code, groups.Reduce("text", fn.MinOf(c.text))})
		} else if c.weight != nil {
			rows = append(rows, []fn.Expr{code, fn.Text(groups.Reduce("records", fn.SumOf(c.weight, MaxRows)))})
		} else {
			rows = append(rows, []fn.Expr{code, fn.Text(groups.Reduce("records", fn.CountWhere(fn.True, MaxRows)))})
		}
	}
	code, answer := NewColumn("code", codeType), NewColumn("answer", fn.StringType)
	return kept, Query{Rel: NewUnion([]*Column{code, answer}, inputs, rows), Defs: DefineAll([]fn.Expr{code, answer})}
}

// Tally sets the counts of the rules and results, and the scalars, from the rows
// of Work's tally query; or it returns the first refusal. If limit is positive,
// the logs keep only so many findings of each rule.
func (p *Plan) Tally(rows [][]format.Value, limit int64) error {
	codeOf := func(row []format.Value) int { return format.Int(row[0]) }
	slices.SortFunc(rows, func(a, b []format.Value) int { return codeOf(a) - codeOf(b) })
	logged := map[*Log]map[*Rule]int64{}
	for _, row := range rows {
		code := codeOf(row)
		n, _ := strconv.ParseInt(format.Text(row[1]), 10, 64) // it is not used if it is no count
		if code > len(p.checks) {
			c := p.counters[code-len(p.checks)-1]
			for _, receive := range c.receives {
				receive(n)
			}
			if c.text != nil {
				if err := c.receiveText(row[1]); err != nil {
					return err
				}
			}
			continue
		}
		c := p.Check(code)
		switch {
		case c.examines:
			c.Rule.Examined += n
		case code < 0:
			c.Rule.Unknown += n
		default:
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
	return nil
}
