package streamhttp

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/auth"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestOneCallerCannotTakeEveryStream(t *testing.T) {
	r := newRig(t, func(s *Server) { s.gate.Guard.Header, s.accounts.all.streams.limit = "X-User", limits.CallerShares })
	ada, grace := r.With("X-User", "ada"), r.With("X-User", "grace")
	ada.Open().Do(http.MethodGet, "").Line(":")
	refused := ada.Open().Do(http.MethodGet, "")
	refused.Expect(http.StatusTooManyRequests, "as many streams open as one caller may")
	testkit.Contains(t, refused.Header.Get("Retry-After"), "1")
	grace.Open().Do(http.MethodGet, "").Line(":")
}

func TestAShareIsWithinTheWhole(t *testing.T) {
	l := ledger{byKey: map[string]*account{}}
	l.all.requests.limit = 2 * limits.CallerShares
	status := func(id string, n int) int {
		if why := l.open(&backend.Caller{ID: id}, nil).requests.take(n, "requests"); why != nil {
			return why.status
		}
		return http.StatusOK
	}
	for i := range limits.CallerShares {
		if first, more := status(strconv.Itoa(i), 2), status(strconv.Itoa(i), 1); first != http.StatusOK || more != http.StatusTooManyRequests {
			t.Errorf("caller %d got %d, then %d", i, first, more)
		}
	}
	if got := status("late", 1); got != http.StatusServiceUnavailable || l.all.requests.used.Load() != l.all.requests.limit {
		t.Errorf("got %d, with %d in use", got, l.all.requests.used.Load())
	}
}

func TestACallersSessionsPushOutOnlyTheirOwn(t *testing.T) {
	r := newRig(t, func(*Server) {})
	table := &r.server.sessions
	add := func(owner string) string { return table.add(r.server.mcp.NewSession(""), owner) }
	graces, first := add("grace"), add("ada")
	for range limits.ServeNewSessions {
		add("ada")
	}
	if table.byID[graces] == nil || table.byID[first] != nil || len(table.byID) != limits.CallerSessions+1 {
		t.Errorf("%d sessions are left", len(table.byID))
	}
}

func TestTheLedgerForgetsOnlyWhoOwesNothing(t *testing.T) {
	rate, err := ParseRate("1/d")
	testkit.Must(t, err)
	l, r := ledger{rate: rate, byKey: map[string]*account{}}, httptest.NewRequest(http.MethodPost, Path, nil)
	spend := func(id string, n int) *refusal {
		a := l.open(&backend.Caller{ID: id}, r)
		defer l.close(a)
		return l.spend(a, n)
	}
	first := spend("ada", 1)
	for i := range 1000 {
		_ = spend(strconv.Itoa(i), 0)
	}
	if second := spend("ada", 1); first != nil || second == nil || len(l.byKey) > 100 {
		t.Errorf("got %v, then %v, with %d accounts", first, second, len(l.byKey))
	}
}

func TestAStreamEndsWithItsToken(t *testing.T) {
	path := testkit.WriteFile(t, "team.txt", "ada one\n")
	tokens, err := auth.OpenTokens(path, t.Logf)
	testkit.Must(t, err)
	r := newRig(t, func(s *Server) { s.gate.Guard.Tokens, s.keepAlive = tokens, 20*time.Millisecond })
	ada := r.With("Authorization", "Bearer one")
	body, header := testkit.Stateless("subscriptions/listen", "", `"notifications":{},`)
	streams := []*testkit.Reply{ada.Open().Do(http.MethodGet, ""), ada.Post(body, header...)}
	testkit.Must(t, os.WriteFile(path, []byte("grace two\n"), 0o600))
	for _, stream := range streams {
		stream.Expect(http.StatusOK) // which reads to the end
	}
}
