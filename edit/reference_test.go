package edit_test

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// This file is a plain evaluator of the language, one record or group at a
// time and in rational numbers. It shares no code with the product.

// A value is nil, a bool, a string, a *big.Rat, or a quotient.
type value = any

// A quotient is a number that is taken to 14 significant digits before it is used.
type quotient struct{ *big.Rat }

func toDecimal(r *big.Rat, decimals int) decimal.Decimal {
	return decimal.NewFromBigRat(r, int32(decimals))
}

func show(v value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case *big.Rat:
		return toDecimal(v, 40).String()
	}
	return fmt.Sprint(v)
}

func significant(v value) *big.Rat {
	r, ok := v.(*big.Rat)
	if !ok {
		r = v.(quotient).Rat
	}
	d := toDecimal(r, 60)
	return toDecimal(r, 14-(d.NumDigits()+int(d.Exponent()))).Rat()
}

func order(a, b value) int {
	_, approximateA := a.(quotient)
	_, approximateB := b.(quotient)
	if s, ok := a.(string); ok {
		return strings.Compare(s, b.(string))
	} else if approximateA || approximateB {
		return significant(a).Cmp(significant(b))
	}
	return a.(*big.Rat).Cmp(b.(*big.Rat))
}

type refField struct {
	name             string
	length, decimals int // of a number
}

type refRecord struct {
	row   int // 0 if created
	cells map[string]value
}

// An env is what an expression is evaluated for.
type env struct {
	record *refRecord   // the record, the parent, or one that has the group's keys
	list   []*refRecord // the group, the children, or the dataset
}

// A refExpr is an expression's text and its meaning.
type refExpr struct {
	text string
	eval func(env) value
	// cells lists the codes of the cells that it names.
	cells []string
}

type refAssignment struct {
	field refField
	code  string // in a vertical rule
	value refExpr
}

type refRule struct {
	kind, name      string
	condition       *refExpr
	listed          *refExpr
	then, otherwise []refAssignment
}

// The records are keyed by G and K. K is transposed, or classified by refTree.
var refTree = map[string][]string{"t": {"a", "b"}, "a": {"c", "d"}}

type reference struct {
	records                     []*refRecord
	findings, changes, overlong []string
	counts                      []string
}

// An entry is a finding or change of the rule that is running.
type entry struct {
	row        int
	keys, text string
}

func flush(to *[]string, entries []entry) {
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(uint(a.row-1), uint(b.row-1)), strings.Compare(a.keys, b.keys))
	})
	for _, e := range entries {
		*to = append(*to, fmt.Sprintf("%d|%s|%s", e.row, e.keys, e.text))
	}
}

func keyText(r *refRecord, keys ...string) string {
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = key + "=" + show(r.cells[key])
	}
	return strings.Join(parts, "; ")
}

func (ref *reference) where(test func(*refRecord) bool) (found []*refRecord) {
	for _, r := range ref.records {
		if test(r) {
			found = append(found, r)
		}
	}
	return found
}

// A ruleRun is one rule being applied.
type ruleRun struct {
	*reference
	refRule
	outcomes                    map[value]int
	findings, changes, overlong []entry
}

func (ref *reference) apply(rule refRule) {
	r := &ruleRun{reference: ref, refRule: rule, outcomes: map[value]int{}}
	switch rule.kind {
	case "RECORD":
		for _, record := range ref.records {
			r.onRecord(env{record: record}, "")
		}
	case "DATASET":
		r.decide(env{list: ref.records}, 0, "")
	case "HIERARCHICAL":
		for _, code := range []string{"a", "t"} {
			for _, parent := range ref.where(func(p *refRecord) bool { return p.cells["K"] == code }) {
				children := ref.where(func(c *refRecord) bool {
					return c.cells["G"] == parent.cells["G"] && slices.Contains(refTree[code], show(c.cells["K"]))
				})
				if children != nil {
					r.onRecord(env{parent, children}, keyText(parent, "G", "K"))
				}
			}
		}
	case "VERTICAL":
		r.onGroups()
	}
	flush(&ref.findings, r.findings)
	flush(&ref.changes, r.changes)
	flush(&ref.overlong, r.overlong)
	ref.counts = append(ref.counts, fmt.Sprint(rule.name, r.outcomes[true], r.outcomes[false], r.outcomes[nil]))
}

// decide evaluates the condition, and reports whether THEN runs.
func (r *ruleRun) decide(e env, row int, keys string) bool {
	var outcome value = true
	if r.condition != nil {
		outcome = r.condition.eval(e)
	}
	if r.outcomes[outcome]++; outcome != true && r.listed != nil {
		r.findings = append(r.findings, entry{row, keys, fmt.Sprint(r.name, "|", outcome == nil, "|", r.listed.text, "=", show(r.listed.eval(e)))})
	}
	return outcome == true
}

func (r *ruleRun) onRecord(e env, keys string) {
	assignments := r.otherwise
	if r.decide(e, e.record.row, keys) {
		assignments = r.then
	}
	for _, a := range assignments {
		r.assign(e.record, a, a.value.eval(e), keys)
	}
}

// assign reports whether the cell changed.
func (r *ruleRun) assign(record *refRecord, a refAssignment, v value, keys string) bool {
	if q, ok := v.(quotient); ok {
		v = significant(q)
	}
	if number, ok := v.(*big.Rat); ok {
		rounded := toDecimal(number, a.field.decimals)
		if v = rounded.Rat(); rounded.Abs().Cmp(decimal.New(1, int32(a.field.length-a.field.decimals))) >= 0 {
			r.overlong = append(r.overlong, entry{record.row, keys, a.field.name})
			return false
		}
	}
	old := show(record.cells[a.field.name])
	if record.cells[a.field.name] = v; old != show(v) {
		r.changes = append(r.changes, entry{record.row, keys, fmt.Sprint(r.name, "|", a.field.name, "|", old, "|", show(v))})
	}
	return old != show(v)
}

func (r *ruleRun) onGroups() {
	group := func(first *refRecord) env {
		return env{first, r.where(func(other *refRecord) bool { return other.cells["G"] == first.cells["G"] })}
	}
	var named []string
	for _, x := range []*refExpr{r.condition, r.listed} {
		if x != nil {
			named = append(named, x.cells...)
		}
	}
	for _, a := range slices.Concat(r.then, r.otherwise) {
		named = append(append(named, a.code), a.value.cells...)
	}

	branches := map[bool][]*refRecord{}
	for _, first := range r.where(func(first *refRecord) bool { return group(first).list[0] == first }) {
		e, keys := group(first), keyText(first, "G")
		if slices.ContainsFunc(named, func(code string) bool { return len(e.cell(code)) > 1 }) {
			r.outcomes[nil]++
			r.findings = append(r.findings, entry{first.row, keys, r.name + "|true|ambiguous"})
			continue
		}
		passed := r.decide(e, first.row, keys)
		branches[passed] = append(branches[passed], first)
	}
	for i, a := range slices.Concat(r.then, r.otherwise) {
		for _, first := range branches[i < len(r.then)] {
			e := group(first)
			created := &refRecord{cells: map[string]value{"G": first.cells["G"], "K": a.code}}
			target := append(e.cell(a.code), created)[0]
			if r.assign(target, a, a.value.eval(e), keyText(target, "G", "K")) && target == created {
				r.records = append(r.records, created)
			}
		}
	}
}

func (e env) cell(code string) []*refRecord {
	return slices.DeleteFunc(slices.Clone(e.list), func(r *refRecord) bool { return r.cells["K"] != code })
}

// aggregate applies a list function.
func aggregate(name string, all []value) value {
	present := slices.DeleteFunc(slices.Clone(all), func(v value) bool { return v == nil })
	slices.SortFunc(present, order)
	distinct := len(slices.CompactFunc(slices.Clone(present), func(a, b value) bool { return order(a, b) == 0 })) + min(len(all)-len(present), 1)
	switch name {
	case "count":
		return big.NewRat(int64(len(all)), 1)
	case "countMissing":
		return big.NewRat(int64(len(all)-len(present)), 1)
	case "uniqueInList":
		return distinct == len(all)
	case "identicalInList":
		return distinct <= 1
	}
	n, sum := len(present), new(big.Rat)
	if n == 0 {
		return nil
	}
	switch name {
	case "min":
		return present[0]
	case "max":
		return present[n-1]
	case "median":
		return sum.Add(present[(n-1)/2].(*big.Rat), present[n/2].(*big.Rat)).Mul(sum, big.NewRat(1, 2))
	}
	for _, v := range present {
		sum.Add(sum, v.(*big.Rat))
	}
	return sum
}
