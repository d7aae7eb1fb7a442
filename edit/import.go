package edit

import (
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/program/compile"
)

func filesOf(all []Source) []compile.File {
	var s sources
	for _, add := range all {
		add(&s)
	}
	return s.files
}

// Formats returns the formats that some definitions declare or import, in order.
func Formats(all ...Source) ([]*format.Format, error) { return compile.Formats(filesOf(all)) }

// Import translates SDMX structure messages, JSON Schemas and rules in XML into
// the EDIT text that Compile would run for them, and CSV for their lookups.
func Import(all ...Source) ([]*edittext.Translation, error) { return compile.Imports(filesOf(all)) }
