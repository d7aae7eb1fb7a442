package edit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/editgo/edit-go/edit/internal/duck"
	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/scratch"
	"github.com/editgo/edit-go/edit/internal/store"
)

// An Engine runs programs. It is safe for concurrent use, and must be closed.
type Engine struct {
	threads int
	temp    *scratch.Folder
	budget  *store.Budget
	// database waits for DuckDB, which starts while the caller does other things.
	database func() (*duck.Database, error)
	owned    *sql.DB
	// server, if set, runs the programs. DuckDB then only passes on what is uploaded, and writes files.
	server execute.Server
}

// An Option configures an Engine.
type Option func(*engineConfig)

type engineConfig struct {
	memory  int64
	threads int
	host    *sql.DB
	server  string
	tempDir string
}

// MinMemory is the least that Memory takes.
const MinMemory = 128_000_000

// threadMemory is the least that DuckDB's manual asks for each thread. With less, a large sort fails where it should spill.
const threadMemory = 125_000_000

// Memory sets roughly how many bytes all the runs of an engine may use
// together. What does not fit goes to the temporary folder.
func Memory(bytes int64) Option { return func(c *engineConfig) { c.memory = bytes } }

// TempDir sets the folder in which an engine makes one for its temporary files. By default it is the system's.
// Open removes those that this user's killed processes left there.
func TempDir(folder string) Option { return func(c *engineConfig) { c.tempDir = folder } }

// Threads sets how many threads work on a run. By default there is one for each core.
// There are fewer if Memory leaves too little for each.
func Threads(n int) Option { return func(c *engineConfig) { c.threads = n } }

// Database makes the engine work in the host's own DuckDB, so that runs can read
// its tables. Its settings stay as they are, and the engine does not close it.
// Each open Result holds one of its connections.
func Database(db *sql.DB) Option { return func(c *engineConfig) { c.host = db } }

// defaultInputMemory is how much of the loaded inputs stays in memory if no limit is set.
const defaultInputMemory = 2 << 30

// Open starts an engine.
func Open(options ...Option) (*Engine, error) {
	var c engineConfig
	for _, option := range options {
		option(&c)
	}
	switch {
	case c.threads < 0:
		return nil, fmt.Errorf("%d is not a number of threads", c.threads)
	case c.memory != 0 && c.memory < MinMemory:
		return nil, fmt.Errorf("a memory limit must be at least %d MB", MinMemory/1_000_000)
	case c.server != "" && c.host != nil:
		return nil, errors.New("an engine has a Server or a Database, not both")
	}
	var server execute.Server
	if c.server != "" {
		var err error
		if server, err = execute.Connect(c.server); err != nil {
			return nil, err
		}
	}
	temp, err := scratch.NewFolder(c.tempDir)
	if err != nil {
		return nil, err
	}
	e := &Engine{threads: c.threads, temp: temp, server: server, budget: store.NewBudget(defaultInputMemory, temp.Path)}
	if c.threads == 0 {
		e.threads = runtime.GOMAXPROCS(0)
	}
	if c.memory != 0 {
		// The rest is for what DuckDB does not count, and for the process itself.
		e.budget, c.memory = store.NewBudget(c.memory/8, temp.Path), c.memory/16*9
		e.threads = min(e.threads, int(max(c.memory/threadMemory, 1)))
		c.threads = e.threads
	}
	e.database = sync.OnceValues(func() (_ *duck.Database, err error) {
		if c.host != nil {
			return duck.NewDatabase(c.host, 1), nil
		}
		e.owned, err = duck.Open(duck.Config{Memory: c.memory, Threads: c.threads, TempDir: temp.Path})
		return duck.NewDatabase(e.owned, e.threads), err
	})
	go func() { _, _ = e.database() }() // a run gets the error
	return e, nil
}

// embedded starts a session in DuckDB.
func (e *Engine) embedded(ctx context.Context) (*duck.Session, error) {
	database, err := e.database()
	if err != nil {
		return nil, err
	}
	return database.Begin(ctx)
}

// Close frees the engine and removes its temporary files. Close its results first.
func (e *Engine) Close() error {
	var err error
	if _, _ = e.database(); e.owned != nil {
		err = e.owned.Close()
	}
	if e.server != nil {
		err = errors.Join(err, e.server.Close())
	}
	return errors.Join(err, e.temp.Remove())
}

// Abandon is for a process that is about to exit. It reports whether the engine
// has nothing left on disk or on a server. If so it and its results need not be closed, which
// saves freeing their memory, and they must not be used again.
func (e *Engine) Abandon() bool {
	_, _ = e.database() // the process must not exit while DuckDB starts
	return e.server == nil && e.temp.RemoveIfEmpty()
}
