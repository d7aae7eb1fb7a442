package spark

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

func TestATokenLeavesTheMachineOnlyEncrypted(t *testing.T) {
	for url, want := range map[string]struct {
		address   string
		encrypted bool
	}{
		"sc://cluster":                                {"cluster:15002", false},
		"sc://[::1]:7/":                               {"[::1]:7", false},
		"sc://cluster:443/;use_ssl=true":              {"cluster:443", true},
		"sc://cluster/;token=c2VjcmV0==":              {"cluster:15002", true},
		"sc://cluster/;token=secret;use_ssl=false":    {"cluster:15002", true},
		"sc://localhost/;token=secret":                {"localhost:15002", false},
		"sc://localhost/;use_ssl=true;token=secret;;": {"localhost:15002", true},
	} {
		at, err := parseURL(url)
		require.NoError(t, err, url)
		assert.Equal(t, want.address, at.address, url)
		assert.Equal(t, want.encrypted, at.encrypted, url)
	}
}

func TestABadURLIsNotShown(t *testing.T) {
	for _, url := range []string{
		"sc://", "sc://host:port/;token=secret", "sc://host/;secret", "sc://host/;token=secret%",
		"sc://me:secret@host", "sc://host/?token=secret", "sc://host/token=secret", "sc://host/;session_id=secret",
	} {
		_, err := open(url)
		require.ErrorContains(t, err, "the URL of Spark", url)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestAnErrorShowsNoTokenAndNoStack(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	echo := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		headers, _ := metadata.FromIncomingContext(stream.Context())
		return status.Errorf(codes.Unauthenticated, "refused %s %s\n\tat Main.scala:1", headers["authorization"], headers["x-key"])
	}))
	go func() { _ = echo.Serve(listener) }()
	defer echo.Stop()

	address := listener.Addr().String()
	server, err := open("sc://" + address + "/;token=se%2Fcret==;x-key=hidden")
	require.NoError(t, err)
	defer server.Close()
	_, err = server.Begin(t.Context())
	require.EqualError(t, err, "no access to Spark at "+address+": refused [Bearer …] […]")

	echo.Stop()
	_, err = server.Begin(t.Context())
	require.ErrorContains(t, err, "cannot reach Spark at "+address)
}
