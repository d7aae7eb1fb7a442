package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A dialect is how a file parts its cells, and the marks that can enclose one.
type dialect struct {
	separator byte
	quotes    string
}

func dialectOf(layout format.Layout) dialect {
	if layout.Quotes == nil {
		return dialect{quotes: `"`}
	}
	return dialect{quotes: string(layout.Quotes)}
}

// split finds the rows and cells of cells.Text, and unquotes cells in place. If
// a quote never closes it stops there and returns its position, and otherwise -1.
func (d dialect) split(cells *importers.Cells) (unclosed int) {
	text, spans, ends := cells.Text, cells.Spans, cells.Ends
	separator, otherQuotes := d.separator, strings.ReplaceAll(d.quotes, `"`, "")
	cells.Quoting = true
	start, rowStart := 0, 0
	for base := 0; base < len(text); base += 64 {
		marks := specials(text[base:], separator)
		for i := range len(otherQuotes) {
			marks |= specials(text[base:], otherQuotes[i])
		}
		for ; marks != 0; marks &= marks - 1 {
			at := base + bits.TrailingZeros64(marks)
			if at < start {
				continue
			}
			switch c := text[at]; {
			case c == separator:
				spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(at)}), at+1
			case c == '\n' || c == '\r':
				spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(at)}), afterLineEnd(text, at)
				ends, rowStart = append(ends, int32(len(spans))), start
			case c != ' ' && strings.IndexByte(d.quotes, c) >= 0 && opensCell(text, at, start, separator):
				quoted, end := unquote(text, at, separator)
				if end < 0 {
					cells.Spans, cells.Ends = spans, ends
					return at
				}
				spans, start = append(spans, quoted), end+1
				if end == len(text) || text[end] != separator {
					start = afterLineEnd(text, end)
					ends, rowStart = append(ends, int32(len(spans))), start
				}
			}
		}
	}
	if rowStart < len(text) {
		spans = append(spans, importers.Span{Start: uint32(start), End: uint32(len(text))})
		ends = append(ends, int32(len(spans)))
	}
	cells.Spans, cells.Ends = spans, ends
	return -1
}

// specials returns a bit for each of the first 64 bytes of text that is the
// separator or at most '"', which takes in the line ends. It tests eight at a time.
func specials(text []byte, separator byte) (marks uint64) {
	const ones, low7, high = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	if len(text) < 64 {
		var padded [64]byte
		copy(padded[:], text)
		return specials(padded[:], separator) & (1<<len(text) - 1)
	}
	block, separators := (*[64]byte)(text), ones*uint64(separator)
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(block[i:])
		other := word ^ separators
		ordinary := ((word&low7 + ones*(0x7f-'"')) | word) & ((other&low7 + low7) | other)
		marks |= (^ordinary & high) * 0x0002040810204081 >> 56 << i
	}
	return marks
}

func afterLineEnd(text []byte, at int) int {
	if at+1 < len(text) && text[at] == '\r' && text[at+1] == '\n' {
		return at + 2
	}
	return at + 1
}

func isBlank(c, separator byte) bool { return (c == ' ' || c == '\t') && c != separator }

func endsCell(c, separator byte) bool { return c == separator || c == '\n' || c == '\r' }

// opensCell reports whether only blanks come before a quote in its cell, which starts no earlier than from.
func opensCell(text []byte, quote, from int, separator byte) bool {
	for quote > from && isBlank(text[quote-1], separator) {
		quote--
	}
	return quote == from || endsCell(text[quote-1], separator)
}

// quotedCell follows the cell that a quote opens. It returns the closing quote,
// and where the cell ends; or -1 for both if text ends inside the quotes.
//
// If more follows the closing quote, as in `"5" disk`, the quotes are ordinary
// text and closing is -1. But if a line has ended in between, the second quote
// surely opens a later cell and the first never closes: only end is -1.
func quotedCell(text []byte, open int, separator byte) (closing, end int) {
	for closing = open + 1; ; closing += 2 {
		next := bytes.IndexByte(text[closing:], text[open])
		if next < 0 {
			return -1, -1
		}
		if closing += next; closing+1 == len(text) || text[closing+1] != text[open] {
			break
		}
	}
	for end = closing + 1; end < len(text) && isBlank(text[end], separator); {
		end++
	}
	if end == len(text) || endsCell(text[end], separator) {
		return closing, end
	}
	if bytes.ContainsAny(text[open:closing], "\r\n") {
		return closing, -1
	}
	for end < len(text) && !endsCell(text[end], separator) {
		end++
	}
	return -1, end
}

// unquote rewrites the cell that a quote opens as its content, with LF for
// every line end. It returns that, and where the cell ends, or -1.
func unquote(text []byte, open int, separator byte) (cell importers.Span, end int) {
	closing, end := quotedCell(text, open, separator)
	if closing < 0 || end < 0 {
		return importers.Span{Start: uint32(open), End: uint32(max(end, open))}, end
	}
	out := open + 1
	for in := out; in < closing; in, out = in+1, out+1 {
		c := text[in]
		switch c {
		case text[open]:
			in++
		case '\r':
			in, c = afterLineEnd(text, in)-1, '\n'
		}
		text[out] = c
	}
	return importers.Span{Start: uint32(open + 1), End: uint32(out)}, end
}

// wholeRows returns the length of the rows that are complete in text, of which
// more follows. If a quote is still open, it also returns its position, or else -1.
func (d dialect) wholeRows(text []byte) (length, open int) {
	// Only whole lines are looked at, and a final CR may be half of a line end.
	text = text[:bytes.LastIndexAny(bytes.TrimSuffix(text, []byte{'\r'}), "\r\n")+1]
	for at := 0; ; {
		next := bytes.IndexAny(text[at:], d.quotes)
		if next < 0 {
			return len(text), -1
		}
		quote := at + next
		if !opensCell(text, quote, 0, d.separator) {
			at = quote + 1
			continue
		}
		for i := quote; i > at; i-- {
			if text[i-1] == '\n' || text[i-1] == '\r' {
				length = i
				break
			}
		}
		closing, end := quotedCell(text, quote, d.separator)
		switch {
		case end < 0 && closing < 0:
			return length, quote
		case end < 0:
			return len(text), -1 // for split to report
		}
		at = end
	}
}
