package jsonschema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/importers"
)

// A node is a JSON value that knows its place, and keeps the order of its members and the digits of its numbers.
type node struct {
	*document
	line int
	kind jsontext.Kind
	// text is a string, or a number as it is written.
	text    string
	names   []string
	members map[string]*node
	items   []*node
}

// A document is one file of a schema. The first has no path.
type document struct {
	path string
	root *node
}

// get returns a member, or nil.
func (n *node) get(name string) *node {
	if n == nil {
		return nil
	}
	return n.members[name]
}

func (n *node) is(kind jsontext.Kind) bool { return n != nil && n.kind == kind }

// keys returns the names of the members, in order.
func (n *node) keys() []string {
	if n == nil {
		return nil
	}
	return n.names
}

// list returns the items of an array, or a lone value as a list.
func (n *node) list() []*node {
	switch {
	case n == nil:
		return nil
	case n.kind == '[':
		return n.items
	}
	return []*node{n}
}

func (n *node) string() string {
	if !n.is('"') {
		return ""
	}
	return n.text
}

func (n *node) errorf(message string, args ...any) error {
	return fmt.Errorf("%s: %s", strings.TrimSpace(fmt.Sprintf("%s line %d", n.path, n.line)), fmt.Sprintf(message, args...))
}

type parser struct {
	*jsontext.Decoder
	document *document
	data     []byte
	// line is that of the byte at counted.
	line, counted int
}

func parse(path, text string) (_ *node, err error) {
	p := &parser{Decoder: jsontext.NewDecoder(bytes.NewBufferString(text)), document: &document{path: path}, data: []byte(text), line: 1}
	if p.document.root, err = p.value(); err == nil {
		if _, err = p.ReadToken(); errors.Is(err, io.EOF) {
			return p.document.root, nil
		}
		err = errors.New("more follows the end of the schema")
	}
	offset := p.InputOffset()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = syntax.ByteOffset, importers.JSONMistake(syntax.Err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("the file is cut off")
	}
	return nil, p.nodeAt(offset).errorf("%v", err)
}

func (p *parser) nodeAt(offset int64) *node {
	end := min(max(int(offset), p.counted), len(p.data))
	p.line, p.counted = p.line+importers.CountLines(p.data[p.counted:end]), end
	return &node{document: p.document, line: p.line}
}

func (p *parser) value() (*node, error) {
	token, err := p.ReadToken()
	if err != nil {
		return nil, err
	}
	n := p.nodeAt(p.InputOffset())
	if n.kind, n.text = token.Kind(), token.String(); n.kind != '{' && n.kind != '[' {
		return n, nil
	}
	n.members = map[string]*node{}
	for p.PeekKind() != '}' && p.PeekKind() != ']' {
		child, err := p.value()
		if err == nil && n.kind == '{' {
			n.names = append(n.names, child.text)
			n.members[child.text], err = p.value()
		} else {
			n.items = append(n.items, child)
		}
		if err != nil {
			return nil, err
		}
	}
	_, err = p.ReadToken()
	return n, err
}

// A resolver follows references.
type resolver struct {
	read      func(path string) (string, error)
	documents map[string]*node
}

func (r *resolver) follow(ref *node) (*node, error) {
	target, err := url.Parse(ref.text)
	if err != nil || target.IsAbs() || target.Host != "" {
		return nil, ref.errorf("the reference %q is not followed: only this file and those in its folder are read", ref.text)
	}
	n := ref.root
	if target.Path != "" {
		if n, err = r.open(path.Join(path.Dir(ref.path), target.Path)); err != nil {
			return nil, ref.errorf("the reference %q: %v", ref.text, err)
		}
	}
	if pointer := jsontext.Pointer(target.Fragment); !pointer.IsValid() {
		n = n.anchored(target.Fragment)
	} else {
		for step := range pointer.Tokens() {
			if i, err := strconv.Atoi(step); err == nil && n.is('[') && i >= 0 && i < len(n.items) {
				n = n.items[i]
			} else {
				n = n.get(step)
			}
		}
	}
	if n == nil {
		return nil, ref.errorf("the reference %q leads nowhere", ref.text)
	}
	return n, nil
}

func (n *node) anchored(name string) *node {
	if n.get("$anchor").string() == name || n.get("$id").string() == "#"+name {
		return n
	}
	for _, member := range n.names {
		if found := n.members[member].anchored(name); found != nil {
			return found
		}
	}
	return nil
}

func (r *resolver) open(path string) (*node, error) {
	if r.documents[path] != nil {
		return r.documents[path], nil
	}
	text, err := r.read(path)
	if err == nil {
		r.documents[path], err = parse(path, text)
	}
	return r.documents[path], err
}
