package postgres

import (
	"context"
	"fmt"

	"github.com/editgo/edit-go/edit/internal/execute"
)

// rewritten names the locked tables that are not in the file where the run's snapshot has them.
// The function looks at the catalogue as it is now, and the join as it was.
const rewritten = `SELECT CAST(CAST(relation AS regclass) AS text)
FROM pg_locks LEFT JOIN pg_class c ON c.oid = relation
WHERE pid = pg_backend_pid() AND locktype = 'relation' AND (pg_identify_object(CAST('pg_class' AS regclass), relation, 0)).type <> 'index'
  AND (c.oid IS NULL OR relfilenode NOT IN (0, pg_relation_filenode(relation)))
ORDER BY 1`

// pin locks a table, with those behind it, against TRUNCATE and ALTER TABLE for the rest of the run.
// Those ignore snapshots: after one that came since the run began, the table would seem empty, and pass.
func (s *session) pin(ctx context.Context, table string) error {
	// LOCK TABLE takes no materialized view or foreign table.
	if err := s.Exec(ctx, "SELECT FROM "+table+" LIMIT 0"); err != nil {
		return err
	}
	rows, err := execute.All(ctx, s, rewritten)
	if err == nil && len(rows) > 0 {
		err = fmt.Errorf("%s was emptied or replaced just after the run began; run it again", rows[0][0])
	}
	return err
}
