// Command handsql runs a file of SQL in DuckDB with its default settings: handsql [-serve] FILE.
// It links nothing of edit, so that it starts as fast as DuckDB can.
package main

import (
	"database/sql"
	"log"
	"os"

	_ "github.com/duckdb/duckdb-go/v2"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
)

func main() {
	log.SetFlags(0)
	script, err := os.ReadFile(os.Args[len(os.Args)-1])
	if err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("duckdb", "")
	if err != nil {
		log.Fatal(err)
	}
	run := func() error {
		_, err := db.Exec(string(script))
		return err
	}
	if os.Args[1] == "-serve" {
		job.Serve(run)
	} else if err := run(); err != nil {
		log.Fatal(err)
	}
}
