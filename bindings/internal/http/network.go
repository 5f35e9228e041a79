package http

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// A network is a pool of connections. It belongs to one script, so that no
// connection serves another's grants.
type network struct {
	grants   *grant.Set
	proxyFor func(*url.URL) (*url.URL, error)
	// The proxy is the user's choice and needs no grant, so it has a dialer of its own.
	direct, proxied *http.Transport
	canned          bool
}

// networks has a script's *network for each identity, so that a client made in
// every call reuses connections too.
type networks struct{ sync.Map }

func networkOf(script *builtin.Script, id identity) (*network, error) {
	all := builtin.StateOf[networks](script)
	n, ok := all.Load(id)
	if !ok {
		config, err := id.config()
		if err != nil {
			return nil, err
		}
		n, _ = all.LoadOrStore(id, newNetwork(script.Grants, config))
	}
	return n.(*network), nil
}

func newNetwork(grants *grant.Set, config *tls.Config) *network {
	n := &network{
		grants: grants, proxyFor: httpproxy.FromEnvironment().ProxyFunc(),
		direct:  newTransport(grants.Dial, config),
		proxied: newTransport((&net.Dialer{Timeout: limits.ConnectWait}).DialContext, config),
	}
	n.useCannedReplies()
	n.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return n.proxyFor(r.URL) }
	return n
}

func newTransport(dial func(ctx context.Context, network, address string) (net.Conn, error), config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		TLSClientConfig:        config.Clone(),
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    limits.ConnectWait,
		MaxResponseHeaderBytes: limits.HTTPHeaderBytes,
		MaxIdleConns:           limits.HTTPIdleConnections,
		MaxIdleConnsPerHost:    limits.HTTPIdleConnections,
		IdleConnTimeout:        limits.HTTPIdleTime,
	}
}

// roundTrip sends req if the grants allow it.
func (n *network) roundTrip(req *http.Request) (*http.Response, error) {
	transport, err := n.transportFor(req.Context(), req.URL)
	if err != nil {
		return nil, err
	}
	if transport == n.direct { // a proxy would go to that host, not to the one that was checked
		req.Host = req.Header.Get("Host")
	}
	return transport.RoundTrip(req)
}

func (n *network) transportFor(ctx context.Context, u *url.URL) (*http.Transport, error) {
	if n.canned {
		return n.proxied, n.grants.CheckHost(u.Hostname(), portOf(u))
	}
	if proxy, err := n.proxyFor(u); err != nil || proxy != nil {
		return n.proxied, n.grants.CheckProxied(ctx, u.Hostname(), portOf(u))
	}
	return n.direct, n.grants.CheckHost(u.Hostname(), portOf(u))
}
