// Package postgres lets an engine run programs in PostgreSQL. Import it for its effect:
//
//	import _ "github.com/editgo/edit-go/edit/postgres"
//
//	eng, err := edit.Open(edit.Server("postgres://analyst@db.example.org/trade"))
//
// The URL, the PG environment variables and the password file are read as psql reads them.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/sqlgen"
)

func init() {
	execute.Register("postgres", open)
	execute.Register("postgresql", open)
}

// patience is how long a server has to act on a cancel, or to end a session.
const patience = time.Second

type server struct{ config *pgconn.Config }

func open(url string) (execute.Server, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil || cutsPassword(url) {
		// The parser's message may quote part of a password.
		return nil, errors.New("the URL is not like postgres://user:password@host:5432/database?sslmode=require, " +
			"or a file that it names cannot be read; in a password, write characters such as @ / ? # as %40 %2F %3F %23")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "edit"
	}
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: patience}
	}
	return server{config}, nil
}

// cutsPassword reports whether a character in a password may have ended the host, so that its parts would be taken for names.
func cutsPassword(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		return false
	}
	before, _, hasAt := strings.Cut(rest[end:], "@")
	return hasAt && !strings.Contains(before, "=") // in a parameter, as in ?user=a@b, it is no mistake
}

func (server) Dialect() *sqlgen.Dialect { return sqlgen.Postgres }

func (server) Close() error { return nil }

// Begin opens a connection for one run.
func (s server) Begin(ctx context.Context) (execute.Remote, error) {
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return nil, err
	}
	session := &session{conn: conn}
	if err := session.start(ctx); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

func (s *session) start(ctx context.Context) error {
	if encoding := s.conn.ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; strings compare and count rightly only in UTF8", encoding)
	}
	results, err := s.conn.Exec(ctx, strings.Join(sqlgen.Postgres.Settings, "; ")+"; COMMIT; "+begin+"; "+
		// A client that is killed cannot cancel its query, so the server must look for it. Only on Linux can every version do that.
		"SELECT set_config(name, '1s', false) FROM pg_settings WHERE name = 'client_connection_check_interval' AND version() ~ 'linux'; "+
		"SELECT has_database_privilege(current_database(), 'TEMP') AND current_setting('transaction_read_only') = 'off'; "+savepoint).ReadAll()
	if err != nil {
		return explain(ctx, err)
	}
	s.readOnly = string(results[len(results)-2].Rows[0][0]) != "t"
	return nil
}
