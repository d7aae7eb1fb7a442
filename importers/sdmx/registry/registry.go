// Package registry fetches structures from an SDMX REST service, of version 1 or 2 of the API.
package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/editgo/edit-go/importers/remote"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sdmx/structure"
)

// types lists what can be fetched, in the order in which a reference with no type is looked for.
var types = []string{"dataflow", "datastructure", "codelist"}

// A Client asks one service.
type Client struct {
	// URL is the service's entry point.
	URL string
	// API is 1 or 2, or 0 to try both.
	API int
	// Timeout limits each request, and is 2 minutes if 0.
	Timeout time.Duration
	// Pause is the wait before the first retry, and is 1 second if 0. It doubles each time.
	Pause time.Duration
}

// Fetch returns a "dataflow", "datastructure" or "codelist", or for "" the first
// of those, with all that it refers to and, where the service gives them, its constraints.
func (c *Client) Fetch(ctx context.Context, kind string, r sdmx.Reference) (*structure.Set, error) {
	base, err := url.Parse(c.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the registry %q is no http or https URL", remote.Redacted(c.URL))
	}
	kinds, apis := types, []int{1, 2}
	if kind != "" {
		if kinds = []string{kind}; !slices.Contains(types, kind) {
			return nil, fmt.Errorf("the type of an artefact is one of %s, not %q", strings.Join(types, ", "), kind)
		}
	}
	if c.API != 0 {
		if apis = []int{c.API}; c.API != 1 && c.API != 2 {
			return nil, fmt.Errorf("the version of the API is 1 or 2, not %d", c.API)
		}
	}
	var answers []string
	for _, api := range apis {
		for _, kind := range kinds {
			q := query{base, api, kind, r}
			set, err := c.fetch(ctx, q)
			if err == nil {
				return set, nil
			}
			if err = fmt.Errorf("%s: %w", remote.Redacted(q.url("")), err); !isRefusal(err, leaveOtherQueries...) {
				return nil, err
			}
			answers = append(answers, err.Error())
		}
	}
	return nil, fmt.Errorf("the registry has no %s, or this is not its URL:\n  %s", r, strings.Join(answers, "\n  "))
}

var (
	// After these, the artefact may yet be there as another type or in the other API.
	leaveOtherQueries = []int{
		http.StatusNoContent, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable,
		http.StatusUnprocessableEntity, http.StatusNotImplemented,
	}
	// After these, the service may yet give it with fewer of its relatives.
	leaveSimplerQuery = []int{
		http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusNotImplemented,
	}
)

func isRefusal(err error, statuses ...int) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, refused.status)
}

// A query asks for one artefact in one version of the API.
type query struct {
	base *url.URL
	api  int
	kind string
	sdmx.Reference
}

func (q query) url(references string) string {
	u := q.base.JoinPath(q.kind, q.Agency, q.ID, cmp.Or(q.Version, "latest"))
	if q.api == 2 {
		u = q.base.JoinPath("structure", q.kind, q.Agency, q.ID, cmp.Or(q.Version, "~"))
	}
	if references != "" {
		u.RawQuery = strings.TrimPrefix(u.RawQuery+"&references="+references, "&")
	}
	return u.String()
}

func (q query) mediaTypes() []string {
	const xml = "application/vnd.sdmx.structure+xml;version="
	if q.api == 2 {
		return []string{xml + "3.0.0", xml + "2.1", "application/xml"}
	}
	return []string{xml + "2.1", "application/xml"}
}

func (c *Client) fetch(ctx context.Context, q query) (*structure.Set, error) {
	// A constraint refers to what it constrains, so "descendants" does not bring it. Some services refuse "all".
	var unasked []query
	references := "all"
	if q.kind == "codelist" {
		references = "none"
	}
	body, err := c.negotiate(ctx, q.url(references), q.mediaTypes())
	if references == "all" && isRefusal(err, leaveSimplerQuery...) {
		body, err = c.negotiate(ctx, q.url("descendants"), q.mediaTypes())
		unasked = append(unasked, q)
	}
	if err != nil {
		return nil, err
	}
	set := new(structure.Set)
	if err := set.Read(bytes.NewReader(body)); err != nil {
		return nil, fmt.Errorf("the answer cannot be read: %w", err)
	}
	if !set.Keep(q.kind, q.Reference) {
		return nil, &refusal{status: http.StatusNotFound, text: "the answer does not hold it"}
	}
	if q.kind == "dataflow" && len(set.Structures) > 0 { // even "all" brings no parent of a child
		unasked = append(unasked, query{q.base, q.api, "datastructure", set.Structures[0].Reference})
	}
	for _, constrained := range unasked {
		if err := c.addConstraints(ctx, set, constrained); err != nil {
			return nil, fmt.Errorf("the constraints of %s: %w", constrained.Reference, err)
		}
	}
	set.Keep(q.kind, q.Reference)
	return set, nil
}

// addConstraints adds those that are attached to one artefact, or notes that the service does not give them.
func (c *Client) addConstraints(ctx context.Context, set *structure.Set, q query) error {
	kind := "contentconstraint"
	if q.api == 2 {
		kind = "dataconstraint"
	}
	body, err := c.negotiate(ctx, q.url(kind), q.mediaTypes())
	if isRefusal(err, slices.Concat(leaveOtherQueries, leaveSimplerQuery)...) {
		set.MayLackConstraints = true
		return nil
	} else if err != nil {
		return err
	}
	return set.Read(bytes.NewReader(body))
}

// negotiate asks for each media type until one is offered.
func (c *Client) negotiate(ctx context.Context, url string, mediaTypes []string) (body []byte, err error) {
	for _, mediaType := range mediaTypes {
		if body, err = c.persist(ctx, url, mediaType); !isRefusal(err, http.StatusNotAcceptable) {
			break
		}
	}
	return body, err
}
