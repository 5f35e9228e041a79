package streamhttp

import (
	"context"
	"net/http"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

// An exchange is one HTTP request that has been let in, and all that it gives rise to.
type exchange struct {
	server    *Server
	w         *response
	r         *http.Request
	caller    *backend.Caller // nil where callers are not identified
	account   *account
	message   *jsonrpc.Message // of a POST
	revision  string           // from the header
	stateless bool
	session   *mcp.Session
}

func (e *exchange) post() *refusal {
	in := body{quota: &e.account.bodies}
	defer in.release()
	if why := in.read(e.w, e.r); why != nil {
		return why
	}
	e.message = jsonrpc.Parse(in.message())
	e.message.From = &backend.Sender{Caller: e.caller, Headers: headersOf(e.r)}
	why := e.serve()
	if why != nil && (e.message.IsRequest() || e.message.Invalid != nil) {
		why.id = e.message.ID
	}
	return why
}

func (e *exchange) serve() *refusal {
	s := e.server
	if why := e.checkHeaders(); why != nil {
		return why
	}
	slots, what, count := &e.account.requests, "requests", countRequests(e.message)
	if free := e.account.allowance == nil || e.stateless && s.mcp.Continues(e.message, e.caller); !free {
		if why := s.accounts.spend(e.account, count); why != nil {
			return why
		}
	}
	if e.listens() {
		if !acceptsStream(e.r) {
			return needsStream()
		}
		slots, what = &e.account.streams, "streams"
	}
	if s.mcp.IsQuick(e.message.Method) {
		count = 0
	}
	if count > 0 {
		if why := slots.take(count, what); why != nil {
			return why
		}
		defer slots.add(-count)
	}

	switch {
	case e.stateless || e.message.Invalid != nil:
		e.session = s.mcp.NewSession(e.revision)
		defer e.session.Close()
	case e.opens():
		e.session = s.mcp.NewSession(e.revision) // answer keeps or closes it
	default:
		known, why := s.sessions.acquire(header(e.r, sessionHeader), e.caller.Key())
		if why != nil {
			return why
		}
		defer s.sessions.release(known)
		e.session = known.Session
	}
	e.session.Identify(e.caller)
	e.run()
	return nil
}

func (e *exchange) opens() bool {
	return !e.stateless && e.message.Method == "initialize" && e.message.IsRequest()
}

func (e *exchange) listens() bool { return e.stateless && e.message.Method == "subscriptions/listen" }

func countRequests(m *jsonrpc.Message) (count int) {
	if m.IsRequest() {
		return 1
	}
	for _, member := range m.Batch {
		count += countRequests(member)
	}
	return count
}

// run returns once the message is finished, even when the client has gone, so
// that a request counts for as long as it runs.
func (e *exchange) run() {
	s := e.server
	box := s.newOutbox(e.w)
	defer box.close()
	if e.message.Batch != nil {
		go e.session.Handle(e.message, box) // later members may wait for the output of earlier ones to be written
	} else {
		e.session.Handle(e.message, box)
	}

	var gone <-chan struct{}
	if e.stateless { // before, a disconnect was not a cancellation
		gone = e.r.Context().Done()
	}
	stop := s.stopping
	if e.listens() {
		stop = s.draining
	}
	quiet := time.NewTicker(s.keepAlive)
	defer quiet.Stop()
	for {
		select {
		case <-box.arrived:
			d := box.take()
			if e.deliver(d); d.finished {
				return
			}
			box.written(d)
			e.session.Resume()
		case <-quiet.C:
			if e.listens() && !s.gate.stillAdmits(e.r, e.session) {
				e.session.Close()
			} else if !e.opens() && acceptsStream(e.r) {
				e.w.comment()
			}
		case <-gone: // which a failed write leads to as well
			gone = nil
			e.session.Cancel(e.message.ID)
		case <-stop:
			stop = nil
			e.session.Close()
		}
	}
}

func (e *exchange) deliver(d delivery) {
	for _, message := range d.messages {
		switch {
		case !acceptsStream(e.r):
			e.decline(message, needsStream().err.Message)
		case e.r.Context().Err() != nil:
			e.decline(message, "it has closed the connection")
		default:
			e.w.event(message)
		}
	}
	if d.finished {
		e.answer(d.answer, d.code)
	} else if e.w.streaming {
		e.w.flush()
	}
}

// decline fails a question that cannot reach the client, rather than leave the
// call to wait for its timeout.
func (e *exchange) decline(message []byte, why string) {
	if question := jsonrpc.Parse(message); question.IsRequest() {
		failure := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: why}
		_, _ = e.session.Exchange(context.Background(), failure.Answer(question.ID), nil) // a response has no answer
	}
}

func (e *exchange) answer(answer []byte, code int) {
	if e.opens() && code == 0 {
		e.w.Header().Set(sessionHeader, e.server.sessions.add(e.session, e.caller.Key()))
	} else if e.opens() {
		e.session.Close()
	}
	switch {
	case answer != nil && e.w.streaming:
		e.w.event(answer)
	case code == mcp.CodeMissingScope:
		e.server.gate.challenge(e.w.Header(), "insufficient_scope", mcp.NeededScopes(answer))
		e.server.countRefusal(http.StatusForbidden)
		e.w.json(http.StatusForbidden, answer)
	case answer != nil:
		e.w.json(e.status(code), answer)
	case e.w.streaming, countRequests(e.message) > 0 && acceptsStream(e.r):
		e.w.comment() // a cancelled request has no answer, which only a stream can say
	default:
		e.w.whole(http.StatusAccepted, nil)
	}
}

// status is 200 for an error unless the specification names another, since
// clients take any other for a failure of the transport.
func (e *exchange) status(code int) int {
	switch {
	case e.message.Invalid != nil:
		return http.StatusBadRequest
	case !e.stateless:
		return http.StatusOK
	case code == jsonrpc.CodeUnknownMethod:
		return http.StatusNotFound
	case code == mcp.CodeMissingCapability, code == jsonrpc.CodeInvalidParams && !mcp.DescribesClient(e.message):
		return http.StatusBadRequest
	}
	return http.StatusOK
}
