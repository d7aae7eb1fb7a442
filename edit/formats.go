package edit

import (
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/eurostat"
	"github.com/editgo/edit-go/importers/fixed"
	"github.com/editgo/edit-go/importers/gesmes"
	"github.com/editgo/edit-go/importers/json"
	"github.com/editgo/edit-go/importers/parquet"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sheets"
)

// A fileFormat is a kind of file that inputs can be.
type fileFormat struct {
	// is knows the format by the start of a file, as startOf gives it.
	is   func(start []byte, f *format.Format) bool
	open openFunc
}

// An openFunc returns a file's cells. If the reader is an io.Closer, it is closed after use.
type openFunc func(*dataFile, *format.Format) (importers.Reader, error)

const otherCompression = "of compressed files, only .gz and .zip can be read"

// foreign is for the data files of other programs.
func foreign(kind string) openFunc {
	return refused("it is " + kind + ", which cannot be read; save it as CSV or Parquet")
}

// fileFormats lists every format. A file has the first that knows it.
var fileFormats = []fileFormat{
	{startsWith(zipMark), seeking(sheets.NewXLSXReader)}, // other zip archives have been unpacked
	{startsWith("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), seeking(sheets.NewXLSReader)},
	{startsWith("%PDF-"), refused("it is a PDF document, not a data file")},
	{hasAt(257, "ustar\x00", "ustar  \x00"), refused("of archives, only .zip can be read, and this is a .tar")},
	{startsWith("PK\x05\x06"), refused("the archive has no file")},
	{startsWith("$FL2@(#)", "$FL3@(#)"), foreign("an SPSS file")},
	{hasAt(40, "ASCII SPSS PORT FILE"), foreign("an SPSS portable file")},
	{startsWith("<stata_dta>"), foreign("a Stata file")},
	{hasAt(1, "\x01\x01\x00", "\x02\x01\x00"), foreign("a Stata file")}, // before Stata 13: a version, a byte order and a type
	{hasAt(12, "\xc2\xea\x81\x60"), foreign("a SAS data set")},
	{startsWith("HEADER RECORD*******LIB"), foreign("a SAS transport file")},
	{startsWith("X\n\x00\x00\x00", "RDX2\nX\n", "RDX3\nX\n"), foreign("an R data file")},
	{startsWith("ARROW1\x00", "FEA1\x00", "\xff\xff\xff\xff"), foreign("a Feather or Arrow IPC file")},
	{startsWith("\x80\x04\x95", "\x80\x05\x95"), foreign("a Python pickle")},
	{startsWith("SQLite format 3\x00"), foreign("an SQLite database")},
	{hasAt(4, "Standard Jet DB\x00", "Standard ACE DB\x00"), foreign("an Access database")},
	{hasAt(4, "1AY&SY"), refused(otherCompression)}, // bzip2
	{startsWith("7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd"), refused(otherCompression)},
	{startsWith("<!DOCTYPE html", "<!DOCTYPE HTML", "<!doctype html", "<html", "<HTML"), refused("it is a web page, not a data file")},
	{parquet.Is, seeking(parquet.NewReader)},
	{gesmes.Is, seeking(gesmes.NewReader)},
	{func(_ []byte, f *format.Format) bool { return f.Layout.Fixed }, streamed(fixed.NewReader)},
	{sdmx.IsXML, streamed(sdmx.NewXMLReader)},
	{sdmx.IsJSON, seeking(sdmx.NewJSONReader)},
	{sdmx.IsGroupedCSV, seeking(sdmx.NewGroupedCSVReader)},
	{sdmx.IsCSV, streamed(sdmx.NewCSVReader)},
	{json.Is, streamed(json.NewReader)},
	{eurostat.Is, streamed(eurostat.NewReader)},
	{anything, streamed(csv.NewReader)},
}
