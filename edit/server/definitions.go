package server

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

// A definition is a file of formats, programs or scripts, or the CSV that a LOOKUP's SOURCE names.
type definition struct {
	Name     string   `json:"name" doc:"Its extension gives its language."`
	Uses     []string `json:"uses,omitempty" doc:"The other definitions that are compiled with it, such as those of its formats."`
	Revision string   `json:"revision" doc:"It changes each time it is saved."`
	change
}

// IsCompiled reports whether a definition can be compiled by itself, and is not only read by others.
func (d definition) IsCompiled() bool {
	return edit.IsDefinition(d.Name) && !strings.EqualFold(path.Ext(d.Name), ".js")
}

type definitionText struct {
	definition
	Text string `json:"text"`
}

func (s *Server) listDefinitions(c *call, _ none) ([]definition, error) {
	return list(s, c.scope().definitions())
}

func (s *Server) getDefinition(c *call, _ none) (definitionText, error) {
	d, err := one(s, c.scope().definitions(), c.name())
	if err != nil {
		return definitionText{}, err
	}
	text, err := os.ReadFile(s.filePath(c.scope(), d.Revision))
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return definitionText{d, string(text)}, err
}

func (s *Server) downloadDefinition(c *call, _ none) (download, error) {
	d, err := one(s, c.scope().definitions(), c.name())
	return download{path: s.filePath(c.scope(), d.Revision), name: d.Name}, err
}

type draft struct {
	Text string   `json:"text"`
	Uses []string `json:"uses,omitempty" doc:"The other definitions to compile with it. Those that it reads by SOURCE, IMPORT or $ref need not be named."`
}

type saving struct {
	draft
	Revision *string `json:"revision,omitempty" doc:"If given, the revision that is being replaced, or empty for a new definition. Another's work is then never overwritten."`
}

func checkDefinitionName(name string) error {
	if !edit.IsDefinition(name) && !strings.EqualFold(path.Ext(name), ".csv") {
		return refuse(http.StatusBadRequest, "The name of a definition ends in .edit, .vtl, .ecl, .js, .sql, .json, .xml or .csv.")
	}
	return checkName(name)
}

// saveDefinition takes a text that has mistakes too, since it may be unfinished.
func (s *Server) saveDefinition(c *call, in saving) (definition, error) {
	return s.putDefinition(c, strings.NewReader(in.Text), func(old definition) ([]string, error) {
		switch {
		case in.Revision == nil || *in.Revision == old.Revision:
			return in.Uses, nil
		case *in.Revision == "":
			return nil, taken(old.Name)
		}
		return nil, refuse(http.StatusConflict, "Somebody has changed or deleted it since you opened it. Copy your text, and open it again.")
	})
}

type definitionFile struct {
	fileBody
	placing
}

func (s *Server) uploadDefinition(c *call, in definitionFile) (definition, error) {
	return s.putDefinition(c, http.MaxBytesReader(c.w, c.Body, maxDefinition), func(old definition) ([]string, error) {
		if old.Name != "" && !in.Replace {
			return nil, taken(old.Name)
		}
		return old.Uses, nil
	})
}

// putDefinition stores a text. Given the definition that is there, if any, replace says what the new one uses.
func (s *Server) putDefinition(c *call, text io.Reader, replace func(old definition) (uses []string, err error)) (d definition, err error) {
	d, table := definition{Name: c.name(), change: c.change()}, c.scope().definitions()
	if err := checkDefinitionName(d.Name); err != nil {
		return d, err
	}
	if d.Revision, _, err = s.keep(c.scope(), text); err != nil {
		return d, err
	}
	err = s.db.Update(func(tx *store.Tx) error {
		old, _ := table.Get(tx, d.Name)
		uses, err := replace(old)
		if err != nil {
			return err
		}
		d.Name = cmp.Or(old.Name, d.Name)
		files, err := filesOf(tx, c.scope(), d.Name, uses)
		d.Uses = files[1:]
		table.Put(tx, d.Name, d)
		return err
	})
	return d, err
}

func (s *Server) deleteDefinition(c *call, _ none) (none, error) {
	table := c.scope().definitions()
	return remove(s, table, c.name(), func(tx *store.Tx, d definition) error {
		for _, other := range table.All(tx) {
			if slices.Contains(other.Uses, d.Name) {
				return refuse(http.StatusConflict, "“%s” uses it.", other.Name)
			}
		}
		for _, r := range c.scope().inboxRoutes().All(tx) {
			if strings.EqualFold(r.Definition, d.Name) {
				return refuse(http.StatusConflict, "The inbox route “%s” uses it.", r.Name)
			}
		}
		return nil
	})
}

// filesOf returns a name and then, once each, the names of the definitions that it uses.
func filesOf(tx *store.Tx, in scope, name string, uses []string) ([]string, error) {
	files := []string{name}
	for _, used := range uses {
		d, err := need(tx, in.definitions(), used)
		if err != nil {
			return files, err
		}
		if !slices.Contains(files, d.Name) {
			files = append(files, d.Name)
		}
	}
	return files, nil
}

// A programRef names a program.
type programRef struct {
	Definition string `json:"definition"`
	Program    string `json:"program,omitempty" doc:"Which program, if the definition has several."`
}

// A program is a programRef with the domain's definitions as they are at one moment.
type program struct {
	Files []string `json:"files"`
	Name  string   `json:"name,omitempty"`
	// Revisions has those of all definitions, by name.
	Revisions map[string]string `json:"revisions"`
}

func findProgram(tx *store.Tx, in scope, ref programRef) (program, error) {
	d, err := need(tx, in.definitions(), ref.Definition)
	return program{append([]string{d.Name}, d.Uses...), ref.Program, revisions(tx, in)}, err
}

func revisions(tx *store.Tx, in scope) map[string]string {
	byName := map[string]string{}
	for _, d := range in.definitions().All(tx) {
		byName[d.Name] = d.Revision
	}
	return byName
}

func (s *Server) programOf(in scope, p program) worker.Program {
	folder := worker.Folder{}
	for name, revision := range p.Revisions {
		folder[name] = s.filePath(in, revision)
	}
	return worker.Program{Folder: folder, Files: p.Files, Name: p.Name}
}

type choice struct {
	Program string `json:"program,omitempty" doc:"Which program, if the definition has several."`
}

func (s *Server) analyseDefinition(c *call, in choice) (worker.Analysis, error) {
	return s.analyse(c, programRef{c.name(), in.Program})
}

func (s *Server) analyse(c *call, ref programRef) (worker.Analysis, error) {
	p, err := read(s, func(tx *store.Tx) (program, error) { return findProgram(tx, c.scope(), ref) })
	if err != nil {
		return worker.Analysis{}, err
	}
	return ask(s, c, worker.Check{Program: s.programOf(c.scope(), p)})
}

type checking struct {
	draft
	choice
}

// checkDraft analyses a text as if it had been saved.
func (s *Server) checkDraft(c *call, in checking) (worker.Analysis, error) {
	p, err := read(s, func(tx *store.Tx) (program, error) {
		files, err := filesOf(tx, c.scope(), c.name(), in.Uses)
		return program{files, in.Program, revisions(tx, c.scope())}, cmp.Or(checkDefinitionName(c.name()), err)
	})
	if err != nil {
		return worker.Analysis{}, err
	}
	text, _, err := s.spool(strings.NewReader(in.Text))
	if err != nil {
		return worker.Analysis{}, err
	}
	defer os.Remove(text)
	check := worker.Check{Program: s.programOf(c.scope(), p)}
	check.Folder[c.name()] = text
	return ask(s, c, check)
}
