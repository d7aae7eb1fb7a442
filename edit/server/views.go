package server

import (
	"cmp"
	"errors"
	"slices"

	"github.com/editgo/edit-go/edit/server/internal/worker"
)

type loginView struct {
	Next          string `json:"next"`
	OIDC, Managed bool   `json:"-"`
}

func (s *Server) loginPage(_ *call, v loginView) (_ loginView, err error) {
	v.OIDC = s.config.OIDC.Issuer != ""
	v.Managed, err = s.HasAdministrator()
	return v, err
}

type setupView struct {
	Secret string `json:"secret"`
}

func (s *Server) setupPage(_ *call, v setupView) (setupView, error) {
	return v, s.checkInvitation(v.Secret)
}

type administrationView struct {
	Users   []user
	Groups  []group
	Domains []domain
}

// Has reports whether a user is a member.
func (g group) Has(name string) bool { return slices.Contains(g.Members, name) }

func (s *Server) administrationPage(c *call, _ none) (v administrationView, err error) {
	var errs [3]error
	v.Users, errs[0] = s.listUsers(c, none{})
	v.Groups, errs[1] = s.listGroups(c, none{})
	v.Domains, errs[2] = list(s, domains)
	return v, cmp.Or(errs[:]...)
}

type membersView struct {
	members
	// Known has the names to suggest, for one who may see them all.
	Known administrationView
}

func (s *Server) membersPage(c *call, _ none) (v membersView, err error) {
	if v.members = c.domain.members; c.may(serverAdministrator) {
		v.Known, err = s.administrationPage(c, none{})
	}
	return v, err
}

// shown returns the words for a failure that belongs on a page, beside the form that can mend it.
func (s *Server) shown(c *call, err error) string {
	if err == nil {
		return ""
	}
	_, p := s.explain(c, err)
	return p.Error
}

// A tableView is one page of a query's rows.
type tableView struct {
	worker.Table
	SQL, Name, Problem string
	// First and Last count from 1. Previous and Next are offsets.
	First, Last, Previous, Next int64
}

func (s *Server) tablePage(c *call, in query) tableView {
	t, err := s.query(c, in)
	last := in.Offset + int64(len(t.Rows))
	return tableView{t, in.SQL, c.name(), s.shown(c, err), in.Offset + 1, last, max(in.Offset-defaultRows, 0), last}
}

type datasetView struct {
	Dataset dataset
	Table   tableView
}

func (s *Server) datasetPage(c *call, in window) (v datasetView, err error) {
	if v.Dataset, err = s.getDataset(c, none{}); err == nil {
		v.Table = s.tablePage(c, query{selectAll(v.Dataset.Name), in})
	}
	return v, err
}

type queryView struct {
	Datasets []dataset
	Table    tableView
}

func (s *Server) queryPage(c *call, in query) (v queryView, err error) {
	if in.SQL != "" {
		v.Table = s.tablePage(c, in)
	}
	v.Datasets, err = s.listDatasets(c, none{})
	return v, err
}

// programs returns the definitions that may hold one.
func (s *Server) programs(c *call) ([]definition, error) {
	all, err := s.listDefinitions(c, none{})
	return slices.DeleteFunc(all, func(d definition) bool { return !d.IsCompiled() }), err
}

type editorView struct {
	definitionText
	Others []definition
}

// IsUsed reports whether another definition is compiled with this one.
func (d definition) IsUsed(name string) bool { return slices.Contains(d.Uses, name) }

func (s *Server) editorPage(c *call, _ none) (v editorView, err error) {
	if v.definitionText, err = s.getDefinition(c, none{}); err == nil {
		v.Others, err = s.programs(c)
	}
	v.Others = slices.DeleteFunc(v.Others, func(d definition) bool { return d.Name == v.Name })
	return v, err
}

// A programView lets one choose a program, and then has what that must be given.
type programView struct {
	programRef
	Definitions []definition
	Analysis    worker.Analysis
	Problem     string
}

func (s *Server) chooseProgram(c *call, ref programRef) (v programView, err error) {
	v.programRef = ref
	if v.Definitions, err = s.programs(c); len(v.Definitions) == 1 {
		v.Definition = v.Definitions[0].Name
	}
	if v.Definition == "" {
		return v, err
	}
	a, failure := s.analyse(c, v.programRef)
	if v.Analysis, v.Problem = a, s.shown(c, failure); len(a.Programs) > 0 && !slices.Contains(a.Programs, v.Program) {
		v.Program = a.Programs[0]
	}
	return v, err
}

type runView struct {
	Choice   programView
	Datasets []dataset
}

func (s *Server) runPage(c *call, ref programRef) (runView, error) {
	chosen, err := s.chooseProgram(c, ref)
	datasets, unlisted := s.listDatasets(c, none{})
	return runView{chosen, datasets}, errors.Join(err, unlisted)
}

type jobsView struct {
	Jobs []job
	// Older is the ID before which the next page starts, if there may be one.
	Older  int64
	Active bool
}

func (s *Server) jobsPage(c *call, in jobWindow) (v jobsView, err error) {
	if v.Jobs, err = s.listJobs(c, in); len(v.Jobs) == defaultJobs {
		v.Older = v.Jobs[defaultJobs-1].ID
	}
	v.Active = slices.ContainsFunc(v.Jobs, func(j job) bool { return !j.State.HasEnded() })
	return v, err
}

type inboxPageView struct {
	inboxView
	Choice programView
}

func (s *Server) inboxPage(c *call, ref programRef) (v inboxPageView, err error) {
	if v.inboxView, err = s.getInbox(c, verdictWindow{}); err == nil && c.may(asProgrammer) {
		v.Choice, err = s.chooseProgram(c, ref)
	}
	return v, err
}
