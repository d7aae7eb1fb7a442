package format

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// HeaderRows is how many rows at the top of a file are searched for its header.
const HeaderRows = 50

// Headings finds the field that a column heading names.
type Headings struct {
	// needed counts the fields that are not optional.
	needed int
	// From the most literal spelling to the loosest. A spelling that
	// several fields share names none of them.
	spellings [3]map[string]int
}

// Headings indexes the names and captions of f's fields.
func (f *Format) Headings() *Headings {
	h := &Headings{spellings: [3]map[string]int{{}, {}, {}}}
	for i, field := range f.Fields {
		if !field.Optional {
			h.needed++
		}
		for level, key := range [...]string{fold(field.Name), squeeze(field.Name), squeeze(field.Caption)} {
			if _, shared := h.spellings[level][key]; shared || key == "" {
				h.spellings[level][key] = -1
			} else {
				h.spellings[level][key] = i
			}
		}
	}
	return h
}

// Match returns the field that each cell of a row names, or -1, and how many
// fields are named. A field is named only by its most literal headings.
func (h *Headings) Match(row []string) (fields []int, named int) {
	fields = make([]int, len(row))
	keys := make([][3]string, len(row))
	for i, cell := range row {
		loose := squeeze(cell)
		fields[i], keys[i] = -1, [...]string{fold(cell), loose, loose}
	}
	levelOf := make(map[int]int)
	for level, spellings := range h.spellings {
		for i := range row {
			field, ok := spellings[keys[i][level]]
			if at, taken := levelOf[field]; ok && field >= 0 && fields[i] < 0 && (!taken || at == level) {
				fields[i], levelOf[field] = field, level
			}
		}
	}
	return fields, len(levelOf)
}

// Find returns the position among rows of the header, which is the first row
// that names over half as many fields as are not optional, and how many it names; or -1 and 0.
func (h *Headings) Find(rows [][]string) (position, named int) {
	for i, row := range rows[:min(len(rows), HeaderRows)] {
		if _, named := h.Match(row); 2*named > h.needed {
			return i, named
		}
	}
	return -1, 0
}

func fold(s string) string { return strings.ToLower(norm.NFC.String(strings.TrimSpace(s))) }

func squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' {
			return -1
		}
		return r
	}, fold(s))
}
