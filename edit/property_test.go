package edit_test

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

var programs = flag.Uint64("programs", 60, "how many random programs to try")

func TestRandomProgramsAgreeWithReference(t *testing.T) {
	checkRandomPrograms(t, engine, *programs)
	onServers(t, func(t *testing.T, server server) { checkRandomPrograms(t, server.Engine, *programs/4) })
}

func checkRandomPrograms(t *testing.T, engine *edit.Engine, programs uint64) {
	for seed := range programs {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		ref, data := g.data()
		source := "FORMAT f { FIELDS { G { TYPE STRING; } K { TYPE STRING; }\n"
		for _, f := range refFields {
			source += fmt.Sprintf("%s { TYPE DOUBLE; LENGTH %d.%d; }\n", f.name, f.length, f.decimals)
		}
		source += "} } FORMAT tree { FIELDS { CODE { TYPE STRING; } PARENT { TYPE STRING; } } }\n" +
			"PROGRAM p { INPUT f d; INPUT tree tree; STEPS { VALIDATION v { INPUT d; LOOKUP tree; RULES {\n" +
			"RECORD output { K := K; }\n"
		for i := range 1 + g.IntN(5) {
			rule := g.rule(fmt.Sprint("r", i))
			source += rule.source()
			ref.apply(rule)
		}
		source += "} } } }"

		about := fmt.Sprintf("seed %d\n%s\n%s", seed, source, data)
		prog, err := edit.Compile(edit.Text("p.edit", source))
		require.NoError(t, err, about)
		res, err := engine.Run(t.Context(), prog, edit.Inputs{"d": csv(data), "tree": csv("CODE,PARENT\nt,\na,t\nb,t\nc,a\nd,a\nd,a\n")})
		require.NoError(t, err, about)
		require.Equal(t, ref.outcome(), outcomeOf(t, res), about)
		require.NoError(t, res.Close())
	}
}

type outcome struct{ Counts, Findings, Overlong, Changes, Records []string }

func (ref *reference) outcome() outcome {
	o := outcome{Counts: ref.counts, Findings: ref.findings, Overlong: ref.overlong, Changes: ref.changes}
	for _, r := range ref.records {
		cells := []string{show(r.cells["G"]), show(r.cells["K"])}
		for _, f := range refFields {
			cells = append(cells, show(r.cells[f.name]))
		}
		o.Records = append(o.Records, strings.Join(cells, "|"))
	}
	return o
}

func outcomeOf(t *testing.T, res *edit.Result) (o outcome) {
	for _, r := range res.Rules()[1:] {
		o.Counts = append(o.Counts, fmt.Sprint(r.Name, r.Passed, r.Failed, r.Unknown))
	}
	for _, f := range collect(t, res.Findings()) {
		if strings.Contains(f.Message, "several records") {
			f.Values = "ambiguous"
		}
		if f.Rule == "length" {
			o.Overlong = append(o.Overlong, fmt.Sprintf("%d|%s|%s", f.Row, f.Keys, f.Fields[0]))
		} else {
			o.Findings = append(o.Findings, fmt.Sprintf("%d|%s|%s|%t|%s", f.Row, f.Keys, f.Rule, f.Unknown, f.Values))
		}
	}
	type change struct {
		Row                         int
		Keys, Rule, Field, Old, New string
	}
	for _, c := range collect(t, edit.Records[change](res.Dataset("changes"))) {
		o.Changes = append(o.Changes, fmt.Sprintf("%d|%s|%s|%s|%s|%s", c.Row, c.Keys, c.Rule, c.Field, c.Old, c.New))
	}
	for _, row := range collect(t, res.Dataset("d").Rows()) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = format.Text(cell)
		}
		o.Records = append(o.Records, strings.Join(cells, "|"))
	}
	return o
}

// Their products need each size of integer and decimal, and stay within 38 digits.
var refFields = []refField{{"N", 2, 0}, {"M", 9, 0}, {"X", 5, 2}, {"Y", 14, 5}}

var refCodes = []string{"t", "a", "b", "c", "d"}

type generator struct {
	*rand.Rand
	kind string // of the rule being made
}

func oneOf[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) data() (*reference, string) {
	ref, text := &reference{}, "G,K,N,M,X,Y\n"
	repeats, seen := g.IntN(3) == 0, map[string]bool{}
	for range g.IntN(16) {
		cells := map[string]value{"G": oneOf[value](g, "x", "y", nil), "K": oneOf[value](g, "t", "a", "b", "c", "d", nil)}
		line := show(cells["G"]) + "," + show(cells["K"])
		if seen[line] && !repeats {
			continue
		}
		seen[line] = true
		for _, f := range refFields {
			if g.IntN(5) > 0 {
				limit := decimal.New(1, int32(oneOf(g, 1, 1, f.length))).IntPart()
				cells[f.name] = decimal.New(g.Int64N(2*limit-1)-limit+1, -int32(oneOf(g, f.decimals, min(f.decimals, 1)))).Rat()
				if toDecimal(cells[f.name].(*big.Rat), 0).Abs().Cmp(decimal.New(1, int32(f.length-f.decimals))) >= 0 {
					cells[f.name] = new(big.Rat)
				}
			}
			line += "," + show(cells[f.name])
		}
		if strings.Trim(line, ",") != "" { // an empty row is no record
			ref.records = append(ref.records, &refRecord{len(ref.records) + 1, cells})
		}
		text += line + "\n"
	}
	return ref, text
}

func (g *generator) rule(name string) refRule {
	g.kind = oneOf(g, "RECORD", "RECORD", "VERTICAL", "VERTICAL", "HIERARCHICAL", "DATASET")
	r := refRule{kind: g.kind, name: name}
	assignments := func(n int) (list []refAssignment) {
		for range n {
			list = append(list, refAssignment{oneOf(g, refFields...), oneOf(g, refCodes...), g.numberOrQuotient()})
		}
		return list
	}
	if g.kind != "DATASET" && g.IntN(6) == 0 {
		r.then = assignments(1 + g.IntN(2))
		return r
	}
	r.condition = new(g.condition(2))
	if g.kind != "DATASET" && g.IntN(2) == 0 {
		r.then, r.otherwise = assignments(g.IntN(3)), assignments(1)
	}
	if r.otherwise == nil || g.IntN(2) == 0 {
		r.listed = new(g.number(1))
	}
	return r
}

func (r refRule) source() string {
	block := func(assignments []refAssignment) (text string) {
		for _, a := range assignments {
			if text += " " + a.field.name; r.kind == "VERTICAL" {
				text += "['" + a.code + "']"
			}
			text += " := " + a.value.text + ";"
		}
		return text
	}
	body := block(r.then)
	if r.condition != nil {
		if body = "CONDITION " + r.condition.text + ";"; r.listed != nil {
			body += ` ERRMSG "wrong" (` + r.listed.text + ");"
		}
		if r.otherwise != nil {
			body += " THEN {" + block(r.then) + " } ELSE {" + block(r.otherwise) + " }"
		}
	}
	switch r.kind {
	case "VERTICAL":
		body = "EXPRESSION { KEYS G, K; TRKEYS K; " + body + " }"
	case "HIERARCHICAL":
		body = "EXPRESSION { KEYS G, K; CHILDREN K IN tree (CODE, PARENT); " + body + " }"
	}
	return fmt.Sprintf("%s %s { %s }\n", r.kind, r.name, body)
}

// combine returns the expression that layout makes of args, whose value is that of f.
func combine(layout string, f func(v ...value) value, args ...refExpr) refExpr {
	var texts []any
	var cells []string
	for _, arg := range args {
		texts, cells = append(texts, arg.text), append(cells, arg.cells...)
	}
	return refExpr{fmt.Sprintf(layout, texts...), func(e env) value {
		values := make([]value, len(args))
		for i, arg := range args {
			values[i] = arg.eval(e)
		}
		return f(values...)
	}, cells}
}

// strict is combine for a function that is null if any argument is.
func strict(layout string, f func(v ...value) value, args ...refExpr) refExpr {
	return combine(layout, func(v ...value) value {
		if slices.Contains(v, nil) {
			return nil
		}
		return f(v...)
	}, args...)
}

func rat(v value) *big.Rat { return v.(*big.Rat) }

func (g *generator) leaf() refExpr {
	field, code := oneOf(g, refFields...).name, oneOf(g, refCodes...)
	switch {
	case g.IntN(5) == 0:
		text := oneOf(g, "0", "1", "2", "3", "0.5", "0.125", "1000")
		return refExpr{text: text, eval: func(env) value { return decimal.RequireFromString(text).Rat() }}
	case g.kind == "DATASET" || g.IntN(3) == 0:
		return g.listFunction(oneOf(g, "sum", "sum", "min", "max", "median", "count", "countMissing"))
	case g.kind == "VERTICAL":
		return refExpr{field + "['" + code + "']", func(e env) value {
			return append(e.cell(code), &refRecord{})[0].cells[field]
		}, []string{code}}
	}
	return refExpr{text: field, eval: func(e env) value { return e.record.cells[field] }}
}

// listFunction applies a function to one or two lists or, in a record rule, fields.
func (g *generator) listFunction(name string) refExpr {
	var fields, texts []string
	for range 1 + g.IntN(2) {
		field := oneOf(g, refFields...).name
		layout := map[string]string{"VERTICAL": "%s[*]", "HIERARCHICAL": "children.%s", "RECORD": "%s", "DATASET": "%s"}[g.kind]
		fields, texts = append(fields, field), append(texts, fmt.Sprintf(layout, field))
	}
	ofRecord := g.kind == "RECORD"
	return refExpr{text: name + "(" + strings.Join(texts, ", ") + ")", eval: func(e env) value {
		if ofRecord {
			e.list = []*refRecord{e.record}
		}
		var all []value
		for _, field := range fields {
			for _, r := range e.list {
				all = append(all, r.cells[field])
			}
		}
		return aggregate(name, all)
	}}
}

func (g *generator) number(depth int) refExpr {
	if depth == 0 {
		return g.leaf()
	}
	a, b := g.number(depth-1), g.number(g.IntN(depth))
	switch decimals := g.IntN(4) - 1; g.IntN(10) {
	case 0, 1:
		return strict("(%s + %s)", func(v ...value) value { return new(big.Rat).Add(rat(v[0]), rat(v[1])) }, a, b)
	case 2:
		return strict("(%s - -%s)", func(v ...value) value { return new(big.Rat).Add(rat(v[0]), rat(v[1])) }, a, b)
	case 3:
		return strict("(%s * %s)", func(v ...value) value { return new(big.Rat).Mul(rat(v[0]), rat(v[1])) }, g.leaf(), g.leaf())
	case 4:
		return strict(fmt.Sprintf("round(%%s, %d)", decimals), func(v ...value) value { return toDecimal(rat(v[0]), 40).Round(int32(decimals)).Rat() }, a)
	case 5:
		return strict("floor(%s)", func(v ...value) value { return toDecimal(rat(v[0]), 40).Floor().Rat() }, a)
	case 6:
		return strict("mod(%s, %s)", func(v ...value) value {
			if rat(v[1]).Sign() == 0 {
				return nil
			}
			return toDecimal(rat(v[0]), 40).Mod(toDecimal(rat(v[1]), 40)).Rat()
		}, a, b)
	case 7:
		return combine("nvl(%s, %s)", func(v ...value) value {
			return append(slices.DeleteFunc(v, func(x value) bool { return x == nil }), nil)[0]
		}, a, b)
	case 8:
		return combine("if(%s, %s, %s)", func(v ...value) value { return map[value]value{true: v[1], false: v[2]}[v[0]] }, g.condition(0), a, b)
	}
	return strict("abs(%s)", func(v ...value) value { return new(big.Rat).Abs(rat(v[0])) }, a)
}

func (g *generator) numberOrQuotient() refExpr {
	if g.IntN(4) > 0 {
		return g.number(g.IntN(3))
	}
	// Small operands keep a quotient far from a tie in its fifteenth digit, where a float may go either way.
	small := func() refExpr {
		return strict("mod(floor(%s), 100)", func(v ...value) value {
			return toDecimal(rat(v[0]), 40).Floor().Mod(decimal.NewFromInt(100)).Rat()
		}, g.leaf())
	}
	return strict("(%s / %s)", func(v ...value) value {
		if rat(v[1]).Sign() == 0 {
			return nil
		}
		return quotient{new(big.Rat).Quo(rat(v[0]), rat(v[1]))}
	}, small(), small())
}

func or(v ...value) value {
	switch {
	case slices.Contains(v, true):
		return true
	case slices.Contains(v, nil):
		return nil
	}
	return false
}

func not(v ...value) value { return map[value]value{true: false, false: true}[v[0]] }

func (g *generator) condition(depth int) refExpr {
	if depth > 0 {
		a, b := g.condition(g.IntN(depth)), g.condition(g.IntN(depth))
		return oneOf(g,
			combine("(%s OR %s)", or, a, b),
			combine("(%s AND %s)", func(v ...value) value { return not(or(not(v[0]), not(v[1]))) }, a, b),
			combine("(%s -> %s)", func(v ...value) value { return or(not(v[0]), v[1]) }, a, b),
			combine("(NOT %s)", not, a),
			combine("isTrue(%s)", func(v ...value) value { return v[0] == true }, a))
	}
	switch g.IntN(10) {
	case 0:
		return combine("isNull(%s)", func(v ...value) value { return v[0] == nil }, g.number(g.IntN(2)))
	case 1:
		return g.listFunction(oneOf(g, "uniqueInList", "identicalInList"))
	case 2:
		return strict("between(%s, %s, %s)", func(v ...value) value { return order(v[0], v[1]) >= 0 && order(v[0], v[2]) <= 0 }, g.leaf(), g.leaf(), g.leaf())
	case 3:
		return combine("in(%s, %s, %s)", func(v ...value) value {
			if v[0] == nil {
				return nil
			}
			return slices.ContainsFunc(v[1:], func(item value) bool { return item != nil && order(v[0], item) == 0 })
		}, g.leaf(), g.leaf(), g.leaf())
	}
	relation := oneOf(g, "=", "<>", "<", "<=", ">", ">=")
	holds := func(v ...value) value {
		return strings.Contains(relation, []string{"<", "=", ">"}[order(v[0], v[1])+1])
	}
	if g.kind != "DATASET" && g.IntN(8) == 0 {
		code := oneOf(g, "x", "y", "w")
		return strict("(%s "+relation+" %s)", holds, refExpr{text: "G", eval: func(e env) value { return e.record.cells["G"] }},
			refExpr{text: "'" + code + "'", eval: func(env) value { return code }})
	}
	return strict("(%s "+relation+" %s)", holds, g.numberOrQuotient(), g.number(g.IntN(2)))
}
