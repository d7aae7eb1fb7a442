package server

import (
	"cmp"
	"io"
	"maps"

	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
	"github.com/editgo/edit-go/format"
)

// A dataset is a data file, kept as it was uploaded.
type dataset struct {
	Name     string `json:"name"`
	File     string `json:"file" doc:"The name of the file that was uploaded."`
	Size     int64  `json:"size"`
	Revision string `json:"revision" doc:"It changes with the content."`
	Lookup   bool   `json:"lookup" doc:"Only a programmer can change it, and it serves each input of its name that is given no data."`
	reading
	change
}

// A reading says how a dataset's file is read.
type reading struct {
	Layout layout `json:"layout,omitempty" doc:"Options of LAYOUT, such as separator, decimal, encoding or sheet. The texts of missing have blanks between them."`
	Format string `json:"format,omitempty" doc:"The format for queries, as FILE/NAME. Without one, types are inferred. A job uses its program's."`
}

type layout map[string]string

// check also drops the options that have no value.
func (l layout) check() error {
	maps.DeleteFunc(l, func(_, value string) bool { return value == "" })
	for option, text := range l {
		if err := new(format.Layout).Set(option, worker.LayoutValues(option, text)...); err != nil {
			return &worker.Failure{Message: err.Error()}
		}
	}
	return nil
}

func (s *Server) dataOf(in scope, d dataset) worker.Data {
	return worker.Data{Path: s.filePath(in, d.Revision), Name: d.File, Layout: d.Layout}
}

// mayChange refuses a user who would change a lookup.
func (c *call) mayChange(d dataset) error {
	if d.Lookup {
		return c.require(asProgrammer)
	}
	return nil
}

func (s *Server) listDatasets(c *call, _ none) ([]dataset, error) {
	return list(s, c.scope().datasets())
}

func (s *Server) getDataset(c *call, _ none) (dataset, error) {
	return one(s, c.scope().datasets(), c.name())
}

type upload struct {
	fileBody
	placing
	File string `json:"file,omitempty" doc:"The name of the file, for reports."`
	reading
}

type placing struct {
	Replace bool `json:"replace,omitempty" doc:"Replace what has this name, if anything. A lookup stays one, and a definition keeps what it uses."`
}

func (s *Server) uploadDataset(c *call, in upload) (dataset, error) {
	return s.addDataset(c, dataset{Name: c.name(), File: in.File, reading: in.reading}, in.placing, c.Body)
}

func (s *Server) uploadLookup(c *call, in upload) (dataset, error) {
	return s.addDataset(c, dataset{Name: c.name(), File: in.File, reading: in.reading, Lookup: true}, in.placing, c.Body)
}

func (s *Server) addDataset(c *call, d dataset, p placing, content io.Reader) (_ dataset, err error) {
	d.File = cmp.Or(fileName(d.File), d.Name)
	findPlace := func(tx *store.Tx) error {
		old, exists := c.scope().datasets().Get(tx, d.Name)
		if d.Lookup = d.Lookup || old.Lookup; exists && !p.Replace {
			return taken(d.Name)
		}
		return c.mayChange(old)
	}
	// A client that asks before it sends is spared a long upload.
	if err := cmp.Or(checkName(d.Name), d.Layout.check(), s.db.View(findPlace)); err != nil {
		return d, err
	}
	if d.Revision, d.Size, err = s.keep(c.scope(), content); err != nil {
		return d, err
	}
	d.change = c.change()
	err = s.db.Update(func(tx *store.Tx) error {
		err := findPlace(tx)
		c.scope().datasets().Put(tx, d.Name, d)
		return err
	})
	return d, err
}

func (s *Server) changeReading(c *call, in reading) (dataset, error) {
	return amend(s, c.scope().datasets(), c.name(), func(_ *store.Tx, d *dataset) error {
		d.reading, d.change = in, c.change()
		return cmp.Or(c.mayChange(*d), in.Layout.check())
	})
}

func (s *Server) deleteDataset(c *call, _ none) (none, error) {
	return remove(s, c.scope().datasets(), c.name(), func(_ *store.Tx, d dataset) error { return c.mayChange(d) })
}

func (s *Server) downloadDataset(c *call, _ none) (download, error) {
	d, err := s.getDataset(c, none{})
	return download{path: s.filePath(c.scope(), d.Revision), name: d.File}, err
}
