package mcp

import (
	"maps"
	"slices"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

func tooManyURIs() *jsonrpc.Error {
	return jsonrpc.InvalidParams("a client's subscriptions may hold %d KiB of URIs: end some first", limits.SubscriptionBytes>>10)
}

func (r *request) subscribe() *jsonrpc.Error {
	uri, err := r.stringParam("uri")
	if err != nil {
		return err
	}
	s := r.session
	if err := s.server.checkWatching(r.sender.Caller, uri); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.addURI(s.standingWatcher(), uri) {
		return tooManyURIs()
	}
	return r.reply(emptyResult, notCached)
}

func (r *request) unsubscribe() *jsonrpc.Error {
	uri, err := r.stringParam("uri")
	if err != nil {
		return err
	}
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removeURI(s.standingWatcher(), uri)
	return r.reply(emptyResult, notCached)
}

func (r *request) listen() *jsonrpc.Error {
	filter := r.Param("notifications")
	if !jsonrpc.IsObject(filter) {
		return jsonrpc.InvalidParams(`%s needs "notifications", an object`, r.Method)
	}
	if jsonrpc.Member(filter, "taskIds") != nil && !r.hasTasks() {
		return lacksTasks(`"taskIds"`)
	}
	w, err := r.session.startListen(r, filter)
	if err == nil {
		r.OnCancel(w)
	}
	return err
}

func (s *Session) startListen(r *request, filter []byte) (*watcher, *jsonrpc.Error) {
	offered := s.server.view().everHad
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.watchers) >= limits.Listeners {
		return nil, jsonrpc.InvalidParams("a client may have %d subscriptions open: cancel some first", limits.Listeners)
	}
	w := s.addWatcher(r)
	var agreed object
	for _, t := range topicNames {
		if key := t.name + "ListChanged"; offered&t.topic != 0 && string(jsonrpc.Member(filter, key)) == "true" {
			w.topics |= t.topic
			agreed = agreed.raw(key, []byte("true"))
		}
	}
	if uris := jsonrpc.Member(filter, "resourceSubscriptions"); uris != nil && offered&resources != 0 {
		if err := s.addURIs(w, uris); err != nil {
			s.removeWatcher(w)
			return nil, err
		}
		agreed = agreed.strings("resourceSubscriptions", slices.Sorted(maps.Keys(w.uris)))
	}
	r.Stand("notifications/subscriptions/acknowledged", object{}.raw("_meta", w.tag()).raw("notifications", agreed.end()).end())
	if s.closed {
		s.endListen(w)
	}
	return w, nil
}

// addURIs needs s.mu.
func (s *Session) addURIs(w *watcher, list []byte) *jsonrpc.Error {
	fits := true
	var forbidden *jsonrpc.Error
	allStrings := jsonrpc.Every(list, func(item []byte) bool {
		uri, ok := jsonrpc.String(item)
		if fits = fits && s.addURI(w, uri); fits && forbidden == nil {
			forbidden = s.server.checkWatching(w.listen.sender.Caller, uri)
		}
		return ok
	})
	switch {
	case !allStrings:
		return jsonrpc.InvalidParams(`"resourceSubscriptions" must be a list of strings`)
	case !fits:
		return tooManyURIs()
	}
	return forbidden
}

// Cancel is called when the client cancels its subscriptions/listen.
func (w *watcher) Cancel() {
	s := w.listen.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.removeWatcher(w)
}
