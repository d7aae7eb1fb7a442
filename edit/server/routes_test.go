package server

import (
	"cmp"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
	"github.com/editgo/edit-go/edit/server/internal/store"
)

// expectedRole is the rule on who may do what, stated apart from the table of routes so that it can check that.
func expectedRole(r route) role {
	path, changes := strings.TrimPrefix(r.path, apiPrefix), r.method != http.MethodGet
	inside, inDomain := strings.CutPrefix(path, "/domains/{domain}/")
	area, _, _ := strings.Cut(strings.TrimPrefix(inside, "/"), "/")
	switch {
	case inDomain && area == "members":
		return asAdministrator
	case inDomain && changes && (area == "definitions" || area == "lookups" || area == "inbox") && !strings.HasSuffix(path, "/validate"):
		return asProgrammer
	case inDomain:
		return asUser
	case area == "users" || area == "groups" || area == "administration" || area == "domains" && changes:
		return serverAdministrator
	case area == "login" || area == "setup" || area == "oidc" || area == "assets" || area == "openapi.json" || area == "session" && r.method == http.MethodPost:
		return anyone
	}
	return signedIn
}

// An office has the domain "home", in which a user has each role, and "away", in which the same users have none.
type office struct {
	*site
	root *client
}

// The things that only "away" has. Nothing that is asked of "home" may show the mark.
const (
	mark    = "Confidential"
	awayJob = "1000000"
)

var userWith = map[role]string{signedIn: "outsider", asUser: "clerk", asProgrammer: "coder", asAdministrator: "chief", serverAdministrator: "root"}

func newOffice(t *testing.T) office {
	s := newSite(t, Config{})
	o := office{s, s.as("root")}
	for _, name := range userWith {
		s.as(name)
	}
	o.root.shop("home")
	away := o.root.shop("away")
	away.ok("PUT members/users/outsider", object{"role": "administrator"})
	away.ok("PUT lookups/theirs", "NAME,SALES\n"+mark+",-1\n")
	away.ok("PUT definitions/theirs.edit", object{"text": shopRules + " // " + mark})
	away.ok("PUT inbox/routes/theirs", object{"dataset": "A_B_C", "definition": "theirs.edit"})
	away.ok("POST jobs", object{"definition": "theirs.edit", "inputs": object{"data": "theirs"}, "wait": 60})
	require.NoError(t, s.db.Update(func(tx *store.Tx) error { // a number that "home" will not reach
		j, _ := scope("away").jobs().Get(tx, store.Key(1))
		j.ID = 1_000_000
		scope("away").jobs().Put(tx, store.Key(j.ID), j)
		return os.CopyFS(s.jobDir("away", j.ID), os.DirFS(s.jobDir("away", 1)))
	}))
	for in, id := range map[scope]string{"home": "ours", "away": "theirs"} {
		require.NoError(t, os.MkdirAll(s.path(in, "inbox", "accepted", id), 0o700))
		require.NoError(t, os.WriteFile(s.path(in, "inbox", "accepted", id, inbox.HTMLFile), []byte(id), 0o600))
	}
	o.root.in("home").ok("PUT members/users/clerk", object{"role": "user"})
	o.root.in("home").ok("PUT members/users/chief", object{"role": "administrator"})
	o.root.ok("POST /groups", object{"name": "coders", "members": []string{"coder"}})
	o.root.in("home").ok("PUT members/groups/coders", object{"role": "programmer"})
	return o
}

func (o office) clientWith(r role) *client {
	if r == anyone {
		return &client{t: o.t, url: o.url}
	}
	return o.as(userWith[r])
}

// A trial is a request on a route, less its domain.
type trial struct {
	name, id, query string
	body            any
	used            bool
}

func (tr trial) line(r route, domain string) string {
	path := strings.NewReplacer("{domain}", domain, "{name}", tr.name, "{user}", tr.name, "{group}", tr.name, "{id}", tr.id, "{kind}", "html", "{$}", "").Replace(r.path)
	return r.method + " /" + path + tr.query
}

// prepare makes what a route acts on, for a client, and returns a request that would succeed.
func (o office) prepare(r route, by role) trial {
	home, id := o.root.in("home"), ""
	if r.operation != nil {
		id = r.operation.ID
	}
	ensure := func(line string, body any) { home.do(line, body) } // it may be there already
	withPassword := func(name string) {
		hash, _ := hashPassword(password)
		_, _ = amend(o.Server, accounts, name, func(_ *store.Tx, a *account) error { a.Password = hash; return nil })
	}
	own := o.clientWith(max(by, asUser)).in("home")
	switch has := func(part string) bool { return strings.Contains(r.path, part) }; {
	case id == "setUp" || r.path == "/setup":
		ensure("DELETE /users/new", nil)
		secret := strings.TrimPrefix(o.Invite(), "/setup?secret=")
		return trial{query: "?secret=" + secret, body: object{"secret": secret, "name": "new", "password": password}}
	case id == "signIn":
		withPassword("clerk")
		return trial{body: object{"name": "clerk", "password": password}}
	case id == "changePassword":
		withPassword(userWith[by])
		return trial{body: object{"old": password, "new": password}}
	case id == "createToken":
		return trial{body: object{"name": "new"}}
	case id == "deleteToken":
		o.clientWith(by).do("POST /me/tokens", object{"name": "old"})
		return trial{name: "old"}
	case id == "createUser" || id == "createGroup" || id == "createDomain":
		ensure("DELETE "+strings.TrimPrefix(r.path, apiPrefix)+"/new", nil)
		return trial{body: map[string]object{
			"createUser": {"name": "new", "password": password}, "createGroup": {"name": "new", "members": []string{}}, "createDomain": {"name": "new"},
		}[id]}
	case has("/members/"), has("/users/"), has("/groups/"):
		o.as("spare")
		ensure("POST /groups", object{"name": "spare", "members": []string{}})
		grant := object{"role": "user"}
		return trial{name: "spare", body: map[string]object{
			"changeUser": {"disabled": false}, "changeGroup": {"members": []string{"spare"}}, "grantUser": grant, "grantGroup": grant,
		}[id]}
	case has("/assets/"):
		return trial{name: "site.css"}
	case has("/lookups/"):
		return trial{name: "codes", query: "?replace=true", body: shopData}
	case has("/datasets/"):
		ensure("PUT datasets/spare", shopData)
		if id == "uploadDataset" {
			return trial{name: "spare", query: "?replace=true", body: shopData}
		}
		return trial{name: "spare", body: object{}}
	case id == "query":
		return trial{body: object{"sql": "SELECT * FROM shops"}}
	case id == "export" || has("/query"):
		return trial{query: "?sql=SELECT+*+FROM+shops"}
	case has("/definitions/"):
		ensure("PUT definitions/spare.edit", object{"text": shopRules})
		return map[string]trial{
			"validate": {body: shopData}, "uploadDefinition": {query: "?replace=true", body: shopRules},
			"saveDefinition": {body: object{"text": shopRules}}, "checkDraft": {body: object{"text": shopRules}},
		}[id].named("spare.edit")
	case id == "createJob":
		return trial{body: shopJob("shop.edit", 60)}
	case id == "cancelJob":
		slow, _ := gate(o.t)
		ensure("PUT definitions/slow.edit", object{"text": slow})
		return trial{id: own.ok("POST jobs", shopJob("slow.edit", 0)).get("id")}
	case has("/jobs/"):
		return trial{id: own.ok("POST jobs", shopJob("shop.edit", 60)).get("id"), name: "errors", body: object{"dataset": "kept", "replace": true}}
	case has("/inbox/"):
		body := object{"dataset": "A_B_C", "definition": "shop.edit"}
		ensure("PUT inbox/routes/ours", body)
		return trial{name: "ours", body: body}
	}
	return trial{}
}

func (tr trial) named(name string) trial {
	tr.name = name
	return tr
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	o := newOffice(t)
	fitsSchema := schemaChecker(t, o.root.ok("GET /openapi.json", nil).text)
	for _, r := range routes() {
		needed := expectedRole(r)
		require.Equal(t, needed, r.needs, "%s %s", r.method, r.path)
		inDomain := strings.Contains(r.path, "{domain}")
		tr := o.prepare(r, needed)
		for held := anyone; held <= serverAdministrator; held++ {
			domain := "home"
			if held >= needed && r.method != http.MethodGet && tr.used {
				tr = o.prepare(r, held)
			}
			if r.operation != nil && r.operation.ID == "deleteDomain" && held >= needed {
				o.root.shop("spare")
				domain = "spare"
			}
			c, line := o.clientWith(held), tr.line(r, domain)
			what := line + " as " + held.String()

			if inDomain && asUser <= held && held <= asAdministrator {
				assert.Equal(t, 404, c.do(tr.line(r, "away"), tr.body).status, "%s, in another domain", what)
			}
			a := c.do(line, tr.body)
			tr.used = held >= needed
			switch {
			case held >= needed && strings.HasPrefix(r.path, "/oidc/"):
				assert.Equal(t, 404, a.status, "%s, which is not set up", what)
			case held >= needed:
				assert.Contains(t, []int{200, 204}, a.status, "%s: %s", what, a.text)
			case held == anyone && r.operation == nil:
				assert.True(t, a.status == 303 && strings.HasPrefix(a.header.Get("Location"), "/login?"), what)
			case held == anyone:
				assert.Equal(t, 401, a.status, what)
			case held == signedIn && inDomain:
				assert.Equal(t, 404, a.status, what)
			default:
				assert.Equal(t, 403, a.status, what)
			}
			assert.NotContains(t, a.text, mark, what)
			assert.NotContains(t, a.text, o.config.Dir, what)
			if r.operation != nil {
				assert.NoError(t, fitsSchema(r, a), what)
			}
		}
	}
}

func TestEveryRouteWithAnotherDomainsThings(t *testing.T) {
	o := newOffice(t)
	for _, r := range routes() {
		creates := r.method == http.MethodPut && !strings.HasSuffix(r.path, "/reading") || r.operation != nil && r.operation.ID == "checkDraft"
		if !strings.Contains(r.path, "{domain}") || !strings.Contains(r.path, "{name}") && !strings.Contains(r.path, "{id}") || creates {
			continue
		}
		tr := o.prepare(r, asAdministrator)
		if tr.id != "" {
			tr.id = awayJob
		} else if tr.name = "theirs"; strings.Contains(r.path, "/definitions/") {
			tr.name += ".edit"
		}
		for _, name := range []string{tr.name, "..%2F..%2Faway%2F" + tr.name, "..%2F..%2F..%2Faway%2Finbox%2Faccepted%2Ftheirs"} {
			for _, held := range []role{asAdministrator, serverAdministrator} {
				line := tr.named(name).line(r, "home")
				assert.Equal(t, 404, o.clientWith(held).do(line, tr.body).status, line)
			}
		}
	}

	chief := o.clientWith(asAdministrator).in("home")
	chief.refused(404, "POST jobs", object{"definition": "theirs.edit"})
	chief.refused(404, "POST jobs", object{"definition": "shop.edit", "inputs": object{"data": "theirs"}})
	chief.refused(404, "POST definitions/shop.edit/validate?inputs[data]=theirs", shopData)
	chief.refused(404, "PUT definitions/mine.edit", object{"text": "", "uses": []string{"theirs.edit"}})
	chief.refused(404, "POST definitions/mine.edit/analysis", object{"text": "", "uses": []string{"theirs.edit"}})
	chief.refused(404, "PUT inbox/routes/mine", object{"dataset": "A_B_C", "definition": "theirs.edit"})
	chief.refused(422, "POST query", object{"sql": "SELECT * FROM theirs"})
	chief.refused(422, "GET export?sql=SELECT+*+FROM+away.theirs", nil)
	chief.ok("PUT datasets/shops/reading", object{"format": "theirs.edit/shops"})
	chief.refused(404, "GET datasets/shops/rows", nil)
	chief.ok("PUT definitions/lookup.edit", object{"text": strings.ReplaceAll(shopRules, "data", "theirs")})
	assert.Equal(t, "no data is given for the input theirs", chief.ok("POST jobs", object{"definition": "lookup.edit", "wait": 60}).get("error"))

	chief.ok("PUT datasets/theirs", shopData)
	assert.Contains(t, o.root.in("away").ok("GET datasets/theirs/file", nil).text, mark)
	assert.JSONEq(t, `[{"name": "home", "role": "administrator"}]`, chief.ok("GET /domains", nil).text)
}

func TestUsersLeaveLookupsAndOthersJobsAlone(t *testing.T) {
	o := newOffice(t)
	clerk, coder := o.clientWith(asUser).in("home"), o.clientWith(asProgrammer).in("home")
	coder.ok("PUT lookups/codes", shopData)
	id := coder.ok("POST jobs", shopJob("shop.edit", 60)).get("id")
	clerk.refused(403, "PUT datasets/CODES?replace=true", shopData)
	clerk.refused(403, "PUT datasets/codes/reading", object{"layout": object{"missing": "Acme"}})
	clerk.refused(403, "DELETE datasets/codes", nil)
	clerk.refused(403, "POST jobs/"+id+"/results/errors/keep", object{"dataset": "codes", "replace": true})
	clerk.refused(403, "POST jobs/"+id+"/cancel", nil)
	clerk.refused(403, "DELETE jobs/"+id, nil)
	coder.ok("DELETE jobs/"+clerk.ok("POST jobs", shopJob("shop.edit", 60)).get("id"), nil)
	assert.Equal(t, "true", coder.ok("PUT datasets/codes?replace=true", shopData).get("lookup"))
}

// schemaChecker returns a function that holds an answer to what an OpenAPI description says of it.
func schemaChecker(t *testing.T, description string) func(route, answer) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(description))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:api", document))
	return func(r route, a answer) error {
		if a.status == http.StatusNoContent || a.status == http.StatusOK && r.operation.GivesFile {
			return nil
		}
		status := map[bool]string{true: "200", false: "default"}[a.status == http.StatusOK]
		path := strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(r.operation.Path)
		schema, err := compiler.Compile("urn:api#/paths/" + path + "/" + strings.ToLower(r.method) + "/responses/" + status + "/content/application~1json/schema")
		if err != nil {
			return err
		}
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(a.text))
		return cmp.Or(err, schema.Validate(value))
	}
}
