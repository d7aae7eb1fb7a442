package importers

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/editgo/edit-go/format"
)

// MaxLineSize is the most bytes that Lines takes in one line.
const MaxLineSize = 64 << 20

// Lines reads text in which every line is a row, without the lines and the footer that a layout skips.
type Lines struct {
	*Text
	// pending has been read and not yet handed on. It starts at the given line.
	pending []byte
	line    int
	ended   bool
	skip    int
	footer  []byte
}

// NewLines returns the lines of a file.
func NewLines(r io.Reader, layout format.Layout) *Lines {
	return &Lines{Text: NewText(r, layout.Encoding), line: 1, skip: layout.Skip, footer: []byte(layout.End)}
}

// Next reads about size bytes of whole lines, reusing the memory of buffer. It
// returns them, unchecked, with the number of the first; or io.EOF.
func (l *Lines) Next(buffer []byte, size int) (text []byte, line int, err error) {
	for len(text) == 0 {
		if text, err = l.take(buffer, size); err != nil {
			return nil, 0, err
		}
		for ; l.skip > 0 && len(text) > 0; l.skip, l.line = l.skip-1, l.line+1 {
			_, text = CutLine(text)
		}
		text = l.withoutFooter(text)
	}
	line, l.line = l.line, l.line+CountLines(text)
	return text, line, nil
}

func (l *Lines) take(buffer []byte, size int) ([]byte, error) {
	text := append(buffer[:0], l.pending...)
	for want := min(size, max(cap(text), 16<<10)); !l.ended; want = max(2*want, min(size, 16*want)) {
		text = slices.Grow(text, max(want-len(text), 1))
		for !l.ended && len(text) < cap(text) {
			n, err := l.Read(text[len(text):cap(text)])
			if text, l.ended = text[:len(text)+n], err != nil; l.ended && !errors.Is(err, io.EOF) {
				return nil, err
			}
		}
		// A final CR may be half of a line end.
		if end := bytes.LastIndexAny(bytes.TrimSuffix(text, []byte{'\r'}), "\r\n") + 1; end > 0 && want >= size && !l.ended {
			l.pending = append(l.pending[:0], text[end:]...)
			return text[:end], nil
		}
		if len(text) > MaxLineSize {
			return nil, fmt.Errorf("line %d is over the limit of %d MB", l.line, MaxLineSize>>20)
		}
	}
	l.pending = nil
	if text = bytes.TrimSuffix(text, []byte{0x1a}); len(text) == 0 { // the end-of-file mark of DOS
		return nil, io.EOF
	}
	return text, nil
}

func (l *Lines) withoutFooter(text []byte) []byte {
	for rest := text; len(l.footer) > 0 && len(rest) > 0; _, rest = CutLine(rest) {
		if bytes.HasPrefix(rest, l.footer) {
			l.pending, l.ended = nil, true
			return text[:len(text)-len(rest)]
		}
	}
	return text
}

// CutLine cuts text at its first LF, CR LF or CR.
func CutLine(text []byte) (line, rest []byte) {
	// Looking a piece at a time keeps a file with no LF from being searched again for each line.
	for from := 0; from < len(text); from += 512 {
		piece := text[from:min(from+512, len(text))]
		end := bytes.IndexByte(piece, '\n')
		if end >= 0 {
			piece = piece[:end]
		}
		if cr := bytes.IndexByte(piece, '\r'); cr >= 0 {
			return text[:from+cr], bytes.TrimPrefix(text[from+cr+1:], []byte{'\n'})
		} else if end >= 0 {
			return text[:from+end], text[from+end+1:]
		}
	}
	return text, nil
}
