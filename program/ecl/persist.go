package ecl

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// defaultDays is how long a PERSIST with no EXPIRE lasts, as on a cluster that does not say otherwise.
const defaultDays = 7

// persist returns the value of the current binding through the cache.
func (l *lowering) persist(v value, e *callExpr, in *scope) value {
	const day, mostDays = 24 * time.Hour, 100_000
	args := l.arguments(e, 1, many)
	entry := program.Entry{Name: strings.ToLower(strings.TrimPrefix(l.constantText(args[0], in, "the name of a PERSIST"), "~")), Lifetime: defaultDays * day}
	for _, option := range args[1:] {
		switch args := argumentsOf(option); {
		case keyword(option) == "EXPIRE" && len(args) == 1:
			entry.Lifetime = time.Duration(min(max(l.smallConstant(args[0], l.whole(args[0], in)), 0), mostDays)) * day
		case keyword(option) == "REFRESH" && len(args) == 1:
			entry.Frozen = !constant[bool](l, args[0], l.condition(args[0], in), "REFRESH")
		case !slices.Contains([]string{"EXPIRE", "SINGLE", "MULTIPLE", "CLUSTER", "LABEL"}, keyword(option)):
			l.constantText(option, in, "the name of a cluster")
		}
	}
	if l.persists = true; l.context.reads > 0 && isScalar(v) {
		return v
	}
	if s, ok := v.(scalar); ok {
		one := &dataset{Frame: program.Frame{Rel: program.OneRow()}}
		kept := l.cached(one.reshaped(fields{{"value", s}}), entry)
		return s.with(&program.Subquery{Rel: kept.Rel, Value: kept.fields[0].expr})
	}
	return l.cached(must[*dataset](l, e, v, "a dataset or a single value to PERSIST"), entry)
}

func isScalar(v value) bool {
	_, ok := v.(scalar)
	return ok
}

func (l *lowering) cached(source *dataset, entry program.Entry) *dataset {
	var code, layout strings.Builder
	fmt.Fprintln(&code, l.main.divideByZero)
	for _, b := range reach(l.current, func(*binding) bool { return false }) {
		for _, span := range b.code {
			writeTokens(&code, span)
		}
		if b.input != "" && !slices.Contains(entry.Inputs, b.input) {
			entry.Inputs = append(entry.Inputs, b.input)
		}
	}
	// What is known of a field may depend on the data, so the cache holds only what its type says.
	d := source.derived()
	q := program.Query{Defs: []program.Def{program.Define("position", d.counter())}}
	d.fields = slices.Clone(d.fields)
	for i, f := range d.fields {
		fmt.Fprintln(&layout, upper(f.name), f.typ)
		stored := scalar{typ: f.typ, expr: f.expr, natural: f.typ.unsigned}
		if f.typ.kind == stringKind && f.typ.size > 0 {
			stored.expr, stored.trimmed = f.key(), true
		}
		d.fields[i].scalar, q.Defs = stored, append(q.Defs, program.Define(f.name, stored.expr))
	}
	entry.Code, entry.Layout, q.Rel = code.String(), layout.String(), d.Rel

	rel, columns := l.Recall(entry)
	if l.current.reused = rel != nil; rel == nil && l.hasData() {
		rel, columns = l.Keep(entry, q)
	}
	if rel == nil {
		return d
	}
	d.Rel, d.order = rel, program.Ascending(columns[0])
	for i := range d.fields {
		d.fields[i].expr = columns[i+1]
	}
	return d
}

// writeTokens writes code without its comments, spacing and letter case.
func writeTokens(w *strings.Builder, code program.Span) {
	for _, t := range syntax.Tokens(&program.Source{Text: code.Text()}, new(program.Reporter)) {
		if t.Kind == scan.Word {
			t.Text = upper(t.Text)
		}
		fmt.Fprintf(w, "%d%q", t.Kind, t.Text)
	}
}

// needs returns the inputs that must be read for the value of b, given what the cache has.
func needs(b *binding) (inputs []string) {
	for _, used := range reach(b, func(b *binding) bool { return b.reused }) {
		if used.input != "" {
			inputs = append(inputs, used.input)
		}
	}
	return inputs
}

// hasData reports whether the datasets in the current binding can be computed now.
// They cannot during analysis, nor inside a PERSIST whose inputs were spared.
func (l *lowering) hasData() bool { return l.Has(needs(l.current)...) }
