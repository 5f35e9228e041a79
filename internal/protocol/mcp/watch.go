package mcp

import (
	"maps"
	"net/url"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// watcher is a set of changes that a client wants to hear of: those of one
// subscriptions/listen, or those of a handshake. It is guarded by its Session's lock.
type watcher struct {
	topics topics
	uris   map[string]string // as the client spelled it, to unescapeURI of that
	listen *request          // nil for a handshake's
	// unsent changes wait for a client that is not reading. They are kept once
	// each, so they cannot outgrow the subscription.
	unsent map[string]struct{}
}

// announce tells every client that asked of a change to a list or a resource.
func (s *Server) announce(what string) {
	if s.current.Load() != nil {
		s.view() // to warn now of a new kind of list
	}
	s.watchersLock.Lock()
	sessions := slices.Collect(maps.Keys(s.watching))
	s.watchersLock.Unlock()
	changed := unescapeURI(what)
	for _, session := range sessions {
		session.mu.Lock()
		for w := range session.watchers {
			if w.topics&topicNamed(what) != 0 {
				session.tell(w, what)
				continue
			}
			for uri, unescaped := range w.uris {
				// A save can add a scope, and a caller can lose one, after subscribing.
				if (unescaped == changed || what == backend.EveryResource) && s.checkWatching(session.caller.Load(), uri) == nil {
					session.tell(w, uri)
				}
			}
		}
		session.mu.Unlock()
	}
}

// unescapeURI lets a script name a resource by the values that its template got.
func unescapeURI(uri string) string {
	if plain, err := url.PathUnescape(uri); err == nil {
		return plain
	}
	return uri
}

func topicNamed(name string) topics {
	for _, t := range topicNames {
		if t.name == name {
			return t.topic
		}
	}
	return 0
}

// tell needs s.mu.
func (s *Session) tell(w *watcher, what string) {
	method, params := "notifications/"+what+"/list_changed", object{}
	if w.topics&topicNamed(what) == 0 {
		method, params = "notifications/resources/updated", params.text("uri", what)
	}
	// Set first, so that a queue which empties right now still leads to catchUp.
	wasBehind := s.behind.Swap(true)
	var sent bool
	if w.listen != nil {
		sent = w.listen.Notify(method, params.raw("_meta", w.tag()).end())
	} else {
		sent = s.stream != nil && s.conn.Notify(s.stream, method, params.end())
	}
	if sent {
		s.behind.Store(wasBehind)
		delete(w.unsent, what)
	} else {
		w.unsent[what] = struct{}{}
	}
}

func (s *Session) catchUp() {
	if !s.behind.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	behind := false
	for w := range s.watchers {
		for what := range w.unsent {
			s.tell(w, what)
		}
		behind = behind || len(w.unsent) > 0
	}
	s.behind.Store(behind)
}

// notify sends a notification that belongs to no request, if it can.
func (s *Session) notify(method string, params []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		s.conn.Notify(s.stream, method, params)
	}
}

func (w *watcher) tag() []byte { return object{}.raw(metaSubscription, w.listen.ID).end() }

// addWatcher needs s.mu.
func (s *Session) addWatcher(listen *request) *watcher {
	w := &watcher{listen: listen, uris: map[string]string{}, unsent: map[string]struct{}{}}
	if s.watchers == nil {
		s.watchers = map[*watcher]struct{}{}
	}
	s.watchers[w] = struct{}{}
	if !s.closed {
		s.server.watchersLock.Lock()
		defer s.server.watchersLock.Unlock()
		s.server.watching[s] = struct{}{}
	}
	return w
}

// standingWatcher needs s.mu.
func (s *Session) standingWatcher() *watcher {
	if s.standing == nil {
		s.standing = s.addWatcher(nil)
	}
	return s.standing
}

// removeWatcher needs s.mu.
func (s *Session) removeWatcher(w *watcher) {
	delete(s.watchers, w)
	for uri := range w.uris {
		s.removeURI(w, uri)
	}
}

func uriWeight(uri string) int {
	const bookkeeping = 64
	return len(uri) + bookkeeping
}

// addURI needs s.mu, and reports whether there was room.
func (s *Session) addURI(w *watcher, uri string) bool {
	if _, has := w.uris[uri]; has {
		return true
	}
	if s.uriBytes+uriWeight(uri) > limits.SubscriptionBytes {
		return false
	}
	w.uris[uri] = unescapeURI(uri)
	s.uriBytes += uriWeight(uri)
	return true
}

// removeURI needs s.mu.
func (s *Session) removeURI(w *watcher, uri string) {
	if _, has := w.uris[uri]; has {
		delete(w.uris, uri)
		delete(w.unsent, uri)
		s.uriBytes -= uriWeight(uri)
	}
}

// endWatchers closes each listen gracefully.
func (s *Session) endWatchers() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for w := range s.watchers {
		if w.listen != nil {
			s.endListen(w)
		}
	}
	if s.watchers != nil {
		s.server.watchersLock.Lock()
		defer s.server.watchersLock.Unlock()
		delete(s.server.watching, s)
	}
}

// endListen needs s.mu.
func (s *Session) endListen(w *watcher) {
	s.removeWatcher(w)
	if err := w.listen.replyWithMeta(emptyResult, w.tag(), notCached); err != nil {
		w.listen.Fail(jsonrpc.Exception(err.Error()))
	}
}
