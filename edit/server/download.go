package server

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode"
)

// A download is a file that an operation answers with.
type download struct {
	path, name string
	// page is set for a report that is shown, not saved.
	page bool
	// defused is set for CSV that must be safe to open in a spreadsheet.
	defused   bool
	temporary bool
}

func (d download) send(c *call) error {
	if d.temporary {
		defer os.Remove(d.path)
	}
	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer file.Close()
	disposition, kind, policy := "attachment", "application/octet-stream", "sandbox; default-src 'none'"
	if d.page { // it has users' text, so it gets an origin of its own, with none of their rights
		disposition, kind = "inline", "text/html; charset=utf-8"
		policy = "sandbox allow-scripts allow-modals; default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'self'"
	}
	header := c.w.Header()
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": fileName(d.name)}))
	header.Set("Content-Type", kind)
	header.Set("Content-Security-Policy", policy)
	if !d.defused {
		http.ServeContent(c.w, c.Request, "", time.Time{}, file)
	} else if defuse(c.w, file) != nil {
		panic(http.ErrAbortHandler) // a part must not pass for the whole
	}
	return nil
}

// fileName returns the last part of a path that a client gave, less what cannot be seen.
func fileName(path string) string {
	name := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, path[strings.LastIndexAny(path, `/\`)+1:]))
	return string(name[max(len(name)-255, 0):])
}

// defuse copies CSV, and puts ' wherever a spreadsheet would begin a formula. That is
// also inside a cell, after a semicolon, tab or line end, since much of Europe splits there.
func defuse(to io.Writer, csv io.Reader) error {
	lines, out := bufio.NewScanner(csv), bufio.NewWriterSize(to, 1<<16)
	lines.Buffer(make([]byte, 1<<16), 1<<30)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) { // whole lines, with their ends
		end := bytes.LastIndexByte(data, '\n') + 1
		if atEOF {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	quoted := false
	for lines.Scan() {
		text, atStart, copied := lines.Bytes(), true, 0
		for i, b := range text {
			if atStart && isFormula(text[i:], quoted) {
				_, _ = out.Write(text[copied:i])
				_, copied = out.WriteByte('\''), i
			}
			quoted = quoted != (b == '"')
			atStart = b == ',' && !quoted || b == ';' || b == '\t' || b == '\n' || b == '\r' || b == '"' && atStart
		}
		if _, err := out.Write(text[copied:]); err != nil {
			return err
		}
	}
	return errors.Join(lines.Err(), out.Flush())
}

// isFormula reports whether the cell at the start of some text begins as a formula does, and is not a number or a lone sign.
func isFormula(text []byte, quoted bool) bool {
	if b := text[0]; b != '=' && b != '+' && b != '-' && b != '@' {
		return false
	}
	rest := text[1:]
	if text[0] == '+' || text[0] == '-' {
		rest = afterNumber(rest)
	}
	if quoted {
		return !bytes.HasPrefix(rest, []byte(`"`)) || bytes.HasPrefix(rest, []byte(`""`))
	}
	return len(rest) > 0 && !strings.ContainsRune(",\r\n", rune(rest[0]))
}

func afterNumber(text []byte) []byte {
	const digits = "0123456789"
	rest := bytes.TrimLeft(text, digits+".")
	if len(rest) < len(text) && len(rest) > 0 && rest[0]|0x20 == 'e' {
		return bytes.TrimLeft(bytes.TrimLeft(rest[1:], "+-"), digits)
	}
	return rest
}
