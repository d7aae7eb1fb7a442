package csv

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A dialect is how a file parts its cells, and the marks that can enclose one.
type dialect struct {
	separator byte
	quotes    string
	isQuote   [256]bool
	// keepsCR is set if line ends within quotes stay as they are.
	keepsCR bool
}

func dialectOf(layout format.Layout) dialect {
	d := dialect{quotes: `"`}
	if layout.Quotes != nil {
		d.quotes = string(layout.Quotes)
	}
	for _, quote := range []byte(d.quotes) {
		d.isQuote[quote] = true
	}
	return d
}

// split finds the rows and cells of cells.Text, and unquotes cells in place. If
// a quote never closes it stops there and returns its position, and otherwise -1.
func (d *dialect) split(cells *importers.Cells) (unclosed int) {
	text, spans, ends := cells.Text, cells.Spans, cells.Ends
	separator, otherQuotes := d.separator, strings.ReplaceAll(d.quotes, `"`, "")
	cells.Quoting = true
	start, rowStart, hasCR := 0, 0, !d.keepsCR && bytes.IndexByte(text, '\r') >= 0
	for base := 0; base < len(text) && !isFarTooWide(spans, ends); base = max(base+64, start) {
		marks := specials(text[base:], separator)
		for i := range len(otherQuotes) {
			marks |= specials(text[base:], otherQuotes[i])
		}
		for marks != 0 {
			at := base + bits.TrailingZeros64(marks)
			marks &= marks - 1
			switch c := text[at]; {
			case c == separator:
				spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(at)}), at+1
				continue
			case c == '\n' || c == '\r':
				spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(at)}), afterLineEnd(text, at)
				ends, rowStart = append(ends, int32(len(spans))), start
			case d.isQuote[c] && opensCell(text, at, start, separator):
				quoted, end := unquote(text, at, separator, hasCR)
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
			marks &= math.MaxUint64 << max(start-base, 0)
		}
	}
	if rowStart < len(text) {
		spans = append(spans, importers.Span{Start: uint32(start), End: uint32(len(text))})
		ends = append(ends, int32(len(spans)))
	}
	cells.Spans, cells.Ends = spans, ends
	return -1
}

// isFarTooWide reports whether the row being split will surely be refused, so that its other cells need take no memory.
func isFarTooWide(spans []importers.Span, ends []int32) bool {
	const most = 20 * importers.MaxColumns
	return len(spans) > most && (len(ends) == 0 || len(spans)-int(ends[len(ends)-1]) > most)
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
// and where the cell ends; or -1 for both if text ends inside the quotes. It also
// reports whether a quote is doubled in between.
//
// If more follows the closing quote, as in `"5" disk`, the quotes are ordinary
// text and closing is -1. But if a line has ended in between, the second quote
// surely opens a later cell and the first never closes: only end is -1.
func quotedCell(text []byte, open int, separator byte) (closing, end int, doubled bool) {
	for closing = open + 1; ; closing, doubled = closing+2, true {
		next := bytes.IndexByte(text[closing:], text[open])
		if next < 0 {
			return -1, -1, doubled
		}
		if closing += next; closing+1 == len(text) || text[closing+1] != text[open] {
			break
		}
	}
	for end = closing + 1; end < len(text) && isBlank(text[end], separator); {
		end++
	}
	if end == len(text) || endsCell(text[end], separator) {
		return closing, end, doubled
	}
	if bytes.ContainsAny(text[open:closing], "\r\n") {
		return closing, -1, doubled
	}
	for end < len(text) && !endsCell(text[end], separator) {
		end++
	}
	return -1, end, doubled
}

// unquote rewrites the cell that a quote opens as its content, with LF for
// every line end. It returns that, and where the cell ends, or -1.
func unquote(text []byte, open int, separator byte, mayHaveCR bool) (cell importers.Span, end int) {
	closing, end, doubled := quotedCell(text, open, separator)
	if closing < 0 || end < 0 {
		return importers.Span{Start: uint32(open), End: uint32(max(end, open))}, end
	}
	content := text[open+1 : closing]
	if doubled {
		content = squeeze(content, text[open], text[open])
	}
	if mayHaveCR && bytes.IndexByte(content, '\r') >= 0 {
		content = squeeze(content, '\r', '\n')
	}
	return importers.Span{Start: uint32(open + 1), End: uint32(open + 1 + len(content))}, end
}

// squeeze replaces, in place, each first byte and any second one after it with one second byte.
func squeeze(text []byte, first, second byte) []byte {
	for out, rest := text[:0], text; ; {
		at := bytes.IndexByte(rest, first)
		if at < 0 {
			return append(out, rest...)
		}
		out, rest = append(append(out, rest[:at]...), second), rest[at+1:]
		if len(rest) > 0 && rest[0] == second {
			rest = rest[1:]
		}
	}
}

// wholeRows returns the length of the rows that are complete in text, of which
// more follows. If a quote is still open, it also returns its position, or else -1.
func (d *dialect) wholeRows(text []byte) (length, open int) {
	// Only whole lines are looked at, and a final CR may be half of a line end.
	text = text[:bytes.LastIndexAny(bytes.TrimSuffix(text, []byte{'\r'}), "\r\n")+1]
	if from := d.lateCellEnd(text); from > 0 {
		if length, open = d.wholeRowsFrom(text, from); length > 0 {
			return length, open
		}
	}
	return d.wholeRowsFrom(text, 0)
}

// lateCellEnd returns a place near the end of text where a cell ends whatever came before, or 0. That holds
// after a lone quote between a cell's text and a separator or line end: it either closes the cell or is part of it.
func (d *dialect) lateCellEnd(text []byte) int {
	for at := len(text) - len(text)/64; len(d.quotes) == 1 && at > 0; at++ {
		next := bytes.IndexByte(text[at:], d.quotes[0])
		if at += next; next < 0 {
			break
		}
		if at+1 < len(text) && endsCell(text[at+1], d.separator) && text[at-1] != text[at] && !opensCell(text, at, 0, d.separator) {
			return at + 1
		}
	}
	return 0
}

// wholeRowsFrom is wholeRows for the line ends from a place that is outside quotes.
func (d *dialect) wholeRowsFrom(text []byte, at int) (length, open int) {
	for {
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
		closing, end, _ := quotedCell(text, quote, d.separator)
		switch {
		case end < 0 && closing < 0:
			return length, quote
		case end < 0:
			return len(text), -1 // for split to report
		}
		at = end
	}
}
