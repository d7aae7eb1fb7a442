package server

import (
	"cmp"
	"os"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

type window struct {
	Offset int64 `json:"offset,omitempty" doc:"How many rows to skip."`
	Limit  int64 `json:"limit,omitempty" doc:"How many rows to give: 100 by default, and at most 10000."`
}

const defaultRows = 100

type selection struct {
	SQL string `json:"sql" doc:"One SELECT, in which the domain's datasets are tables."`
}

type query struct {
	selection
	window
}

func selectAll(dataset string) selection { return selection{"SELECT * FROM `" + dataset + "`"} }

func (s *Server) browseDataset(c *call, in window) (worker.Table, error) {
	d, err := s.getDataset(c, none{})
	if err != nil {
		return worker.Table{}, err
	}
	return s.query(c, query{selectAll(d.Name), in})
}

func (s *Server) query(c *call, in query) (_ worker.Table, err error) {
	q, err := s.queryOf(c, in.selection)
	if err != nil {
		return worker.Table{}, err
	}
	if q.Limit, err = within("limit", in.Limit, defaultRows, 10_000); err != nil {
		return worker.Table{}, err
	}
	if q.Offset, err = within("offset", in.Offset, 0, 1e12); err != nil {
		return worker.Table{}, err
	}
	return ask(s, c, q)
}

func (s *Server) queryOf(c *call, in selection) (worker.Query, error) {
	return read(s, func(tx *store.Tx) (worker.Query, error) {
		q := worker.Query{SQL: in.SQL, Datasets: map[string]worker.Data{}, Formats: map[string]worker.Program{}, MaxUnpacked: s.config.Limits.unpacked()}
		for key, d := range c.scope().datasets().All(tx) {
			if !strings.Contains(strings.ToLower(in.SQL), key) {
				continue // it is not read, so its format need not be sound
			}
			q.Datasets[d.Name] = s.dataOf(c.scope(), d)
			if file, name, _ := strings.Cut(d.Format, "/"); file != "" {
				p, err := findProgram(tx, c.scope(), programRef{file, name})
				if err != nil {
					return q, err
				}
				q.Formats[d.Name] = s.programOf(c.scope(), p)
			}
		}
		return q, nil
	})
}

// A form is a kind of file that results are written as.
type form string

// Enum lists the forms.
func (form) Enum() []string { return edit.Forms() }

func (f form) check() error {
	if edit.CheckWrite(edit.To(string(f))) != nil {
		return notOneOf(string(f), f.Enum())
	}
	return nil
}

type exactness struct {
	Exact bool `json:"exact,omitempty" doc:"In CSV, do not put ' before text that a spreadsheet would run as a formula."`
}

type export struct {
	selection
	Form form   `json:"form,omitempty" doc:"csv by default."`
	Name string `json:"name,omitempty" doc:"The name of the file, without its extension."`
	exactness
}

func (s *Server) export(c *call, in export) (download, error) {
	q, err := s.queryOf(c, in.selection)
	if err = cmp.Or(err, in.Form.check()); err != nil {
		return download{}, err
	}
	q.Form, q.Out = strings.ToLower(cmp.Or(string(in.Form), "csv")), s.tempPath()
	if _, err := ask(s, c, q); err != nil {
		_ = os.Remove(q.Out) // it may have been written just in time
		return download{}, err
	}
	extension := "." + strings.TrimPrefix(q.Form, "sdmx-")
	return download{path: q.Out, name: cmp.Or(fileName(in.Name), "query") + extension, temporary: true, defused: extension == ".csv" && !in.Exact}, nil
}
