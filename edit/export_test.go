package edit

import (
	"context"
	"fmt"
	"os"
)

// Leftovers lists what an engine of our own still holds for its runs.
func (e *Engine) Leftovers(ctx context.Context) (left []string, err error) {
	if _, err := e.database(); err != nil {
		return nil, err
	}
	var tables int
	if err := e.owned.QueryRowContext(ctx, "SELECT count(*) FROM duckdb_tables()").Scan(&tables); err != nil {
		return nil, err
	}
	for what, n := range map[string]int{"tables": tables, "connections": e.owned.Stats().InUse, "bytes of inputs": int(e.budget.Used())} {
		if n != 0 {
			left = append(left, fmt.Sprint(n, " ", what))
		}
	}
	files, err := os.ReadDir(e.temp.Path)
	for _, file := range files {
		left = append(left, file.Name())
	}
	return left, err
}
