package sdmx

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// HeaderItems names what WriteCSV takes from a table's Header: "dataflow" or
// "datastructure", as AGENCY:ID(VERSION); "action"; and "version", 1 or 2.
var HeaderItems = []string{"dataflow", "datastructure", "action", "version"}

// The columns that say what a record of SDMX-CSV belongs to.
const (
	dataflowColumn    = "DATAFLOW"
	structureColumn   = "STRUCTURE"
	structureIDColumn = "STRUCTURE_ID"
)

// Holds reports whether a dataset can be SDMX data: it has identifiers, or was read from SDMX-CSV.
func Holds(fields []format.Field) bool {
	return slices.ContainsFunc(fields, func(f format.Field) bool {
		return f.Role == format.Identifier || f.Name == dataflowColumn || f.Name == structureIDColumn
	})
}

// A source is where a column of the message comes from: a field, if that is not -1 or null, or else a constant.
type source struct {
	heading  string
	field    int
	constant string
}

// WriteCSV writes a table as SDMX-CSV, with its identifiers first, then its
// measures and its attributes. Records that were read from SDMX-CSV keep their
// structure and action, unless the header names others.
func WriteCSV(w io.Writer, t importers.Table) error {
	sources, err := leadingColumns(t)
	if err != nil {
		return err
	}
	for _, role := range []format.Role{format.Identifier, format.Measure, format.Attribute, format.ViralAttribute} {
		for i, field := range t.Fields {
			if field.Role == role && !slices.Contains([]string{dataflowColumn, structureColumn, structureIDColumn, actionColumn}, field.Name) {
				sources = append(sources, source{heading: field.Name, field: i})
			}
		}
	}
	out, record := csv.NewWriter(w), make([]string, len(sources))
	for i, s := range sources {
		record[i] = s.heading
	}
	if err := out.Write(record); err != nil {
		return err
	}
	var texts []string
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		texts = importers.Strings(texts, row)
		for i, s := range sources {
			if record[i] = s.constant; s.field >= 0 && row[s.field] != nil {
				record[i] = texts[s.field]
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func leadingColumns(t importers.Table) ([]source, error) {
	field := func(name string) int {
		return slices.IndexFunc(t.Fields, func(f format.Field) bool { return f.Name == name })
	}
	kind := source{structureColumn, field(structureColumn), "dataflow"}
	id := source{structureIDColumn, max(field(structureIDColumn), field(dataflowColumn)), ""}
	action := source{actionColumn, field(actionColumn), "I"}
	for _, item := range []string{"dataflow", "datastructure"} {
		if named := t.Header[item]; named != "" {
			if _, err := ParseReference(named); err != nil {
				return nil, err
			}
			kind, id = source{structureColumn, -1, item}, source{structureIDColumn, -1, named}
		}
	}
	if named := strings.ToUpper(t.Header["action"]); named != "" {
		if action = (source{actionColumn, -1, named}); !slices.Contains([]string{"I", "A", "M", "R", "D"}, named) {
			return nil, fmt.Errorf("the action of SDMX-CSV is I, A, M, R or D, not %q", named)
		}
	}
	switch version := cmp.Or(t.Header["version"], "2"); {
	case id.field < 0 && id.constant == "":
		return nil, fmt.Errorf("SDMX-CSV must say what %s is data of: set dataflow or datastructure in the header to AGENCY:ID(VERSION)", t.Name)
	case version == "2":
		return []source{kind, id, action}, nil
	case version != "1":
		return nil, fmt.Errorf("the version of SDMX-CSV is 1 or 2, not %q", version)
	case kind.constant != "dataflow":
		return nil, fmt.Errorf("SDMX-CSV 1 can name only a dataflow, not a %s", kind.constant)
	}
	id.heading = dataflowColumn
	if action.field >= 0 || t.Header["action"] != "" {
		return []source{id, action}, nil
	}
	return []source{id}, nil
}
