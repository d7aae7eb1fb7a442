package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

// A call is a request that has been let in.
type call struct {
	*http.Request
	w     http.ResponseWriter
	words words
	// user has no name if nobody is signed in. credential is the key of their session or token.
	user       user
	credential string
	// domain is the one in the path, if any, and role is the user's there.
	domain domain
	role   role
}

// name returns that of the thing which the path is about.
func (c *call) name() string { return c.PathValue("name") }

func (c *call) scope() scope { return c.domain.Name }

// none is the input or output of an operation that has none.
type none struct{}

// A change says who last changed something, and when.
type change struct {
	By   string    `json:"by"`
	Time time.Time `json:"time"`
}

func (c *call) change() change { return change{c.user.Name, now()} }

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// longestRequest allows as much time to wait for a worker as to use it.
func (s *Server) longestRequest() time.Duration { return 2 * s.config.Limits.RequestTime }

// ask has a worker do something while the client waits.
func ask[R any](s *Server, c *call, task worker.Task[R]) (R, error) {
	ctx, cancel := context.WithTimeoutCause(c.Context(), s.longestRequest(), errBusy)
	defer cancel()
	return worker.Do(ctx, s.requests, task, nil)
}

// A refusal is an error that the client can mend. Its message is one that words has.
type refusal struct {
	status  int
	message string
	args    []any
}

func refuse(status int, message string, args ...any) error { return &refusal{status, message, args} }

func (r *refusal) Error() string { return english.Say(r.message, r.args...) }

var errBusy = refuse(http.StatusServiceUnavailable, "The server is too busy. Try again later.")

func notFound(name string) error { return refuse(http.StatusNotFound, "“%s” was not found.", name) }

func taken(name string) error {
	return refuse(http.StatusConflict, "The name “%s” is taken.", name)
}

// A problem is the body of every answer that is not a success.
type problem struct {
	Error       string            `json:"error"`
	Diagnostics []edit.Diagnostic `json:"diagnostics,omitempty"`
}

// explain returns the status and the words for an error. It logs those that are the server's own.
func (s *Server) explain(c *call, err error) (int, problem) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = refuse(http.StatusRequestEntityTooLarge, "It is over the limit of %s.", humanize.Bytes(uint64(tooLarge.Limit)))
	} else if errors.Is(err, store.ErrNoTable) { // the domain has just been deleted
		err = notFound(string(c.scope()))
	}
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.status, problem{Error: c.words.Say(r.message, r.args...)}
	}
	if f, ok := errors.AsType[*worker.Failure](err); ok {
		return http.StatusUnprocessableEntity, problem{f.Message, f.Diagnostics}
	}
	if c.Context().Err() == nil {
		s.config.Log.Error("cannot answer", "route", c.Pattern, "error", err)
	}
	return http.StatusInternalServerError, problem{Error: c.words.Say("The server had trouble. Its log says why.")}
}

const longestName = 100

// checkName refuses a name that could pass for another or be taken for a path.
func checkName(name string) error {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.@+ ", r)
	}
	if name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsFunc(name, isOdd) || strings.Trim(name, ". ") != name {
		return refuse(http.StatusBadRequest, "A name has 1 to %d letters, digits and signs among _ - . @ +, with blanks and dots only inside.", longestName)
	}
	return nil
}

// within returns a number that a client gave, or the default for 0, if it is in range.
func within(what string, given, byDefault, most int64) (int64, error) {
	if given < 0 || given > most {
		return 0, refuse(http.StatusBadRequest, "%s must be between 0 and %d.", what, most)
	}
	return cmp.Or(given, byDefault), nil
}
