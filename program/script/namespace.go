package script

import (
	"iter"
	"maps"
	"strings"

	"github.com/editgo/edit-go/program"
)

// A namespace holds things under names whose letter case does not matter. Its zero value is empty.
type namespace[T any] struct {
	values   map[string]T
	declared map[string]string
}

func (n *namespace[T]) set(name string, value T) {
	if n.values == nil {
		n.values, n.declared = map[string]T{}, map[string]string{}
	}
	key := strings.ToLower(name)
	if n.values[key] = value; n.declared[key] == "" {
		n.declared[key] = name
	}
}

func (n *namespace[T]) get(name string) (T, bool) {
	value, ok := n.values[strings.ToLower(name)]
	return value, ok
}

func (n *namespace[T]) has(name string) bool { return n.spelling(name) != "" }

// spelling returns a name as it was declared.
func (n *namespace[T]) spelling(name string) string { return n.declared[strings.ToLower(name)] }

func (n *namespace[T]) names() iter.Seq[string] { return maps.Values(n.declared) }

// declare sets a name that must be new, and reports whether it was.
func (n *namespace[T]) declare(name token, value T, what string, reporter *program.Reporter) bool {
	if n.has(name.Text) {
		reporter.Errorf(name.Span, "the %s %s is defined twice", what, name.Text)
		return false
	}
	n.set(name.Text, value)
	return true
}

// find gets a name that must be there.
func (n *namespace[T]) find(name token, what string, reporter *program.Reporter) (T, bool) {
	value, ok := n.get(name.Text)
	if !ok {
		reporter.Errorf(name.Span, "unknown %s %q%s", what, name.Text, program.DidYouMean(name.Text, n.names()))
	}
	return value, ok
}
