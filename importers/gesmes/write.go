package gesmes

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// HeaderItems names what a table's Header may set.
var HeaderItems = []string{"sender", "receiver", "agency", "dataset", "structure", "charset"}

const (
	maxValueLength = 15
	// maxRange is the most observations that are written in one segment.
	maxRange = 1000
)

// Holds reports whether records with these fields are time series: a key, a period and a value.
func Holds(fields []format.Field) bool {
	_, _, err := layOut(fields)
	return err == nil
}

// layOut returns the fields of the key and those of an observation's columns, or -1, as reading would fill them.
func layOut(fields []format.Field) (key, observation []int, err error) {
	if period := periodField(fields); period >= 0 {
		key = keyFields(fields, period)
		if columns, err := assign(fields, len(key), nil); err == nil && key != nil && columns[len(key)+valueColumn] >= 0 {
			return key, columns[len(key):], nil
		}
	}
	return nil, nil, errors.New("GESMES holds time series: the fields of a key, then a PERIOD, then a value")
}

// A writer writes one message.
type writer struct {
	out io.Writer
	importers.Table
	charset          *charmap.Charmap
	key, observation []int
	attributes       []*attribute
	segments         int
	err              error

	// series has the first record of each key, if there are attributes.
	series map[string][]string
	// The ARR that is being built.
	openKey string
	open    span
	slots   []string
}

// An attribute is a field that has no place in an observation.
type attribute struct {
	field int
	// varies is set if it does so within a series, and free if a value is no code.
	varies, free bool
}

// Write writes a table as one message. Its other fields become attributes of
// series or, if they vary within one, of observations.
func Write(out io.Writer, t importers.Table) (err error) {
	w := &writer{out: out, Table: t, series: map[string][]string{}}
	if w.key, w.observation, err = layOut(t.Fields); err != nil {
		return err
	}
	for i, field := range t.Fields {
		if !slices.Contains(w.key, i) && !slices.Contains(w.observation, i) && !strings.EqualFold(field.Name, "TIME_FORMAT") {
			w.attributes = append(w.attributes, &attribute{field: i})
		}
	}
	charset, known := strings.ToUpper(cmp.Or(t.Header["charset"], "UNOC")), false
	if w.charset, known = charsets[charset]; !known || charset < "UNOC" {
		return fmt.Errorf("the charset %s cannot be written; UNOC, UNOD, UNOE, UNOF and UNOY can", charset)
	}
	w.begin(charset, time.Now())
	w.eachRecord(w.addObservation)
	w.endArray()
	w.writeAttributes()
	w.segment("UNT+%d+MREF000001", w.segments+1)
	w.segment("UNZ+1+IREF000001")
	return w.err
}

func (w *writer) begin(charset string, now time.Time) {
	item := func(name, otherwise string) string { return released(cmp.Or(w.Header[name], otherwise)) }
	const unknown = "ZZZ"
	w.segment("UNA:+.? ")
	w.segment("UNB+%s:3+%s+%s+%s+IREF000001++GESMES/TS", charset, item("sender", unknown), item("receiver", unknown), now.Format("060102:1504"))
	w.segments = 0
	w.segment("UNH+MREF000001+GESMES:2:1:E6")
	w.segment("BGM+74")
	w.segment("NAD+Z02+%s", item("agency", unknown))
	w.segment("NAD+MR+%s", item("receiver", unknown))
	w.segment("NAD+MS+%s", item("sender", unknown))
	w.segment("DSI+%s", item("dataset", w.Name))
	w.segment("STS+3+7")
	w.segment("DTM+242:%s:203", now.Format("200601021504"))
	w.segment("IDE+5+%s", item("structure", cmp.Or(w.Header["dataset"], w.Name)))
	w.segment("GIS+AR3")
	w.segment("GIS+1:::-")
}

// Line breaks mean nothing in EDIFACT, so one in a text is written as a space.
var released = strings.NewReplacer("?", "??", ":", "?:", "+", "?+", "'", "?'", "\r\n", " ", "\n", " ", "\r", " ").Replace

func (w *writer) segment(layout string, args ...any) {
	if w.err != nil {
		return
	}
	text := fmt.Appendf(nil, layout+"'\n", args...)
	if w.charset != nil {
		encoded, err := w.charset.NewEncoder().Bytes(text)
		if err != nil {
			w.err = fmt.Errorf("%.80q has a character that %s lacks; set the header item charset to UNOY", text[:len(text)-2], w.charset)
			return
		}
		text = encoded
	}
	_, w.err = w.out.Write(text)
	w.segments++
}

// eachRecord calls visit with each record, its key as components, and its period.
func (w *writer) eachRecord(visit func(row []string, key string, period span) error) {
	number, periods, parts := 0, map[string]span{}, make([]string, len(w.key))
	var row []string
	key, last := "", make([]string, len(w.key)) // the records of a series mostly follow one another
	for cells, err := range w.Rows {
		if w.err = cmp.Or(w.err, err); w.err != nil {
			return
		}
		number, row = number+1, importers.Strings(row, cells)
		for i, field := range w.key {
			if row[field] == "" {
				err = fmt.Errorf("%s is empty, and is a part of the key", w.Fields[field].Name)
			} else if row[field] != last[i] {
				last[i], parts[i], key = row[field], released(row[field]), ""
			}
		}
		if key == "" {
			key = strings.Join(parts, ":")
		}
		text := cell(row, w.observation[periodColumn])
		period, known := periods[text]
		if !known && err == nil {
			period, err = spanOf(text)
			periods[text] = period
		}
		if err == nil {
			err = visit(row, key, period)
		}
		if err != nil {
			w.err = fmt.Errorf("record %d: %w", number, err)
		}
	}
}

func cell(row []string, field int) string {
	if field < 0 {
		return ""
	}
	return row[field]
}

func (w *writer) addObservation(row []string, key string, period span) error {
	value := cell(row, w.observation[valueColumn])
	if len(value) > maxValueLength {
		return fmt.Errorf("%s is longer than the %d characters that GESMES allows; round it", value, maxValueLength)
	}
	if field := w.Fields[w.observation[valueColumn]]; value != "" && !field.Kind.Numeric() && !strings.EqualFold(field.Name, observationNames[valueColumn]) {
		if _, err := format.ParseNumber([]byte(value), '.'); err != nil {
			return fmt.Errorf("%s is no number; put the value right after the period, or name it OBS_VALUE", field.Name)
		}
	}
	follows := key == w.openKey && period.frequency == w.open.frequency && period.first == w.open.first+len(w.slots)
	if !follows || period.rangeCode == "" || len(w.slots) == maxRange {
		w.endArray()
		w.openKey, w.open = key, period
	}
	slot, gap := released(cmp.Or(value, "-")), ""
	for _, field := range w.observation[statusColumn:] {
		if gap += ":"; cell(row, field) != "" {
			slot, gap = slot+gap+released(cell(row, field)), ""
		}
	}
	w.slots = append(w.slots, slot)
	w.study(row, key)
	return nil
}

func (w *writer) endArray() {
	if w.open.count = len(w.slots); w.open.count > 0 {
		w.segment("ARR++%s:%s:%s", w.openKey, w.open.text(), strings.Join(w.slots, "+"))
	}
	w.slots = w.slots[:0]
}

// study learns how a record's attributes must be written.
func (w *writer) study(row []string, key string) {
	const maxCodeLength = 18
	isText := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' }
	for _, a := range w.attributes {
		if w.series[key] == nil {
			w.series[key] = slices.Clone(row)
		}
		text := cell(row, a.field)
		a.varies = a.varies || text != cell(w.series[key], a.field)
		a.free = a.free || len(text) > maxCodeLength || strings.ContainsFunc(text, isText)
	}
}

func (w *writer) writeAttributes() {
	const seriesScope, observationScope = 4, 5
	scope := 0
	write := func(row []string, newScope int, target string) {
		for _, a := range w.attributes {
			text := cell(row, a.field)
			if text == "" || a.varies != (newScope == observationScope) {
				continue
			}
			if scope == 0 {
				w.segment("FNS+Attributes:10")
			}
			if scope != newScope {
				w.segment("REL+Z01+%d", newScope)
			}
			if target != "" {
				w.segment("ARR+%s", target)
			}
			scope, target = newScope, ""
			w.writeAttribute(a, text)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(w.series)) {
		write(w.series[key], seriesScope, fmt.Sprintf("%d+%s", len(w.key), key))
	}
	if slices.ContainsFunc(w.attributes, func(a *attribute) bool { return a.varies }) {
		w.eachRecord(func(row []string, key string, period span) error {
			write(row, observationScope, fmt.Sprintf("%d+%s:%s", len(w.key)+2, key, period.text()))
			return nil
		})
	}
}

func (w *writer) writeAttribute(a *attribute, text string) {
	const componentLength, componentsPerSegment = 70, 5
	name := released(w.Fields[a.field].Name)
	if !a.free {
		w.segment("IDE+Z10+%s", name)
		w.segment("CDV+%s", text)
		return
	}
	w.segment("IDE+Z11+%s", name)
	for part := range slices.Chunk([]rune(text), componentLength*componentsPerSegment) {
		var components []string
		for component := range slices.Chunk(part, componentLength) {
			components = append(components, released(string(component)))
		}
		w.segment("FTX+ACM+++%s", strings.Join(components, ":"))
	}
}
