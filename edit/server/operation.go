package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/editgo/edit-go/edit/server/internal/openapi"
)

const apiPrefix = "/api/v1"

// A route is one line of the table that gives the router, the roles and the OpenAPI description.
type route struct {
	method, path string
	needs        role
	serve        func(*Server, *call) error
	// operation describes it, if it is part of the JSON API.
	operation *openapi.Operation
}

// An input that embeds fileBody comes from the query, since the body is a data file.
type fileBody struct{}

func (fileBody) takesFile() {}

// The most bytes in a JSON body. That of a programmer may hold a definition.
const (
	maxJSON       = 256_000
	maxDefinition = 16_000_000
)

// op makes a route of the API from a method of the service, whose types say what it takes and gives.
func op[In, Out any](pattern string, needs role, id, summary string, do func(*Server, *call, In) (Out, error)) route {
	method, path, _ := strings.Cut(pattern, " ")
	o := &openapi.Operation{Method: method, Path: path, ID: id, Summary: summary, Role: needs.String(), Public: needs == anyone}
	_, o.TakesFile = any(*new(In)).(interface{ takesFile() })
	switch in := reflect.TypeFor[In](); {
	case in == reflect.TypeFor[none]():
	case o.TakesFile || method == http.MethodGet:
		o.Query = in
	default:
		o.Body = in
	}
	switch any(*new(Out)).(type) {
	case none:
	case download:
		o.GivesFile = true
	default:
		o.Result = reflect.TypeFor[Out]()
	}
	return route{method, apiPrefix + path, needs, func(s *Server, c *call) error {
		var in In
		if err := s.decode(c, o, needs, &in); err != nil {
			return err
		}
		out, err := do(s, c, in)
		if err != nil {
			if o.TakesFile && c.Header.Get("Expect") == "" {
				_, _ = io.Copy(io.Discard, c.Body) // a client that is still sending may see only a broken connection
			}
			return err
		}
		return c.answer(out)
	}, o}
}

func (s *Server) decode(c *call, o *openapi.Operation, needs role, in any) error {
	limit := int64(maxJSON)
	if o.TakesFile {
		limit = s.config.Limits.Upload
	} else if needs == asProgrammer {
		limit = maxDefinition
	}
	if c.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	c.Body = http.MaxBytesReader(c.w, c.Body, limit)
	if o.TakesFile && strings.HasPrefix(c.Header.Get("Content-Type"), "multipart/") {
		return refuse(http.StatusUnsupportedMediaType, "Send the file itself as the body, not a form.")
	}
	if o.Body != nil { // a client that stalls must not keep its connection
		control := http.NewResponseController(c.w)
		_ = control.SetReadDeadline(time.Now().Add(2 * time.Minute))
		defer func() { _ = control.SetReadDeadline(time.Time{}) }()
		return decodeJSON(c.Body, in)
	}
	return decodeQuery(c.URL.RawQuery, in)
}

func decodeJSON(body io.Reader, in any) error {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(in)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if _, refused := errors.AsType[*refusal](err); err == nil || tooLarge || refused {
		return err
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return malformed(cmp.Or(mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:], "the body") + " cannot be this " + mismatch.Value)
	}
	return malformed(strings.TrimPrefix(err.Error(), "json: "))
}

func malformed(why string) error {
	return refuse(http.StatusBadRequest, "The request is malformed: %s.", why)
}

// decodeQuery fills in a struct by its JSON names. The entries of a map are written name[key]=value.
func decodeQuery(raw string, in any) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return malformed(err.Error())
	} else if len(query) == 0 {
		return nil
	}
	fields, object := openapi.Fields(reflect.TypeOf(in).Elem()), map[string]any{}
	for parameter := range query {
		name, key, isEntry := strings.Cut(strings.TrimSuffix(parameter, "]"), "[")
		i := slices.IndexFunc(fields, func(f openapi.Field) bool { return f.Name == name })
		switch text := query.Get(parameter); {
		case i < 0 || isEntry != (fields[i].Type.Kind() == reflect.Map):
			return malformed("unknown parameter " + strconv.Quote(parameter))
		case isEntry:
			if object[name] == nil {
				object[name] = map[string]string{}
			}
			object[name].(map[string]string)[key] = text
		case fields[i].Type.Kind() != reflect.String && json.Valid([]byte(text)):
			object[name] = json.RawMessage(text)
		default:
			object[name] = text
		}
	}
	text, err := json.Marshal(object)
	return cmp.Or(err, decodeJSON(strings.NewReader(string(text)), in))
}

func (c *call) answer(out any) error {
	switch out := out.(type) {
	case none:
		c.w.WriteHeader(http.StatusNoContent)
		return nil
	case download:
		return out.send(c)
	}
	return c.sendJSON(http.StatusOK, out)
}

func (c *call) sendJSON(status int, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		c.w.Header().Set("Content-Type", "application/json")
		c.w.WriteHeader(status)
		_, _ = c.w.Write(append(text, '\n')) // the client has gone
	}
	return err
}

func newCall(w http.ResponseWriter, r *http.Request) *call {
	return &call{Request: r.WithContext(r.Context()), w: w, words: wordsFor(r)}
}

// fail answers with an error: as JSON in the API, and otherwise as a page.
func (s *Server) fail(c *call, err error) {
	status, p := s.explain(c, err)
	if !strings.HasPrefix(c.URL.Path, s.public.Path+"/api/") {
		s.failPage(c, status, p)
		return
	}
	if status == http.StatusUnauthorized {
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = c.sendJSON(status, p)
}

func (s *Server) newHandler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range routes() {
		mux.HandleFunc(r.method+" "+s.public.Path+r.path, func(w http.ResponseWriter, request *http.Request) {
			c := newCall(w, request)
			err := s.admit(c, r.needs)
			if err == nil {
				err = r.serve(s, c)
			}
			if err != nil {
				s.fail(c, err)
			}
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if s.public.Path != "" && r.URL.Path == s.public.Path {
			http.Redirect(w, r, s.public.Path+"/", http.StatusSeeOther)
			return
		}
		s.fail(newCall(w, r), notFound(r.Method+" "+r.URL.Path))
	})
	return s.guard(mux)
}
