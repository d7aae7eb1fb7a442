// Package spark lets programs run on Apache Spark, through Spark Connect. Import it for its effect:
//
//	import _ "github.com/editgo/edit-go/edit/spark"
//
// The URL of an engine is then also sc://host:port/;name=value;…, with the parameters
// token, use_ssl, user_id and user_agent. Any other is sent as a header.
package spark

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/sqlgen"
)

func init() { execute.Register("sc", open) }

// A server is a Spark Connect server.
type server struct {
	*endpoint
	conn *grpc.ClientConn
}

func open(url string) (execute.Server, error) {
	at, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if at.encrypted {
		transport = credentials.NewTLS(&tls.Config{})
	}
	const largestBatch = 128 << 20 // what Spark sends at most
	conn, err := grpc.NewClient("dns:///"+at.address, grpc.WithTransportCredentials(transport),
		grpc.WithDisableServiceConfig(), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(largestBatch)))
	if err != nil {
		return nil, err
	}
	return &server{at, conn}, nil
}

func (s *server) Dialect() *sqlgen.Dialect { return sqlgen.Spark }

func (s *server) Begin(ctx context.Context) (execute.Remote, error) {
	session := newSession(s)
	if err := session.configure(ctx); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

func (s *server) Close() error { return s.conn.Close() }

// An endpoint is what a URL says.
type endpoint struct {
	address, user, agent string
	encrypted            bool
	headers              metadata.MD
	// secrets has the token and the value of every other header.
	secrets []string
}

// Neither error shows the URL, which may hold a token.
var (
	errURL       = errors.New("the URL of Spark has the form sc://host:port/;name=value;name=value")
	errSessionID = errors.New("the URL of Spark cannot have a session_id, since each run has a session of its own")
)

// parseURL reads a URL as Spark's Python client does. The Go client would
// ignore use_ssl, and a token that ends in "=", and then not encrypt.
func parseURL(text string) (*endpoint, error) {
	text, parameters, _ := strings.Cut(text, ";")
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.TrimSuffix(text, "/") != "sc://"+u.Host {
		return nil, errURL
	}
	at := &endpoint{
		address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "15002")),
		user:    cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME")), agent: "edit", headers: metadata.MD{},
	}
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		name, value, ok := strings.Cut(parameter, "=")
		if value, err = url.PathUnescape(value); err != nil || !ok || value == "" {
			return nil, errURL
		}
		switch name {
		case "session_id":
			return nil, errSessionID
		case "user_id":
			at.user = value
		case "user_agent":
			at.agent = value
		case "use_ssl":
			at.encrypted = at.encrypted || !strings.EqualFold(value, "false")
		case "token":
			at.encrypted = at.encrypted || !isLoopback(u.Hostname())
			at.headers.Set("authorization", "Bearer "+value)
			at.secrets = append(at.secrets, value)
		default:
			at.headers.Append(name, value)
			at.secrets = append(at.secrets, value)
		}
	}
	return at, nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}
