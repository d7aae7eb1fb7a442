// Package xmlscan reads XML as a stream of tags and text.
//
// It does not use encoding/xml, which allocates for every name and value and is
// several times slower. It refuses a DOCTYPE, so no entity is ever expanded.
// Names lose their prefixes, and namespaces are not resolved.
package xmlscan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/editgo/edit-go/importers"
)

const (
	bufferSize = 64 << 10
	// MaxTokenSize is the most bytes that one tag, comment or run of text may have.
	MaxTokenSize = 16 << 20
	// MaxDepth is how deeply elements may be nested.
	MaxDepth = 200
)

// A token is what the scanner has just passed.
type token uint8

const (
	ignored token = iota
	startTag
	endTag
	characters
)

// An Attribute is a name with no prefix, and its value.
type Attribute struct {
	Name, Value []byte
	// Prefixed is set if the name had a prefix, or declares a namespace.
	Prefixed bool
}

// A Scanner walks through one document. What it returns is valid until it moves on.
type Scanner struct {
	// Name and Attributes are those of the latest start tag.
	Name       []byte
	Attributes []Attribute

	source *importers.Text
	// buffer starts at the given line. The latest token is from start to at.
	buffer          []byte
	line, start, at int
	// counted is how much of the buffer has its line ends in countedLines.
	counted, countedLines int
	ended                 bool

	// names has the names of the open elements, which start at the positions in open.
	names       []byte
	open        []int
	selfClosing bool
	text        []byte
	unescaped   []byte
	err         error
}

var declaredEncoding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
})

// New returns a scanner that stands on the root element. Unless an encoding is
// named, the document's own declaration is followed.
func New(r io.Reader, named encoding.Encoding) (*Scanner, error) {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(200) // an error comes again on the first read
	// A declaration that reads as ASCII is not in UTF-16, whatever it says.
	if m := declaredEncoding().FindSubmatch(start); m != nil && named == nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf-16")) {
		var err error
		if named, err = htmlindex.Get(string(m[1])); err != nil {
			return nil, fmt.Errorf("line 1: the encoding %q is unknown", m[1])
		}
	}
	s := &Scanner{source: importers.NewText(buffered, named), line: 1}
	if !s.Child() {
		s.Failf("there is no XML element")
	}
	return s, s.err
}

// Err returns the first mistake in the document. The scanner does not move after one.
func (s *Scanner) Err() error { return s.err }

// Failf records a mistake at the latest token.
func (s *Scanner) Failf(message string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", s.Line(), fmt.Sprintf(message, args...))
	}
}

// Line returns the line on which the latest token starts.
func (s *Scanner) Line() int {
	s.countedLines += importers.CountLines(s.buffer[s.counted:s.start])
	s.counted = s.start
	return s.line + s.countedLines
}

// Child moves to the next child of the open element, or reports false at its
// end. The caller must take each child to its own end.
func (s *Scanner) Child() bool {
	for s.err == nil {
		switch s.next() {
		case startTag:
			return true
		case endTag:
			return false
		case characters:
			if len(s.open) == 0 && len(bytes.TrimSpace(s.text)) > 0 {
				s.Failf("this is not XML: there is text outside the root element")
			}
		}
	}
	return false
}

// Skip moves to the end of the open element.
func (s *Scanner) Skip() {
	for s.Child() {
		s.Skip()
	}
}

// Text moves to the end of the open element, and returns all the text in it without the blanks around.
func (s *Scanner) Text() string { return string(bytes.TrimSpace(s.AppendText(nil))) }

// AppendText moves to the end of the open element, and appends all the text in it, blanks included.
func (s *Scanner) AppendText(text []byte) []byte {
	for depth := len(s.open); len(s.open) >= depth && s.err == nil; {
		if s.next() == characters {
			text = append(text, s.text...)
		}
	}
	return text
}

// Value returns an attribute of the latest start tag, or nil.
func (s *Scanner) Value(name string) []byte {
	for i := range s.Attributes {
		if string(s.Attributes[i].Name) == name {
			return s.Attributes[i].Value
		}
	}
	return nil
}

// End checks that nothing follows the root element, and returns Err.
func (s *Scanner) End() error {
	if s.Child() {
		s.Failf("a second document starts here; give each a file of its own")
	}
	return s.err
}

// next passes one token. The end of the file is like an end tag.
func (s *Scanner) next() token {
	if s.selfClosing {
		s.selfClosing = false
		s.pop()
		return endTag
	}
	for s.start = s.at; s.err == nil; s.fill() {
		if kind, size := s.token(s.buffer[s.at:]); size > 0 {
			s.at += size
			return kind
		}
		if s.ended {
			s.finish()
			break
		}
	}
	return endTag
}

func (s *Scanner) finish() {
	switch {
	case len(s.open) > 0:
		s.Failf("the file is cut off: <%s> never closes", s.innermost())
	case s.at < len(s.buffer):
		s.Failf("the file is cut off inside a tag")
	default:
		s.discard()
	}
}

// discard drops what has been passed, once it is known to be valid text.
func (s *Scanner) discard() {
	if s.err == nil {
		s.err = s.source.Check(s.buffer[:s.at], s.line)
	}
	s.line = s.Line()
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.at:])]
	s.start, s.at, s.counted, s.countedLines = 0, 0, 0, 0
}

// fill at least doubles what is buffered, so that a long token is not scanned too often.
func (s *Scanner) fill() {
	if s.discard(); len(s.buffer) >= MaxTokenSize {
		s.Failf("a tag or text is over the limit of %d MB", MaxTokenSize>>20)
	}
	if s.err != nil {
		return
	}
	s.buffer = slices.Grow(s.buffer, max(len(s.buffer), bufferSize-len(s.buffer)))
	for size := min(cap(s.buffer), MaxTokenSize); len(s.buffer) < size && !s.ended; {
		n, err := s.source.Read(s.buffer[len(s.buffer):size])
		if s.buffer, s.ended = s.buffer[:len(s.buffer)+n], err != nil; err != nil && !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
}

func (s *Scanner) innermost() []byte { return s.names[s.open[len(s.open)-1]:] }

func (s *Scanner) push(name []byte) {
	if len(s.open) == MaxDepth {
		s.Failf("elements are nested past the limit of %d", MaxDepth)
	}
	s.open, s.names = append(s.open, len(s.names)), append(s.names, name...)
}

func (s *Scanner) pop() {
	last := len(s.open) - 1
	s.open, s.names = s.open[:last], s.names[:s.open[last]]
}
