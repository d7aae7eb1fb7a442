package gesmes

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// maxSegmentSize is the most bytes that one segment may have.
const maxSegmentSize = 1 << 20

// punctuation is what UNA sets.
type punctuation struct{ component, element, release, terminator byte }

var usual = punctuation{':', '+', '?', '\''}

// charsets has the character sets that UNB can name. Nil is UTF-8.
var charsets = map[string]*charmap.Charmap{
	"UNOA": charmap.ISO8859_1, "UNOB": charmap.ISO8859_1, "UNOC": charmap.ISO8859_1,
	"UNOD": charmap.ISO8859_2, "UNOE": charmap.ISO8859_5, "UNOF": charmap.ISO8859_7,
	"UNOW": nil, "UNOY": nil,
}

// A scanner cuts a file into segments.
type scanner struct {
	in *bufio.Reader
	punctuation
	charset *charmap.Charmap
	// decoded is set if the text is UTF-8 already, whatever UNB says.
	decoded bool
	// likeUTF8 and unlikeUTF8 are set once a segment past ASCII has, or has not, been valid UTF-8 as well.
	likeUTF8, unlikeUTF8 bool
	// raw is the current segment, which is the number-th, without its terminator and line breaks.
	raw    []byte
	number int
}

// begin reads the UNA that may start an interchange.
func (s *scanner) begin() error {
	const size = len("UNA:+.? '")
	s.punctuation = usual
	for {
		start, err := s.in.Peek(size)
		switch {
		case len(start) == 0:
			return err
		case isPadding(start[0]):
			_, _ = s.in.Discard(1)
			continue
		case len(start) == size && bytes.HasPrefix(start, []byte("UNA")):
			if s.punctuation = (punctuation{start[3], start[4], start[6], start[8]}); s.release == ' ' { // there is none
				s.release = 0
			}
			_, _ = s.in.Discard(size)
		}
		return nil
	}
}

func isPadding(c byte) bool { return c <= ' ' }

// scan moves to the next segment. It returns io.EOF if the file ends before that does.
func (s *scanner) scan() error {
	s.raw, s.number = s.raw[:0], s.number+1
	for {
		piece, err := s.in.ReadSlice(s.terminator)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		for len(s.raw) == 0 && len(piece) > 1 && isPadding(piece[0]) {
			piece = piece[1:]
		}
		if s.add(piece); len(s.raw) > maxSegmentSize {
			return fmt.Errorf("it is over the limit of %d MB", maxSegmentSize>>20)
		}
		if err == nil && !s.endsReleased() {
			s.raw = bytes.TrimSuffix(s.raw, []byte{s.terminator})
			return nil
		}
	}
}

// add appends to the segment without line breaks, which can fall anywhere.
func (s *scanner) add(piece []byte) {
	if bytes.IndexByte(piece, '\n') < 0 && bytes.IndexByte(piece, '\r') < 0 {
		s.raw = append(s.raw, piece...)
		return
	}
	for _, c := range piece {
		if c != '\r' && c != '\n' {
			s.raw = append(s.raw, c)
		} else if !s.is("FTX") && !s.is("VLI") { // spaces that pad a line are data only in free text
			s.raw = bytes.TrimRight(s.raw, " ")
		}
	}
}

func (s *scanner) endsReleased() (released bool) {
	for i := len(s.raw) - 2; i >= 0 && s.raw[i] == s.release; i-- {
		released = !released
	}
	return released
}

func (s *scanner) is(tag string) bool {
	return len(s.raw) >= len(tag) && string(s.raw[:len(tag)]) == tag
}

// appendText appends the segment as UTF-8.
func (s *scanner) appendText(text []byte) ([]byte, error) {
	var high byte
	for _, c := range s.raw {
		high |= c
	}
	switch {
	case high < utf8.RuneSelf:
	case s.charset != nil && !s.decoded:
		valid := utf8.Valid(s.raw)
		s.likeUTF8, s.unlikeUTF8 = s.likeUTF8 || valid, s.unlikeUTF8 || !valid
		for _, c := range s.raw {
			text = utf8.AppendRune(text, s.charset.DecodeByte(c))
		}
		return text, nil
	case !utf8.Valid(s.raw):
		return nil, errors.New(`it is not UTF-8; name the file's encoding, as in LAYOUT { ENCODING "iso-8859-1"; }`)
	}
	return append(text, s.raw...), nil
}

// checkCharset refuses an interchange that declares a set of single bytes, and
// all of whose text is valid UTF-8. That is seldom chance, and reading on would garble it.
func (s *scanner) checkCharset() error {
	like, unlike := s.likeUTF8, s.unlikeUTF8
	if s.likeUTF8, s.unlikeUTF8 = false, false; like && !unlike {
		return fmt.Errorf(`UNB declares %s, but the text reads as UTF-8; declare UNOY, or name the file's encoding, as in LAYOUT { ENCODING "utf-8"; }`, s.charset)
	}
	return nil
}

// A segment is the components of each element, the tag's first.
type segment [][]string

// at returns a component, or "" if it was left out.
func (g segment) at(element, component int) string {
	if element < len(g) && component < len(g[element]) {
		return g[element][component]
	}
	return ""
}

func (g segment) element(i int) []string {
	if i < len(g) {
		return g[i]
	}
	return nil
}

func (s *scanner) segment() (segment, error) {
	text, err := s.appendText(nil)
	var g segment
	var p parts
	p.split(text, 0, len(text), s.punctuation)
	for i := range p.ends {
		var element []string
		for _, span := range p.element(i) {
			element = append(element, string(text[span.Start:span.End]))
		}
		g = append(g, element)
	}
	return g, err
}

// parts is where the components of a segment are in a text.
type parts struct {
	spans []importers.Span
	// ends has, for each element, the position in spans after its last component.
	ends []int
}

// split parts the segment between two positions in text, and takes out its release characters in place.
func (p *parts) split(text []byte, start, end int, marks punctuation) {
	spans, ends, out := p.spans[:0], p.ends[:0], start
	for in := start; in < end; in, out = in+1, out+1 {
		switch c := text[in]; {
		case c == marks.component || c == marks.element:
			if spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(out)}), out+1; c == marks.element {
				ends = append(ends, len(spans))
			}
			text[out] = c
		case c == marks.release && in+1 < end:
			in++
			text[out] = text[in]
		case in != out:
			text[out] = c
		}
	}
	p.spans = append(spans, importers.Span{Start: uint32(start), End: uint32(out)})
	p.ends = append(ends, len(p.spans))
}

func (p *parts) element(i int) []importers.Span {
	if i == 0 {
		return p.spans[:p.ends[0]]
	}
	return p.spans[p.ends[i-1]:p.ends[i]]
}

func newScanner(r io.Reader, layout format.Layout) *scanner {
	buffered := bufio.NewReader(r)
	first, _ := buffered.Peek(1) // an error comes again on the first read
	hasMark := len(first) > 0 && first[0] >= utf8.RuneSelf
	return &scanner{in: bufio.NewReaderSize(importers.NewText(buffered, layout.Encoding), 64<<10), decoded: layout.Encoding != nil || hasMark}
}
