package duck

import (
	"context"
	"fmt"

	"github.com/editgo/edit-go/sqlgen"
)

// WriteParquet writes the rows of a query to a file.
func (s *Session) WriteParquet(ctx context.Context, query, path string) error {
	return s.Exec(ctx, fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, USE_TMP_FILE false)", query, sqlgen.String(path)))
}
