package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit/inbox"
	"github.com/editgo/edit-go/edit/server"
)

type serveFlags struct {
	server.Config
	listen, certificate, key string
	invite                   bool
}

func serveCommand() *cobra.Command {
	f := serveFlags{Config: server.Config{Limits: server.DefaultLimits()}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web interface and the JSON API",
		Long: "Serve the web interface and the JSON API.\n\n" +
			"The first start prints a link at which to create an administrator.\n" +
			"The client secret for OpenID Connect is taken from EDIT_OIDC_SECRET.",
		Args: cobra.NoArgs,
		RunE: f.serve,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Dir, "dir", "edit-state", "keep all state in `DIR`")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "listen on this `ADDRESS`")
	flags.StringVar(&f.URL, "url", "", "the `URL` at which users reach the server, if not by localhost or an IP address")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the `FILE` with that certificate's key")
	flags.BoolVar(&f.invite, "invite", false, "print a link to create an administrator, even if there is one")
	flags.StringVar(&f.OIDC.Issuer, "oidc-issuer", "", "let users sign in with the OpenID Connect provider at this `URL`")
	flags.StringVar(&f.OIDC.ClientID, "oidc-client", "", "the server's client `ID` at that provider")
	flags.StringVar(&f.Feedback, "feedback", "", "post the inboxes' reports to this `URL`, in which {domain} is filled in; by default, to $"+feedbackVariable)
	flags.DurationVar(&f.Settle, "settle", inbox.DefaultSettle, "take a file from an inbox once it is unchanged for this `TIME`")
	flags.Var((*byteSize)(&f.Limits.Upload), "max-upload", "refuse a data file over this `SIZE`")
	flags.Var((*byteSize)(&f.Limits.Storage), "max-storage", "let each domain store up to this `SIZE`")
	flags.DurationVar(&f.KeepJobs, "keep-jobs", 0, "delete a job this `TIME` after its end, such as 2160h; by default, never")
	flags.Var((*byteSize)(&f.Limits.Memory), "memory", "stop a job or request that needs more than this `SIZE` of memory")
	flags.DurationVar(&f.Limits.JobTime, "job-time", f.Limits.JobTime, "stop a job after this `TIME`")
	flags.DurationVar(&f.Limits.RequestTime, "request-time", f.Limits.RequestTime, "stop a check, query, export or validation after this `TIME`")
	flags.IntVar(&f.Limits.Workers, "workers", f.Limits.Workers, "run `N` jobs at once, and as many requests")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, _ []string) error {
	server.Work()
	f.Log, f.OIDC.ClientSecret = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)), os.Getenv("EDIT_OIDC_SECRET")
	f.Feedback = cmp.Or(f.Feedback, os.Getenv(feedbackVariable))
	listener, address, err := f.open()
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := server.Open(f.Config)
	if err != nil {
		return err
	}
	defer s.Close()
	managed, err := s.HasAdministrator()
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s, with its state in %s.\n", address, f.Dir)
	if f.invite || !managed {
		fmt.Fprintf(cmd.OutOrStdout(), "Create an administrator at this link, which works once:\n\n  %s%s\n\n", address, s.Invite())
	}

	web := &http.Server{Handler: s, ReadHeaderTimeout: 20 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(f.Log.Handler(), slog.LevelWarn)}
	ended := make(chan error, 1)
	go func() { ended <- web.Serve(listener) }()
	select {
	case err := <-ended:
		return err
	case <-cmd.Context().Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if web.Shutdown(ctx) != nil {
		return web.Close()
	}
	return nil
}

// open listens, and returns the URL to tell users.
func (f *serveFlags) open() (net.Listener, string, error) {
	at, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil {
		return nil, "", fmt.Errorf("--listen: %w", err)
	}
	var secure *tls.Config
	if f.certificate != "" || f.key != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
		if err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}}
	} else if !at.IP.IsLoopback() && f.URL == "" {
		return nil, "", errors.New("beyond loopback, passwords would cross the network as they are typed: " +
			"give --tls-cert and --tls-key, or the --url of a proxy that serves HTTPS")
	}
	listener, err := net.Listen("tcp", at.String())
	if err != nil {
		return nil, "", fmt.Errorf("%w (see --listen)", err)
	}
	if at.Port = listener.Addr().(*net.TCPAddr).Port; at.IP == nil || at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	scheme := "http://"
	if secure != nil {
		scheme, listener = "https://", tls.NewListener(listener, secure)
	}
	return listener, cmp.Or(strings.TrimRight(f.URL, "/"), scheme+at.String()), nil
}
