package importers

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text is a file as UTF-8. Its byte order mark, or else the layout's encoding,
// says how it was saved; nothing is guessed.
type Text struct {
	io.Reader
	decoded bool
}

// NewText returns the text of r. With no encoding and no mark, it is UTF-8.
func NewText(r io.Reader, named encoding.Encoding) *Text {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(3) // an error comes again on the first read
	switch {
	case bytes.HasPrefix(start, []byte("\ufeff")):
		_, _ = buffered.Discard(3)
	case bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff}):
		return &Text{transform.NewReader(buffered, unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder()), true}
	case named != nil && named != unicode.UTF8:
		return &Text{transform.NewReader(buffered, named.NewDecoder()), true}
	}
	return &Text{Reader: buffered}
}

// Check returns an error if a part of the text, which starts at the given line, is not valid.
func (t *Text) Check(part []byte, line int) error {
	at, cause := bytes.IndexByte(part, 0), `has a zero byte, so this is no text file, or one that needs LAYOUT { ENCODING "utf-16le"; }`
	switch {
	case at >= 0:
	case t.decoded:
		at, cause = bytes.Index(part, []byte(string(utf8.RuneError))), "has bytes that its encoding lacks; name the right one in LAYOUT { ENCODING … }"
	case !utf8.Valid(part):
		_, at, _ = encoding.UTF8Validator.Transform(make([]byte, len(part)), part, true)
		cause = `is not UTF-8; name the file's encoding, as in LAYOUT { ENCODING "windows-1252"; }`
	}
	if at < 0 {
		return nil
	}
	return fmt.Errorf("line %d %s", line+CountLines(part[:at]), cause)
}

// CountLines counts the line ends in text: LF, CR LF or CR.
func CountLines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 {
			return lines
		}
		if text = text[at+1:]; len(text) == 0 || text[0] != '\n' {
			lines++
		}
	}
}
