// Package mask reads and writes values by the formatting masks of VTL's cast.
package mask

import (
	"errors"
	"strings"

	"github.com/editgo/edit-go/format"
)

// A Mask is a way to spell the values of one kind. It is immutable.
type Mask struct {
	text string
	speller
}

// A speller goes between a mask's spelling and the one that package format has for a value.
type speller interface {
	read(text string) (string, bool)
	write(value string) (string, bool)
}

// New returns the mask that a text describes for a kind.
func New(kind format.Kind, text string) (m *Mask, err error) {
	m = &Mask{text: text}
	switch kind {
	case format.Integer, format.Number:
		m.speller, err = newNumber(kind, text)
	case format.Date, format.Period, format.Interval, format.Duration:
		m.speller, err = newCalendar(kind, text)
	default:
		err = errors.New("a " + kind.String() + " has no masks")
	}
	return m, err
}

func (m *Mask) String() string { return m.text }

// Read returns the proper spelling of the value that text spells by the mask.
func (m *Mask) Read(text string) (value string, ok bool) { return m.read(strings.TrimSpace(text)) }

// Write spells a value by the mask, if it can.
func (m *Mask) Write(value string) (text string, ok bool) { return m.write(value) }
