package spark

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/editgo/edit-go/sqlgen"
)

// A session is the Spark session of one run. It is not safe for concurrent use.
type session struct {
	*server
	id string
	// serverID is the server's own name for it. A server that has been restarted then
	// refuses our requests, where it would run them in a new session without our settings.
	serverID string
	views    int
	// checkpoints has the ID of the rows behind each view that store has made.
	checkpoints map[string]string
}

func newSession(s *server) *session {
	return &session{server: s, id: uuid.NewString(), checkpoints: map[string]string{}}
}

func (s *session) Storage() sqlgen.Storage { return sqlgen.Storage{} }

// configure makes the dialect's settings, in one request.
func (s *session) configure(ctx context.Context) error {
	var pairs []fields
	for _, setting := range sqlgen.Spark.Settings {
		key, value, _ := strings.Cut(strings.TrimPrefix(setting, "SET "), " = ")
		pairs = append(pairs, fields{"key": key, "value": value})
	}
	reply, err := s.call(ctx, "Config", fields{"operation": fields{"set": fields{"pairs": pairs}}})
	if err != nil {
		return s.explain(ctx, err)
	}
	s.serverID = get(reply, "server_side_session_id").String()
	return nil
}

func (s *session) Exec(ctx context.Context, statements ...string) (err error) {
	for _, statement := range statements {
		if rest, ok := strings.CutPrefix(statement, "CACHE TABLE "); ok {
			view, query, _ := strings.Cut(rest, " AS")
			err = s.store(ctx, view, query)
		} else if view, ok := strings.CutPrefix(statement, "UNCACHE TABLE "); ok {
			err = s.drop(ctx, view)
		} else {
			_, err = s.command(ctx, sqlCommand(statement))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close releases the session, and with it its jobs, views and checkpoints.
func (s *session) Close() {
	ctx, cancel := tidying()
	defer cancel()
	_, _ = s.call(ctx, "ReleaseSession", nil) // at worst the server ends it when it has been idle
}

// tidying returns the context of a request that must be made also after a cancel.
func tidying() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), 30*time.Second)
}
