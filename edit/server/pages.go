package server

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/editgo/edit-go/edit"
)

// Pages only read. Their forms change things through the JSON API, by assets/forms.js.
//
//go:embed pages/*.html assets
var embedded embed.FS

// templates has a set for each language that has been asked for.
var templates sync.Map

func (w words) templates() *template.Template {
	if set, ok := templates.Load(w); ok {
		return set.(*template.Template)
	}
	printer := message.NewPrinter(language.Make(w.Lang))
	set := template.Must(template.New("").Funcs(template.FuncMap{
		"t":         w.Say,
		"number":    printer.Sprint,
		"size":      w.size,
		"segment":   url.PathEscape,
		"join":      strings.Join,
		"fold":      strings.EqualFold,
		"forms":     edit.Forms,
		"roles":     anyone.Enum,
		"languages": func() []string { return languages[:] },
		"list":      func(items ...any) []any { return items },
		"extension": func(name string) string { return strings.ToUpper(strings.TrimPrefix(path.Ext(name), ".")) },
		"took":      func(from, to time.Time) string { return printer.Sprintf("%.1f s", to.Sub(from).Seconds()) },
	}).ParseFS(embedded, "pages/*.html"))
	templates.Store(w, set)
	return set
}

func (w words) size(bytes int64) string {
	return strings.NewReplacer(".", w.Say("."), "B", w.Say("B")).Replace(humanize.Bytes(uint64(bytes)))
}

// A view is what a template is given.
type view struct {
	Data       any
	Base, Lang string
	// Here is the domain's path, from Base, and Section the part of the path that follows it.
	Here, Section string
	User          user
	Domain        domain
	// Programs and Manages say whether the user has the roles of programmer and administrator in it.
	Programs, Manages bool
	Limits            Limits
}

// page makes a route that shows what a method of the service gives. Its input comes from the query.
func page[In, Out any](path string, needs role, name string, find func(*Server, *call, In) (Out, error)) route {
	return route{method: http.MethodGet, path: path, needs: needs, serve: func(s *Server, c *call) error {
		var in In
		if err := decodeQuery(c.URL.RawQuery, &in); err != nil {
			return err
		}
		data, err := find(s, c, in)
		if err != nil {
			return err
		}
		return s.render(c, http.StatusOK, name, data)
	}}
}

func (s *Server) render(c *call, status int, name string, data any) error {
	v := view{
		Data: data, Base: s.public.Path + "/", Lang: c.words.Lang, Here: "domains/" + string(c.scope()), User: c.user, Domain: c.domain,
		Programs: c.may(asProgrammer), Manages: c.may(asAdministrator), Limits: s.config.Limits,
	}
	v.Section, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(c.URL.Path, v.Base), v.Here+"/"), "/")
	var text bytes.Buffer
	if err := c.words.templates().ExecuteTemplate(&text, name, v); err != nil {
		return err
	}
	c.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	c.w.WriteHeader(status)
	_, _ = text.WriteTo(c.w) // the client has gone
	return nil
}

func (s *Server) failPage(c *call, status int, p problem) {
	if status == http.StatusUnauthorized {
		next := strings.TrimPrefix(c.URL.RequestURI(), s.public.Path+"/")
		http.Redirect(c.w, c.Request, s.public.Path+"/login?next="+url.QueryEscape(next), http.StatusSeeOther)
	} else if s.render(c, status, "problem", p) != nil {
		http.Error(c.w, p.Error, status)
	}
}

// assetTypes does not leave it to the system, since Windows may call a script text/plain.
var assetTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func (s *Server) serveAsset(c *call) error {
	content, err := fs.ReadFile(embedded, "assets/"+c.name())
	if err != nil {
		return notFound(c.name())
	}
	c.w.Header().Set("Content-Type", assetTypes[path.Ext(c.name())])
	c.w.Header().Set("Cache-Control", "no-cache")
	c.w.Header().Set("ETag", `"`+digest(string(content))[:16]+`"`)
	http.ServeContent(c.w, c.Request, "", time.Time{}, bytes.NewReader(content))
	return nil
}
