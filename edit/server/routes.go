package server

import (
	"reflect"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/server/internal/openapi"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

// routes lists all that the server answers. A path with {domain} is for its members alone.
func routes() []route {
	type S = Server
	const d = " /domains/{domain}"
	return []route{
		op("GET /openapi.json", anyone, "describe", "Get this description", (*S).describe),
		op("POST /setup", anyone, "setUp", "Create an administrator with the one-time link's secret", (*S).setUp),
		op("POST /session", anyone, "signIn", "Sign in, and get a session cookie", (*S).signIn),
		op("DELETE /session", signedIn, "signOut", "End the session or token that this request has", (*S).signOut),
		op("GET /me", signedIn, "getMe", "Get the user who is signed in", (*S).me),
		op("PUT /me/password", signedIn, "changePassword", "Change one's password, which ends one's other sessions", (*S).changePassword),
		op("GET /me/tokens", signedIn, "listTokens", "List one's API tokens", (*S).listTokens),
		op("POST /me/tokens", signedIn, "createToken", "Create an API token", (*S).createToken),
		op("DELETE /me/tokens/{name}", signedIn, "deleteToken", "Revoke an API token", (*S).deleteToken),

		op("GET /users", serverAdministrator, "listUsers", "List the users", (*S).listUsers),
		op("POST /users", serverAdministrator, "createUser", "Create a local account", (*S).createUser),
		op("PATCH /users/{name}", serverAdministrator, "changeUser", "Change a user", (*S).changeUser),
		op("DELETE /users/{name}", serverAdministrator, "deleteUser", "Delete a user", (*S).deleteUser),
		op("GET /groups", serverAdministrator, "listGroups", "List the groups", (*S).listGroups),
		op("POST /groups", serverAdministrator, "createGroup", "Create a group", (*S).createGroup),
		op("PUT /groups/{name}", serverAdministrator, "changeGroup", "Set a group's members", (*S).changeGroup),
		op("DELETE /groups/{name}", serverAdministrator, "deleteGroup", "Delete a group", (*S).deleteGroup),

		op("GET /domains", signedIn, "listDomains", "List one's domains", (*S).listDomains),
		op("POST /domains", serverAdministrator, "createDomain", "Create a domain", (*S).createDomain),
		op("DELETE"+d, serverAdministrator, "deleteDomain", "Delete a domain with all that it holds", (*S).deleteDomain),
		op("GET"+d+"/members", asAdministrator, "listMembers", "List who has which role", (*S).listMembers),
		op("PUT"+d+"/members/users/{user}", asAdministrator, "grantUser", "Give a user a role", (*S).grant),
		op("DELETE"+d+"/members/users/{user}", asAdministrator, "revokeUser", "Take a user's role away", (*S).revoke),
		op("PUT"+d+"/members/groups/{group}", asAdministrator, "grantGroup", "Give a group a role", (*S).grant),
		op("DELETE"+d+"/members/groups/{group}", asAdministrator, "revokeGroup", "Take a group's role away", (*S).revoke),

		op("GET"+d+"/datasets", asUser, "listDatasets", "List the datasets and lookups", (*S).listDatasets),
		op("PUT"+d+"/datasets/{name}", asUser, "uploadDataset", "Upload a dataset", (*S).uploadDataset),
		op("PUT"+d+"/lookups/{name}", asProgrammer, "uploadLookup", "Upload a dataset that is a lookup", (*S).uploadLookup),
		op("GET"+d+"/datasets/{name}", asUser, "getDataset", "Describe a dataset", (*S).getDataset),
		op("PUT"+d+"/datasets/{name}/reading", asUser, "changeReading", "Say how a dataset is read", (*S).changeReading),
		op("GET"+d+"/datasets/{name}/rows", asUser, "browseDataset", "Get some rows of a dataset", (*S).browseDataset),
		op("GET"+d+"/datasets/{name}/file", asUser, "downloadDataset", "Download a dataset as it was uploaded", (*S).downloadDataset),
		op("DELETE"+d+"/datasets/{name}", asUser, "deleteDataset", "Delete a dataset", (*S).deleteDataset),
		op("POST"+d+"/query", asUser, "query", "Get some rows of a SELECT", (*S).query),
		op("GET"+d+"/export", asUser, "export", "Download all rows of a SELECT", (*S).export),

		op("GET"+d+"/definitions", asUser, "listDefinitions", "List the definitions", (*S).listDefinitions),
		op("GET"+d+"/definitions/{name}", asUser, "getDefinition", "Get a definition with its text", (*S).getDefinition),
		op("GET"+d+"/definitions/{name}/file", asUser, "downloadDefinition", "Download a definition", (*S).downloadDefinition),
		op("PUT"+d+"/definitions/{name}", asProgrammer, "saveDefinition", "Save a definition", (*S).saveDefinition),
		op("PUT"+d+"/definitions/{name}/file", asProgrammer, "uploadDefinition", "Upload a definition", (*S).uploadDefinition),
		op("DELETE"+d+"/definitions/{name}", asProgrammer, "deleteDefinition", "Delete a definition", (*S).deleteDefinition),
		op("GET"+d+"/definitions/{name}/analysis", asUser, "analyseDefinition", "Get a definition's mistakes, structures and graph", (*S).analyseDefinition),
		op("POST"+d+"/definitions/{name}/analysis", asProgrammer, "checkDraft", "Analyse a text without saving it", (*S).checkDraft),
		op("POST"+d+"/definitions/{name}/validate", asUser, "validate", "Validate a file at once, and keep nothing", (*S).validate),

		op("GET"+d+"/jobs", asUser, "listJobs", "List the jobs, newest first", (*S).listJobs),
		op("POST"+d+"/jobs", asUser, "createJob", "Queue a job", (*S).createJob),
		op("GET"+d+"/jobs/{id}", asUser, "getJob", "Get a job with its progress or summary", (*S).getJob),
		op("POST"+d+"/jobs/{id}/cancel", asUser, "cancelJob", "Cancel one's job, or as a programmer any", (*S).cancelJob),
		op("DELETE"+d+"/jobs/{id}", asUser, "deleteJob", "Delete one's job, or as a programmer any", (*S).deleteJob),
		op("GET"+d+"/jobs/{id}/reports/{kind}", asUser, "downloadReport", "Get a job's report: html, xlsx, json or xml", (*S).downloadReport),
		op("GET"+d+"/jobs/{id}/results/{name}", asUser, "downloadResult", "Download a job's result", (*S).downloadResult),
		op("POST"+d+"/jobs/{id}/results/{name}/keep", asUser, "keepResult", "Keep a job's result as a dataset", (*S).keepResult),

		op("GET"+d+"/inbox", asUser, "getInbox", "Get the inbox's routes and its latest verdicts", (*S).getInbox),
		op("GET"+d+"/inbox/verdicts/{name}/reports/{kind}", asUser, "downloadVerdict", "Get the report on a delivery: html or json", (*S).downloadVerdict),
		op("PUT"+d+"/inbox/routes/{name}", asProgrammer, "saveInboxRoute", "Save a route, if it can run", (*S).saveInboxRoute),
		op("DELETE"+d+"/inbox/routes/{name}", asProgrammer, "deleteInboxRoute", "Delete a route", (*S).deleteInboxRoute),

		{method: "GET", path: "/assets/{name}", needs: anyone, serve: (*S).serveAsset},
		{method: "GET", path: "/oidc/login", needs: anyone, serve: (*S).beginOIDC},
		{method: "GET", path: "/oidc/callback", needs: anyone, serve: (*S).finishOIDC},
		page("/login", anyone, "login", (*S).loginPage),
		page("/setup", anyone, "setup", (*S).setupPage),
		page("/{$}", signedIn, "home", (*S).listDomains),
		page("/account", signedIn, "account", (*S).listTokens),
		page("/administration", serverAdministrator, "administration", (*S).administrationPage),
		page("/domains/{domain}/datasets", asUser, "datasets", (*S).listDatasets),
		page("/domains/{domain}/datasets/{name}", asUser, "dataset", (*S).datasetPage),
		page("/domains/{domain}/query", asUser, "query", (*S).queryPage),
		page("/domains/{domain}/definitions", asUser, "definitions", (*S).listDefinitions),
		page("/domains/{domain}/definitions/{name}", asUser, "editor", (*S).editorPage),
		page("/domains/{domain}/run", asUser, "run", (*S).runPage),
		page("/domains/{domain}/jobs", asUser, "jobs", (*S).jobsPage),
		page("/domains/{domain}/jobs/{id}", asUser, "job", (*S).getJob),
		page("/domains/{domain}/inbox", asUser, "inbox", (*S).inboxPage),
		page("/domains/{domain}/members", asAdministrator, "members", (*S).membersPage),
	}
}

func (s *Server) describe(*call, none) (map[string]any, error) {
	d := openapi.Description{
		Title: "edit", Version: "1", URL: s.public.Path + apiPrefix, Cookie: sessionCookie, Problem: reflect.TypeFor[problem](),
		StandIns: map[reflect.Type]reflect.Type{reflect.TypeFor[worker.Summary](): reflect.TypeFor[edit.Summary]()},
		Enums:    map[reflect.Type][]string{reflect.TypeFor[edit.Status](): {string(edit.Passed), string(edit.Warnings), string(edit.Failed)}},
	}
	for _, r := range routes() {
		if r.operation != nil {
			d.Operations = append(d.Operations, *r.operation)
		}
	}
	return d.Document(), nil
}
