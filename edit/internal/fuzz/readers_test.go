package fuzz

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/eurostat"
	"github.com/editgo/edit-go/importers/fixed"
	"github.com/editgo/edit-go/importers/gesmes"
	"github.com/editgo/edit-go/importers/infer"
	"github.com/editgo/edit-go/importers/json"
	"github.com/editgo/edit-go/importers/sdmx"
)

// An opener returns the cells of a file.
type opener func(data []byte, f *format.Format) (importers.Reader, error)

func streamed[R importers.Reader](open func(io.Reader, *format.Format) (R, error)) opener {
	return func(data []byte, f *format.Format) (importers.Reader, error) { return open(bytes.NewReader(data), f) }
}

func seeking[R importers.Reader](open func(*io.SectionReader, *format.Format) (R, error)) opener {
	return func(data []byte, f *format.Format) (importers.Reader, error) {
		return open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), f)
	}
}

func (open opener) use(data []byte, f *format.Format, use func(importers.Reader) error) error {
	reader, err := open(data, f)
	if err != nil {
		return err
	}
	if closer, ok := reader.(io.Closer); ok {
		defer closer.Close()
	}
	return use(reader)
}

// load reads a file into a table, and reads that back as the engine would.
func (open opener) load(t *testing.T, data []byte, f *format.Format) error {
	space := store.NewBudget(1<<30, "").NewSpace()
	defer space.Close()
	return open.use(data, f, func(reader importers.Reader) error {
		loaded, err := load.Load(t.Context(), reader, f, space, 1)
		if err == nil {
			requireText(t, loaded.Data)
		}
		return err
	})
}

// requireText checks that each string is UTF-8, which the engine takes on trust.
func requireText(t *testing.T, table *store.Table) {
	cursor := table.NewCursor()
	for _, block := range table.Blocks {
		cursor.Open(block)
		for column, typ := range table.Types {
			if typ.Kind != format.String {
				continue
			}
			for d, tag := cursor.Dictionary(column), 1; tag <= d.Len(); tag++ {
				require.True(t, utf8.Valid(d.At(tag)), "%q", d.At(tag))
			}
		}
	}
}

// layouts are some that users state. The first states nothing.
var layouts = []format.Layout{
	{}, {Header: format.HeaderNo}, {Header: format.HeaderYes, Skip: 1, End: "Total"}, {Separator: ';', Decimal: ',', Thousands: "."},
	{Quotes: []byte(`'"`), Missing: []string{":", "NA"}}, {Quotes: []byte{}, Separator: '\t'},
}

// read drafts a format for a file and loads the file by it: as drafted, and with other kinds for its fields.
func (open opener) read(t *testing.T, data []byte, variant byte) error {
	layout := layouts[int(variant)%len(layouts)]
	draft := infer.NewDraft(layout)
	err := open.use(data, &format.Format{Layout: layout}, func(reader importers.Reader) error { return draft.Add(t.Context(), reader) })
	if err != nil {
		f := *everyKind
		f.Layout = layout
		_ = open.load(t, data, &f)
		return err
	}
	f := draft.Format()
	err = open.load(t, data, f)
	for i := range f.Fields {
		f.Fields[i].Kind = format.Boolean + format.Kind((i+int(variant))%int(format.Duration))
	}
	_ = open.load(t, data, f)
	return err
}

// fuzzText starts from the texts that a reader knows as its own.
func fuzzText(f *testing.F, open opener, is func([]byte, *format.Format) bool) {
	texts := textsThat(f, func(text string) bool { return is([]byte(text), everyKind) })
	for _, text := range append(texts, "") {
		f.Add(text, []byte{}, byte(0))
	}
	words := vocabularyOf(texts)
	f.Fuzz(func(t *testing.T, text string, dice []byte, variant byte) {
		bounded(t)
		text = words.reword(text, dice)
		t.Logf("%q", text)
		is([]byte(text), everyKind)
		_ = open.read(t, []byte(text), variant)
	})
}

// isTable reports whether a text has short lines with as many separators each.
func isTable(text []byte, _ *format.Format) bool {
	lines := bytes.Split(text, []byte("\n"))
	return len(lines) > 2 && len(text) < 400 && !bytes.ContainsAny(text, "{<") && slices.ContainsFunc([]string{",", ";", "\t", "|"}, func(separator string) bool {
		n := bytes.Count(lines[0], []byte(separator))
		return n > 0 && n == bytes.Count(lines[1], []byte(separator))
	})
}

func FuzzCSV(f *testing.F)      { fuzzText(f, streamed(csv.NewReader), isTable) }
func FuzzEurostat(f *testing.F) { fuzzText(f, streamed(eurostat.NewReader), eurostat.Is) }
func FuzzJSON(f *testing.F)     { fuzzText(f, streamed(json.NewReader), json.Is) }
func FuzzSDMXML(f *testing.F)   { fuzzText(f, streamed(sdmx.NewXMLReader), sdmx.IsXML) }
func FuzzSDMXJSON(f *testing.F) { fuzzText(f, seeking(sdmx.NewJSONReader), sdmx.IsJSON) }
func FuzzSDMXCSV(f *testing.F)  { fuzzText(f, streamed(sdmx.NewCSVReader), sdmx.IsCSV) }

func FuzzGESMES(f *testing.F) {
	fuzzText(f, seeking(gesmes.NewReader), gesmes.Is)
}

func FuzzFixed(f *testing.F) {
	f.Add("FR 12 3.502024-01-312024Q1true\r\nDÉ  7 -1,02023-12-012023  0\n", []byte{3, 2, 5, 10, 6, 4}, byte(0))
	f.Add("Title\nK  N\n\nab 1\nTotal\x1a", []byte{3, 0x41}, byte(2))
	f.Add("no fields\n", []byte{}, byte(1))
	f.Fuzz(func(t *testing.T, text string, widths []byte, variant byte) {
		bounded(t)
		f := &format.Format{Layout: layouts[int(variant)%len(layouts)]}
		f.Layout.Fixed = true
		for i, width := range widths[:min(len(widths), len(everyKind.Fields))] {
			field := everyKind.Fields[i]
			field.Length, field.Start = int(width%16), int(width/16)
			f.Fields = append(f.Fields, field)
		}
		_ = streamed(fixed.NewReader).load(t, []byte(text), f)
	})
}
