// Package edittext writes formats and imported rules in the EDIT language.
package edittext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/editgo/edit-go/format"
)

// wordsOfExpressions would not be read as names there.
var wordsOfExpressions = []string{"AND", "OR", "NOT", "NULL", "TRUE", "FALSE", "BY", "ORDER", "ALL", "IN", "CHILDREN"}

// Name returns a name as it is written, in backticks if it needs them.
func Name(name string) string {
	if name == "" || name != Identifier(name) || slices.Contains(wordsOfExpressions, strings.ToUpper(name)) {
		return quote("`", name)
	}
	return name
}

// Identifier makes a plain name of any text, for what an importer must name itself.
func Identifier(text string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
	if name == "" || name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Quote returns text as a string constant.
func Quote(text string) string { return quote(`"`, text) }

func quote(mark, text string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

// List joins items with commas, each written by write.
func List(items []string, write func(string) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, ", ")
}

var typeNames = map[format.Kind]string{
	format.String: "STRING", format.Integer: "NUMBER", format.Number: "DOUBLE",
	format.Boolean: "BOOLEAN", format.Date: "DATE", format.Period: "PERIOD",
}

// Format returns the definition of f.
func Format(f *format.Format) string {
	var t Translation
	t.Format(f, Checks{})
	return t.Text()
}

// Format adds the definition of f, with the rules that come with it.
func (t *Translation) Format(f *format.Format, checks Checks) {
	t.Block("FORMAT "+Name(f.Name), func() {
		if f.Description != "" {
			t.Linef("DESCRIPTION %s;", Quote(f.Description))
		}
		var keys []string
		for _, key := range f.Keys {
			keys = append(keys, f.Fields[key].Name)
		}
		t.Names("KEYS", keys)
		if options := layout(&f.Layout); options != nil {
			t.Linef("LAYOUT { %s }", options)
		}
		if f.Closed {
			t.Linef("CLOSED;")
		}
		t.Block("FIELDS", func() { t.fields(f.Fields) })
		t.Checks(checks)
	})
}

func (t *Translation) fields(fields []format.Field) {
	const widestAligned = 32
	width := 0
	for _, field := range fields {
		width = max(width, min(len(Name(field.Name)), widestAligned))
	}
	for _, field := range fields {
		t.Linef("%-*s { %s }", width, Name(field.Name), properties(field))
	}
}

// clauses are statements that share a line.
type clauses []string

func (c *clauses) addIf(wanted bool, words ...string) {
	if wanted {
		*c = append(*c, strings.Join(words, " ")+";")
	}
}

func (c clauses) String() string { return strings.Join(c, " ") }

func properties(f format.Field) (c clauses) {
	length := strconv.Itoa(f.Length)
	if f.Decimals > 0 {
		length += "." + strconv.Itoa(f.Decimals)
	}
	c.addIf(true, "TYPE", typeNames[f.Kind])
	c.addIf(f.Length > 0, "LENGTH", length)
	c.addIf(f.Start > 0, "START", strconv.Itoa(f.Start))
	c.addIf(f.Mandatory, "MANDATORY")
	c.addIf(f.Optional, "OPTIONAL")
	c.addIf(f.Across != nil, "ACROSS", List(f.Across, Name))
	c.addIf(f.Missing != nil, "MISSING", List(f.Missing, Quote))
	c.addIf(f.Example != "", "EXAMPLE", Quote(f.Example))
	c.addIf(f.Caption != "", "CAPTION", Quote(f.Caption))
	c.addIf(f.Description != "", "DESCRIPTION", Quote(f.Description))
	return c
}

func layout(l *format.Layout) (c clauses) {
	c.addIf(l.Separator != 0, "SEPARATOR", Quote(strings.ReplaceAll(string(rune(l.Separator)), "\t", "tab")))
	c.addIf(l.Decimal != 0, "DECIMAL", Quote(string(rune(l.Decimal))))
	c.addIf(l.Thousands != "", "THOUSANDS", Quote(l.Thousands))
	if l.Encoding != nil {
		name, err := htmlindex.Name(l.Encoding)
		if err != nil {
			name, err = ianaindex.IANA.Name(l.Encoding)
		}
		c.addIf(err == nil, "ENCODING", Quote(name))
	}
	c.addIf(l.Dates.IsStated(), "DATES", Quote(l.Dates.String()))
	c.addIf(l.QuarterT, "QUARTER", Quote("T"))
	c.addIf(l.Sheet != "", "SHEET", Quote(l.Sheet))
	c.addIf(l.Range != format.Range{}, "RANGE", Quote(l.Range.String()))
	c.addIf(l.Fixed, "FIXED")
	c.addIf(l.Header == format.HeaderYes, "HEADER YES")
	c.addIf(l.Header == format.HeaderNo, "HEADER NO")
	c.addIf(l.Skip > 0, "SKIP", strconv.Itoa(l.Skip))
	c.addIf(l.End != "", "END", Quote(l.End))
	c.addIf(l.Missing != nil, "MISSING", List(l.Missing, Quote))
	return c
}
