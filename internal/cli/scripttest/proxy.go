package scripttest

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A proxy answers a server's HTTP requests with canned replies, and forwards
// nothing. Being a proxy, it works for servers in any language.
type proxy struct {
	listener  net.Listener
	authority *authority

	mu      sync.Mutex
	canned  []cannedReply
	seen    []httpRequest
	unknown []error
}

// A cannedReply is the arguments of test.on_http.
type cannedReply struct {
	URL, Method string
	Status      int
	Headers     map[string]string
	Body        []byte
	IsJSON      bool
	Times       int // how many more requests it answers; any number if below 1
}

type httpRequest struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

func startProxy(temp string) (*proxy, error) {
	a, err := newAuthority(filepath.Join(temp, "authority.pem"))
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen for canned HTTP: %w", err)
	}
	p := &proxy{listener: listener, authority: a}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go p.serve(conn, "")
		}
	}()
	return p, nil
}

func (p *proxy) close() { _ = p.listener.Close() }

// environment returns the variables that point a server at p.
func (p *proxy) environment() []string {
	address := "http://" + p.listener.Addr().String()
	env := []string{"NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1"}
	for _, name := range []string{backend.TestProxyVariable, "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		env = append(env, name+"="+address)
	}
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"} {
		env = append(env, name+"="+p.authority.file)
	}
	return env
}

func (p *proxy) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.canned, p.seen, p.unknown = nil, nil, nil
}

func (p *proxy) add(reply cannedReply) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.canned = append(p.canned, reply)
	return nil
}

func (p *proxy) requests() []httpRequest {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]httpRequest{}, p.seen...)
}

func (p *proxy) unmatched() []error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unknown
}

// serve answers one request. tunnel is the host of the CONNECT that conn is inside, if any.
func (p *proxy) serve(conn net.Conn, tunnel string) {
	defer func() { _ = conn.Close() }()
	req, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	if req.Method == http.MethodConnect && tunnel == "" {
		if certificate, err := p.authority.issue(req.URL.Hostname()); err == nil {
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
			p.serve(tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{certificate}}), req.URL.Host)
		}
		return
	}
	if tunnel != "" {
		req.URL.Scheme, req.URL.Host = "https", strings.TrimSuffix(tunnel, ":443")
	}
	reply := p.match(req)
	response := http.Response{
		StatusCode: reply.Status, ProtoMajor: 1, ProtoMinor: 1, Close: true, Request: req, Header: http.Header{},
		ContentLength: int64(len(reply.Body)), Body: io.NopCloser(strings.NewReader(string(reply.Body))),
	}
	if response.Header.Set("Content-Type", http.DetectContentType(reply.Body)); reply.IsJSON {
		response.Header.Set("Content-Type", "application/json")
	}
	for name, text := range reply.Headers {
		response.Header.Set(name, text)
	}
	_ = response.Write(conn) // the server reports a reply that it did not get
}

func (p *proxy) match(req *http.Request) cannedReply {
	body, _ := io.ReadAll(io.LimitReader(req.Body, limits.LineBytes))
	seen := httpRequest{req.Method, req.URL.String(), map[string]string{}, string(body)}
	for name, values := range req.Header {
		seen.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.seen) < limits.TestNotes {
		p.seen = append(p.seen, seen)
	}
	if i := p.choose(seen); i >= 0 {
		reply := p.canned[i]
		if p.canned[i].Times--; reply.Times == 1 {
			p.canned = slices.Delete(p.canned, i, i+1)
		}
		return reply
	}
	err := fmt.Errorf("no canned reply for %s %s\nadd one with test.on_http, or allow real hosts with test.serve's network option", seen.Method, seen.URL)
	if p.unknown == nil {
		p.unknown = []error{err}
	}
	return cannedReply{Status: http.StatusBadGateway, Body: []byte(err.Error())}
}

// choose returns the index of the first match that gets used up, so that those
// come in the order written. Else it is the latest match, or -1.
func (p *proxy) choose(r httpRequest) int {
	latest := -1
	for i, reply := range p.canned {
		if reply.matches(r) {
			if latest = i; reply.Times > 0 {
				break
			}
		}
	}
	return latest
}

func (c cannedReply) matches(r httpRequest) bool {
	if c.Method != "" && !strings.EqualFold(c.Method, r.Method) {
		return false
	}
	if prefix, open := strings.CutSuffix(c.URL, "*"); open {
		return strings.HasPrefix(r.URL, prefix)
	}
	withoutQuery, _, _ := strings.Cut(r.URL, "?")
	return c.URL == r.URL || c.URL == withoutQuery || strings.Count(c.URL, "/") == 2 && c.URL+"/" == withoutQuery
}
