package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/auth"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/protocol/streamhttp"
)

type httpFlags struct {
	authFlags
	address, rate  string
	hosts, origins []string
	own            *pflag.FlagSet // all but --http
}

func addHTTPFlags(cmd *cobra.Command) *httpFlags {
	h := &httpFlags{own: pflag.NewFlagSet("", pflag.ContinueOnError)}
	cmd.Flags().StringVar(&h.address, "http", "", "serve Streamable HTTP at this `address`; :8080 is on loopback")
	h.own.SortFlags = false
	h.own.StringSliceVar(&h.hosts, "http-host", nil, "answer to this `name` too, as behind a proxy")
	h.own.StringSliceVar(&h.origins, "http-origin", nil, "let in the web pages of this `origin`")
	h.addTo(h.own)
	h.own.StringVar(&h.rate, "rate-limit", "", "the most requests from each caller, as a `rate` such as 60/m")
	cmd.Flags().AddFlagSet(h.own)
	return h
}

// An endpoint is an address that is open, and who may use it.
type endpoint struct {
	listener net.Listener
	scheme   string
	gate     *streamhttp.Gate
}

// listen returns nil when the flags ask for stdio.
func (h *httpFlags) listen(cmd *cobra.Command, warn auth.Warn) (*endpoint, error) {
	overHTTP := cmd.Flags().Changed("http")
	if err := h.checkGiven(overHTTP); err != nil || !overHTTP {
		return nil, err
	}
	host, address, err := resolve("--http", h.address)
	if err != nil {
		return nil, err
	}
	at := &endpoint{scheme: "http"}
	if at.gate, err = h.gate(host, address.IP.IsLoopback(), warn); err != nil {
		return nil, err
	}
	secure, err := h.tls(warn)
	if err != nil {
		return nil, err
	}
	if at.listener, err = listenAt("--http", h.address, address); err != nil {
		return nil, err
	}
	if secure != nil {
		at.listener, at.scheme = tls.NewListener(at.listener, secure), "https"
		first, _ := secure.GetCertificate(nil) // it never fails
		for _, name := range first.Leaf.DNSNames {
			_ = at.gate.AllowHost(name) // a wildcard needs --http-host
		}
	}
	return at, nil
}

// checkGiven refuses a flag that would do nothing, as when a shell's variable is
// not set: the server would run with less protection than was meant.
func (h *httpFlags) checkGiven(overHTTP bool) (err error) {
	h.own.VisitAll(func(f *pflag.Flag) {
		switch {
		case !f.Changed || err != nil || f.Value.String() == "false":
		case !overHTTP:
			err = usagef("--%s is one of the flags that need --http", f.Name)
		case f.Value.String() == "":
			err = usagef("--%s is empty: give it a value, or leave it out", f.Name)
		}
	})
	return err
}

func listenAt(flag, text string, address *net.TCPAddr) (net.Listener, error) {
	network := "tcp"
	if address.IP.To4() != nil {
		network = "tcp4" // or 0.0.0.0 would open IPv6 too
	}
	listener, err := net.ListenTCP(network, address)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\nchoose another port, or :0 for any that is free", flag, text, err)
	}
	return listener, nil
}

// resolve takes a port alone to be on loopback.
func resolve(flag, text string) (host string, address *net.TCPAddr, err error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", nil, usagef("%s %q: want :PORT or HOST:PORT, as in %[1]s :8080", flag, text)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(host, port)); err != nil {
		return "", nil, fmt.Errorf("%s %s: %w", flag, text, err)
	}
	return host, address, nil
}

func (h *httpFlags) gate(host string, loopback bool, warn auth.Warn) (gate *streamhttp.Gate, err error) {
	gate = &streamhttp.Gate{}
	if h.rate != "" {
		if gate.Rate, err = streamhttp.ParseRate(h.rate); err != nil {
			return nil, usagef("--rate-limit: %v", err)
		}
	}
	if gate.Guard, err = h.guard(h.address, loopback, warn); err != nil {
		return nil, err
	}
	if provider := gate.Guard.Provider; provider != nil {
		h.hosts = append(h.hosts, provider.Resource.Host)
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
	if scopes := scripts.Directory().Scopes; len(scopes) > 0 && !at.gate.Guard.Identifies() {
		a.say("warning: callers are not identified, so everybody has the scopes %s; give --auth-tokens or --auth-issuer", strings.Join(scopes, ", "))
	}
	a.say("serving %s://%s%s", at.scheme, at.listener.Addr(), streamhttp.Path)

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
	scripts.Tasks().Wait(drain)
	return err
}
