package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A scope is what the names in an expression stand for. What it leaves nil is a mistake there.
type scope struct {
	frame *program.Frame
	// variables are the parameters of the program, or of the function being called.
	variables *namespace[fn.Expr]
	// dataset has the fields that can be named, and field gives the value of the one at a position.
	dataset *program.Dataset
	field   func(name token, i int) fn.Expr
	// cell gives the value or list that e names, and exists whether its record is there.
	cell, exists func(e *cellExpr) fn.Expr
	child        func(e *childExpr) fn.Expr
	// listArgument lowers an argument that may be a list.
	listArgument func(arg expr) fn.Expr
	// aggregate lowers a list function of one argument that stands inside another.
	aggregate func(e *callExpr) fn.Expr
	// records is set if the frame is the dataset's records, so that a call can reach
	// across them. It is the dataset as it was before any expression.
	records *program.Dataset
	// judgements are the outlier methods that the frame has had applied, and
	// unjudged, if set, reports the groups that one of them left out.
	judgements []*judgement
	unjudged   func(*judgement)
	// rule, if set, gets the plot of an outlier test.
	rule *program.Rule
	// lookup returns a dataset that the step may look things up in, or nil.
	lookup func(name token) *program.Dataset
	// matches are the lookups that have been joined, and transcoded has the transcodings of the step.
	matches    []*match
	transcoded map[string]bool
}

// constantScope is for expressions that have the same value everywhere.
func (l *lowering) constantScope() *scope {
	return &scope{frame: &program.Frame{Rel: program.OneRow()}, variables: &l.parameters}
}

// value lowers an expression that must give a single value.
func (l *lowering) value(e expr, s *scope) fn.Expr {
	x := l.expr(e, s)
	if x.Type().List {
		l.Errorf(e.span(), "%s is a list; use it in a function such as sum or count", e.span().Text())
		return fn.Null
	}
	return x
}

// expect returns x, the value of e, if it suits a kind that user needs. Any number suits a number.
func (l *lowering) expect(e expr, x fn.Expr, kind format.Kind, user string) fn.Expr {
	x = l.convert(e, x, kind)
	if _, ok := format.CommonKind(kind, x.Type().Kind); !ok {
		l.Errorf(e.span(), "%s needs %s, not %s", user, noun(kind), noun(x.Type().Kind))
		return fn.Null
	}
	return x
}

// convert reads x, the value of e, as a date or period if it is a string constant and the kind is one of those.
func (l *lowering) convert(e expr, x fn.Expr, kind format.Kind) fn.Expr {
	x, err := fn.Convert(x, kind)
	if err != nil {
		l.Errorf(e.span(), "%v", err)
	}
	return x
}

func noun(kind format.Kind) string {
	if kind.Numeric() {
		kind = format.Number
	}
	return kind.Noun()
}

// expr lowers an expression, which may be a list.
func (l *lowering) expr(e expr, s *scope) fn.Expr {
	switch e := e.(type) {
	case *literalExpr:
		return l.literal(e.token)
	case *bracketExpr:
		return l.expr(e.inner, s)
	case *loweredExpr:
		return e.value
	case *nameExpr:
		return l.name(e.name, s)
	case *cellExpr:
		if s.cell != nil {
			return s.cell(e)
		}
		l.Errorf(e.span(), "a field takes an index only in a VERTICAL rule")
	case *childExpr:
		if s.child != nil {
			return s.child(e)
		}
		l.Errorf(e.span(), "only a HIERARCHICAL rule has children")
	case *callExpr:
		return l.Supported(e.span(), l.call(e, s))
	case *unaryExpr:
		return l.unary(e, s)
	case *chainExpr:
		return l.chain(e, s)
	}
	return fn.Null
}

func (l *lowering) literal(t token) fn.Expr {
	switch {
	case t.Kind == scan.String:
		return fn.Str(t.Text)
	case t.Is("NULL"):
		return fn.Null
	case t.Kind == scan.Word:
		return fn.Bool(t.Is("TRUE"))
	}
	value, err := format.Parse(format.Number, t.Text)
	if err != nil {
		l.Errorf(t.Span, "this number has more than %d digits, or is out of range", format.MaxDigits)
		return fn.Null
	}
	if strings.ContainsAny(t.Text, ".eE") {
		return fn.Constant(format.Number, value)
	}
	return fn.Constant(format.Integer, value)
}

func (l *lowering) name(name token, s *scope) fn.Expr {
	variable, isVariable := s.variables.get(name.Text)
	field, candidates := -1, s.variables.names()
	if s.dataset != nil {
		field = s.dataset.Index(name.Text)
	}
	switch {
	case field >= 0 && isVariable:
		l.Errorf(name.Span, "%s is both a field and a parameter; rename one", name.Text)
	case field >= 0:
		l.spell(name, s.dataset.Fields[field].Name)
		return s.field(name, field)
	case isVariable:
		l.spell(name, s.variables.spelling(name.Text))
		return variable
	case s.dataset != nil:
		candidates = slices.Values(slices.AppendSeq(slices.Collect(candidates), s.dataset.Names()))
		l.Errorf(name.Span, "%s has no field %q%s", s.dataset.Name, name.Text, program.DidYouMean(name.Text, candidates))
	default:
		l.Errorf(name.Span, "unknown parameter %q%s", name.Text, program.DidYouMean(name.Text, candidates))
	}
	return fn.Null
}

func (l *lowering) operand(e expr, s *scope, kind format.Kind, operator token) fn.Expr {
	return l.expect(e, l.value(e, s), kind, strings.ToUpper(operator.Text))
}

func (l *lowering) unary(e *unaryExpr, s *scope) fn.Expr {
	if e.operator.Is("NOT") {
		return fn.Not(l.operand(e.operand, s, format.Boolean, e.operator))
	}
	x := l.operand(e.operand, s, format.Number, e.operator)
	if e.operator.Is("-") {
		return fn.Neg(x)
	}
	return x
}

func (l *lowering) chain(e *chainExpr, s *scope) fn.Expr {
	first := e.operators[0]
	switch {
	case slices.ContainsFunc(comparisons, first.Is):
		a, b := l.value(e.operands[0], s), l.value(e.operands[1], s)
		a, b = l.convert(e.operands[0], a, b.Type().Kind), l.convert(e.operands[1], b, a.Type().Kind)
		if !l.comparable(e.span(), a, b) {
			return fn.NullOf(fn.BooleanType)
		}
		return fn.Compare(a, fn.Relation(first.Text), b)
	case arithmetic[first.Text] != nil:
		result := l.value(e.operands[0], s)
		for i, operator := range e.operators {
			left := place(e.operands[0].span().To(e.operands[i].span()))
			result = l.arithmetic(left, result, operator, e.operands[i+1], l.value(e.operands[i+1], s))
		}
		return result
	}

	xs := make([]fn.Expr, len(e.operands))
	for i, operand := range e.operands {
		xs[i] = l.operand(operand, s, format.Boolean, first)
	}
	if first.Is("AND") {
		return fn.AndThen(xs...)
	}
	if first.Is("->") { // a -> (b -> c) is NOT a OR NOT b OR c
		for i := range e.operators {
			xs[i] = fn.Not(xs[i])
		}
	}
	return fn.OrElse(xs...)
}

var arithmetic = map[string]func(a, b fn.Expr) fn.Expr{"+": fn.Add, "-": fn.Sub, "*": fn.Mul, "/": fn.Div}

// arithmetic applies an operator to a and b, the values of left and right.
func (l *lowering) arithmetic(left expr, a fn.Expr, operator token, right expr, b fn.Expr) fn.Expr {
	number := func(e expr, x fn.Expr) fn.Expr { return l.expect(e, x, format.Number, operator.Text) }
	kind := fn.TimeKind(a, b)
	switch isTime := a.Type().Kind == kind; {
	case kind == format.Null || !operator.Is("+") && !operator.Is("-"):
		return arithmetic[operator.Text](number(left, a), number(right, b))
	case operator.Is("+") && isTime:
		return fn.Shift(a, number(right, b))
	case operator.Is("+"):
		return fn.Shift(b, number(left, a))
	case isTime && (b.Type().Kind.Numeric() || b == fn.Null):
		return fn.Shift(a, fn.Neg(b))
	}
	return fn.Elapsed(l.expect(left, a, kind, operator.Text), l.expect(right, b, kind, operator.Text))
}

// comparable reports whether a can be compared with b.
func (l *lowering) comparable(at program.Span, a, b fn.Expr) bool {
	_, ok := format.CommonKind(a.Type().Kind, b.Type().Kind)
	if !ok {
		l.Errorf(at, "%s cannot be compared with %s", noun(a.Type().Kind), noun(b.Type().Kind))
	}
	return ok
}

// spell records the declared name that a reference stands for.
func (l *lowering) spell(name token, declared string) {
	if name.Text != declared {
		if l.spellings == nil {
			l.spellings = map[program.Span]string{}
		}
		l.spellings[name.Span] = declared
	}
}

// label returns the name under which a finding shows the value of e: its text,
// with names as they were declared.
func (l *lowering) label(e expr) string {
	if name, ok := e.(*nameExpr); ok {
		if declared, respelt := l.spellings[name.span()]; respelt {
			return declared
		}
		return name.name.Text
	}
	return oneLine(e.span(), l.spellings)
}

// oneLine returns the text of a span without comments and line breaks, and with some names respelt.
func oneLine(span program.Span, spellings map[program.Span]string) string {
	var b strings.Builder
	text, end := span.Text(), 0
	for _, t := range syntax.Tokens(&program.Source{Text: text}, new(program.Reporter)) {
		if gap := text[end:t.Span.Start]; strings.Trim(gap, " ") == "" {
			b.WriteString(gap)
		} else {
			b.WriteByte(' ')
		}
		end = t.Span.End
		declared, respelt := spellings[program.Span{Source: span.Source, Start: span.Start + t.Span.Start, End: span.Start + end}]
		switch {
		case !respelt:
			b.WriteString(t.Span.Text())
		case t.Kind == scan.QuotedName:
			fmt.Fprintf(&b, "`%s`", declared)
		default:
			b.WriteString(declared)
		}
	}
	return b.String()
}
