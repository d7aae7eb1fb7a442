package ecl

import (
	"slices"
	"strings"
	"sync"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
)

var (
	builtInTable     map[string]builtIn
	fillBuiltInTable sync.Once
)

// builtIns returns the functions of the language by name. They refer back to it, so it cannot be a variable.
func builtIns() map[string]builtIn {
	fillBuiltInTable.Do(func() {
		all := map[string]builtIn{
			"DATASET": (*lowering).datasetForm, "TABLE": (*lowering).table, "PROJECT": (*lowering).projectForm,
			"SORT": (*lowering).sort, "DEDUP": (*lowering).dedup, "CHOOSEN": (*lowering).choosen, "TOPN": (*lowering).topN,
			"ROW": (*lowering).rowForm, "RECORDOF": (*lowering).recordOf, "TYPEOF": (*lowering).typeOf, "EVALUATE": (*lowering).evaluate,
			"IF": (*lowering).ifForm, "IFF": (*lowering).ifForm, "MAP": (*lowering).mapForm,
			"CASE": (*lowering).caseForm, "CHOOSE": (*lowering).chooseForm, "WHICH": firstThatIs(fn.True), "REJECTED": firstThatIs(fn.False),
			"OUTPUT": (*lowering).output, "SEQUENTIAL": (*lowering).actions, "PARALLEL": (*lowering).actions, "ORDERED": (*lowering).actions,
			"#IFDEFINED": (*lowering).ifDefined, "LENGTH": (*lowering).length, "TRIM": (*lowering).trim,
			"ABS": (*lowering).abs, "ROUND": (*lowering).round, "ROUNDUP": (*lowering).roundUp, "TRUNCATE": (*lowering).truncate,
			"POWER": realFunction("pow", 2), "ATAN2": realFunction("atan2", 2), "LOG": realFunction("log10", 1),
		}
		for name := range aggregates {
			all[name] = (*lowering).aggregate
		}
		for _, name := range strings.Fields("SQRT EXP LN SIN COS TAN ASIN ACOS ATAN SINH COSH TANH") {
			all[name] = realFunction(strings.ToLower(name), 1)
		}
		// These steer HPCC's compiler or its cluster.
		for _, name := range strings.Fields("NOFOLD NOCOMBINE NOHOIST GLOBAL LIKELY UNLIKELY DISTRIBUTE SORTED PULL") {
			all[name] = func(l *lowering, e *callExpr, in *scope) value { return l.eval(l.arguments(e, 1, many)[0], in) }
		}
		builtInTable = all
	})
	return builtInTable
}

func (l *lowering) recordOf(e *callExpr, in *scope) value {
	return &record{fixed: l.layoutOf(l.arguments(e, 1, 1)[0], in)}
}

func (l *lowering) typeOf(e *callExpr, in *scope) (t value) {
	arg := l.arguments(e, 1, 1)[0]
	l.within(&context{detached: true}, func() {
		if s, ok := l.eval(arg, in).(scalar); ok {
			t = s.typ
		} else {
			t = l.recordOf(e, in)
		}
	})
	return t
}

// EVALUATE(row, value)
func (l *lowering) evaluate(e *callExpr, in *scope) (v value) {
	args := l.arguments(e, 2, 2)
	r, fields := as[*row](l, args[0], in, "a row"), in.inner()
	for _, f := range r.fields {
		name := token{Text: f.name, Span: args[0].span()}
		fields.add(&binding{name: name, compute: func() value { return l.rowField(r, name) }})
	}
	return l.scalar(args[1], fields)
}

// firstThatIs returns the function that gives the position of its first argument with a truth value, or 0.
func firstThatIs(wanted fn.Expr) builtIn {
	return func(l *lowering, e *callExpr, in *scope) value {
		var branches []fn.When
		for i, arg := range l.arguments(e, 1, many) {
			branches = append(branches, fn.When{Test: fn.Eq(l.condition(arg, in), wanted), Then: fn.Int(i + 1)})
		}
		return count(fn.Case(fn.Int(0), branches...))
	}
}

func (l *lowering) text(e expr, in *scope) scalar { return l.scalar(e, in).to(stringType) }

// anyString is text, but leaves a string of fixed size without its padding.
func (l *lowering) anyString(e expr, in *scope) scalar {
	s := l.scalar(e, in)
	if s.typ.kind != stringKind {
		return s.to(stringType)
	}
	return s
}

func (l *lowering) length(e *callExpr, in *scope) value {
	return count(hpcc.Length(l.text(l.arguments(e, 1, 1)[0], in).expr))
}

// TRIM(s [, LEFT] [, RIGHT] [, ALL])
func (l *lowering) trim(e *callExpr, in *scope) value {
	args, ends := l.arguments(e, 1, 4), map[string]bool{}
	for _, arg := range args[1:] {
		if ends[bareWord(arg)] = true; !slices.Contains([]string{"LEFT", "RIGHT", "ALL"}, bareWord(arg)) {
			l.refuse(arg.span(), "the option "+arg.span().Text()+" of TRIM")
		}
	}
	s := l.anyString(args[0], in)
	trimmed := scalar{typ: stringType, expr: s.key(), trimmed: true}
	switch {
	case ends["ALL"]:
		return trimmed.with(hpcc.TrimAll(s.expr))
	case ends["LEFT"] && ends["RIGHT"]:
		return trimmed.with(hpcc.TrimLeft(s.key()))
	case ends["LEFT"]:
		return text(hpcc.TrimLeft(s.content()))
	}
	return trimmed
}

func (l *lowering) abs(e *callExpr, in *scope) value {
	x := l.number(l.arguments(e, 1, 1)[0], in)
	return computed(widest(x.typ), fn.Abs(x.expr), true)
}

func (l *lowering) truncate(e *callExpr, in *scope) value {
	return l.number(l.arguments(e, 1, 1)[0], in).to(integerType)
}

// ROUND(x [, decimals]) rounds halves away from zero.
func (l *lowering) round(e *callExpr, in *scope) value {
	args := l.arguments(e, 1, 2)
	x, decimals := l.number(args[0], in), fn.Int(0)
	if len(args) == 2 {
		decimals = l.whole(args[1], in)
	}
	switch {
	case x.typ.kind == decimalKind:
		return computed(decimalType, fn.Round(x.expr, decimals), x.natural)
	case len(args) == 2:
		unit := hpcc.Apply("pow", fn.Int(10), decimals)
		return real8(fn.Coalesce(fn.Div(hpcc.Apply("round", fn.Mul(x.expr, unit)), unit), x.expr))
	case x.typ.kind == realKind:
		return real8(hpcc.Apply("round", x.expr)).to(integerType)
	}
	return x
}

// ROUNDUP(x) rounds away from zero.
func (l *lowering) roundUp(e *callExpr, in *scope) value {
	x := l.number(l.arguments(e, 1, 1)[0], in)
	whole := x.to(integerType).expr
	step := fn.Case(fn.Int(0),
		fn.When{Test: hpcc.Compare(x.expr, fn.Greater, whole), Then: fn.Int(1)},
		fn.When{Test: hpcc.Compare(x.expr, fn.Less, whole), Then: fn.Int(-1)})
	return computed(integerType, fn.Add(whole, step), x.natural)
}

// realFunction returns one of SQL's functions of reals. Outside its domain it is like a division by zero.
func realFunction(name string, operands int) builtIn {
	return func(l *lowering, e *callExpr, in *scope) value {
		var xs []fn.Expr
		for _, arg := range l.arguments(e, operands, operands) {
			xs = append(xs, l.number(arg, in).expr)
		}
		result := hpcc.Apply(name, xs...)
		return real8(fn.Coalesce(result, l.undefined(e, realType, result, keyword(e)+" has no value for this number")))
	}
}
