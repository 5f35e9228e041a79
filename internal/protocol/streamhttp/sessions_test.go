package streamhttp

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestASessionsLife(t *testing.T) {
	r := newRig(t, nil)
	r.Post(ping).Expect(http.StatusBadRequest, `"id":1`, "send initialize first")
	r.Post(ping, sessionHeader, "unknown").Expect(http.StatusNotFound, "initialize again")
	failed := r.Post(`{"jsonrpc":"2.0","id":1,"method":"initialize"}`)
	failed.Expect(http.StatusOK, "-32602")
	expectHeader(t, failed, sessionHeader, "")

	session := r.Open()
	session.Post(ping, revisionHeader, "").Expect(http.StatusOK, `"result":{}`)
	session.Post(ping, revisionHeader, "1999-01-01").Expect(http.StatusBadRequest, "-32022")
	session.Post(`{"jsonrpc":"2.0","id":1,"method":"nothing"}`).Expect(http.StatusOK, "-32601")

	call, stream := r.begin(session, manual), session.Do(http.MethodGet, "")
	session.Do(http.MethodDelete, "").Expect(http.StatusNoContent)
	await(t, "the cancellation", call.cancelled)
	call.reply().Expect(http.StatusOK, `"id":7,"error"`)
	stream.Expect(http.StatusOK)
	session.Post(ping).Expect(http.StatusNotFound)
}

func TestBatches(t *testing.T) {
	session := newRig(t, nil).Open()
	session.Post("["+ping+","+cancel+`,{"jsonrpc":"2.0","id":2,"method":"ping"}]`).Expect(http.StatusOK, `[{"jsonrpc":"2.0","id":1`, `"id":2`)
	session.Post("[" + cancel + "]").Expect(http.StatusAccepted)
	unchecked, _ := testkit.Stateless("tools/call", "routed", `"arguments":{"region":"eu"},`)
	session.Post("["+unchecked+"]").Expect(http.StatusBadRequest, "of its own")
}

func TestChangesWaitForTheNewestStream(t *testing.T) {
	r := newRig(t, nil)
	session := r.Open()
	r.announce("tools")
	first := session.Do(http.MethodGet, "")
	first.Event("notifications/tools/list_changed")
	second := session.Do(http.MethodGet, "")
	first.Expect(http.StatusOK)
	r.announce("tools")
	second.Event("notifications/tools/list_changed")
}

func TestAQuestionTravelsOnItsCallsStream(t *testing.T) {
	r := newRig(t, nil)
	session := r.Open()
	call := r.begin(session, manual)
	call.ask()
	id := call.reply().Event(backend.Elicit).ID
	r.Open().Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"action":"cancel"}}`, id)).Expect(http.StatusAccepted)
	session.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"action":"decline"}}`, id)).Expect(http.StatusAccepted)
	if got := await(t, "the answer", call.answers); string(got[0].Result) != `{"action":"decline"}` {
		t.Errorf("the call got %s", got)
	}
}

func TestAClientThatTakesOnlyJSON(t *testing.T) {
	r := newRig(t, nil)
	session := r.Open().With("Accept", jsonType)
	session.Do(http.MethodGet, "").Expect(http.StatusNotAcceptable)
	call := r.begin(session, manual)
	call.Progress(backend.Progress{Done: 1})
	call.ask()
	if got := await(t, "the answer", call.answers); !strings.Contains(got[0].Error, "Accept") {
		t.Errorf("the call got %s", got)
	}
	call.finish("done")
	expectHeader(t, call.reply(), "Content-Type", jsonType)
}

func TestInASessionOnlyANotificationCancels(t *testing.T) {
	r := newRig(t, nil)
	session := r.Open()
	call := r.begin(session, manual)
	session.Post(cancel).Expect(http.StatusAccepted)
	await(t, "the cancellation", call.cancelled)
	if got := call.reply().Expect(http.StatusOK); strings.Contains(got, "data:") {
		t.Errorf("a cancelled request got %q", got)
	}

	// The call outlives its connection, and so gets to hear that nobody can answer.
	call = r.begin(session, manual)
	call.disconnect()
	for id, start := 1, time.Now(); ; id++ { // until the server has noticed
		call.ask()
		session.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"action":"cancel"}}`, id)).Expect(http.StatusAccepted)
		if got := await(t, "the answer", call.answers); strings.Contains(got[0].Error, "closed the connection") {
			break
		} else if time.Since(start) > testkit.Patience {
			t.Fatalf("the call got %s", got)
		}
	}
	session.Post(manual).Expect(http.StatusOK, "already in flight")
}

func TestTheSessionThatWasIdleLongestEnds(t *testing.T) {
	r := newRig(t, nil)
	table := &r.server.sessions
	use := func(id string) bool {
		s, why := table.acquire(id, "")
		if why == nil {
			table.release(s)
		}
		return why == nil
	}
	busy, _ := table.acquire(table.add(r.server.mcp.NewSession(""), ""), "")
	var ids []string
	for range limits.ServeIdleSessions + 1 {
		ids = append(ids, table.add(r.server.mcp.NewSession(""), ""))
		use(ids[len(ids)-1])
		use(ids[0])
	}
	if !use(ids[0]) || use(ids[1]) || !use(ids[2]) || !use(busy.id) {
		t.Error("the wrong session ended")
	}
	table.life = 0
	if use(ids[0]) || !use(busy.id) {
		t.Error("only an idle session should expire")
	}
}
