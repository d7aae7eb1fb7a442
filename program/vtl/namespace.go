package vtl

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A namespace finds things by name: as it is spelt or else, unless it is quoted, in any letter case.
type namespace[T any] struct {
	byFolded map[string][]named[T]
}

type named[T any] struct {
	name  string
	value T
}

func (n *namespace[T]) add(name string, value T) {
	if n.byFolded == nil {
		n.byFolded = map[string][]named[T]{}
	}
	folded := strings.ToLower(name)
	n.byFolded[folded] = append(n.byFolded[folded], named[T]{name, value})
}

// declare adds a name, unless it is there already.
func (n *namespace[T]) declare(name *syntax.Name, value T, as string, reporter *program.Reporter) bool {
	_, taken := n.find(name)
	if taken {
		reporter.Errorf(name.At, "%s is %s twice", name, as)
	} else {
		n.add(name.Text, value)
	}
	return !taken
}

func (n *namespace[T]) exactly(name string) (T, bool) {
	return n.find(&syntax.Name{Text: name, Exact: true})
}

func (n *namespace[T]) find(name *syntax.Name) (value T, ok bool) {
	if len(n.byFolded) == 0 {
		return value, false
	}
	candidates := n.byFolded[strings.ToLower(name.Text)]
	i := slices.IndexFunc(candidates, func(c named[T]) bool { return c.name == name.Text })
	if i < 0 && (name.Exact || len(candidates) == 0) {
		return value, false
	}
	return candidates[max(i, 0)].value, true
}

func (n *namespace[T]) names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, candidates := range n.byFolded {
			if !yield(candidates[0].name) {
				return
			}
		}
	}
}

// replace adds a name in place of any that differ from it only in letter case.
func (n *namespace[T]) replace(name string, value T) {
	delete(n.byFolded, strings.ToLower(name))
	n.add(name, value)
}

func (n *namespace[T]) clone() namespace[T] { return namespace[T]{maps.Clone(n.byFolded)} }
