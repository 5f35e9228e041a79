package http

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// A client belongs to one script, so that no connection serves another's grants.
type client struct {
	once     sync.Once
	grants   *grant.Set
	proxyFor func(*url.URL) (*url.URL, error)
	// The proxy is the user's choice and needs no grant, so it has a dialer of its own.
	direct, proxied *http.Transport
	canned          bool
}

func clientOf(script *builtin.Script) *client {
	c := builtin.StateOf[client](script)
	c.once.Do(func() {
		c.grants, c.proxyFor = script.Grants, httpproxy.FromEnvironment().ProxyFunc()
		c.direct = newTransport(c.grants.Dial)
		c.proxied = newTransport((&net.Dialer{Timeout: limits.ConnectWait}).DialContext)
		c.useCannedReplies()
		c.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return c.proxyFor(r.URL) }
	})
	return c
}

func newTransport(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    limits.ConnectWait,
		MaxResponseHeaderBytes: limits.HTTPHeaderBytes,
		MaxIdleConns:           limits.HTTPIdleConnections,
		MaxIdleConnsPerHost:    limits.HTTPIdleConnections,
		IdleConnTimeout:        limits.HTTPIdleTime,
	}
}

// follow sends r and follows redirects. http.Client would too, but it forwards
// custom headers to other hosts and quotes whole URLs in its errors.
func (c *client) follow(ctx context.Context, r request) (*response, error) {
	start := r.url
	for redirects := 0; ; redirects++ {
		answer, err := c.exchange(ctx, r)
		if err != nil {
			return nil, describe(ctx, err, r.url, start)
		}
		if !answer.isRedirect() {
			return answer, nil
		}
		if redirects == limits.HTTPRedirects {
			return nil, fmt.Errorf("%s: more than %d redirects", origin(start), limits.HTTPRedirects)
		}
		if r, err = r.redirected(answer.status, answer.header.Get("Location")); err != nil {
			return nil, fmt.Errorf("%s: %w", origin(answer.url), err)
		}
	}
}

func describe(ctx context.Context, err error, at, start *url.URL) error {
	if refusal, ok := errors.AsType[*grant.Refusal](err); ok {
		if at == start {
			return refusal
		}
		return fmt.Errorf("%s redirects, and %w", origin(start), refusal)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection closed before the response was complete")
	}
	return fmt.Errorf("%s: %w", origin(at), err)
}

func (c *client) exchange(ctx context.Context, r request) (*response, error) {
	transport, err := c.transportFor(ctx, r.url)
	if err != nil {
		return nil, err
	}
	// The URL is set afterwards, to keep it out of a parsing error.
	req, err := http.NewRequestWithContext(ctx, r.method, "", strings.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL, req.Header, req.Host = r.url, r.header, r.header.Get("Host")
	if transport == c.proxied {
		req.Host = "" // a proxy would go to that host, not to the one that was checked
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	answer := &response{status: resp.StatusCode, header: resp.Header, url: r.url}
	if answer.isRedirect() {
		const worthKeeping = 4 << 10 // reading a short body keeps the connection
		if resp.ContentLength >= 0 {
			_, _ = io.CopyN(io.Discard, resp.Body, worthKeeping)
		}
		return answer, nil
	}
	// After a switch of protocols the body is the bare connection, which ignores ctx.
	if resp.StatusCode != http.StatusSwitchingProtocols {
		answer.body, err = readBody(resp)
	}
	return answer, err
}

func (c *client) transportFor(ctx context.Context, u *url.URL) (*http.Transport, error) {
	if c.canned {
		return c.proxied, c.grants.CheckHost(u.Hostname(), portOf(u))
	}
	if proxy, err := c.proxyFor(u); err != nil || proxy != nil {
		return c.proxied, c.grants.CheckProxied(ctx, u.Hostname(), portOf(u))
	}
	return c.direct, c.grants.CheckHost(u.Hostname(), portOf(u))
}

func bodyTooLarge() error {
	return fmt.Errorf("the response is too large: the limit is %d MiB\nask for a part, with a Range header or the API's paging", limits.HTTPBodyBytes>>20)
}

func readBody(resp *http.Response) (string, error) {
	if resp.ContentLength > limits.HTTPBodyBytes {
		return "", bodyTooLarge()
	}
	body, err := decompressed(resp)
	if errors.Is(err, io.EOF) { // there is no body
		return "", nil
	}
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(body, limits.HTTPBodyBytes+1))
	if len(data) > limits.HTTPBodyBytes {
		return "", bodyTooLarge()
	}
	return string(data), err
}

// decompressed is needed because the transport undoes gzip only when it asked for it itself.
func decompressed(resp *http.Response) (io.Reader, error) {
	coding := strings.ToLower(resp.Header.Get("Content-Encoding"))
	switch coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(resp.Body)
	case "deflate":
		body := bufio.NewReader(resp.Body)
		start, err := body.Peek(2)
		if err != nil {
			return nil, err
		}
		// Some servers leave out zlib's header, which names method 8 and is a multiple of 31.
		if start[0]&15 != 8 || binary.BigEndian.Uint16(start)%31 != 0 {
			return flate.NewReader(body), nil
		}
		return zlib.NewReader(body)
	case "br", "zstd":
		if resp.ContentLength != 0 {
			return nil, fmt.Errorf("the response is compressed with %s, and only gzip and deflate can be undone\nleave %[1]s out of the Accept-Encoding header", coding)
		}
	}
	return resp.Body, nil
}
