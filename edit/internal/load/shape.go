package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/program"
)

// A shape is where the fields of a format are among the rows and cells of an input.
type shape struct {
	// columns has the format's fields, then the carried columns.
	columns []Column
	// above is the number of rows before the records, of which titles are neither empty nor the header.
	above, titles int
	// A record has at least least cells, and at most width.
	least, width int
	// lonePoint is set if the input is one data point with no identifiers, whose row may then be empty.
	lonePoint bool
	// padded is set if records may have more cells than that, as long as those are empty.
	padded     bool
	byPosition bool
}

// A Column is a field and the cell of each record that holds it.
type Column struct {
	format.Field
	// Cell is -1 for an optional field that the input lacks.
	Cell int
	// unnamed is set for a column with no heading, which is ignored if it is empty too.
	unnamed bool
}

func isEmpty(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// findShape works out the shape of an input from its first rows.
func findShape(rows [][]string, f *format.Format, traits importers.Traits) (s shape, err error) {
	header, first := -1, slices.IndexFunc(rows, func(row []string) bool { return !isEmpty(row) })
	switch {
	case traits.Typed && len(rows) == 0:
		return s, errors.New("it is empty: there is not even a header")
	case traits.Typed:
		header = 0
	case f.Layout.Header == format.HeaderNo:
	case first < 0 && len(rows) < format.HeaderRows:
		return s, errors.New("it is empty: there is not even a header; if that is right, say LAYOUT { HEADER NO; }")
	default:
		header, _ = f.Headings().Find(rows)
	}
	if header < 0 && f.ByName && f.Layout.Header == format.HeaderUnknown {
		header = first
	}
	if header < 0 {
		return shapeByPosition(rows, first, f)
	}

	if s.columns, err = Match(rows[header], f); err != nil && traits.Typed {
		return s, err
	} else if err != nil {
		return s, orByPosition(err)
	}
	s.above, s.width = header+1, len(rows[header])
	for _, c := range s.columns {
		if !c.unnamed {
			s.least = max(s.least, c.Cell+1)
		}
	}
	for _, row := range rows[:header] {
		if !isEmpty(row) {
			s.titles++
		}
	}
	return s, nil
}

// isPadded reports whether cells past the width are a habit of the file, and no slip in one record.
func (s shape) isPadded(rows [][]string, traits importers.Traits) bool {
	longer := 0
	for _, row := range rows[min(s.above, len(rows)):] {
		if len(row) > s.width {
			longer++
		} else if !isEmpty(row) {
			longer--
		}
	}
	return longer > 0 || traits.Separator == 0
}

// shapeByPosition is the shape of an input in which no row names the fields. first is its first row with any text.
func shapeByPosition(rows [][]string, first int, f *format.Format) (shape, error) {
	n := len(f.Fields)
	s := shape{least: n, width: n, byPosition: f.Layout.Header != format.HeaderNo}
	for i, field := range f.Fields {
		s.columns = append(s.columns, Column{Field: field, Cell: i})
	}
	if first < 0 {
		return s, nil
	}
	if f.Layout.Header == format.HeaderYes {
		s.above = first + 1
	}
	most := 0
	for _, row := range rows {
		most = max(most, len(row))
	}
	if most >= n {
		return s, nil
	}
	if _, named := f.Headings().Match(rows[first]); named > 0 && s.byPosition {
		_, err := Match(rows[first], f)
		return s, err
	}
	return s, fmt.Errorf("no column for %s: no row names the fields, and the rows have %d of the %d cells; "+
		`if the separator is unusual, give it as in LAYOUT { SEPARATOR "~"; }`, someNames(f.Fields[most:]), most, n)
}

var errMissingColumn = errors.New("missing column")

// orByPosition adds to an error of Match the way out that a file has, and a table has not.
func orByPosition(err error) error {
	if errors.Is(err, errMissingColumn) {
		return fmt.Errorf("%w (to go by position, use LAYOUT { HEADER NO; SKIP 1; })", err)
	}
	return err
}

// Match returns the columns of an input with a header: the format's fields, then those that are carried.
func Match(header []string, f *format.Format) ([]Column, error) {
	if err := importers.CheckWidth(len(header)); err != nil {
		return nil, err
	}
	columns, taken := make([]Column, len(f.Fields)), map[string]bool{}
	for i, field := range f.Fields {
		columns[i], taken[strings.ToLower(field.Name)] = Column{Field: field, Cell: -1}, true
	}
	fields, _ := f.Headings().Match(header)
	var others []string
	for cell, i := range fields {
		if i >= 0 && columns[i].Cell >= 0 {
			return nil, fmt.Errorf("columns %d and %d are both named %s; rename one", columns[i].Cell+1, cell+1, f.Fields[i].Name)
		} else if i >= 0 {
			columns[i].Cell = cell
			continue
		}
		c := Column{Field: format.Field{Name: strings.TrimSpace(header[cell]), Kind: format.String}, Cell: cell}
		if c.unnamed = c.Name == ""; c.unnamed {
			c.Name = fmt.Sprintf("column_%d", cell+1)
		}
		for others = append(others, c.Name); taken[strings.ToLower(c.Name)]; {
			c.Name += fmt.Sprintf("_%d", cell+1)
		}
		columns, taken[strings.ToLower(c.Name)] = append(columns, c), true
	}

	var missing []format.Field
	for _, c := range columns {
		if c.Cell < 0 && !c.Optional {
			missing = append(missing, c.Field)
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("%w: the header has no %s%s", errMissingColumn, someNames(missing), program.DidYouMean(missing[0].Name, slices.Values(others)))
	}
	for _, c := range columns[len(f.Fields):] {
		if f.Closed && !c.unnamed {
			return nil, fmt.Errorf("it has a column %s, which the format %s does not allow", c.Name, f.Name)
		}
	}
	return columns, nil
}

func someNames(fields []format.Field) string {
	const most = 20
	var names []string
	for _, f := range fields[:min(len(fields), most)] {
		names = append(names, f.Name)
	}
	if len(fields) > most {
		names = append(names, fmt.Sprintf("and %d more", len(fields)-most))
	}
	return strings.Join(names, ", ")
}
