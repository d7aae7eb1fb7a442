package sdmx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// IsJSON reports whether a file that starts so is an SDMX-JSON data message: an
// object whose members have the names and nesting of one.
func IsJSON(start []byte, _ *format.Format) bool {
	marks := []jsontext.Pointer{
		"/dataSets", "/data/dataSets", "/data/structures", "/structure/dimensions", "/data/structure/dimensions",
		"/header/prepared", "/meta/prepared", "/errors/0/code",
	}
	d := importers.NewJSONDecoder(bytes.NewReader(start))
	for _, err := d.ReadToken(); err == nil && d.StackDepth() > 0; _, err = d.ReadToken() {
		if d.StackDepth() <= 3 && slices.Contains(marks, d.StackPointer()) {
			return true
		}
	}
	return false
}

// NewJSONReader returns a reader of an SDMX-JSON 1 or 2 data message. It reads
// the file twice, since the structure that explains the data may come after it.
func NewJSONReader(file *io.SectionReader, f *format.Format) (*Reader, error) {
	text := func() io.Reader {
		return importers.NewText(io.NewSectionReader(file, 0, file.Size()), f.Layout.Encoding)
	}
	o, err := readOutline(text())
	if err != nil {
		return nil, err
	}
	return newReader(f, func(t *flattener) error {
		m := &jsonMessage{flattener: t, inner: importers.NewJSONDecoder(new(bytes.Buffer))}
		d, sets := importers.NewJSONDecoder(text()), o.dataSets
		return message(d, func(name []byte) error {
			if string(name) != "dataSets" {
				return d.SkipValue()
			}
			return elements(d, func() error {
				if len(sets) == 0 || sets[0].structure < 0 || sets[0].structure >= len(o.structures) {
					return errors.New("the message lacks the structure of this data set")
				}
				set := sets[0]
				m.jsonStructure, sets = &o.structures[set.structure], sets[1:]
				return m.dataSet(d, set)
			})
		})
	}), nil
}

// A jsonMessage turns positions in a structure's lists into the values that they stand for.
type jsonMessage struct {
	*flattener
	*jsonStructure
	// perObservation has the measures and attributes, as in the array of an observation.
	perObservation []jsonComponent
	inner          *jsontext.Decoder
}

// over returns the spare decoder, set to read a value.
func (m *jsonMessage) over(value jsontext.Value) *jsontext.Decoder {
	if value == nil {
		value = jsontext.Value("null")
	}
	m.inner.Reset(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
	return m.inner
}

// findColumns gives each component of the structure its column.
func (m *jsonMessage) findColumns() (err error) {
	if m.Measures.Observation == nil {
		m.Measures.Observation = []jsonComponent{{ID: obsValue}}
	}
	for _, levels := range []jsonLevels{m.Dimensions, m.Measures, m.Attributes} {
		for _, components := range [][]jsonComponent{levels.DataSet, levels.Group, levels.Series, levels.Observation} {
			for i := range components {
				if components[i].column, err = m.column([]byte(components[i].ID)); err != nil {
					return err
				}
			}
		}
	}
	m.perObservation = slices.Concat(m.Measures.Observation, m.Attributes.Observation)
	return nil
}

func (m *jsonMessage) dataSet(d *jsontext.Decoder, set jsonDataSet) error {
	if err := m.findColumns(); err != nil {
		return err
	}
	l, err := m.openDataSet(set.action)
	defer m.close(l)
	for i := 0; err == nil && i < len(m.Dimensions.DataSet); i++ {
		err = m.putListed(&m.Dimensions.DataSet[i], []byte("0"))
	}
	if err == nil {
		err = m.putArray(m.over(set.attributes), m.Attributes.DataSet)
	}
	if err == nil {
		err = m.addGroups(m.over(set.groups))
	}
	if err != nil {
		return err
	}
	err = members(d, func(name []byte) error {
		switch string(name) {
		case "series":
			return members(d, func(key []byte) error { return m.series(d, key) })
		case "observations":
			return m.eachObservation(d)
		}
		return d.SkipValue()
	})
	if err != nil {
		return err
	}
	return m.endDataSet()
}

func (m *jsonMessage) addGroups(d *jsontext.Decoder) error {
	dimensions := slices.Concat(m.Dimensions.DataSet, m.Dimensions.Series, m.Dimensions.Observation)
	position := func(c jsonComponent) int {
		if c.KeyPosition == nil {
			return len(dimensions)
		}
		return *c.KeyPosition
	}
	slices.SortStableFunc(dimensions, func(a, b jsonComponent) int { return position(a) - position(b) })
	return members(d, func(key []byte) error {
		l := m.open()
		defer m.close(l)
		if err := m.putKey(dimensions, key); err != nil {
			return err
		}
		if err := m.putArray(d, m.Attributes.Group); err != nil {
			return err
		}
		return m.addGroup(l)
	})
}

func (m *jsonMessage) series(d *jsontext.Decoder, key []byte) error {
	l, before := m.open(), m.observations
	defer m.close(l)
	if err := m.putKey(m.Dimensions.Series, key); err != nil {
		return err
	}
	// Observations wait for the attributes of their series, which may come after them.
	var waiting jsontext.Value
	hasAttributes := len(m.Attributes.Series) == 0
	err := members(d, func(name []byte) error {
		switch {
		case string(name) == "attributes":
			hasAttributes = true
			return m.putArray(d, m.Attributes.Series)
		case string(name) != "observations":
			return d.SkipValue()
		case hasAttributes:
			return m.eachObservation(d)
		}
		value, err := d.ReadValue()
		waiting = append(waiting, value...)
		return err
	})
	if err == nil && !hasAttributes {
		err = m.putArray(m.over(nil), m.Attributes.Series)
	}
	if err == nil {
		err = m.eachObservation(m.over(waiting))
	}
	if err == nil && m.observations == before {
		return m.addEmptySeries(l)
	}
	return err
}

func (m *jsonMessage) eachObservation(d *jsontext.Decoder) error {
	return members(d, func(key []byte) error {
		l := m.open()
		defer m.close(l)
		if err := m.putKey(m.Dimensions.Observation, key); err != nil {
			return err
		}
		if err := m.putArray(d, m.perObservation); err != nil {
			return err
		}
		return m.observe()
	})
}

// putKey takes a key such as 0:3:1. That of a group leaves positions empty.
func (m *jsonMessage) putKey(dimensions []jsonComponent, key []byte) error {
	if bytes.Count(key, []byte(":"))+1 != max(len(dimensions), 1) {
		return fmt.Errorf("the key %q does not have %d parts", key, len(dimensions))
	}
	for i := range dimensions {
		var position []byte
		if position, key, _ = bytes.Cut(key, []byte(":")); len(position) > 0 && string(position) != switchedOff {
			if err := m.putListed(&dimensions[i], position); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *jsonMessage) putListed(c *jsonComponent, position []byte) error {
	i, err := strconv.Atoi(string(position))
	if err != nil || i < 0 || i >= len(c.Values) {
		return fmt.Errorf("%s has no value at position %.20s", c.ID, position)
	}
	m.put(c.column, []byte(c.Values[i].text()))
	return nil
}

// putArray takes the values of some components, which annotations may follow.
func (m *jsonMessage) putArray(d *jsontext.Decoder, components []jsonComponent) error {
	err := elements(d, func() error {
		value, err := d.ReadValue()
		if err != nil || len(components) == 0 {
			return err
		}
		c := &components[0]
		components = components[1:]
		return m.putValue(c, value)
	})
	for i := range components {
		m.putDefault(&components[i])
	}
	return err
}

func (m *jsonMessage) putValue(c *jsonComponent, value jsontext.Value) error {
	switch kind := value.Kind(); {
	case kind == 'n':
		m.putDefault(c)
	case len(c.Values) > 0:
		return m.putListed(c, value)
	case kind == '0':
		m.put(c.column, value)
	default:
		var text jsonText
		err := text.UnmarshalJSON(value)
		m.put(c.column, []byte(text))
		return err
	}
	return nil
}

func (m *jsonMessage) putDefault(c *jsonComponent) {
	if c.Default != "" {
		m.put(c.column, []byte(c.Default))
	}
}
