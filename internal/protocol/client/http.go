package client

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// HTTP is the way to a server on Streamable HTTP. do sends each request, and adds any credentials.
func HTTP(url string, do func(*http.Request) (*http.Response, error)) Server {
	return func(c *Client) (transport, error) { return &overHTTP{client: c, url: url, do: do}, nil }
}

// A StatusError is an HTTP server's refusal that is not about the request's content.
type StatusError struct {
	Status int
	Body   string // the start of it
}

func (e *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d %s: %s", e.Status, http.StatusText(e.Status), e.Body), ": ")
}

type overHTTP struct {
	client  *Client
	url     string
	do      func(*http.Request) (*http.Response, error)
	session atomic.Pointer[string]
	closing sync.Once
}

const (
	sessionHeader = "Mcp-Session-Id"
	streamType    = "text/event-stream"
)

func (t *overHTTP) send(ctx context.Context, out *outgoing) {
	if out.request != nil {
		go func() { out.request.settle(nil, t.post(ctx, out)) }() // an answer has come first, if there is one
		return
	}
	ctx, stop := context.WithTimeout(ctx, limits.ConnectWait)
	defer stop()
	_ = t.post(ctx, out) // the next request shows what is wrong
}

// post returns why no answer has come, for the case that none has.
func (t *overHTTP) post(ctx context.Context, out *outgoing) error {
	resp, err := t.roundTrip(ctx, http.MethodPost, out.revision, out.data, t.headersFor(out))
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if id := resp.Header.Get(sessionHeader); id != "" && out.method == "initialize" {
		t.session.Store(&id)
	}
	via := route{request: out.request}
	if isStream(resp) {
		return t.follow(ctx, resp, out.revision, via)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limits.LineBytes+1))
	switch status := resp.StatusCode; {
	case err != nil:
		return err
	case len(body) > limits.LineBytes:
		return errTooLong()
	case !out.stateless && t.hasExpired(status, body):
		t.client.end(ErrExpired)
		return ErrExpired
	case status != http.StatusUnauthorized && status != http.StatusForbidden && t.client.receive(body, via) && status < 300:
		return errors.New("the server's response holds no answer to " + out.method)
	case status < 300:
		return fmt.Errorf("the response is not MCP but %.60q; is this the server's URL, which often ends in /mcp?", resp.Header.Get("Content-Type"))
	}
	return &StatusError{resp.StatusCode, strings.Join(strings.Fields(textfile.Prefix(string(body), 300)), " ")}
}

// hasExpired also knows the servers that say 400 where the protocol says 404.
func (t *overHTTP) hasExpired(status int, body []byte) bool {
	return t.session.Load() != nil &&
		(status == http.StatusNotFound || status == http.StatusBadRequest && bytes.Contains(bytes.ToLower(body), []byte("session")))
}

func errTooLong() error {
	return fmt.Errorf("the server sent a message of more than %d MiB", limits.LineBytes>>20)
}

func isStream(resp *http.Response) bool {
	return resp.StatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(resp.Header.Get("Content-Type")), streamType)
}

func (t *overHTTP) roundTrip(ctx context.Context, method, revision string, body []byte, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, t.url, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the server's URL is malformed") // the error would quote any secret in it
	}
	if req.Header = header; revision != "" {
		header.Set("Mcp-Protocol-Version", revision)
	}
	if id := t.session.Load(); id != nil && revision != statelessRevision {
		header.Set(sessionHeader, *id)
	}
	return t.do(req)
}

// headersFor repeats parts of a stateless request, for proxies to route by.
func (t *overHTTP) headersFor(out *outgoing) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, " + streamType}}
	if !out.stateless {
		return header
	}
	header.Set("Mcp-Method", out.method)
	name := out.params.Text("name") + out.params.Text("uri") + out.params.Text("taskId")
	if name != "" {
		header.Set("Mcp-Name", headerText(name))
	}
	if out.method != "tools/call" {
		return header
	}
	t.client.mu.Lock()
	headerParams := t.client.headerParams[name]
	t.client.mu.Unlock()
	for _, param := range headerParams {
		holder, key := out.params, "arguments"
		for _, step := range param.Path {
			holder, key = holder.Object(key), step
		}
		if raw := holder[key]; len(raw) > 0 && raw[0] == '"' {
			header.Set("Mcp-Param-"+param.Header, headerText(holder.Text(key)))
		} else if raw != nil {
			header.Set("Mcp-Param-"+param.Header, headerText(string(raw)))
		}
	}
	return header
}

// headerText puts in base64 what a header could not carry unchanged.
func headerText(text string) string {
	if strings.TrimSpace(text) == text && !strings.HasPrefix(text, "=?base64?") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	return "=?base64?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
}

// follow reads the stream of a request. A server that numbers its events may
// hang up before the answer, and is then asked for the rest.
func (t *overHTTP) follow(ctx context.Context, resp *http.Response, revision string, via route) error {
	s := eventStream{retry: time.Second}
	for {
		err := s.read(resp.Body, func(data []byte) { t.client.receive(data, via) })
		if _ = resp.Body.Close(); err != nil {
			return err
		}
		lost := errors.New("the server closed the stream before it answered")
		if s.lastID == "" || via.request == nil {
			return lost
		}
		select {
		case <-ctx.Done():
			return lost
		case <-time.After(s.retry):
		}
		resp, err = t.roundTrip(ctx, http.MethodGet, revision, nil, http.Header{"Accept": {streamType}, "Last-Event-Id": {s.lastID}})
		if err != nil {
			return err
		}
		if !isStream(resp) {
			_ = resp.Body.Close()
			return lost
		}
	}
}

// listen reads a session's standing stream, and reports whether to try again.
func (t *overHTTP) listen(ctx context.Context, revision string) (again bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(t.client.life, stop)()
	resp, err := t.roundTrip(ctx, http.MethodGet, revision, nil, http.Header{"Accept": {streamType}})
	if err != nil {
		return true
	}
	defer func() { _ = resp.Body.Close() }()
	if !isStream(resp) {
		// A 404 may only mean that GET has no route. A request finds out.
		_, _ = t.client.Request(ctx, "ping", nil)
		return resp.StatusCode >= 500 || resp.StatusCode == http.StatusConflict
	}
	_ = t.follow(ctx, resp, revision, route{}) // any end is a reason to listen again
	return true
}

func (t *overHTTP) close() {
	t.closing.Do(func() {
		if t.session.Load() == nil {
			return
		}
		ctx, stop := context.WithTimeout(context.Background(), limits.ServerStopWait)
		defer stop()
		if resp, err := t.roundTrip(ctx, http.MethodDelete, t.client.Revision, nil, http.Header{}); err == nil {
			_ = resp.Body.Close()
		}
	})
}
