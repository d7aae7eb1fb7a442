package server

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"slices"

	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

// arguments is what a program is given.
type arguments struct {
	Inputs       map[string]string  `json:"inputs,omitempty" doc:"The dataset for each input. One that is left out takes the lookup of its name."`
	Parameters   map[string]*scalar `json:"parameters,omitempty"`
	ParameterSet string             `json:"parameterSet,omitempty" doc:"The set that gives the other parameters; by default the first."`
}

// A scalar is the text of a parameter's value. In JSON it may also be a number or a boolean.
type scalar string

// Types lists what it may be in JSON.
func (scalar) Types() []string { return []string{"string", "number", "boolean"} }

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '[', '{':
		return refuse(http.StatusBadRequest, "A parameter is a string, a number, a boolean or null.")
	}
	*s = scalar(data)
	return nil
}

// An order is a run with all that it reads, as that is at one moment.
// Later changes to the domain make no difference to it.
type order struct {
	Program      program            `json:"program"`
	Inputs       map[string]dataset `json:"inputs"`
	Lookups      map[string]dataset `json:"lookups"`
	Parameters   map[string]*scalar `json:"parameters,omitempty"`
	ParameterSet string             `json:"parameterSet,omitempty"`
}

func findOrder(tx *store.Tx, in scope, ref programRef, a arguments) (order, error) {
	p, err := findProgram(tx, in, ref)
	o := order{p, map[string]dataset{}, map[string]dataset{}, a.Parameters, a.ParameterSet}
	for input, name := range a.Inputs {
		d, missing := need(tx, in.datasets(), name)
		o.Inputs[input], err = d, cmp.Or(err, missing)
	}
	for key, d := range in.datasets().All(tx) {
		if d.Lookup {
			o.Lookups[key] = d
		}
	}
	return o, err
}

// files returns the IDs of those that it may read.
func (o order) files() []string {
	ids := slices.Collect(maps.Values(o.Program.Revisions))
	for _, datasets := range []map[string]dataset{o.Inputs, o.Lookups} {
		for _, d := range datasets {
			ids = append(ids, d.Revision)
		}
	}
	return ids
}

func (s *Server) runOf(in scope, o order) worker.Run {
	data := func(d dataset) worker.Data { return s.dataOf(in, d) }
	return worker.Run{
		Program: s.programOf(in, o.Program), Inputs: mapValues(o.Inputs, data), Lookups: mapValues(o.Lookups, data),
		Parameters: mapValues(o.Parameters, func(v *scalar) *string { return (*string)(v) }), ParameterSet: o.ParameterSet,
		Cache: s.path(in, "cache"), MaxUnpacked: s.config.Limits.unpacked(),
	}
}

func mapValues[A, B any](from map[string]A, convert func(A) B) map[string]B {
	to := make(map[string]B, len(from))
	for key, value := range from {
		to[key] = convert(value)
	}
	return to
}

type validation struct {
	fileBody
	choice
	Input string `json:"input,omitempty" doc:"The input that takes the file; by default the one that has no dataset or lookup."`
	arguments
	Layout   layout `json:"layout,omitempty" doc:"Options of LAYOUT for the file."`
	Findings *int64 `json:"findings,omitempty" doc:"How many findings to give of each rule: 10 by default, and at most 1000."`
}

// validate runs a program on the body of the request, and keeps nothing.
func (s *Server) validate(c *call, in validation) (worker.Verdict, error) {
	findings, tooMany := within("findings", *cmp.Or(in.Findings, new(int64(10))), 0, 1000)
	o, err := read(s, func(tx *store.Tx) (order, error) {
		return findOrder(tx, c.scope(), programRef{c.name(), in.Program}, in.arguments)
	})
	if err := cmp.Or(err, tooMany, in.Layout.check()); err != nil {
		return worker.Verdict{}, err
	}
	path, _, err := s.spool(c.Body)
	if err != nil {
		return worker.Verdict{}, err
	}
	defer os.Remove(path)
	run := s.runOf(c.scope(), o)
	run.Inputs[in.Input] = worker.Data{Path: path, Layout: in.Layout}
	return ask(s, c, worker.Validate{Run: run, Findings: int(findings)})
}
