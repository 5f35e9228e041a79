package streamhttp

import (
	"net/http"
	"time"
)

// get serves the stream of a session's notifications that belong to no request.
func (s *Server) get(w *response, r *http.Request, revision string) *refusal {
	if !acceptsStream(r) {
		return needsStream()
	}
	if !s.streams.take(1) {
		return busy("streams")
	}
	defer s.streams.add(-1)
	known, why := s.sessionOf(r, revision)
	if why != nil {
		return why
	}
	defer s.sessions.release(known)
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

func (s *Server) delete(w *response, r *http.Request, revision string) *refusal {
	known, why := s.sessionOf(r, revision)
	if why != nil {
		return why
	}
	defer s.sessions.release(known)
	s.sessions.end(known)
	w.whole(http.StatusNoContent, nil)
	return nil
}

func (s *Server) sessionOf(r *http.Request, revision string) (*session, *refusal) {
	if why := checkRevision(revision); why != nil {
		return nil, why
	}
	return s.sessions.acquire(header(r, sessionHeader))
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
