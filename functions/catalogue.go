package functions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

// A Function is something that a rule can call by name. Its one entry serves
// analysis, SQL, the reference manual and the tests.
type Function struct {
	Name, Doc string
	Params    []Param
	// Optional is how many of the last parameters may be left out, all or none.
	Optional int
	// Variadic is set if the last parameter may be repeated.
	Variadic bool
	// Check, if set, refuses arguments that have the right kinds but cannot work.
	Check func(args []Expr) *ArgError
	// Build returns the call's expression. One of Build and Adapt is set.
	Build func(args []Expr) Expr
	// Adapt is Build for a function whose type depends on the data.
	Adapt    func(args []Expr, observe Observer) Expr
	Examples []Example
}

// A Param is one parameter of a Function.
type Param struct {
	Name string
	// Kind is the kind of the argument. Null takes any, and Integer and Number take both.
	Kind format.Kind
	// OrPeriod is set if a period will do for a date.
	OrPeriod bool
	// Alike is set on the parameters whose arguments must all have a kind in common.
	Alike bool
	// List is set if the argument may be a list.
	List bool
}

// An Example is a call and the text of its result; "null" for null.
type Example struct{ Call, Result string }

// An ArgError is a mistake in one argument, or in the whole call if Index is negative.
type ArgError struct {
	Index   int
	Message string
}

// A Family is a group of functions in the reference manual.
type Family struct {
	Title     string
	Functions []*Function
}

// Catalogue returns the built-in functions.
func Catalogue() []Family {
	return []Family{
		{"Numbers", numberFunctions},
		{"Tests and nulls", logicFunctions},
		{"Strings", stringFunctions},
		{"Dates and periods", timeFunctions},
		{"Lists", listFunctions},
	}
}

// Signature returns how f is called: "round(x, n)".
func (f *Function) Signature() string {
	var b strings.Builder
	for i, p := range f.Params {
		if f.Optional > 0 && i == len(f.Params)-f.Optional {
			b.WriteString("[")
		}
		if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(p.Name)
	}
	if f.Variadic {
		b.WriteString("…")
	}
	if f.Optional > 0 {
		b.WriteString("]")
	}
	return f.Name + "(" + b.String() + ")"
}

// Param returns the parameter that takes argument i, or the zero Param.
func (f *Function) Param(i int) Param {
	if i >= len(f.Params) && (!f.Variadic || len(f.Params) == 0) {
		return Param{}
	}
	return f.Params[min(i, len(f.Params)-1)]
}

// Aggregates reports whether f takes lists.
func (f *Function) Aggregates() bool {
	return slices.ContainsFunc(f.Params, func(p Param) bool { return p.List })
}

// Mistakes returns everything that is wrong with calling f on args.
func (f *Function) Mistakes(args []Expr) []ArgError {
	if n, all := len(args), len(f.Params); n != all && n != all-f.Optional && (n < all || !f.Variadic) {
		return []ArgError{{-1, fmt.Sprintf("wrong number of arguments: the call is %s", f.Signature())}}
	}
	args, mistakes := f.converted(args)
	var alike format.Kind
	for i, arg := range args {
		p, t := f.Param(i), arg.Type()
		want := p.Kind
		if p.Alike {
			want = alike
		} else if p.OrPeriod && t.Kind == format.Period {
			want = t.Kind
		}
		common, ok := format.CommonKind(want, t.Kind)
		switch {
		case t.List && !p.List:
			mistakes = append(mistakes, ArgError{i, fmt.Sprintf("%s needs a single value here, not a list", f.Name)})
		case !ok:
			if want == format.Integer {
				want = format.Number
			}
			mistakes = append(mistakes, ArgError{i, fmt.Sprintf("%s needs %s here, not %s", f.Name, want.Noun(), t.Kind.Noun())})
		case p.Alike:
			alike = common
		}
	}
	if mistakes == nil && f.Check != nil {
		if mistake := f.Check(args); mistake != nil {
			mistakes = append(mistakes, *mistake)
		}
	}
	return mistakes
}

// converted returns a copy of args in which string constants are the dates or periods that f needs.
func (f *Function) converted(args []Expr) (_ []Expr, mistakes []ArgError) {
	converted, timeKind := slices.Clone(args), TimeKind(args...)
	for i, arg := range args {
		p := f.Param(i)
		if p.Alike {
			p.Kind = timeKind
		}
		x, err := Convert(arg, p.Kind)
		if period, periodErr := Convert(arg, format.Period); err != nil && p.OrPeriod && periodErr == nil {
			x, err = period, nil
		}
		if converted[i] = x; err != nil {
			mistakes = append(mistakes, ArgError{i, err.Error()})
		}
	}
	return converted, mistakes
}

// Call returns f applied to args, in which there must be no Mistakes.
func (f *Function) Call(args []Expr, observe Observer) Expr {
	args, _ = f.converted(args)
	for i, arg := range args {
		if kind := f.Param(i).Kind; kind != format.Null && arg.Type().Kind == format.Null && !arg.Type().List {
			args[i] = Constant(kind, nil)
		}
	}
	if f.Adapt != nil {
		return f.Adapt(args, observe)
	}
	return f.Build(args)
}

func params(kind format.Kind, names ...string) []Param {
	list := make([]Param, len(names))
	for i, name := range names {
		list[i] = Param{Name: name, Kind: kind}
	}
	return list
}

func numbers(names ...string) []Param { return params(format.Number, names...) }
func texts(names ...string) []Param   { return params(format.String, names...) }

func unary(f func(x Expr) Expr) func([]Expr) Expr {
	return func(args []Expr) Expr { return f(args[0]) }
}

func binary(f func(a, b Expr) Expr) func([]Expr) Expr {
	return func(args []Expr) Expr { return f(args[0], args[1]) }
}

// sql returns the Build of a function that is one SQL template. Its number
// arguments are positions.
func sql(result format.Type, template string) func([]Expr) Expr {
	op := &Op{SQL: template}
	return func(args []Expr) Expr {
		return op.Of(result, each(args, func(x Expr) Expr {
			if x.Type().Kind.Numeric() {
				return Position(x)
			}
			return x
		})...)
	}
}
