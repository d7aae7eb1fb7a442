package execute

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// A Server is a database outside this process. It is safe for concurrent use.
type Server interface {
	Dialect() *sqlgen.Dialect
	// Begin starts the session of one run, with the dialect's Settings.
	Begin(ctx context.Context) (Remote, error)
	Close() error
}

// A Remote is a session on a Server. Its Close leaves nothing there but what Keep made.
type Remote interface {
	Session
	// Keep makes tables that outlast the session: all of them or none, and none that exists.
	Keep(ctx context.Context, tables []Kept) error
}

// ErrNoTable is the error of Describe for a name that the engine does not know.
var ErrNoTable = errors.New("the database has no such table")

var errNoServer = errors.New("results can stay as tables only on a server")

// A Place is where an engine holds data. One field is set.
type Place struct {
	// Table is the parts of the name of a table or view.
	Table []string
	// Parquet is a file or folder that the server can read.
	Parquet string
}

// Held is data that an engine holds.
type Held struct {
	// From is the table, as SQL that can follow FROM.
	From string
	// Row is the SQL of the position of a row, from 1, if rows have an order.
	Row     string
	Columns []HeldColumn
}

// A HeldColumn is one column of Held data.
type HeldColumn struct {
	// Name and Type are the engine's own.
	Name, Type string
	// Kind is Boolean, Integer, Number, String or Date; or Null for any other type.
	Kind format.Kind
	// Scale is the decimals of a number, or AnyScale.
	Scale int
	// Value is the SQL of its value. Strings compare by their bytes.
	// A number casts to the decimal that it prints as. A column of another type gives its text.
	Value string
}

// AnyScale is the Scale of a column whose type does not fix its decimals, such as a float.
const AnyScale = -1

// A Column is one column of uploaded rows.
type Column struct {
	Name string
	Type format.Type
}

// Kept is a table to make of the rows of a query.
type Kept struct {
	// Name has the parts of its name.
	Name   []string
	Select string
}

// openers has, for each scheme, the func(url string) (Server, error) that Register was given.
var openers sync.Map

// Register makes Connect use open for the URLs of a scheme. It need not reach the
// server. No error of it or of its sessions may show a password or a token.
func Register(scheme string, open func(url string) (Server, error)) { openers.Store(scheme, open) }

// Connect returns the server at a URL.
func Connect(url string) (Server, error) {
	scheme, _, _ := strings.Cut(url, "://")
	if open, ok := openers.Load(scheme); ok {
		return open.(func(string) (Server, error))(url)
	}
	if pkg := map[string]string{"postgres": "postgres", "postgresql": "postgres", "sc": "spark"}[scheme]; pkg != "" {
		return nil, fmt.Errorf("%s:// needs the package edit/%s to be imported", scheme, pkg)
	}
	return nil, errors.New("the URL of an engine starts with postgres:// or sc://")
}
