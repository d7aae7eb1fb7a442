package server

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

func TestJobGivesVerdictReportsAndResults(t *testing.T) {
	c := newSite(t, Config{}).as("root").shop("trade")
	request := shopJob("SHOP.edit", 60)
	request["parameters"], request["reports"], request["lang"] = object{"least": 8}, []string{"html", "xlsx", "json", "xml"}, "fr"
	j := c.ok("POST jobs", request)
	assert.Equal(t, []string{"1", "done", "failed", "1", "2"},
		[]string{j.get("id"), j.get("state"), j.get("status"), j.get("summary.rules.0.passed"), j.get("summary.rules.0.failed")})

	page := c.ok("GET jobs/1/reports/html", nil)
	assert.Contains(t, page.text, `lang="fr"`)
	assert.Contains(t, page.header.Get("Content-Security-Policy"), "sandbox allow-scripts")
	assert.NotContains(t, page.header.Get("Content-Security-Policy"), "allow-same-origin")
	assert.Equal(t, "PK", c.ok("GET jobs/1/reports/xlsx", nil).text[:2])
	assert.Contains(t, c.ok("GET jobs/1/reports/xml", nil).text, "<testsuite")
	assert.Contains(t, c.ok("GET jobs/1/results/errors", nil).text, "SALES=7")

	c.ok("POST jobs/1/results/errors/keep", object{"dataset": "found"})
	assert.Equal(t, "[[2] [3]]", c.ok("POST query", object{"sql": "SELECT `ROW` FROM found"}).get("rows"))

	c.ok("DELETE jobs/1", nil)
	c.refused(404, "GET jobs/1/reports/html", nil)
	assert.Equal(t, "2", c.ok("POST jobs", shopJob("shop.edit", 0)).get("id"), "a number is not used twice")
}

func TestJobThatCannotRunSaysWhy(t *testing.T) {
	s := newSite(t, Config{})
	c := s.as("root").shop("trade")
	assert.Contains(t, c.run("typo.edit", ruleOf("SALE > 0")).get("error"), "typo.edit:7:")
	c.ok("PUT datasets/shops?replace=true", "%PDF-1.7")
	j := c.run("shop.edit", shopRules)
	assert.Equal(t, "error", j.get("state"))
	assert.Equal(t, "input data: it is a PDF document, not a data file", j.get("error"))
	c.refused(404, "POST jobs", object{"definition": "shop.edit", "inputs": object{"data": "nothing"}})
	c.refused(400, "POST jobs", object{"definition": "shop.edit", "reports": []string{"../x"}})
	c.refused(400, "POST jobs", object{"definition": "shop.edit", "input": "shops"})
}

func TestValidateInOneRequest(t *testing.T) {
	c := newSite(t, Config{}).as("root").shop("trade")
	v := c.ok("POST definitions/shop.edit/validate", shopData)
	assert.Equal(t, []string{"failed", "1", "2", "SALES=-5"}, []string{v.get("status"), v.get("findings.#"), v.get("findings.0.row"), v.get("findings.0.values")})
	assert.Equal(t, "passed", c.ok("POST definitions/shop.edit/validate?parameters[LEAST]=-5", shopData).get("status"))
	assert.Equal(t, "0", c.ok("POST definitions/shop.edit/validate?findings=0", shopData).get("findings.#"))
	assert.Equal(t, "2", c.ok("POST definitions/shop.edit/validate?layout[missing]=-5+NA", shopData+"Dune,NA\n").get("summary.rules.0.unknown"))

	c.ok("PUT definitions/formats.edit", object{"text": "FORMAT names { FIELDS { NAME { TYPE STRING; } } }"})
	c.ok("PUT definitions/shop.edit", object{"uses": []string{"formats.edit"}, "text": strings.NewReplacer(
		"INPUT shops data;", "INPUT shops data; INPUT names known;", "ERROR errors;", "LOOKUP known;").Replace(ruleOf(`inLookup(NAME, known, "NAME")`))})
	assert.Contains(t, c.refused(422, "POST definitions/shop.edit/validate", shopData), "name the input")
	c.ok("PUT lookups/Known", "NAME\nAcme\nBolt\n")
	assert.Equal(t, "3", c.ok("POST definitions/shop.edit/validate", shopData).get("findings.0.row"), "the new text and the lookup count at once")
	assert.Equal(t, "passed", c.ok("POST definitions/shop.edit/validate?inputs[known]=shops", shopData).get("status"))
}

// gate returns a program that runs until open is called.
func gate(t testing.TB) (program string, open func()) {
	path := filepath.Join(t.TempDir(), "open")
	return ruleOf(`waitFor("` + path + `")`), func() { require.NoError(t, os.WriteFile(path, nil, 0o600)) }
}

func TestJobsQueueAndCanBeCancelled(t *testing.T) {
	s := newSite(t, Config{Limits: Limits{Workers: 1}})
	c := s.as("root").shop("trade")
	slow, _ := gate(t)
	c.ok("PUT definitions/slow.edit", object{"text": slow})
	for _, name := range []string{"slow.edit", "shop.edit", "shop.edit"} {
		c.ok("POST jobs", shopJob(name, 0))
	}
	require.Eventually(t, func() bool { return c.ok("GET jobs/1", nil).get("progress.stage") == "checking" }, time.Minute, 5*time.Millisecond)
	assert.Equal(t, "queued", c.ok("GET jobs/2", nil).get("state"))
	assert.Equal(t, "failed", c.ok("POST definitions/shop.edit/validate", shopData).get("status"), "a request does not wait for jobs")
	c.refused(409, "DELETE jobs/1", nil)
	c.refused(409, "DELETE /domains/trade", nil)

	// The last job keeps the data and the rules that it was given.
	c.ok("DELETE datasets/shops", nil)
	c.ok("PUT definitions/shop.edit", object{"text": ruleOf("TRUE")})
	require.NoError(t, s.sweep(nil))

	assert.Equal(t, "cancelled", c.ok("POST jobs/2/cancel", nil).get("state"))
	assert.Equal(t, "cancelled", c.ok("POST jobs/1/cancel", nil).get("state"))
	assert.Equal(t, "failed", c.ok("GET jobs/3?wait=60", nil).get("status"))
	assert.Equal(t, "cancelled", c.ok("GET jobs/1", nil).get("state"))
	c.refused(409, "POST jobs/3/cancel", nil)
	assert.Equal(t, "2", c.ok("GET jobs?before=3&limit=1", nil).get("0.id"))

	require.NoError(t, s.sweep(nil))
	files, err := os.ReadDir(s.path("trade", "files"))
	require.NoError(t, err)
	assert.Len(t, files, 2, "only the two definitions are left")
}

func TestUsersTakeTurns(t *testing.T) {
	dir := t.TempDir()
	s := newSite(t, Config{Dir: dir, Limits: Limits{Workers: 1}})
	c := s.as("root").shop("trade")
	slow, open := gate(t)
	c.ok("PUT definitions/slow.edit", object{"text": slow})
	c.ok("POST jobs", shopJob("slow.edit", 0))
	c.awaitState("1", running)
	queue := func(names ...string) {
		for _, name := range names {
			clerk := s.as(name).in("trade")
			s.as("root").in("trade").ok("PUT members/users/"+name, object{"role": "user"})
			clerk.ok("POST jobs", shopJob("shop.edit", 0))
		}
	}
	queue("ann", "ann", "ann", "ann", "bob", "bob") // jobs 2 to 7
	c.ok("POST jobs/7/cancel", nil)
	queue("bob")
	s.close()
	s = newSite(t, Config{Dir: dir, Limits: Limits{Workers: 1}})
	queue("bob", "eve")

	waiting, err := list(s.Server, tickets)
	require.NoError(t, err)
	var order []int64
	for _, next := range waiting {
		order = append(order, next.Job)
	}
	assert.Equal(t, []int64{1, 2, 6, 10, 3, 8, 4, 9, 5}, order)
	open()
	c = s.as("root").in("trade")
	require.Equal(t, "done", c.ok("GET jobs/5?wait=60", nil).get("state"))
	assert.Equal(t, "done", c.ok("GET jobs/10", nil).get("state"))
}

func TestOneUserCannotFillTheQueueForOthers(t *testing.T) {
	db, err := store.Open(filepath.Join(t.TempDir(), "edit.db"), migrations)
	require.NoError(t, err)
	defer db.Close()
	o := turns{latest: map[string]int64{}}
	add := func(name string, jobs int) error {
		return db.Update(func(tx *store.Tx) (err error) {
			for ; jobs > 0 && err == nil; jobs-- {
				err = o.enqueue(tx, ticket{By: name})
			}
			return err
		})
	}
	require.NoError(t, add("ann", longestQueue))
	require.ErrorContains(t, add("ann", 1), "waiting already")
	require.NoError(t, add("bob", 1))
}

func TestClosingPutsARunningJobBack(t *testing.T) {
	dir := t.TempDir()
	slow, open := gate(t)
	for i := range mostInterruptions + 1 {
		s := newSite(t, Config{Dir: dir})
		c := s.as("root").in("trade")
		if i == 0 {
			c.shop("trade").ok("PUT definitions/slow.edit", object{"text": slow})
			c.ok("POST jobs", shopJob("slow.edit", 0))
		}
		c.awaitState("1", running)
		s.close()
	}
	open()
	assert.Equal(t, "passed", newSite(t, Config{Dir: dir}).as("root").in("trade").ok("GET jobs/1?wait=60", nil).get("status"))
}

const killableVariable = "EDIT_TEST_SERVE"

// serveUntilKilled prints the address at which it serves a folder, and ends with its test at the latest.
func serveUntilKilled(dir string) {
	s, err := Open(Config{Dir: dir})
	if err != nil {
		panic(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Println(listener.Addr())
	go func() { _ = http.Serve(listener, s) }()
	_, _ = os.Stdin.Read(make([]byte, 1))
	os.Exit(1)
}

// killable makes a state with the shops' domain. Each call of start serves it from a new process.
func killable(t *testing.T) (c *client, start func() (kill func())) {
	s := newSite(t, Config{})
	c = s.as("root").shop("trade")
	s.close()
	return c, func() func() {
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Stderr = append(os.Environ(), killableVariable+"="+s.config.Dir), os.Stderr
		_, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		kill := func() { _ = cmd.Process.Kill(); _ = cmd.Wait() }
		t.Cleanup(kill)
		address, err := bufio.NewReader(out).ReadString('\n')
		require.NoError(t, err)
		c.url = "http://" + strings.TrimSpace(address)
		return kill
	}
}

func TestJobsSurviveKills(t *testing.T) {
	c, start := killable(t)
	var accepted []string
	for round := range mostInterruptions - 1 {
		time.AfterFunc(time.Duration(300+round*170)*time.Millisecond, start())
		for a, err := c.try("POST jobs", shopJob("shop.edit", 0)); err == nil; a, err = c.try("POST jobs", shopJob("shop.edit", 0)) {
			accepted = append(accepted, a.get("id"))
			time.Sleep(10 * time.Millisecond)
		}
	}
	start()
	require.NotEmpty(t, accepted)
	for _, id := range accepted {
		require.Equal(t, "failed", c.ok("GET jobs/"+id+"?wait=120", nil).get("status"))
		require.Contains(t, c.ok("GET jobs/"+id+"/results/errors", nil).text, "SALES=-5")
	}
}

func TestJobThatKeepsKillingTheServerIsGivenUp(t *testing.T) {
	c, start := killable(t)
	slow, _ := gate(t)
	for i := range mostInterruptions {
		kill := start()
		if i == 0 {
			c.ok("PUT definitions/slow.edit", object{"text": slow})
			c.ok("POST jobs", shopJob("slow.edit", 0))
		}
		c.awaitState("1", running)
		kill()
	}
	start()
	assert.Equal(t, "the server died 3 times while it ran", c.ok("GET jobs/1", nil).get("error"))
}

func TestTwentyClientsLoseNoJob(t *testing.T) {
	clients, each := 20, 3
	if os.Getenv("EDIT_TEST_FULL") != "" {
		each = 50
	}
	c := newSite(t, Config{}).as("root").shop("trade")
	numbers := "NAME,SALES\n"
	for i := range each {
		numbers += fmt.Sprintf("shop,%d\n", i)
	}
	c.ok("PUT datasets/shops?replace=true", numbers)

	var all sync.WaitGroup
	var ids sync.Map
	for range clients {
		all.Go(func() {
			var mine []string
			for least := range each {
				request := shopJob("shop.edit", 0)
				request["parameters"] = object{"LEAST": least}
				mine = append(mine, c.do("POST jobs", request).get("id"))
			}
			for least, id := range mine { // exactly so many of 0, 1, 2… are below LEAST
				assert.Equal(t, strconv.Itoa(least), c.do("GET jobs/"+id+"?wait=300", nil).get("summary.rules.0.failed"))
				_, twice := ids.LoadOrStore(id, true)
				assert.False(t, twice)
			}
		})
	}
	all.Wait()
	assert.Equal(t, clients*each, strings.Count(c.ok("GET jobs?limit=1000", nil).text, `"state":"done"`))
}

func BenchmarkValidate(b *testing.B) {
	c := newSite(b, Config{}).as("root").shop("trade")
	for b.Loop() {
		c.ok("POST definitions/shop.edit/validate", shopData)
	}
}

func BenchmarkJob(b *testing.B) {
	c := newSite(b, Config{}).as("root").shop("trade")
	for b.Loop() {
		c.ok("POST jobs", shopJob("shop.edit", 60))
	}
}
