package streamhttp

import (
	"net/http"
	"time"
)

// get serves the stream of a session's notifications that belong to no request.
func (e *exchange) get() *refusal {
	s, w, r := e.server, e.w, e.r
	if !acceptsStream(r) {
		return needsStream()
	}
	if why := e.account.streams.take(1, "streams"); why != nil {
		return why
	}
	defer e.account.streams.add(-1)
	known, why := e.findSession()
	if why != nil {
		return why
	}
	defer s.sessions.release(known)
	known.Identify(e.caller)
	box := s.newOutbox(w)
	defer box.close()
	ended := known.attach(box)
	defer known.detach(ended)

	quiet := time.NewTicker(s.keepAlive)
	defer quiet.Stop()
	w.comment()
	for open := true; open; {
		select {
		case <-box.arrived:
		case <-quiet.C:
			open = s.gate.stillAdmits(r, known.Session)
			w.comment()
		case <-ended:
			open = false
		case <-s.draining:
			open = false
		case <-r.Context().Done():
			return nil
		}
		d := box.take()
		for _, message := range d.messages {
			w.event(message)
		}
		w.send(nil)
		w.flush()
		box.written(d)
		known.Resume()
	}
	return nil
}

func (e *exchange) delete() *refusal {
	known, why := e.findSession()
	if why != nil {
		return why
	}
	defer e.server.sessions.release(known)
	e.server.sessions.end(known)
	e.w.whole(http.StatusNoContent, nil)
	return nil
}

func (e *exchange) findSession() (*session, *refusal) {
	if why := checkRevision(e.revision); why != nil {
		return nil, why
	}
	return e.server.sessions.acquire(header(e.r, sessionHeader), e.caller.Key())
}

// attach makes box the session's stream, until the channel is closed. It
// replaces an earlier one, whose client may have gone without our knowing.
func (s *session) attach(box *outbox) chan struct{} {
	s.streamLock.Lock()
	defer s.streamLock.Unlock()
	s.dropStream()
	ended := make(chan struct{})
	if s.ended {
		close(ended)
	} else {
		s.endStream = ended
		s.Attach(box)
	}
	return ended
}

func (s *session) detach(ended chan struct{}) {
	s.streamLock.Lock()
	defer s.streamLock.Unlock()
	if s.endStream == ended {
		s.dropStream()
	}
}

// dropStream needs s.streamLock.
func (s *session) dropStream() {
	if s.endStream != nil {
		s.Attach(nil)
		close(s.endStream)
		s.endStream = nil
	}
}
