// Package sdmx reads SDMX data messages as one record for each observation, and writes SDMX-CSV.
package sdmx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

// The components that a message may leave unnamed, and the column that marks deletions.
const (
	timePeriod   = "TIME_PERIOD"
	obsValue     = "OBS_VALUE"
	actionColumn = "ACTION"
)

// switchedOff stands in a partial key for a dimension that is no part of it.
const switchedOff = "~"

// valueSeparator joins the values of a component that has several.
const valueSeparator = "; "

// isMissing reports whether a value is one of the two that SDMX has for none.
func isMissing(value []byte, numeric bool) bool {
	return string(value) == "#N/A" || numeric && len(value) == len("NaN") && strings.EqualFold(string(value), "NaN")
}

// isOmitted reports whether a key leaves out the dimension that has this value.
func isOmitted(value []byte) bool { return len(value) == 0 || string(value) == switchedOff }

// isAction reports whether text is one of some actions, by its name or its first letter.
func isAction(text []byte, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return len(text) == 1 && text[0]&^0x20 == name[0] || len(text) == len(name) && strings.EqualFold(string(text), name)
	})
}

func isDeletion(action []byte) bool { return isAction(action, "Delete") }

// isNumeric reports whether a component, which is the given field of f or -1, holds numbers.
func isNumeric(id string, f *format.Format, field int) bool {
	return id == obsValue || field >= 0 && f.Fields[field].Kind.Numeric()
}

// absent sorts out the fields that a message has no component for. Attributes
// may be left out, so only a key is an error, and the others get a note.
func absent(f *format.Format, present func(field int) bool) (notes []string, err error) {
	var keys, others []string
	for i, field := range f.Fields {
		switch {
		case present(i) || field.Optional:
		case field.Role == format.Identifier:
			keys = append(keys, field.Name)
		default:
			others = append(others, field.Name)
		}
	}
	if keys != nil {
		return nil, fmt.Errorf("missing column: the message has no %s; is it data of another structure?", strings.Join(keys, ", "))
	}
	if others != nil {
		notes = append(notes, "the message has no values for "+strings.Join(others, ", "))
	}
	return notes, nil
}

// keepsDeletions reports whether deletions are records. Only a format that has their mark can tell them from observations.
func keepsDeletions(f *format.Format) bool { return f.Index(actionColumn) >= 0 }

// leftOut returns how many of some deletions give no record.
func leftOut(deletions int64, f *format.Format) int64 {
	if keepsDeletions(f) {
		return 0
	}
	return deletions
}

func deletionNotes(deletions int64, f *format.Format) []string {
	switch {
	case deletions == 0:
		return nil
	case keepsDeletions(f):
		return []string{fmt.Sprintf("%d of the records ask for a deletion; their %s is D", deletions, actionColumn)}
	}
	return []string{fmt.Sprintf("deletions give no records and are not checked, and the message has %d", deletions)}
}
