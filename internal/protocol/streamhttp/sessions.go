package streamhttp

import (
	"container/list"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

// A session is a client of a revision with a handshake, known by its id.
type session struct {
	*mcp.Session
	id string

	// Guarded by the table's lock.
	users     int // open requests and streams
	line      *list.List
	place     *list.Element
	idleSince time.Time

	streamLock sync.Mutex
	endStream  chan struct{} // of the GET stream, if there is one
	ended      bool
}

// A sessionTable is bounded, since clients seldom say when they leave. Sessions
// that were never used wait in a line of their own, so that a flood of them
// pushes out no client that is at work. One in use is in neither line.
type sessionTable struct {
	life time.Duration

	mu           sync.Mutex
	byID         map[string]*session
	unused, idle list.List // of *session, oldest first
}

// add returns the id of a new session.
func (t *sessionTable) add(client *mcp.Session) string {
	s := &session{Session: client, id: rand.Text()}
	t.mu.Lock()
	t.byID[s.id] = s
	evicted := t.rest(s, &t.unused, limits.ServeNewSessions)
	t.mu.Unlock()
	evicted.close()
	return s.id
}

// acquire finds a session, and keeps it from ending of itself until release.
func (t *sessionTable) acquire(id string) (*session, *refusal) {
	if id == "" {
		return nil, refusef(http.StatusBadRequest, "the %s header is missing: send initialize first, and then the id from its answer", sessionHeader)
	}
	t.mu.Lock()
	s := t.byID[id]
	if s != nil && (s.users > 0 || time.Since(s.idleSince) < t.life) {
		s.users++
		s.leaveLine()
		t.mu.Unlock()
		return s, nil
	}
	t.forget(s)
	t.mu.Unlock()
	s.close()
	return nil, refusef(http.StatusNotFound, "this session has ended, or is another replica's: send initialize again, with no %s", sessionHeader)
}

func (t *sessionTable) release(s *session) {
	var evicted *session
	t.mu.Lock()
	if s.users--; s.users == 0 && t.byID[s.id] == s {
		evicted = t.rest(s, &t.idle, limits.ServeIdleSessions)
	}
	t.mu.Unlock()
	evicted.close()
}

func (t *sessionTable) end(s *session) {
	t.mu.Lock()
	t.forget(s)
	t.mu.Unlock()
	s.close()
}

func (t *sessionTable) all() []*session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.byID))
}

// rest needs t.mu. It puts s in line, and returns the session that lost its
// place, if one did, for the caller to close.
func (t *sessionTable) rest(s *session, line *list.List, room int) (evicted *session) {
	s.line, s.place, s.idleSince = line, line.PushBack(s), time.Now()
	if line.Len() > room {
		evicted, _ = line.Front().Value.(*session)
		t.forget(evicted)
	}
	return evicted
}

// forget needs t.mu, and takes nil for no session.
func (t *sessionTable) forget(s *session) {
	if s != nil {
		delete(t.byID, s.id)
		s.leaveLine()
	}
}

func (s *session) leaveLine() {
	if s.line != nil {
		s.line.Remove(s.place)
		s.line, s.place = nil, nil
	}
}

// close takes nil for no session.
func (s *session) close() {
	if s == nil {
		return
	}
	s.Close()
	s.streamLock.Lock()
	defer s.streamLock.Unlock()
	s.ended = true
	s.dropStream()
}
