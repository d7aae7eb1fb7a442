package xmlscan

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

// An Element is a part of a document that is small enough to hold. A nil
// Element has nothing in it, so that paths need no checks on the way.
type Element struct {
	Name       string
	Line       int
	Attributes map[string]string
	Children   []*Element
	text       string
}

// Parse reads a whole document.
func Parse(r io.Reader) (*Element, error) {
	s, err := New(r, nil)
	if err != nil {
		return nil, err
	}
	root := s.Element()
	return root, s.End()
}

// RootName returns the name of the root element of a document, given its start, or "".
func RootName(start []byte) string {
	s, err := New(bytes.NewReader(start), nil)
	if err != nil {
		return ""
	}
	return string(s.Name)
}

// Element reads the element whose start tag the scanner stands on.
func (s *Scanner) Element() *Element {
	e := &Element{Name: string(s.Name), Line: s.Line()}
	for _, a := range s.Attributes {
		if e.Attributes == nil {
			e.Attributes = make(map[string]string, len(s.Attributes))
		}
		name := string(a.Name)
		if a.Prefixed {
			name = ":" + name
		} else if _, twice := e.Attributes[name]; twice {
			s.Failf("%s is given twice", name)
		}
		e.Attributes[name] = string(a.Value)
	}
	var text []byte
	for kind := s.next(); kind != endTag && s.err == nil; kind = s.next() {
		switch {
		case kind == startTag:
			e.Children = append(e.Children, s.Element())
		case kind == characters && (text != nil || afterBlanks(s.text, 0) < len(s.text)):
			text = append(text, s.text...)
		}
	}
	e.text = string(bytes.TrimSpace(text))
	return e
}

// Text returns the text directly in e, without the blanks around it.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	return e.text
}

// Get returns the first of some attributes that e has. One with any prefix is asked for as ":lang".
func (e *Element) Get(names ...string) string {
	for i := 0; e != nil && i < len(names); i++ {
		if value := e.Attributes[names[i]]; value != "" {
			return value
		}
	}
	return ""
}

// All returns the children that have any of the names.
func (e *Element) All(names ...string) (children []*Element) {
	for i := 0; e != nil && i < len(e.Children); i++ {
		if slices.Contains(names, e.Children[i].Name) {
			children = append(children, e.Children[i])
		}
	}
	return children
}

// First returns the first child that has any of the names, or nil.
func (e *Element) First(names ...string) *Element {
	for i := 0; e != nil && i < len(e.Children); i++ {
		if slices.Contains(names, e.Children[i].Name) {
			return e.Children[i]
		}
	}
	return nil
}

// Find returns the outermost elements below e that have any of the names.
func (e *Element) Find(names ...string) (found []*Element) {
	for i := 0; e != nil && i < len(e.Children); i++ {
		if child := e.Children[i]; slices.Contains(names, child.Name) {
			found = append(found, child)
		} else {
			found = append(found, child.Find(names...)...)
		}
	}
	return found
}

// Errorf returns an error that names the line of e.
func (e *Element) Errorf(message string, args ...any) error {
	return fmt.Errorf("line %d: %s", e.Line, fmt.Sprintf(message, args...))
}
