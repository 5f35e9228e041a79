package cli

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/protocol/streamhttp"
)

const tokenVariable = "MCPSCRIPT_TOKEN"

type httpFlags struct {
	address        string
	hosts, origins []string
	noToken        bool
}

func addHTTPFlags(cmd *cobra.Command) *httpFlags {
	h, flags := &httpFlags{}, cmd.Flags()
	flags.StringVar(&h.address, "http", "", "serve Streamable HTTP at this `address`; :8080 is on loopback")
	flags.StringSliceVar(&h.hosts, "http-host", nil, "answer to this `name` too, as behind a proxy")
	flags.StringSliceVar(&h.origins, "http-origin", nil, "let in the web pages of this `origin`")
	flags.BoolVar(&h.noToken, "http-no-token", false, "serve beyond loopback without "+tokenVariable)
	return h
}

// An endpoint is an address that is open, and who may use it.
type endpoint struct {
	listener net.Listener
	gate     *streamhttp.Gate
}

// listen returns nil when the flags ask for stdio.
func (h *httpFlags) listen(cmd *cobra.Command) (*endpoint, error) {
	if !cmd.Flags().Changed("http") {
		if len(h.hosts)+len(h.origins) > 0 || h.noToken {
			return nil, usagef("--http-host, --http-origin and --http-no-token need --http")
		}
		return nil, nil
	}
	host, address, err := resolve(h.address)
	if err != nil {
		return nil, err
	}
	gate, err := h.gate(host, address.IP.IsLoopback())
	if err != nil {
		return nil, err
	}
	network := "tcp"
	if address.IP.To4() != nil {
		network = "tcp4" // or 0.0.0.0 would open IPv6 too
	}
	listener, err := net.ListenTCP(network, address)
	if err != nil {
		return nil, fmt.Errorf("--http %s: %w\nchoose another port, or :0 for any that is free", h.address, err)
	}
	return &endpoint{listener, gate}, nil
}

// resolve takes a port alone to be on loopback.
func resolve(text string) (host string, address *net.TCPAddr, err error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", nil, usagef("--http %q: want :PORT or HOST:PORT, as in --http :8080", text)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port)); err != nil {
		return "", nil, fmt.Errorf("--http %s: %w", text, err)
	}
	return host, address, nil
}

func (h *httpFlags) gate(host string, loopback bool) (*streamhttp.Gate, error) {
	gate := &streamhttp.Gate{}
	// A secret from a file often ends in a newline, which no header can.
	switch token := strings.TrimSpace(os.Getenv(tokenVariable)); {
	case token != "" && h.noToken:
		return nil, usagef("--http-no-token is given, and %s is set: drop one of them", tokenVariable)
	case token != "":
		gate.RequireToken(token)
	case !loopback && !h.noToken:
		return nil, usagef("--http %s lets other machines run your scripts: set %s to a long random secret for clients to send, or add --http-no-token", h.address, tokenVariable)
	}
	if !loopback {
		gate.AllowAddresses()
	}
	for _, name := range append(h.hosts, host) {
		if err := gate.AllowHost(name); err != nil {
			return nil, usagef("--http-host: %v", err)
		}
	}
	for _, origin := range h.origins {
		if err := gate.AllowOrigin(origin); err != nil {
			return nil, usagef("--http-origin: %v", err)
		}
	}
	return gate, nil
}

func (a *app) serveHTTP(ctx context.Context, scripts *mcp.Server, at *endpoint) error {
	server := streamhttp.NewServer(scripts, at.listener, at.gate, a.stderr)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve() }()
	a.say("serving http://%s%s", at.listener.Addr(), streamhttp.Path)

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	hurried, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM)
	defer stop()
	drain, cancel := context.WithTimeout(hurried, limits.ServeDrain)
	defer cancel()
	a.say("stopping: running calls have %v to answer, or until a second signal", limits.ServeDrain)
	server.Shutdown(drain)
	return err
}
