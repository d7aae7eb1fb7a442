package sdmx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/internal/xmlscan"
	"github.com/editgo/edit-go/importers/sdmx/internal/reply"
)

var dataMessages = []string{
	"GenericData", "GenericTimeSeriesData", "StructureSpecificData", "StructureSpecificTimeSeriesData", "CompactData", "MessageGroup",
}

// dataSetProperties are the XML attributes of a data set that are no components.
var dataSetProperties = []string{
	"action", "structureRef", "setID", "dataScope", "validFromDate", "validToDate", "reportingBeginDate", "reportingEndDate",
	"publicationYear", "publicationPeriod", "keyFamilyURI", "datasetID", "dataflowAgencyID", "dataflowID",
	"dataProviderSchemeAgencyId", "dataProviderSchemeId", "dataProviderID",
}

// IsXML reports whether a file that starts so is XML. The only XML that holds data is SDMX-ML.
func IsXML(start []byte, _ *format.Format) bool {
	if !bytes.HasPrefix(start, []byte("<")) {
		return false
	}
	return bytes.HasPrefix(start, []byte("<?xml")) || bytes.HasPrefix(start, []byte("<!")) ||
		bytes.Contains(start, []byte("xmlns")) || slices.Contains(dataMessages, xmlscan.RootName(start))
}

// NewXMLReader returns a reader of an SDMX-ML 2.0, 2.1 or 3.0 data message, generic or structure-specific.
func NewXMLReader(r io.Reader, f *format.Format) (*Reader, error) {
	s, err := xmlscan.New(r, f.Layout.Encoding)
	if err != nil {
		return nil, err
	}
	root := string(s.Name)
	switch {
	case slices.Contains(dataMessages, root):
		return newReader(f, func(t *flattener) error {
			return (&xmlMessage{Scanner: s, flattener: t, namesGroups: root == "CompactData" || root == "MessageGroup"}).read()
		}), nil
	case root == "Structure" || root == "RegistryInterface":
		return nil, errors.New("it is an SDMX structure message, which holds no data; give it as a definition file")
	case root == "UtilityData" || root == "CrossSectionalData":
		return nil, fmt.Errorf("SDMX-ML 2.0 %s is not read; ask for generic or compact data", root)
	case reply.IsError(root):
		return nil, cmp.Or(reply.Error(s.Element()), s.Err())
	}
	return nil, fmt.Errorf("it is XML, but <%s> is no SDMX data message", root)
}

// An xmlMessage reads generic and structure-specific data alike: the first
// has its values in elements, and the second in XML attributes.
type xmlMessage struct {
	*xmlscan.Scanner
	*flattener
	// namesGroups is set for SDMX 2.0, where a group's element may have any name.
	namesGroups bool
	header      *xmlscan.Element
	// atObservation is the dimension that the data set's observations give with no name.
	atObservation []byte
	closed        bool
}

func (m *xmlMessage) read() error {
	var footer *xmlscan.Element
	dataSets := 0
	for m.Child() {
		switch string(m.Name) {
		case "Header":
			m.header = m.Element()
		case "Footer":
			footer = m.Element()
		case "DataSet":
			m.dataSet()
			dataSets++
		default:
			m.unexpected()
		}
	}
	if m.closed {
		return errClosed
	}
	if err := m.End(); err != nil {
		return err
	}
	remarks, failed := reply.Footer(footer)
	switch {
	case dataSets == 0 && remarks == "":
		return errors.New("the message has no data set")
	case dataSets == 0:
		return fmt.Errorf("the message has no data set, and its footer says: %s", remarks)
	case failed:
		return fmt.Errorf("the footer of the message reports an error: %s", remarks)
	case m.header.First("Truncated").Text() == "true":
		return errors.New("the header of the message says that it is truncated")
	case remarks != "":
		m.notes = append(m.notes, "the footer says: "+remarks)
	}
	return nil
}

func (m *xmlMessage) unexpected() {
	m.Failf("<%s> does not belong here in an SDMX data message", m.Name)
}

func (m *xmlMessage) check(err error) {
	if err != nil {
		m.closed = errors.Is(err, errClosed)
		m.Failf("%v", err)
	}
}

func (m *xmlMessage) dataSet() {
	m.atObservation = []byte(timePeriod)
	structures := m.header.All("Structure")
	for _, structure := range structures {
		if len(structures) == 1 || structure.Get("structureID") == string(m.Value("structureRef")) {
			m.atObservation = []byte(cmp.Or(structure.Get("dimensionAtObservation"), timePeriod))
		}
	}
	l, err := m.openDataSet(cmp.Or(string(m.Value("action")), m.header.First("DataSetAction").Text()))
	m.check(err)
	m.Attributes = slices.DeleteFunc(m.Attributes, func(a xmlscan.Attribute) bool { return slices.Contains(dataSetProperties, string(a.Name)) })
	if m.content(l, true); m.Err() == nil {
		m.check(m.endDataSet())
	}
	m.close(l)
}

// content reads the open element, whose level is l.
func (m *xmlMessage) content(l level, isDataSet bool) {
	for i := range m.Attributes {
		if a := &m.Attributes[i]; !a.Prefixed && string(a.Name) != "type" {
			m.check(m.set(l, a.Name, a.Value))
		}
	}
	for m.Child() {
		switch string(m.Name) {
		case "Obs":
			m.observation()
		case "ObsDimension":
			m.genericValue(l, m.atObservation)
		case "ObsValue":
			m.genericValue(l, []byte(obsValue))
		case "Time":
			m.check(m.set(l, []byte(timePeriod), []byte(m.Text())))
		case "Attributes", "SeriesKey", "GroupKey", "ObsKey":
			for m.Child() {
				m.genericValue(l, nil)
			}
		case "Comp":
			m.complexValue(l)
		case "Series":
			m.container(m.addEmptySeries)
		case "Annotations", "DataProvider", "KeyFamilyRef", "Metadata":
			m.Skip()
		default:
			if !isDataSet || !m.namesGroups && string(m.Name) != "Group" && string(m.Name) != "Atts" {
				m.unexpected()
			}
			m.container(m.addGroup)
		}
	}
}

func (m *xmlMessage) observation() {
	l, before := m.open(), m.observations
	if m.content(l, false); m.observations != before {
		m.Failf("an observation is inside another")
	}
	if m.Err() == nil {
		m.check(m.observe())
	}
	m.close(l)
}

// container reads a series or a group, and calls childless if no observation is inside it.
func (m *xmlMessage) container(childless func(level) error) {
	l, before := m.open(), m.observations
	if m.content(l, false); m.observations == before && m.Err() == nil {
		m.check(childless(l))
	}
	m.close(l)
}

// genericValue reads an element with a value, for the component that it names or else the implied one.
func (m *xmlMessage) genericValue(l level, id []byte) {
	var text []byte
	for i := range m.Attributes {
		switch a := &m.Attributes[i]; string(a.Name) {
		case "id", "concept":
			id = a.Value
		case "value":
			text = a.Value
		}
	}
	if len(id) == 0 {
		m.Failf("<%s> does not say which component it is for", m.Name)
	}
	m.check(m.set(l, id, text))
	m.Skip()
}

// complexValue reads a component of SDMX 3.0 that has several values or languages.
func (m *xmlMessage) complexValue(l level) {
	e := m.Element()
	var texts []string
	for _, v := range e.All("Value") {
		if v.Children == nil {
			texts = append(texts, v.Text())
		}
		for _, text := range v.Find("Text", "StructuredText") {
			texts = append(texts, text.Text())
		}
	}
	m.check(m.set(l, []byte(e.Get("id")), []byte(strings.Join(texts, valueSeparator))))
}
