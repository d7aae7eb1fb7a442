package edittext

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// A Translation is an outside definition as EDIT text, with the tables that the text refers to.
type Translation struct {
	// Name suits a file, once it has an extension.
	Name string
	// Files has the content of those that go with the text, by name.
	Files map[string][]byte

	text strings.Builder
	// defaults has the programs that only run a format.
	defaults *Translation
	depth    int
	origins  []origin
}

// An origin says that the text from an offset on comes from a line of the outside definition.
type origin struct{ offset, line int }

// Text returns all the EDIT text.
func (t *Translation) Text() string {
	return strings.TrimRight(strings.TrimRight(t.Definitions(), "\n")+"\n\n"+t.DefaultPrograms(), "\n") + "\n"
}

// Definitions returns the text without the DefaultPrograms.
func (t *Translation) Definitions() string { return t.text.String() }

// DefaultPrograms returns the text of those that Program has added, which give way to a user's own.
func (t *Translation) DefaultPrograms() string {
	if t.defaults == nil {
		return ""
	}
	return t.defaults.Definitions()
}

// From notes that what is added next comes from a line of the outside definition.
func (t *Translation) From(line int) { t.origins = append(t.origins, origin{t.text.Len(), line}) }

// Origin returns the line of the outside definition that an offset in the text comes from, or 0.
func (t *Translation) Origin(offset int) (line int) {
	after, _ := slices.BinarySearchFunc(t.origins, offset+1, func(o origin, offset int) int { return o.offset - offset })
	if after == 0 {
		return 0
	}
	return t.origins[after-1].line
}

// Linef adds a line.
func (t *Translation) Linef(line string, args ...any) {
	t.text.WriteString(strings.Repeat("  ", t.depth) + fmt.Sprintf(line, args...) + "\n")
}

// Commentf adds a comment of one line, whatever its text holds.
func (t *Translation) Commentf(comment string, args ...any) {
	t.Linef("// %s", strings.Join(strings.Fields(fmt.Sprintf(comment, args...)), " "))
}

// Block adds a head, and in braces what body adds.
func (t *Translation) Block(head string, body func()) {
	t.Linef("%s {", head)
	t.depth++
	body()
	t.depth--
	if t.Linef("}"); t.depth == 0 {
		t.Linef("")
	}
}

// Names adds a clause that lists names, if there are any.
func (t *Translation) Names(keyword string, names []string) {
	const perLine = 8
	for some := range slices.Chunk(names, perLine) {
		t.Linef("%s %s;", keyword, List(some, Name))
	}
}

// Attach adds a file that goes with the text.
func (t *Translation) Attach(name string, content []byte) {
	if t.Files == nil {
		t.Files = map[string][]byte{}
	}
	t.Files[name] = content
}

// Lookup adds a lookup whose data is some rows, the first of which is the header.
func (t *Translation) Lookup(name, format string, rows [][]string) {
	var content bytes.Buffer
	_ = csv.NewWriter(&content).WriteAll(rows) // a buffer takes all
	file := Identifier(name) + ".csv"
	t.Attach(file, content.Bytes())
	t.Linef("LOOKUP %s { FORMAT %s; SOURCE %s; }", Name(name), Name(format), Quote(file))
}

// DataName is the input of every imported program.
const DataName = "data"

// Program adds a program that holds one input to a format, and then to some more checks.
func (t *Translation) Program(name, format string, checks Checks) {
	if t.defaults == nil {
		t.defaults = &Translation{}
	}
	t.defaults.program(name, format, checks)
}

func (t *Translation) program(name, format string, checks Checks) {
	t.Block("PROGRAM "+Name(name), func() {
		t.Linef("INPUT %s %s;", Name(format), DataName)
		if checks.Rules == nil {
			return
		}
		t.Block("STEPS", func() {
			t.Block("VALIDATION constraints", func() {
				t.Linef("INPUT %s;", DataName)
				t.Checks(checks)
			})
		})
	})
}
