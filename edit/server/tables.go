package server

import "github.com/editgo/edit-go/edit/server/internal/store"

// migrations has one step for each version of the database. A step that has been
// released never changes: add another, and a dump of its version to testdata.
var migrations = []store.Migration{
	func(tx *store.Tx) error {
		for _, name := range []string{"accounts", "credentials", "groups", "domains", "queue"} {
			store.Table[any]{name}.Create(tx)
		}
		return nil
	},
}

var (
	accounts = store.Table[account]{"accounts"}
	// credentials has sessions and tokens, by the hashes of their secrets.
	credentials = store.Table[credential]{"credentials"}
	groups      = store.Table[group]{"groups"}
	domains     = store.Table[domain]{"domains"}
	// tickets has the jobs of all domains that have not ended, in the order in which they start.
	tickets = store.Table[ticket]{"queue"}
)

// A scope is a domain's name. All that the domain holds is reached through it.
type scope string

func (s scope) content() store.Table[any] { return store.Table[any]{"content", string(s)} }

func inScope[T any](s scope, name string) store.Table[T] {
	return append(store.Table[T](s.content()), name)
}

func (s scope) datasets() store.Table[dataset]       { return inScope[dataset](s, "datasets") }
func (s scope) definitions() store.Table[definition] { return inScope[definition](s, "definitions") }
func (s scope) jobs() store.Table[job]               { return inScope[job](s, "jobs") }
func (s scope) inboxRoutes() store.Table[inboxRoute] { return inScope[inboxRoute](s, "routes") }

func (s scope) create(tx *store.Tx) {
	s.datasets().Create(tx)
	s.definitions().Create(tx)
	s.jobs().Create(tx)
	s.inboxRoutes().Create(tx)
}

// read returns what a function finds in one state of the database.
func read[T any](s *Server, find func(*store.Tx) (T, error)) (found T, err error) {
	err = s.db.View(func(tx *store.Tx) error {
		found, err = find(tx)
		return err
	})
	return found, err
}

// list returns all the records of a table.
func list[T any](s *Server, table store.Table[T]) ([]T, error) {
	return read(s, func(tx *store.Tx) ([]T, error) { return table.List(tx), nil })
}

// need returns the record with a name, or a refusal.
func need[T any](tx *store.Tx, table store.Table[T], name string) (T, error) {
	record, ok := table.Get(tx, name)
	if !ok {
		return record, notFound(name)
	}
	return record, nil
}

// one is need in a transaction of its own.
func one[T any](s *Server, table store.Table[T], name string) (T, error) {
	return read(s, func(tx *store.Tx) (T, error) { return need(tx, table, name) })
}

// amend changes the record with a name, and returns it.
func amend[T any](s *Server, table store.Table[T], name string, change func(*store.Tx, *T) error) (record T, err error) {
	err = s.db.Update(func(tx *store.Tx) error {
		if record, err = need(tx, table, name); err != nil {
			return err
		}
		if err := change(tx, &record); err != nil {
			return err
		}
		table.Put(tx, name, record)
		return nil
	})
	return record, err
}

// remove deletes the record with a name, unless then, which tidies up after it, fails.
func remove[T any](s *Server, table store.Table[T], name string, then func(*store.Tx, T) error) (none, error) {
	return none{}, s.db.Update(func(tx *store.Tx) error {
		record, err := need(tx, table, name)
		if err != nil {
			return err
		}
		table.Delete(tx, name)
		return then(tx, record)
	})
}
