package syntax

import (
	"math"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A shape is the arguments of an operator that are written as a plain list.
type shape struct {
	least, most int
	// omissible is set if "_" may stand for an argument past the least.
	omissible bool
	// options are the keywords that may come last.
	options []string
}

var shapes = func() map[string]shape {
	all := map[string]shape{
		"current_date": {}, "period_indicator": {most: 1},
		"substr": {1, 3, true, nil}, "replace": {2, 3, true, nil}, "instr": {2, 4, true, nil},
		"round": {1, 2, true, nil}, "trunc": {1, 2, true, nil},
		"union": {least: 2, most: math.MaxInt}, "intersect": {least: 2, most: math.MaxInt},
		"exists_in":        {2, 2, false, []string{"true", "false", "all"}},
		"fill_time_series": {1, 1, false, []string{"single", "all"}},
	}
	for count, names := range [][]string{
		1: {
			"trim", "ltrim", "rtrim", "upper", "lower", "length", "ceil", "floor", "abs", "exp", "ln", "sqrt", "isnull",
			"flow_to_stock", "stock_to_flow", "getyear", "getmonth", "dayofmonth", "dayofyear",
			"daytoyear", "daytomonth", "yeartoday", "monthtoday",
		},
		2: {"mod", "power", "log", "random", "match_characters", "nvl", "datediff", "setdiff", "symdiff"},
		3: {"between", "dateadd"},
	} {
		for _, name := range names {
			all[name] = shape{least: count, most: count}
		}
	}
	return all
}()

// production returns what parses an operator from after its opening bracket to its end, or nil.
func (p *parser) production(operator string) func(start program.Span, operator string) Expr {
	switch operator {
	case "sum", "avg", "count", "median", "min", "max", "stddev_pop", "stddev_samp", "var_pop", "var_samp",
		"first_value", "last_value", "lag", "lead", "rank", "ratio_to_report":
		return p.aggregateOrAnalytic
	case "inner_join", "left_join", "full_join", "cross_join":
		return p.join
	case "check_datapoint", "check_hierarchy", "hierarchy":
		return p.rulesetCall
	case "check":
		return p.check
	case "eval":
		return p.eval
	case "cast":
		return func(start program.Span, _ string) Expr { return p.castTo(start, p.expr()) }
	case "timeshift", "time_agg", "string_distance":
		return p.irregularCall
	}
	if _, ok := shapes[operator]; ok {
		return p.plainCall
	}
	return nil
}

func (p *parser) operatorCall() Expr {
	token := p.Peek(0)
	parse := p.production(token.Text)
	if token.Kind != scan.Symbol || parse == nil {
		if reserved[token.Text] && token.Text != "_" {
			p.plainName("an expression")
		}
		p.Unexpected("an expression")
	}
	if p.inComponent && p.At("inner_join", "left_join", "full_join", "cross_join", "union", "intersect", "setdiff", "symdiff",
		"exists_in", "check", "check_datapoint", "check_hierarchy", "hierarchy") {
		p.Fail(token.Span, "%s works on datasets, so it cannot be used on components", token.Text)
	}
	if !p.inComponent && p.At("rank") {
		p.Fail(token.Span, "rank can be used only in a clause, such as calc")
	}
	p.Next()
	p.Expect("(")
	return parse(token.Span, token.Text)
}

// closed takes the closing bracket of an operator, and returns its node.
func (p *parser) closed(start program.Span) Node {
	p.Expect(")")
	return p.since(start)
}

func (p *parser) plainCall(start program.Span, operator string) Expr {
	call, s := &Call{Operator: operator}, shapes[operator]
	for n := 0; n < s.least || n < s.most && !p.At(")"); n++ {
		if n > 0 {
			p.Expect(",")
		}
		if n >= s.least && s.omissible {
			call.Args = append(call.Args, p.optionalExpr())
		} else {
			call.Args = append(call.Args, p.expr())
		}
	}
	if s.options != nil && p.Accept(",") {
		call.Option = p.Expect(s.options...)
	}
	call.Node = p.closed(start)
	return call
}

func (p *parser) irregularCall(start program.Span, operator string) Expr {
	call := &Call{Operator: operator}
	switch operator {
	case "timeshift":
		call.Args = []Expr{p.expr()}
		p.Expect(",")
		call.Args = append(call.Args, p.wholeOrVariable())
	case "string_distance":
		call.Option = p.Expect("levenshtein", "damerau_levenshtein", "hamming", "jaro_winkler")
		for range 2 {
			p.Expect(",")
			call.Args = append(call.Args, p.expr())
		}
	default:
		p.timeAgg(call)
	}
	call.Node = p.closed(start)
	return call
}

// timeAgg = frequency [',' (string | '_')] [',' (expr | '_')] [',' ('first' | 'last')] .
func (p *parser) timeAgg(call *Call) {
	call.Args = []Expr{p.frequency(), nil, nil}
	if after := p.Peek(2); p.At(",") && (after.Is(",") || after.Is(")")) {
		if from := p.Peek(1); from.Kind == scan.String {
			p.Next()
			call.Args[1] = p.text()
		} else if from.Is("_") {
			p.expectAll(",", "_")
		}
	}
	more := p.Accept(",")
	if more && !p.At("first", "last") {
		call.Args[2] = p.optionalExpr()
		more = p.Accept(",")
	}
	if more {
		call.Option = p.Expect("first", "last")
	}
}

// castTo = ',' (basicType | name) [',' string] ')' .
func (p *parser) castTo(start program.Span, value Expr) *Cast {
	p.Expect(",")
	cast := &Cast{Value: value, To: p.basicType()}
	if p.Accept(",") {
		cast.Mask = p.text()
	}
	cast.Node = p.closed(start)
	return cast
}

// eval = name '(' [argument {',' argument}] ')' ['language' string] ['returns' type] .
func (p *parser) eval(start program.Span, _ string) Expr {
	e := &Eval{Routine: p.name("the name of a routine")}
	if p.Expect("("); !p.At(")") {
		e.Args = scan.List(p.Parser, func() Expr {
			if p.inComponent && p.Peek(0).IsName() {
				return p.mention(p.component())
			}
			return p.scalarOrVariable()
		})
	}
	if p.Expect(")"); p.Accept("language") {
		e.Language = p.text()
	}
	if p.Accept("returns") {
		if p.inComponent {
			e.Returns = p.dataType(ComponentForm)
		} else {
			e.Returns = p.dataType(DatasetForm)
		}
	}
	e.Node = p.closed(start)
	return e
}

func (p *parser) aggregateOrAnalytic(start program.Span, operator string) Expr {
	a := &Analytic{Operator: operator}
	if operator == "count" && p.inComponent && p.At(")") {
		return &Aggregate{Node: p.closed(start), Operator: operator}
	}
	if operator != "rank" {
		a.Operand = p.expr()
	}
	needsOrder := operator == "rank"
	switch operator {
	case "lag", "lead":
		if needsOrder = true; p.Accept(",") {
			if a.Offset = p.wholeOrVariable(); p.Accept(",") {
				a.Default = p.scalarItem()
			}
		}
	case "rank", "first_value", "last_value", "ratio_to_report":
	default:
		if !p.At("over") {
			aggregate := &Aggregate{Operator: operator, Operand: a.Operand}
			if !p.inComponent {
				aggregate.Grouping = p.grouping()
			}
			aggregate.Node = p.closed(start)
			return aggregate
		}
	}

	p.expectAll("over", "(")
	if operator == "ratio_to_report" || p.At("partition") {
		a.Partition = p.partition()
	}
	if operator != "ratio_to_report" {
		if needsOrder || p.At("order") {
			p.expectAll("order", "by")
			a.Order = scan.List(p.Parser, func() OrderItem { return OrderItem{p.component(), p.option("asc", "desc") == "desc"} })
		}
		if !needsOrder && p.At("data", "range") {
			a.Window = p.window()
		}
	}
	p.Expect(")")
	a.Node = p.closed(start)
	return a
}

// partition = 'partition' (('by' | 'except') components | 'except' 'all') .
func (p *parser) partition() *Grouping {
	p.Expect("partition")
	g := &Grouping{Except: p.Expect("by", "except") == "except"}
	if g.Except && p.Accept("all") {
		return &Grouping{}
	}
	g.Names = p.components()
	return g
}

// window = ('data' 'points' | 'range') 'between' limit 'and' limit .
func (p *parser) window() *Window {
	start := p.here()
	w := &Window{Range: p.Accept("range")}
	if !w.Range {
		p.expectAll("data", "points")
	}
	p.Expect("between")
	w.From = p.limit()
	p.Expect("and")
	w.To = p.limit()
	w.Node = p.since(start)
	return w
}

func (p *parser) limit() (l Limit) {
	if p.Accept("current") {
		p.expectAll("data", "point")
		return l
	}
	if !p.Accept("unbounded") {
		l.Distance = p.wholeOrVariable()
	}
	if l.Direction = 1; p.Expect("preceding", "following") == "preceding" {
		l.Direction = -1
	}
	return l
}

func (p *parser) join(start program.Span, operator string) Expr {
	j := &Join{Operator: operator}
	j.Operands = scan.List(p.Parser, func() JoinOperand {
		operand := JoinOperand{Value: p.expr()}
		if p.Accept("as") {
			operand.Alias = p.name("an alias")
		}
		return operand
	})
	if operator != "cross_join" && p.Accept("using") {
		j.Using = []*Name{p.component()}
		for p.Accept(",") {
			if j.Defaults == nil && (operator == "inner_join" || !p.At("nvl")) {
				j.Using = append(j.Using, p.component())
				continue
			}
			p.expectAll("nvl", "(")
			name := p.component()
			p.Expect(",")
			j.Defaults = append(j.Defaults, Item{Name: name, Value: p.constant()})
			p.Expect(")")
		}
	}
	for _, keywords := range [][]string{{"filter"}, {"calc", "apply", "aggr"}, {"keep", "drop"}, {"rename"}} {
		if p.At(keywords...) {
			j.Clauses = append(j.Clauses, p.clause(keywords...))
		}
	}
	j.Node = p.closed(start)
	return j
}

func (p *parser) check(start program.Span, _ string) Expr {
	c := &Check{Value: p.expr(), Outcome: p.outcome()}
	if p.Accept("imbalance") {
		c.Imbalance = p.expr()
	}
	c.Output, p.mayCheck = p.option("invalid", "all"), true
	c.Node = p.closed(start)
	return c
}

func (p *parser) outcome() (o Outcome) {
	if p.Accept("errorcode") {
		o.Code = p.constant()
	}
	if p.Accept("errorlevel") {
		o.Level = p.constant()
	}
	return o
}

func (p *parser) rulesetCall(start program.Span, operator string) Expr {
	c := &RulesetCall{Operator: operator, Dataset: p.expr()}
	p.Expect(",")
	c.Ruleset = p.name("the name of a ruleset")
	if operator == "check_datapoint" {
		if p.Accept("components") {
			c.Components = p.components()
		}
	} else {
		if p.Accept("condition") {
			c.Components = p.components()
		}
		if p.Peek(1).IsName() && p.Accept("rule") {
			c.Rule = p.component()
		}
		c.Mode = p.option("non_null", "non_zero", "partial_null", "partial_zero", "always_null", "always_zero")
	}
	switch operator {
	case "hierarchy":
		c.Input, c.Output = p.option("rule", "dataset", "rule_priority"), p.option("computed", "all")
	case "check_hierarchy":
		c.Input = p.option("dataset", "dataset_priority")
		fallthrough
	default:
		c.Output, p.mayCheck = p.option("invalid", "all", "all_measures"), true
	}
	c.Node = p.closed(start)
	return c
}
