package gesmes

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/editgo/edit-go/importers"
)

// A batch turns ARR segments into records.
type batch struct {
	*Reader
	cells   *importers.Cells
	segment parts
	// series is what the records of a segment share.
	series []importers.Span
	// kept has the values of the targets that are in the text already.
	kept map[*target][]value
	name []byte
}

// A value is the cell of an attribute, whose column counts from the period's.
type value struct {
	column int
	importers.Span
}

func (b *batch) add(a array) error {
	b.segment.split(b.cells.Text, int(a.Start), int(a.End), a.dataset.punctuation)
	slots := len(b.segment.ends) - 2
	if slots < 1 || len(b.segment.element(2)) < b.parts+2 {
		return errNoPeriod(b.parts)
	}
	first := b.segment.element(2)
	s, ok := parseSpan(b.cells.Cell(first[b.parts]), b.cells.Cell(first[b.parts+1]))
	if !ok {
		return errNoPeriod(b.parts)
	} else if slots != s.count {
		return fmt.Errorf("it has %d observations for %d periods", slots, s.count)
	}
	clear(b.series[copy(b.series, first[:b.parts]):])
	if b.formatColumn > 0 {
		b.series[b.parts+b.formatColumn] = b.cells.Keep([]byte(s.code))
	}
	b.apply(b.series, a.dataset, nil)

	for slot := range slots {
		observation := b.segment.element(2 + slot)
		if slot == 0 {
			observation = observation[b.parts+2:]
		}
		if err := b.addObservation(observation, a.dataset, s, slot); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) addObservation(components []importers.Span, d *dataset, s span, slot int) error {
	for n := len(components); n > 0 && components[n-1].Start == components[n-1].End; n-- {
		components = components[:n-1]
	}
	if len(components) == 0 { // nothing is reported for the period
		return nil
	} else if len(components) > observationColumns-valueColumn {
		return errors.New("an observation has more than a value, a status, a confidentiality and a pre-break value")
	}
	cells, start := b.cells, len(b.cells.Text)
	cells.Text, cells.Spans = s.appendPeriod(cells.Text, s.first+slot), append(cells.Spans, b.series...)
	row := cells.Spans[len(cells.Spans)-len(b.series):]
	observation := row[b.parts:]
	observation[periodColumn] = cells.Since(start)
	for i, component := range components {
		text, column := cells.Cell(component), valueColumn+i
		if column == valueColumn || column == preBreakColumn {
			if string(text) == d.missing {
				continue
			} else if comma := bytes.IndexByte(text, ','); comma >= 0 { // EDIFACT has two decimal marks, and none for thousands
				text[comma] = '.'
			}
		}
		if len(text) > 0 {
			observation[column] = component
		}
	}
	if b.attributes.forObservations {
		b.apply(row, d, cells.Cell(observation[periodColumn]))
	}
	cells.EndRow()
	return nil
}

// apply fills in the attributes of a row's dataset, groups and series or, given a period, of its observation.
func (b *batch) apply(row []importers.Span, d *dataset, period []byte) {
	for _, pattern := range b.attributes.patterns {
		b.name = appendTarget(b.name[:0], d.id)
		for i, part := range row[:min(b.parts, len(pattern))] {
			if pattern[i] != 'x' {
				part = importers.Span{}
			}
			b.name = appendTarget(b.name, b.cells.Cell(part))
		}
		b.name = append(b.name, period...)
		if t := b.attributes.targets[string(b.name)]; t != nil {
			for _, v := range b.keep(t) {
				row[b.parts+v.column] = v.Span
			}
		}
	}
}

func (b *batch) keep(t *target) []value {
	values, ok := b.kept[t]
	if !ok {
		for column, text := range t.values {
			values = append(values, value{column, b.cells.Keep([]byte(text))})
		}
		b.kept[t] = values
		t.used.Store(true)
	}
	return values
}
