package streamhttp

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func (r *rig) beginShutdown() <-chan struct{} {
	done := make(chan struct{})
	go func() {
		r.shutDown()
		close(done)
	}()
	await(r.T, "the drain", r.server.draining)
	return done
}

func TestARequestOnItsWaySurvivesAShutdown(t *testing.T) {
	r := newRig(t, func(s *Server) { s.linger = testkit.Patience })
	conn := r.dial("")
	awaitUsed(t, "connections", &r.server.connections, 1)
	done := r.beginShutdown()
	_, _ = io.WriteString(conn, rawCall("quick", 0))
	if got, err := io.ReadAll(conn); err != nil || !strings.Contains(string(got), "Connection: close") || !strings.Contains(string(got), `"done"`) {
		t.Errorf("got %q (error: %v)", got, err)
	}
	await(t, "the shutdown", done)
}

func TestAShutdownWaitsForCallsAndNotForConnections(t *testing.T) {
	r := newRig(t, func(s *Server) { s.linger, s.stall = 0, 2*testkit.Patience })
	r.dial("")
	call := r.beginStateless()
	done := r.beginShutdown()
	call.finish("in time")
	call.reply().Expect(http.StatusOK, "in time")
	await(t, "the shutdown", done)
}
