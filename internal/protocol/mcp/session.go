package mcp

import (
	"bytes"
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// A Session is one client: its request ids, its handshake and its
// subscriptions. It is cheap enough to make for a single stateless request, and
// safe for concurrent use.
type Session struct {
	server *Server
	conn   *jsonrpc.Conn
	trace  func(incoming bool, message []byte) // may be nil
	peer   atomic.Pointer[peer]
	caller atomic.Pointer[backend.Caller] // of the latest request, for subscriptions
	behind atomic.Bool                    // some watcher has changes that it could not send
	roots  knownRoots

	mu       sync.Mutex
	stream   jsonrpc.Sink
	standing *watcher // what the handshake and resources/subscribe asked for
	watchers map[*watcher]struct{}
	uriBytes int
	closed   bool
}

// peer is what is known of the client, from its handshake or from one request.
type peer struct {
	rev          *revision
	info         []byte
	capabilities []byte
	logLevel     backend.Level
}

// NewSession returns a Session. Requests that follow no handshake and name no
// revision are taken to be in the assumed one; when that is empty or unknown,
// in the newest that has a handshake. The caller must Close the Session.
func (s *Server) NewSession(assumed string) *Session {
	session := &Session{server: s}
	if s.options.Trace != nil {
		session.trace = s.options.Trace()
	}
	session.conn = jsonrpc.NewConn(dispatcher{session})
	session.peer.Store(&peer{rev: cmp.Or(findRevision(assumed), fallbackRevision())})
	return session
}

// Handle takes one message from jsonrpc.Parse, and sends all that belongs to it
// to out: notifications, our own requests, and last the answer. It returns
// without waiting for them, and blocks only when too many requests are waiting.
func (s *Session) Handle(m *jsonrpc.Message, out jsonrpc.Sink) {
	if s.trace != nil && m.Raw != nil {
		s.trace(true, m.Raw)
	}
	s.conn.Handle(m, s.traced(out))
}

// Attach sets where notifications go that belong to no request, or with nil
// takes that away. Changes wait for the next stream. Its Finish is never called.
func (s *Session) Attach(stream jsonrpc.Sink) {
	s.mu.Lock()
	if s.stream = nil; stream != nil {
		s.stream = s.traced(stream)
	}
	s.mu.Unlock()
	s.catchUp()
}

// Resume says that the queue of one of the Session's Sinks has shrunk.
func (s *Session) Resume() {
	s.conn.Resume()
	s.catchUp()
}

// Cancel stops the request with that id, and leaves it unanswered.
func (s *Session) Cancel(id []byte) { s.conn.Cancel(id) }

// Revision returns the revision of the handshake, or the assumed one.
func (s *Session) Revision() string { return s.peer.Load().rev.name }

// Drain says that the client will send no more, so questions to it fail. The
// channel is closed once every request but subscriptions/listen is answered.
func (s *Session) Drain() <-chan struct{} { return s.conn.Drain() }

// Close ends subscriptions gracefully, and stops every other request and
// answers it with an error.
func (s *Session) Close() {
	s.endWatchers()
	s.conn.Close(errShutDown)
}

var errShutDown = &jsonrpc.Error{
	Code:    jsonrpc.CodeInternal,
	Message: "the session ended or the server shut down before this request finished; its effects are unknown",
	Data:    []byte(`{"exception":"shut down"}`),
}

func (s *Session) traced(out jsonrpc.Sink) jsonrpc.Sink {
	if s.trace != nil {
		return tracedSink{out, s.trace}
	}
	return out
}

type tracedSink struct {
	jsonrpc.Sink
	trace func(incoming bool, message []byte)
}

func (t tracedSink) Send(message []byte) {
	t.trace(false, message)
	t.Sink.Send(message)
}

func (t tracedSink) Finish(answer []byte, code int) {
	if answer != nil {
		t.trace(false, answer)
	}
	t.Sink.Finish(answer, code)
}

func (r *request) initialize() *jsonrpc.Error {
	asked, err := r.stringParam("protocolVersion")
	if err != nil {
		return err
	}
	info, capabilities := r.Param("clientInfo"), r.Param("capabilities")
	if err := checkIdentity(info, capabilities); err != nil {
		return err
	}
	if r.rev = findRevision(asked); r.rev == nil || !r.rev.has(handshake) {
		r.rev = fallbackRevision()
	}
	r.session.peer.Store(&peer{rev: r.rev, info: bytes.Clone(info), capabilities: bytes.Clone(capabilities)})
	r.session.roots.forget()
	v := r.session.server.view()
	result := object{}.text("protocolVersion", r.rev.name).raw("capabilities", v.capabilities(r.rev)).
		raw("serverInfo", v.fullInfo(r.rev)).optional("instructions", v.Instructions).raw("_meta", v.About.Meta)
	// Under the lock, no change is announced before the answer or lost after it.
	r.session.mu.Lock()
	defer r.session.mu.Unlock()
	r.session.standingWatcher().topics = v.has
	return r.reply(result.end(), notCached)
}

// fullInfo is for the opening. Other results carry only the name and version, since icons can be large.
func (v *view) fullInfo(rev *revision) []byte {
	about := &v.About
	o := object(bytes.Clone(v.info[:len(v.info)-1])).textIf(rev.has(titles), "title", about.Title).
		textIf(rev.has(serverDescription), "description", about.Description).textIf(rev.has(serverDescription), "websiteUrl", about.WebsiteURL)
	return object((&backend.Details{Icons: about.Icons}).AppendTo(o, rev.content)).end()
}

func checkIdentity(info, capabilities []byte) *jsonrpc.Error {
	switch {
	case info != nil && !jsonrpc.IsObject(info):
		return jsonrpc.InvalidParams("the client's info must be an object")
	case capabilities != nil && !jsonrpc.IsObject(capabilities):
		return jsonrpc.InvalidParams("the client's capabilities must be an object")
	case len(info)+len(capabilities) > limits.ClientInfoBytes:
		return jsonrpc.InvalidParams("the client's info and capabilities may hold %d KiB", limits.ClientInfoBytes>>10)
	}
	return nil
}

func (r *request) discover() *jsonrpc.Error {
	v := r.session.server.view()
	result := object{}.strings("supportedVersions", Revisions()).raw("capabilities", v.capabilities(r.rev)).
		optional("instructions", v.Instructions)
	meta := object(bytes.TrimSuffix(bytes.Clone(v.About.Meta), []byte("}"))).raw(metaServerInfo, v.fullInfo(r.rev))
	result = append(result, cached(backend.Cache{TTL: v.About.ListTTL, Public: true})...)
	if err := r.Reply(result.raw("_meta", meta.end()).end()); err != nil {
		return jsonrpc.Exception(err.Error())
	}
	return nil
}

func (r *request) ping() *jsonrpc.Error { return r.reply(emptyResult, notCached) }

func (r *request) setLevel() *jsonrpc.Error {
	level, err := parseLevel(r.Param("level"))
	if err != nil {
		return err
	}
	changed := *r.session.peer.Load()
	changed.logLevel = level
	r.session.peer.Store(&changed)
	return r.reply(emptyResult, notCached)
}

func parseLevel(value []byte) (backend.Level, *jsonrpc.Error) {
	name, _ := jsonrpc.String(value)
	level, ok := backend.ParseLevel(name)
	if !ok {
		return 0, jsonrpc.InvalidParams("unknown log level %.40q: use debug, info, notice, warning, error, critical, alert or emergency", name)
	}
	return level, nil
}
