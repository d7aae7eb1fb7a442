package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A value is a scalar, a scalarType, a setType, a set, a *record, a *row, a
// *dataset, a *transform, a *function, a module or an action.
type value any

// A binding is what a name stands for. Its value is worked out only when it is
// used, and again for each set of rows that it is used with, since it may mention their fields.
type binding struct {
	name    token
	compute func() value
	// code is the text that decides its value, beside the bindings that it uses.
	code []program.Span
	// from and until bound the statements of its block that see it.
	from, until int
	exported    bool

	values map[*context]value
	uses   []*binding
	// input is set if it stands for the reading of an input, and reused if its value came from the cache.
	input  string
	reused bool
}

// A scope is the names that an expression sees.
type scope struct {
	parent *scope
	// names has bindings by their names in capitals, and at is the statement that looks them up.
	names map[string][]*binding
	at    int
	// fields, if set, is a dataset whose fields need no qualifier.
	fields *dataset
	file   *file
}

func (s *scope) inner() *scope {
	return &scope{parent: s, names: map[string][]*binding{}, file: s.file}
}

func (s *scope) over(d *dataset) *scope { return &scope{parent: s, fields: d, file: s.file} }

// add makes a binding visible in all of s.
func (s *scope) add(b *binding) {
	b.from, b.until = -1, int(^uint(0)>>1)
	s.names[upper(b.name.Text)] = append(s.names[upper(b.name.Text)], b)
}

// with returns a scope in which a keyword such as LEFT has a value.
func (s *scope) with(name string, compute func() value) *scope {
	inner := s.inner()
	inner.add(&binding{name: token{Text: name}, compute: compute})
	return inner
}

// own returns the binding of a name in capitals, without looking further out.
func (s *scope) own(name string) *binding {
	for _, b := range s.names[name] {
		if b.from < s.at && s.at <= b.until {
			return b
		}
	}
	return nil
}

// visible yields the names in reach, for a suggestion.
func (s *scope) visible(yield func(string) bool) {
	for ; s != nil; s = s.parent {
		for name := range s.names {
			if b := s.own(name); b != nil && !yield(b.name.Text) {
				return
			}
		}
		if s.fields != nil && slices.ContainsFunc(s.fields.fields, func(f field) bool { return !yield(f.name) }) {
			return
		}
	}
}

// A context is the rows that an expression is being computed for.
type context struct {
	outer *context
	// rows is the dataset whose fields are in scope; nil at the top level.
	rows *dataset
	// groups is set if the expression is for each group of those rows.
	groups *grouping
	// detached is set if only types are wanted. Any field is then in scope.
	detached bool
	// reads counts the uses of the rows, which tell whether a value depends on them.
	reads int
	// guard is what holds where the expression is reached, in a TRANSFORM, and skips
	// has what holds at each SKIP. Elsewhere guard is nil.
	guard fn.Expr
	skips []fn.Expr
}

// within calls lower with c as the context.
func (l *lowering) within(c *context, lower func()) {
	defer func(outer *context) { l.context = outer }(l.context)
	c.outer, l.context = l.context, c
	lower()
}

const maxDepth = 10_000

// force returns the value of a binding in the present context.
func (l *lowering) force(b *binding) value {
	user, c := l.current, l.context
	if !l.linked[[2]*binding{user, b}] {
		user.uses, l.linked[[2]*binding{user, b}] = append(user.uses, b), true
	}
	if v, ok := b.values[nil]; ok {
		return v
	}
	if v, ok := b.values[c]; ok {
		c.reads++
		return v
	}
	if l.depth >= maxDepth && b.name.Span.Source != nil {
		l.fail(b.name.Span, "%s depends on itself through an IMPORT, or on a chain of over %d definitions", b.name.Text, maxDepth)
	}
	defer func() { l.current, l.depth = user, l.depth-1 }()
	l.current, l.depth = b, l.depth+1
	reads, skips := c.reads, len(c.skips)
	v := b.compute()
	if b.values == nil {
		b.values = map[*context]value{}
	}
	if c.reads == reads {
		b.values[nil] = v
	} else if len(c.skips) == skips {
		b.values[c] = v
	}
	return v
}

// reach returns b and all that its value was worked out from, but not what lies behind those for which stop is true.
func reach(b *binding, stop func(*binding) bool) (all []*binding) {
	seen := map[*binding]bool{}
	var visit func(*binding)
	visit = func(b *binding) {
		if seen[b] {
			return
		}
		if seen[b], all = true, append(all, b); !stop(b) {
			for _, used := range b.uses {
				visit(used)
			}
		}
	}
	visit(b)
	return all
}
