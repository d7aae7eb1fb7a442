package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// Header says whether a file has a row of column headings.
type Header uint8

// The three answers. By default the header is looked for.
const (
	HeaderUnknown Header = iota
	HeaderYes
	HeaderNo
)

// A Layout settles what a file leaves ambiguous. Zero values are worked out from the file.
type Layout struct {
	Separator byte
	// Quotes has the marks that can enclose a cell. If nil, that is the double quote.
	Quotes    []byte
	Decimal   byte
	Thousands string
	Dates     DatePattern
	// QuarterT is set if 2024-T1 is a quarter, as in French.
	QuarterT bool
	Encoding encoding.Encoding
	Header   Header
	// Skip is the number of lines to pass over at the top.
	Skip int
	// End is the text that starts the first line of a footer.
	End string
	// Missing lists the texts that stand for null.
	Missing []string
	// Fixed makes the lengths of the fields their widths in a line.
	Fixed bool
	// Sheet and Range are the part of a workbook to read.
	Sheet string
	Range Range
}

var answers = map[string]Header{"yes": HeaderYes, "true": HeaderYes, "no": HeaderNo, "false": HeaderNo}

var layoutOptions = map[string]func(l *Layout, value string) error{
	"SEPARATOR": func(l *Layout, value string) error {
		if strings.EqualFold(value, "tab") || value == `\t` {
			value = "\t"
		}
		if len(value) != 1 || value[0] >= utf8.RuneSelf || strings.Contains("\"\r\n\x00", value) {
			return errors.New(`must be one ASCII character, such as ";", or "tab"`)
		}
		l.Separator = value[0]
		return nil
	},
	"DECIMAL": func(l *Layout, value string) error {
		if value != "." && value != "," {
			return errors.New(`must be "." or ","`)
		}
		l.Decimal = value[0]
		return nil
	},
	"THOUSANDS": func(l *Layout, value string) error {
		if value != "." && value != "," && !slices.Contains(neutralGroupMarks, value) {
			return errors.New(`must be ".", ",", "'" or a space`)
		}
		l.Thousands = value
		return nil
	},
	"ENCODING": func(l *Layout, value string) (err error) {
		// Browsers' labels have the everyday spellings, and IANA's the DOS code pages.
		if l.Encoding, err = htmlindex.Get(value); err != nil {
			l.Encoding, _ = ianaindex.IANA.Encoding(value)
		}
		if l.Encoding == nil {
			return errors.New(`must name a character set, such as "windows-1252" or "iso-8859-2"`)
		}
		return nil
	},
	"DATES": func(l *Layout, value string) (err error) {
		l.Dates, err = ParseDatePattern(value)
		return err
	},
	"QUARTER": func(l *Layout, value string) error {
		if l.QuarterT = strings.EqualFold(value, "T"); !l.QuarterT && !strings.EqualFold(value, "Q") {
			return errors.New(`must be "T" or "Q"`)
		}
		return nil
	},
	"HEADER": func(l *Layout, value string) error {
		if l.Header = answers[strings.ToLower(value)]; l.Header == HeaderUnknown {
			return errors.New("must be YES or NO")
		}
		return nil
	},
	"SKIP": func(l *Layout, value string) (err error) {
		if l.Skip, err = strconv.Atoi(value); err != nil || l.Skip < 0 {
			return errors.New("must be a number of lines")
		}
		return nil
	},
	"FIXED": func(l *Layout, value string) error {
		answer, ok := answers[strings.ToLower(value)]
		if l.Fixed = answer == HeaderYes; !ok {
			return errors.New("must be YES or NO")
		}
		return nil
	},
	"SHEET": func(l *Layout, value string) error {
		l.Sheet = value
		return nil
	},
	"RANGE": func(l *Layout, value string) (err error) {
		l.Range, err = ParseRange(value)
		return err
	},
	"END": func(l *Layout, value string) error {
		l.End = value
		return nil
	},
	"MISSING": func(l *Layout, value string) error {
		l.Missing = append(slices.Clip(l.Missing), strings.TrimSpace(value))
		return nil
	},
}

// LayoutOptions returns the names that Set takes.
func LayoutOptions() []string { return slices.Sorted(maps.Keys(layoutOptions)) }

// Set replaces the named option. Only MISSING takes several values.
func (l *Layout) Set(option string, values ...string) error {
	option = strings.ToUpper(option)
	set, ok := layoutOptions[option]
	switch {
	case !ok:
		return fmt.Errorf("a layout has no option %s; it has %s", option, strings.Join(LayoutOptions(), ", "))
	case option == "MISSING":
		l.Missing = nil
	case option == "FIXED" && len(values) == 0:
		l.Fixed = true
	case len(values) != 1:
		return fmt.Errorf("%s takes one value", option)
	}
	for _, value := range values {
		if err := set(l, value); err != nil {
			return fmt.Errorf("%s %w, not %q", option, err, value)
		}
	}
	return nil
}

// Respell returns the text of a period or interval with Q for the layout's own letter of quarters.
func (l *Layout) Respell(text string) string {
	if !l.QuarterT {
		return text
	}
	return strings.ReplaceAll(strings.ToUpper(text), "-T", "-Q")
}

// DecimalMark returns the decimal mark that the layout states or implies, or 0.
func (l *Layout) DecimalMark() (byte, error) {
	switch {
	case l.Decimal != 0 && l.Thousands == string(l.Decimal):
		return 0, fmt.Errorf("DECIMAL and THOUSANDS are both %q", l.Thousands)
	case l.Thousands == ".":
		return ',', nil
	case l.Thousands == ",":
		return '.', nil
	}
	return l.Decimal, nil
}
