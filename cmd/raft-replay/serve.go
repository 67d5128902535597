package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/site/server"
)

func init() { register(newServeCommand) }

// defaultAddress has RAFT, on a telephone's keys, for a port.
const defaultAddress = "127.0.0.1:7238"

// servedTrace is the name under which the page finds the trace.
const servedTrace = "trace.msgpack"

func newServeCommand() *cobra.Command {
	var (
		in      input
		at      moment
		address string
		nodes   subject
	)
	cmd := &cobra.Command{
		Use:     "serve [TRACE]",
		GroupID: traceGroup,
		Short:   "Serve the playground, opened on a trace if one is given",
		Long: `Serve the playground, and print its address. With a TRACE, that address opens
the trace at the most serious violation, or at the end. No other file is served.
Only this computer can connect, unless you change --addr. Ctrl-C stops the server.

With --program, the page's buttons, chaos, time travel and branches act on your
own Raft. Then only this computer can connect, and only that page can control
your program.`,
		Example: `  raft-replay serve
  raft-replay serve lab.jsonl --at 398
  raft-replay serve --program "python3 raft.py"
  raft-replay serve --addr 0.0.0.0:8000   # for the whole classroom`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !at.given() && !in.merge && in.run == 0 && in.skip == nil {
				return nil
			}
			return in.arguments()(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var (
				traceFile []byte
				fragment  string
			)
			if err := in.checkSkip(); err != nil {
				return err
			}
			if namesRaft(cmd) && !server.IsLoopback(address) && !strings.HasPrefix(address, ":") {
				return notLoopback(address)
			}
			if len(args) > 0 {
				run, err := in.open(args)
				if run == nil {
					return err
				} else if err != nil {
					complain(fmt.Errorf("%w\nServing the events before that error", err))
				}
				n, err := at.in(run)
				if err != nil {
					return err
				}
				if traceFile, err = run.file(); err != nil {
					return err
				}
				fragment = fmt.Sprintf("#file=%s&at=%d", servedTrace, n)
				for _, id := range in.skip {
					fragment += "&skip=" + id
				}
				printBroken(cmd.ErrOrStderr(), run.Header)
			}
			return nodes.with(cmd, func(ctx context.Context) error { return serve(ctx, cmd, &nodes, address, traceFile, fragment) })
		},
	}
	in.flags(cmd)
	in.skipFlag(cmd)
	nodes.addFlags(cmd)
	at.flag(cmd, "open the trace after event `N`")
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "listen on `HOST:PORT`; port 0 picks a free one")
	return cmd
}

func notLoopback(address string) error {
	return fmt.Errorf("--addr is %q, but with --program only this computer is served: give a loopback address, such as %s", address, defaultAddress)
}

func serve(ctx context.Context, cmd *cobra.Command, nodes *subject, address string, traceFile []byte, fragment string) error {
	page, err := pageFiles()
	if err != nil {
		return err
	}
	listener, err := listen(address)
	if err != nil {
		return err
	}
	defer listener.Close()
	bound := *listener.Addr().(*net.TCPAddr)
	files, err := server.NewFiles(page)
	if err != nil {
		return err
	}
	if traceFile != nil {
		files.Add(servedTrace, traceFile)
	}
	var handler http.Handler = files
	what, reach := "the playground", "anybody who can reach this computer"
	switch {
	case nodes.program != nil && !bound.IP.IsLoopback(): // "localhost" has been made to mean something else
		return notLoopback(address)
	case nodes.program != nil:
		sessions := server.New(files, nodes.program, nodes.name())
		defer sessions.Close()
		defer nodes.program.Close() // first, so that no session waits for an answer
		handler, what, reach = sessions, "the playground, with your program as its nodes,", "this computer only"
	case bound.IP.IsLoopback():
		handler, reach = server.LocalOnly(handler), "this computer only"
	case bound.IP.IsUnspecified():
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	web := &http.Server{
		Handler: handler, MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second, WriteTimeout: 5 * time.Minute, IdleTimeout: time.Minute,
	}

	ctx, stop := untilInterrupt(ctx)
	defer stop()
	fmt.Fprintf(cmd.ErrOrStderr(), "Serving %s to %s. Ctrl-C stops it.\n", what, reach)
	if _, err := fmt.Fprintf(cmd.OutOrStdout(), "http://%s/%s\n", &bound, fragment); err != nil {
		return err
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A browser's spare connections would keep a patient shutdown waiting.
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return nil
}

// listen takes an address without a host as loopback: 0.0.0.0 has to be asked for.
func listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--addr is %q, expected HOST:PORT, such as %s", address, defaultAddress)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if opErr := new(net.OpError); errors.As(err, &opErr) {
		return nil, fmt.Errorf("cannot listen on %s: %s\nIf another program has that port, stop it, or pick a free one with --addr %s",
			address, strings.TrimPrefix(opErr.Err.Error(), "bind: "), net.JoinHostPort(host, "0"))
	}
	return listener, err
}
