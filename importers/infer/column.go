package infer

import (
	"bytes"
	"slices"

	"github.com/editgo/edit-go/format"
)

// missingMarks are what statistical tables put where they have no value. In a
// column of text they are text: NA is Namibia.
var missingMarks = []string{":", ".", "..", "...", "…", "-", "–", "NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null"}

// A reading is a set of the ways in which a cell can be read.
type reading uint8

const (
	whole reading = 1 << iota
	withPoint
	withComma
	boolean
	dayFirst
	monthFirst
	period

	anyReading = 1<<iota - 1
)

// A column gathers what the cells of one column have in common.
type column struct {
	ruledOut reading
	hasValue bool
	missing  []string
}

func (c *column) isText() bool { return c.ruledOut == anyReading }

// observe takes a trimmed cell that is not empty. The decimal mark is 0 if it is not known.
func (c *column) observe(cell []byte, mark byte, dates format.DatePattern) {
	readings := numberReadings(cell, mark)
	if readings&whole != 0 && len(cell) == len("2024") && cell[0] != '-' {
		readings |= period // a year may stand among quarters
	} else if readings == 0 && c.ruledOut&(dayFirst|monthFirst|period) != dayFirst|monthFirst|period {
		readings = timeReadings(cell, dates)
	}
	if i := slices.Index(missingMarks, string(cell[:min(len(cell), 5)])); readings == 0 && i >= 0 {
		if !slices.Contains(c.missing, missingMarks[i]) {
			c.missing = append(c.missing, missingMarks[i])
		}
		return
	}
	c.ruledOut, c.hasValue = c.ruledOut|anyReading&^readings, true
}

func numberReadings(cell []byte, mark byte) (readings reading) {
	if isCode(cell) {
		return 0
	}
	if _, scale := format.ParseShort(cell, '.'); scale == 0 {
		return whole | withPoint | withComma
	}
	if _, ok := format.ParseBoolean(cell); ok {
		return boolean
	}
	if _, err := format.ParseNumber(cell, '.'); err == nil && mark != ',' {
		readings |= withPoint
	}
	if _, err := format.ParseNumber(cell, ','); err == nil && mark != '.' {
		readings |= withComma
	}
	return readings
}

// timeReadings leaves out the spellings that could as well be codes, such as 20240315 and 1000A.
func timeReadings(cell []byte, dates format.DatePattern) (readings reading) {
	if dates.IsStated() {
		if _, ok := dates.Parse(cell); ok {
			return dayFirst | monthFirst
		}
		return 0
	}
	if len(bytes.Trim(cell, "0123456789")) == 0 {
		return 0
	}
	if _, ok := format.ParseDate(cell, format.DayFirst); ok {
		readings |= dayFirst
	}
	if _, ok := format.ParseDate(cell, format.MonthFirst); ok {
		readings |= monthFirst
	}
	if text, ok := format.ParsePeriod(string(cell)); ok && len(text) > len("2024") && isYear(text[:4]) {
		readings |= period
	}
	return readings
}

// isCode reports whether a cell would lose something as a number: it has a
// leading zero, or is a run of digits too long to be a count.
func isCode(cell []byte) bool {
	digits := len(cell) - len(bytes.TrimLeft(cell, "0123456789"))
	return digits > 1 && cell[0] == '0' || digits == len(cell) && digits > format.ShortDigits
}

func (c *column) kind() format.Kind {
	switch left := anyReading &^ c.ruledOut; {
	case !c.hasValue:
		return format.String
	case left&whole != 0:
		return format.Integer
	case left&(withPoint|withComma) != 0:
		return format.Number
	case left&boolean != 0:
		return format.Boolean
	case left&(dayFirst|monthFirst) != 0:
		return format.Date
	case left&period != 0:
		return format.Period
	}
	return format.String
}

func (c *column) field(name string) format.Field {
	f := format.Field{Name: name, Kind: c.kind(), Missing: c.missing}
	if !c.hasValue {
		f.Kind = format.Null
	}
	return f
}
