package gesmes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

// The columns of an observation, which follow those of its key.
const (
	periodColumn = iota
	valueColumn
	statusColumn
	confidentialityColumn
	preBreakColumn
	observationColumns
)

var observationNames = [observationColumns]string{"TIME_PERIOD", "OBS_VALUE", "OBS_STATUS", "OBS_CONF", "OBS_PRE_BREAK"}

func isAttribute(f format.Field) bool {
	return f.Optional || f.Role == format.Attribute || f.Role == format.ViralAttribute
}

func named(fields []format.Field, name string) int {
	return slices.IndexFunc(fields, func(f format.Field) bool { return strings.EqualFold(f.Name, name) })
}

// periodField returns the position of the field that is surely the period, or -1.
func periodField(fields []format.Field) int {
	if i := named(fields, observationNames[periodColumn]); i >= 0 {
		return i
	}
	return slices.IndexFunc(fields, func(f format.Field) bool {
		return (f.Kind == format.Period || f.Kind == format.Date) && !isAttribute(f)
	})
}

// keyFields returns the positions of the fields that make the key of a series:
// those before the period, and identifiers after it.
func keyFields(fields []format.Field, period int) (key []int) {
	for i, f := range fields {
		if i < period && !isAttribute(f) && !slices.Contains(observationNames[:], strings.ToUpper(f.Name)) || i > period && f.Role == format.Identifier {
			key = append(key, i)
		}
	}
	return key
}

// assign returns the field, or -1, for each part of a key, each column of an
// observation and each attribute. What has a standard name or an attribute's goes
// by that, and the rest by position.
func assign(fields []format.Field, parts int, attributes []string) ([]int, error) {
	columns := slices.Repeat([]int{-1}, parts)
	for _, name := range slices.Concat(observationNames[:], attributes) {
		columns = append(columns, named(fields, name))
	}
	if period := periodField(fields); period >= 0 {
		key := keyFields(fields, period)
		if len(key) != parts {
			return nil, fmt.Errorf("its keys have %d parts, and the format has %d fields for them besides %s", parts, len(key), fields[period].Name)
		}
		copy(columns, append(key, period))
	}
	positional := columns[:parts+observationColumns]
	// A format that uses the standard names would do so for the flags too: its other fields are attributes.
	hasName := func(column int) bool { return named(fields, observationNames[column]) >= 0 }
	if hasName(periodColumn) && hasName(valueColumn) || slices.Max(positional[parts+statusColumn:]) >= 0 {
		positional = positional[:parts+statusColumn]
	}
	for i, f := range fields {
		if free := slices.Index(positional, -1); free >= 0 && !isAttribute(f) && !slices.Contains(columns, i) {
			positional[free] = i
		}
	}
	return columns, nil
}
