// Package streamhttp serves an mcp.Server over Streamable HTTP.
package streamhttp

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

// Path is where MCP is served.
const Path = "/mcp"

const healthPath = "/healthz"

// A Server is the HTTP side of an mcp.Server.
type Server struct {
	mcp          *mcp.Server
	gate         *Gate
	listener     net.Listener
	http         http.Server
	sessions     sessionTable
	headerParams atomic.Pointer[headerParams]
	stall        time.Duration
	keepAlive    time.Duration
	linger       time.Duration

	connections quota
	accounts    ledger
	unsent      backlog

	handling atomic.Int64  // HTTP requests of any kind
	draining chan struct{} // closed when streams are to end
	stopping chan struct{} // closed when calls are to end too
}

// NewServer returns a Server for the requests on listener that gate lets in. It
// reports trouble with connections to stderr.
func NewServer(server *mcp.Server, listener net.Listener, gate *Gate, stderr io.Writer) *Server {
	s := &Server{
		mcp:         server,
		gate:        gate,
		listener:    listener,
		sessions:    sessionTable{life: limits.ServeSessionLife, byID: map[string]*session{}, byOwner: map[string]*list.List{}},
		stall:       limits.ServeStall,
		keepAlive:   limits.ServeKeepAlive,
		linger:      limits.ServeLinger,
		connections: quota{limit: limits.ServeConnections},
		accounts: ledger{rate: gate.Rate, byKey: map[string]*account{}, all: quotas{
			requests: quota{limit: limits.ServeRequests},
			streams:  quota{limit: limits.ServeStreams},
			bodies:   quota{limit: limits.ServeBodiesBytes},
		}},
		unsent:   backlog{quota: quota{limit: limits.UnreadResultBytes}, large: map[*outbox]time.Time{}},
		draining: make(chan struct{}),
		stopping: make(chan struct{}),
	}
	s.http = http.Server{
		Handler:        http.HandlerFunc(s.handle),
		ConnState:      s.countConnection,
		IdleTimeout:    limits.ServeIdle,
		MaxHeaderBytes: limits.ServeHeaderBytes,
		ErrorLog:       log.New(stderr, "mcpscript: ", 0),
	}
	return s
}

// Serve accepts connections until Shutdown.
func (s *Server) Serve() error {
	s.http.ReadTimeout = s.stall // net/http lifts it once a body has been read
	if err := s.http.Serve(s.listener); !errors.Is(err, net.ErrClosed) && !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown closes the listener, ends the streams, and waits for the calls in
// flight. When ctx ends first, they are stopped and answered with an error.
func (s *Server) Shutdown(ctx context.Context) {
	_ = s.listener.Close() // it is closed already if Serve failed
	close(s.draining)
	for _, session := range s.sessions.all() {
		session.Drain() // an answer to a question would need a new connection
	}
	// net/http's own Shutdown drops requests that are on their way over an open
	// connection, and a proxy cannot tell whether those ran.
	for start := time.Now(); ctx.Err() == nil && s.connections.used.Load() > 0; time.Sleep(10 * time.Millisecond) {
		if s.handling.Load() == 0 && time.Since(start) >= s.linger {
			break
		}
	}
	close(s.stopping)
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), limits.SignalGrace)
	defer cancel()
	_ = s.http.Shutdown(last) // whoever has not taken an answer by then loses it
	_ = s.http.Close()
	for _, session := range s.sessions.all() {
		s.sessions.end(session)
	}
}

func (s *Server) countConnection(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		s.connections.add(-1)
	} else if state == http.StateNew && !s.connections.add(1) {
		// This little fits the buffer of a new connection, so it cannot block. A TLS handshake could.
		if _, secure := conn.(*tls.Conn); !secure {
			_, _ = io.WriteString(conn, "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\n\r\ntoo many connections\n")
		}
		_ = conn.Close()
	}
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	s.handling.Add(1)
	defer s.handling.Add(-1)
	out := &response{ResponseWriter: w, stall: s.stall, draining: s.draining}
	if why := s.route(out, r); why != nil {
		s.countRefusal(why.status)
		out.refuse(why)
	}
}

func (s *Server) countRefusal(status int) {
	if s.gate.Refused != nil {
		s.gate.Refused(status)
	}
}

func (s *Server) route(w *response, r *http.Request) *refusal {
	if why := s.gate.checkOrigin(w.Header(), r); why != nil {
		return why
	}
	if r.URL.Path == healthPath { // a load balancer's probe has no token, and any Host
		w.Header().Set("Content-Type", "text/plain")
		w.whole(http.StatusOK, []byte("ok\n"))
		return nil
	}
	if why := s.gate.checkHost(r.Host); why != nil {
		return why
	}
	wantsMetadata := s.gate.servesMetadata(r)
	if r.URL.Path != Path && r.URL.Path != Path+"/" && !wantsMetadata {
		return refusef(http.StatusNotFound, "nothing is served at %.100q: MCP is at %s", r.URL.Path, Path)
	}
	if r.Method == http.MethodOptions { // a browser's preflight has no token either
		allowPreflight(w.Header(), r)
		w.whole(http.StatusNoContent, nil)
		return nil
	}
	if wantsMetadata {
		return s.metadata(w, r)
	}
	caller, why := s.gate.identify(w.Header(), r)
	if why != nil {
		return why
	}
	e := &exchange{server: s, w: w, r: r, caller: caller, account: s.accounts.open(caller, r), revision: header(r, revisionHeader)}
	defer s.accounts.close(e.account)
	e.stateless = mcp.IsStateless(e.revision)
	inSession := header(r, sessionHeader) != "" && !e.stateless
	switch {
	case r.Method == http.MethodPost:
		return e.post()
	case r.Method == http.MethodGet && inSession:
		return e.get()
	case r.Method == http.MethodDelete && inSession:
		return e.delete()
	}
	w.Header().Set("Allow", http.MethodPost)
	return refusef(http.StatusMethodNotAllowed, "send MCP messages here with POST; GET and DELETE are for a session, and need its %s", sessionHeader)
}
