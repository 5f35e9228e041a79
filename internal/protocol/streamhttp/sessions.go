package streamhttp

import (
	"cmp"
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
	id    string
	owner string // a caller's key, or empty

	// Guarded by the table's lock.
	users     int // open requests and streams
	line      *list.List
	place     *list.Element
	ownPlace  *list.Element // in its owner's line
	idleSince time.Time

	streamLock sync.Mutex
	endStream  chan struct{} // of the GET stream, if there is one
	ended      bool
}

// A sessionTable is bounded, since clients seldom say when they leave. Sessions that were
// never used are queued for eviction apart from idle ones, so that a flood of new sessions
// cannot evict a real client. A session in use is in neither queue.
type sessionTable struct {
	life time.Duration

	mu           sync.Mutex
	byID         map[string]*session
	unused, idle list.List             // of *session, oldest first
	byOwner      map[string]*list.List // the same sessions again, of identified callers
}

// add returns the id of a new session.
func (t *sessionTable) add(client *mcp.Session, owner string) string {
	s := &session{Session: client, id: rand.Text(), owner: owner}
	t.mu.Lock()
	t.byID[s.id] = s
	evicted := t.rest(s, &t.unused, limits.ServeNewSessions)
	t.mu.Unlock()
	evicted.close()
	return s.id
}

// acquire finds a session, and keeps it from ending of itself until release.
func (t *sessionTable) acquire(id, owner string) (*session, *refusal) {
	if id == "" {
		return nil, refusef(http.StatusBadRequest, "the %s header is missing: send initialize first, and then the id from its answer", sessionHeader)
	}
	t.mu.Lock()
	s := t.byID[id]
	if s != nil && s.owner != owner {
		s = nil // another's session is as good as none
	}
	if s != nil && (s.users > 0 || time.Since(s.idleSince) < t.life) {
		s.users++
		t.leaveLines(s)
		t.mu.Unlock()
		return s, nil
	}
	t.forget(s)
	t.mu.Unlock()
	s.close()
	return nil, refusef(http.StatusNotFound, "this session has ended, or is another caller's or replica's: send initialize again, with no %s", sessionHeader)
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

// rest queues s for eviction, and returns the session that this evicts, if any, for the
// caller to close. t.mu must be held.
func (t *sessionTable) rest(s *session, line *list.List, room int) (evicted *session) {
	s.line, s.place, s.idleSince = line, line.PushBack(s), time.Now()
	if s.owner != "" {
		own := cmp.Or(t.byOwner[s.owner], list.New())
		if t.byOwner[s.owner], s.ownPlace = own, own.PushBack(s); own.Len() > limits.CallerSessions {
			line, room = own, limits.CallerSessions
		}
	}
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
		t.leaveLines(s)
	}
}

func (t *sessionTable) leaveLines(s *session) {
	if own := t.byOwner[s.owner]; s.ownPlace != nil {
		if own.Remove(s.ownPlace); own.Len() == 0 {
			delete(t.byOwner, s.owner)
		}
		s.ownPlace = nil
	}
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
