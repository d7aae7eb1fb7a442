package sdmx_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/sdmx"
)

func open(message []byte, f *format.Format) (importers.Reader, error) {
	switch start := message[:min(len(message), 16<<10)]; {
	case sdmx.IsXML(start, f):
		return sdmx.NewXMLReader(iotest.HalfReader(bytes.NewReader(message)), f)
	case sdmx.IsJSON(start, f):
		return sdmx.NewJSONReader(io.NewSectionReader(bytes.NewReader(message), 0, int64(len(message))), f)
	case sdmx.IsGroupedCSV(start, f):
		return sdmx.NewGroupedCSVReader(io.NewSectionReader(bytes.NewReader(message), 0, int64(len(message))), f)
	case sdmx.IsCSV(start, f):
		return sdmx.NewCSVReader(bytes.NewReader(message), f)
	}
	return nil, errors.New("it is not SDMX")
}

// batches calls use for each batch of a message, and says whether that starts with a header.
func batches(message []byte, f *format.Format, use func(cells *importers.Cells, headed bool)) (notes []string, err error) {
	r, err := open(message, f)
	if err != nil {
		return nil, err
	}
	cells := new(importers.Cells)
	for headed := true; ; {
		cells.Reset()
		finish, err := r.Next(cells)
		if err == nil && finish != nil {
			err = finish()
		}
		switch continuer, ok := r.(importers.Continuer); {
		case err == nil:
			use(cells, headed)
			headed = false
		case !errors.Is(err, io.EOF):
			return nil, err
		case !ok || !continuer.Continue():
			return r.(importers.Noter).Notes(), nil
		default:
			headed = true
		}
	}
}

// read returns each record of a message as its cells that are not empty, by name.
func read(message string, f *format.Format) (records, notes []string, err error) {
	var header []string
	notes, err = batches([]byte(message), f, func(cells *importers.Cells, headed bool) {
		rows := cells.Strings(len(cells.Ends))
		if headed {
			header, rows = rows[0], rows[1:]
		}
		for _, row := range rows {
			var pairs []string
			for i, name := range header {
				if row[i] != "" {
					pairs = append(pairs, name+"="+row[i])
				}
			}
			slices.Sort(pairs)
			records = append(records, strings.Join(pairs, " "))
		}
	})
	return records, notes, err
}

// messages all hold the same two observations.
var messages = map[string]string{
	"generic 2.0": `<GenericData xmlns:g="g"><DataSet><g:KeyFamilyRef>D</g:KeyFamilyRef><g:Group type="S">
		<g:GroupKey><g:Value concept="GEO" value="FR"/></g:GroupKey><g:Attributes><g:Value concept="UNIT" value="R&amp;D"/></g:Attributes>
		<g:Series><g:SeriesKey><g:Value concept="GEO" value="FR"/></g:SeriesKey>
		<g:Obs><g:Time>2023</g:Time><g:ObsValue value="1.50"/></g:Obs>
		<g:Obs><g:Time>2024</g:Time><g:ObsValue value="NaN"/><g:Attributes><g:Value concept="FLAG" value="&#xE9;"/></g:Attributes></g:Obs>
		</g:Series></g:Group></DataSet></GenericData>`,
	"compact 2.0 in Latin-1": "<?xml version='1.0' encoding='ISO-8859-1'?><CompactData><DataSet keyFamilyURI='u'>" +
		"<Sibling GEO='FR' UNIT='R&#38;D'/><Series GEO='FR'><Obs TIME_PERIOD='2023' OBS_VALUE='1.50'/>" +
		"<!-- <Obs/> --><Obs TIME_PERIOD = '2024' FLAG='\xe9'></Obs></Series></DataSet></CompactData>",
	"generic 2.1 by area": `<GenericData><Header><Structure structureID="D" dimensionAtObservation="GEO"/></Header>
		<DataSet structureRef="D"><Attributes><Value id="UNIT" value="R&amp;D"/></Attributes>
		<Series><SeriesKey><Value id="TIME_PERIOD" value="2023"/></SeriesKey><Obs><ObsDimension value="FR"/><ObsValue value="1.50"/></Obs></Series>
		<Obs><Annotations><Annotation/></Annotations><ObsKey><Value id="GEO" value="FR"/><Value id="TIME_PERIOD" value="2024"/></ObsKey>
		<Attributes><Value id="FLAG" value="é"/></Attributes></Obs></DataSet></GenericData>`,
	"specific 3.0": `<m:StructureSpecificData xmlns:m="m"><m:DataSet xsi:type="t" UNIT="R&amp;D"><Atts TIME_PERIOD="2024">
		<Comp id="FLAG"><Value>é</Value></Comp></Atts><Series GEO="FR"><Obs TIME_PERIOD="2023" OBS_VALUE="1.50"/><Obs TIME_PERIOD="2024"/></Series>
		</m:DataSet></m:StructureSpecificData>`,
	"JSON 1 with its structure last": `{"dataSets": [{"series": {"0": {"observations": {"0": [1.50], "1": [null, 0]}, "attributes": [0]}}}],
		"structure": {"dimensions": {"series": [{"id": "GEO", "values": [{"id": "FR", "name": "France"}]}],
		"observation": [{"id": "TIME_PERIOD", "values": [{"id": "2023"}, {"id": "2024"}]}]},
		"attributes": {"series": [{"id": "UNIT", "values": [{"name": "R&D"}]}], "observation": [{"id": "FLAG", "values": [{"id": "é"}]}]}}}`,
	"flat JSON 2 with groups": `{"data": {"structures": [{"dimensions": {"dataSet": [{"id": "GEO", "keyPosition": 0, "values": [{"id": "FR"}]}],
		"observation": [{"id": "TIME_PERIOD", "keyPosition": 1, "values": [{"value": "2023"}, {"value": "2024"}]}]},
		"attributes": {"dataSet": [{"id": "UNIT", "default": "R&D"}], "dimensionGroup": [{"id": "FLAG"}]}}],
		"dataSets": [{"observations": {"0": [1.50, 7], "1": ["NaN"]}, "dimensionGroupAttributes": {":1": [{"fr": "x", "en": "é"}]}}]}}`,
}

func TestEveryFormGivesTheSameRecords(t *testing.T) {
	for name, message := range messages {
		records, notes, err := read(message, &format.Format{})
		require.NoError(t, err, name)
		require.Empty(t, notes, name)
		require.Equal(t, []string{"GEO=FR OBS_VALUE=1.50 TIME_PERIOD=2023 UNIT=R&D", "FLAG=é GEO=FR TIME_PERIOD=2024 UNIT=R&D"}, records, name)
	}
}

func TestAMessageCutOffAnywhereIsRefused(t *testing.T) {
	for name, message := range messages {
		for end := range len(message) {
			_, _, err := read(message[:end], &format.Format{})
			require.Error(t, err, "%s, cut at %d", name, end)
		}
	}
}

func TestBadMessages(t *testing.T) {
	const data, end = "<GenericData><DataSet>\n", "</DataSet></GenericData>"
	for want, message := range map[string]string{
		"line 2: the file is cut off: <DataSet> never closes": data + `<Obs A="1"/>`,
		"line 2: </Series> stands where <Obs> must close":     data + `<Obs A="1"></Series>` + end,
		"line 2: A is given twice":                            data + `<Obs A="1" A="2"/>` + end,
		"entities are not expanded":                           data + `<Obs A="&big;"/>` + end,
		"line 2: the value of A never closes":                 data + `<Obs A="1/><Obs/>` + end,
		"line 2 is not UTF-8":                                 data + "<Obs A='\xe9'/>" + end,
		"line 2: <obs> does not belong here":                  data + `<Series><obs A="1"/></Series>` + end,
		"nested past the limit":                               data + strings.Repeat("<Series>", 1000),
		"a second document starts here":                       data + end + data + end,
		"a DOCTYPE is not read":                               `<!DOCTYPE a [<!ENTITY b "c">]><GenericData/>`,
		"the message has no data set":                         `<GenericData><Header/></GenericData>`,
		"it is an SDMX structure message":                     `<Structure xmlns="s"/>`,
		"<invoice> is no SDMX data message":                   `<?xml version="1.0"?><invoice/>`,
		"code 100; None":                                      `{"errors": [{"code": 100, "title": "None"}]}`,
		"lacks the structure":                                 `{"dataSets": [{}]}`,
		"code 100; No results":                                `<Error xmlns="m"><ErrorMessage code="100"><Text>No results</Text></ErrorMessage></Error>`,
		"reports an error: code 413; Part":                    `<GenericData><DataSet/><Footer><Message code="413"><Text>Part</Text></Message></Footer></GenericData>`,
		"T has no value at position 1":                        `{"dataSets": [{"observations": {"1": []}}], "structure": {"dimensions": {"observation": [{"id": "T"}]}}}`,
	} {
		_, _, err := read(message, &format.Format{})
		require.ErrorContains(t, err, want)
	}
}

func TestALateAttributeGetsAColumn(t *testing.T) {
	const n = 30_000
	message := "<CompactData><DataSet>" + strings.Repeat(`<Obs A="1"/>`, n) + `<Obs A="2" B="3"/>` + strings.Repeat(`<Obs A="4"/>`, n) + "</DataSet></CompactData>"
	records, _, err := read(message, &format.Format{})
	require.NoError(t, err)
	require.Equal(t, slices.Concat(slices.Repeat([]string{"A=1"}, n), []string{"A=2 B=3"}, slices.Repeat([]string{"A=4"}, n)), records)
}

func TestWhatHasNoRecordIsNoted(t *testing.T) {
	records, notes, err := read(`<CompactData><DataSet action="Delete"><Series G="a"><Obs T="1"/></Series><Series G="b"/><Group G="a" U="x"/></DataSet>
		<DataSet><Series G="b"/><Group G="a" U="x"/></DataSet></CompactData>`, &format.Format{})
	require.NoError(t, err)
	require.Empty(t, records)
	require.Equal(t, []string{
		"deletions give no records and are not checked, and the message has 3", "skipped 1 series with no observations",
		"skipped the attributes of 1 of the groups, which no later observation belongs to",
	}, notes)
}

func TestAFormatWithAnActionKeepsDeletions(t *testing.T) {
	f := &format.Format{Fields: []format.Field{{Name: "ACTION", Kind: format.String}}}
	for _, message := range []string{
		`<CompactData><DataSet action="Delete"><Series G="a"><Obs T="1"/></Series><Series G="b"/></DataSet><DataSet action="Delete"/></CompactData>`,
		`{"dataSets": [{"action": "Delete", "series": {"0": {"observations": {"0": []}}, "1": {}}}, {"action": "Delete"}], "structure": {"dimensions":
			{"series": [{"id": "G", "values": [{"id": "a"}, {"id": "b"}]}], "observation": [{"id": "T", "values": [{"id": "1"}]}]}}}`,
		"STRUCTURE,STRUCTURE_ID,ACTION,G,T\n,,D,a,1\n,,D,b,\n,,D,,\n",
	} {
		records, notes, err := read(message, f)
		require.NoError(t, err)
		require.Equal(t, []string{"ACTION=D G=a T=1", "ACTION=D G=b", "ACTION=D"}, records)
		require.Equal(t, []string{"3 of the records ask for a deletion; their ACTION is D"}, notes)
	}
}

func TestDeletionsAreKnownInAMessageThatWasSavedAgain(t *testing.T) {
	for _, message := range []string{
		"sep=;\nSTRUCTURE;STRUCTURE_ID;ACTION;G\n;;D;a\n;;;b\n",
		"G,Action,Structure Id\na, d,\nb,,\n",
		"DATAFLOW,G,ACTION\n,a,Delete\n,b,\n",
	} {
		records, _, err := read(message, &format.Format{})
		require.NoError(t, err)
		require.Equal(t, []string{"G=b"}, records, message)
	}
}

func TestPartialKeysApplyAcrossBatches(t *testing.T) {
	const n = 50_000
	f := &format.Format{Keys: []int{0, 1}, Fields: []format.Field{
		{Name: "G", Role: format.Identifier}, {Name: "T", Role: format.Identifier}, {Name: "U", Across: []string{"T"}},
	}}
	rows := strings.Repeat(",,M,a,2024-01-01,\n,,D,a,,-\n,,M,b,2024-01-01,\n", n)
	records, _, err := read("STRUCTURE,STRUCTURE_ID,ACTION,G,T,U\n,,M,a,,x\n"+rows+",,M,b,~,y\n", f)
	require.NoError(t, err)
	require.Equal(t, slices.Repeat([]string{"ACTION=M G=a T=2024-01-01 U=x", "ACTION=M G=b T=2024-01-01 U=y"}, n), records)
}

var observations = &format.Format{Keys: []int{0}, Fields: []format.Field{
	{Name: "GEO", Kind: format.String, Role: format.Identifier}, {Name: "UNIT", Kind: format.String, Role: format.Attribute},
	{Name: "OBS_VALUE", Kind: format.Number},
}}

func TestCSVWithLabels(t *testing.T) {
	records, notes, err := read("STRUCTURE[;],STRUCTURE_ID,GEO: Area,OBS_VALUE: Value,NOTE[]: Note\n"+
		"dataflow,T:F(1.0),FR: France,NaN,Source: survey\ndataflow,T:F(1.0),DE: Germany,2,plain words\n", observations)
	require.NoError(t, err)
	require.Equal(t, []string{"the message has no values for UNIT"}, notes)
	require.Equal(t, []string{
		"GEO=FR NOTE=Source: survey STRUCTURE=dataflow STRUCTURE_ID=T:F(1.0)",
		"GEO=DE NOTE=plain words OBS_VALUE=2 STRUCTURE=dataflow STRUCTURE_ID=T:F(1.0)",
	}, records)

	_, _, err = read("DATAFLOW,AREA,OBS_VALUE\n", observations)
	require.ErrorContains(t, err, "missing column: the message has no GEO")
}

func TestCSVWithNames(t *testing.T) {
	records, _, err := read("STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,ACTION,GEO,Geo,OBS_VALUE,Value\ndataflow,T:F(1.0),Flow,I,FR,France,1,\n", observations)
	require.NoError(t, err)
	require.Equal(t, []string{"ACTION=I GEO=FR GEO_NAME=France OBS_VALUE=1 STRUCTURE=dataflow STRUCTURE_ID=T:F(1.0) STRUCTURE_NAME=Flow"}, records)

	records, _, err = read("DATAFLOW,GEO: Area\nT:F(1.0): A flow,FR: France\n", observations)
	require.NoError(t, err)
	require.Equal(t, []string{"DATAFLOW=T:F(1.0) GEO=FR"}, records)
}

func TestWriteCSV(t *testing.T) {
	rows := func(yield func([][]byte, error) bool) { yield([][]byte{[]byte("FR"), []byte(`5", wide`), nil}, nil) }
	write := func(header map[string]string) string {
		var b strings.Builder
		if err := sdmx.WriteCSV(&b, importers.Table{Name: "d", Fields: observations.Fields, Header: header, Rows: rows}); err != nil {
			return err.Error()
		}
		return b.String()
	}
	require.Equal(t, "STRUCTURE,STRUCTURE_ID,ACTION,GEO,OBS_VALUE,UNIT\ndatastructure,T:D(1.0),I,FR,,\"5\"\", wide\"\n", write(map[string]string{"datastructure": "T:D(1.0)"}))
	require.Equal(t, "DATAFLOW,GEO,OBS_VALUE,UNIT\nT:F(1.0),FR,,\"5\"\", wide\"\n", write(map[string]string{"dataflow": "T:F(1.0)", "version": "1"}))
	require.Contains(t, write(nil), "set dataflow or datastructure")
	require.Contains(t, write(map[string]string{"dataflow": "T/F"}), "AGENCY:ID(VERSION)")
}
