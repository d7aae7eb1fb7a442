package ecl

import (
	"maps"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

type (
	set     []scalar
	setType struct{ of scalarType }
	// A module gives its members by name.
	module func(name token) value
	// An action that is not taken still uses up the numbers of its results.
	action func(taken bool)
)

func describe(v value) string {
	switch v := v.(type) {
	case scalar:
		return v.typ.planKind().Noun()
	case set:
		return "a set"
	case *record:
		return "a record"
	case *row:
		return "a row"
	case *dataset:
		return "a dataset"
	case *transform:
		return "a TRANSFORM"
	case *function, builtIn:
		return "a function"
	case skipped:
		return "SKIP"
	case module, folder:
		return "a module"
	case action:
		return "an action"
	}
	return "a type"
}

// as returns the value of e, which must be a T; what names that.
func as[T any](l *lowering, e expr, in *scope, what string) T {
	return must[T](l, e, l.eval(e, in), what)
}

func must[T any](l *lowering, e expr, v value, what string) T {
	t, ok := v.(T)
	if !ok {
		l.needFile(e, v)
		l.fail(e.span(), "expected %s, not %s", what, describe(v))
	}
	return t
}

func (l *lowering) scalar(e expr, in *scope) scalar { return as[scalar](l, e, in, "a single value") }

func (l *lowering) dataset(e expr, in *scope) *dataset { return as[*dataset](l, e, in, "a dataset") }

func (l *lowering) condition(e expr, in *scope) fn.Expr {
	s := l.scalar(e, in)
	if s.typ.kind != booleanKind {
		l.fail(e.span(), "expected true or false, not %s", describe(s))
	}
	return s.expr
}

func (l *lowering) number(e expr, in *scope) scalar { return l.needNumber(e, l.scalar(e, in)) }

func (l *lowering) needNumber(e expr, s scalar) scalar {
	if !s.typ.isNumber() {
		l.fail(e.span(), "expected a number, not %s", describe(s))
	}
	return s
}

func (l *lowering) whole(e expr, in *scope) fn.Expr { return l.number(e, in).to(integerType).expr }

// constant returns the value of an expression that must be known without data.
func constant[T any](l *lowering, e expr, x fn.Expr, what string) T {
	v, ok := fn.ValueOf[T](x)
	if !ok && l.checking {
		panic(abandoned{}) // it may depend on a parameter
	} else if !ok {
		l.fail(e.span(), "%s must be a constant", what)
	}
	return v
}

func (l *lowering) constantText(e expr, in *scope, what string) string {
	return constant[string](l, e, l.scalar(e, in).to(stringType).expr, what)
}

func (l *lowering) eval(e expr, in *scope) value {
	switch e := e.(type) {
	case *leafExpr:
		return l.leaf(e, in)
	case *selectExpr:
		return l.selection(e, in)
	case *callExpr:
		return l.call(e, in)
	case *indexExpr:
		return l.index(e, in)
	case *prefixExpr:
		return l.prefix(e, in)
	case *binaryExpr:
		return l.binary(e, in)
	case *castExpr:
		return l.conform(e.operand, l.eval(e.operand, in), e.typ, in)
	case *setExpr:
		items := make([]scalar, len(e.items))
		for i, item := range e.items {
			items[i] = l.scalar(item, in)
		}
		return set(l.unify(e, items))
	case *recordExpr:
		return &record{members: e, scope: in}
	}
	return l.block(e.(*blockExpr), in)
}

func (l *lowering) leaf(e *leafExpr, in *scope) value {
	switch e.Kind {
	case scan.String:
		return stringConstant(e.Text)
	case scan.Number:
		s, ok := numberConstant(e.Text)
		if !ok {
			l.fail(e.at, "this number is too large")
		}
		return s
	}
	if v := l.lookUp(e, in); v != nil {
		return v
	}
	word := upper(e.Text)
	if t, ok := builtInType(word); ok {
		if t.kind == decimalKind && (t.size > format.MaxDigits || t.scale > t.size) || t.size > hpcc.LongestString {
			l.refuse(e.at, "a type as large as "+word)
		}
		return t
	}
	switch word {
	case "TRUE", "FALSE":
		return boolean(fn.Bool(word == "TRUE"))
	case "$":
		return folder{path: in.file.folder}
	case "^":
		return folder{}
	case "STD":
		return standardLibrary(l, "Std")
	case "SKIP":
		return l.skip(e)
	case "LEFT", "RIGHT", "COUNTER":
		l.fail(e.at, "%s has no meaning here", word)
	}
	if f := builtIns()[word]; f != nil {
		return f
	}
	if feature, ok := missingFeature(word); ok {
		l.refuse(e.at, feature)
	}
	if l.checking && l.context.detached && l.inMember {
		panic(abandoned{}) // it may be a field of the dataset that the record will be used on
	}
	names := slices.AppendSeq(slices.Collect(in.visible), maps.Keys(builtIns()))
	l.fail(e.at, "unknown name %q%s", e.Text, program.DidYouMean(e.Text, slices.Values(names)))
	return nil
}

// lookUp returns the value of a field or definition in scope, or nil.
func (l *lowering) lookUp(e *leafExpr, in *scope) value {
	for name := upper(e.Text); in != nil; in = in.parent {
		if b := in.own(name); b != nil {
			return l.force(b)
		}
		if in.fields != nil && in.fields.index(name) >= 0 {
			return l.activeField(in.fields, e.token)
		}
	}
	return nil
}

func (l *lowering) selection(e *selectExpr, in *scope) value {
	if bareWord(e.of) == "SELF" && l.lookUp(e.of.(*leafExpr), in) == nil {
		l.refuse(e.at, "reading SELF outside a TRANSFORM")
	}
	switch of := l.eval(e.of, in).(type) {
	case folder:
		return l.inFolder(of, e.name)
	case module:
		return of(e.name)
	case *dataset:
		return l.activeField(of, e.name)
	case *row:
		return l.rowField(of, e.name)
	case *record:
		layout := l.layout(of)
		return l.placeholder(layout[l.position(layout, e.name)].typ, e.name)
	default:
		l.fail(e.of.span(), "%s has no members", describe(of))
		return nil
	}
}

func (l *lowering) index(e *indexExpr, in *scope) value {
	first, last := fn.Int(1), fn.Expr(nil)
	of := l.eval(e.of, in)
	if d, ok := of.(*dataset); ok {
		return l.rowsAt(d, e, in)
	}
	if e.first != nil {
		first = l.whole(e.first, in)
	}
	if e.last != nil {
		last = l.whole(e.last, in)
	} else if !e.isRange {
		last = first
	}
	items, isSet := of.(set)
	switch {
	case !isSet:
		return slice(must[scalar](l, e.of, of, "a string, a set or a dataset").to(stringType), first, last)
	case e.isRange:
		from, to := max(l.smallConstant(e, first), 1), len(items)
		if last != nil {
			to = min(l.smallConstant(e, last), to)
		}
		return items[min(from-1, max(to, 0)):max(to, 0)]
	case len(items) == 0:
		return blank(integerType)
	}
	tests := make([]fn.Expr, len(items))
	for i := range items {
		tests[i] = fn.Eq(first, fn.Int(i+1))
	}
	return choose(tests, append(slices.Clone(items), blank(items[0].typ)))
}

// conform returns v, the value of e, as the type that a definition, parameter or cast states, if any.
func (l *lowering) conform(e expr, v value, typ expr, in *scope) value {
	if typ == nil {
		return v
	}
	if keyword(typ) == "DATASET" {
		d := must[*dataset](l, e, v, "a dataset")
		if args := argumentsOf(typ); len(args) == 1 && args[0] != nil {
			l.needFields(e, d.fields, l.layoutOf(args[0], in))
		}
		return d
	}
	if _, isTransform := v.(*transform); isTransform {
		return v
	}
	switch t := l.eval(typ, in).(type) {
	case scalarType:
		return must[scalar](l, e, v, "a single value").to(t)
	case setType:
		items := slices.Clone(must[set](l, e, v, "a set"))
		for i, item := range items {
			items[i] = item.to(t.of)
		}
		return items
	}
	layout := l.layoutOf(typ, in)
	if d, ok := v.(*dataset); ok {
		l.needFields(e, d.fields, layout)
	} else {
		l.needFields(e, must[*row](l, e, v, "a row").fields, layout)
	}
	return v
}

func (l *lowering) block(e *blockExpr, in *scope) value {
	if e.keyword == "TRANSFORM" {
		return &transform{e, in}
	}
	b := l.declare(e.statements, in)
	for _, s := range e.statements {
		if s.kind != defines {
			l.refuse(s.value.span(), "an action or assignment in a "+e.keyword)
		}
	}
	if l.checking {
		l.check(b)
	}
	if e.keyword == "FUNCTION" {
		return l.eval(e.result, b.end())
	}
	return module(func(name token) value {
		var names []string
		for _, member := range b.bindings {
			if upper(member.name.Text) == upper(name.Text) && member.exported {
				return l.force(member)
			}
			if names = append(names, member.name.Text); upper(member.name.Text) == upper(name.Text) {
				l.fail(name.Span, "%s is not an EXPORT of its module", name.Text)
			}
		}
		l.fail(name.Span, "the module has no member %q%s", name.Text, program.DidYouMean(name.Text, slices.Values(names)))
		return nil
	})
}
