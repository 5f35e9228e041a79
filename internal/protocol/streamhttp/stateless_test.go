package streamhttp

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func expectHeader(t *testing.T, reply *testkit.Reply, name, want string) {
	t.Helper()
	if got := reply.Header.Get(name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func TestAnAnswerIsJSONUntilThereIsMoreToSay(t *testing.T) {
	r := newRig(t, nil)
	plain := r.Call("quick", `{}`, sessionHeader, "ignored")
	expectHeader(t, plain, "Content-Type", jsonType)
	expectHeader(t, plain, sessionHeader, "")
	plain.Expect(http.StatusOK, `"text":"done"`)

	call := r.beginStateless()
	call.Progress(backend.Progress{Done: 1})
	expectHeader(t, call.reply(), "Content-Type", streamType)
	expectHeader(t, call.reply(), "X-Accel-Buffering", "no")
	call.reply().Event("notifications/progress")
	call.finish("late")
	call.reply().Expect(http.StatusOK, "data: {", `"text":"late"`)
}

func TestSilenceIsFilledWithComments(t *testing.T) {
	r := newRig(t, func(s *Server) { s.keepAlive, s.stall = 300*time.Millisecond, 2*time.Second })
	call, stream := r.beginStateless(), r.Open().Do(http.MethodGet, "")
	for range 10 { // longer than a stall, which a quiet call is not
		call.reply().Line(":")
		stream.Line(":")
	}
	call.finish("late")
	call.reply().Expect(http.StatusOK, `"text":"late"`)
}

func TestADisconnectCancelsAStatelessCall(t *testing.T) {
	r := newRig(t, nil)
	silent, streaming := r.beginStateless(), r.beginStateless()
	streaming.Progress(backend.Progress{Done: 1})
	streaming.reply()
	for _, call := range []pendingCall{silent, streaming} {
		call.disconnect()
		await(t, "the cancellation", call.cancelled)
	}
}

func TestListen(t *testing.T) {
	r := newRig(t, nil)
	body, header := testkit.Stateless("subscriptions/listen", "", `"notifications":{"toolsListChanged":true},`)
	r.Post(body, append(header, "Accept", jsonType)...).Expect(http.StatusNotAcceptable)
	stream := r.Post(body, header...)
	stream.Event("notifications/subscriptions/acknowledged")
	r.announce("tools")
	stream.Event("notifications/tools/list_changed")
	_ = stream.Body.Close()
	awaitUsed(t, "streams", &r.server.accounts.all.streams, 0)
}

func TestHeadersMustRepeatTheBody(t *testing.T) {
	r := newRig(t, nil)
	const region, shard = "Mcp-Param-Region", "Mcp-Param-Shard"
	for _, c := range []struct {
		arguments, header, value string
		ok                       bool
	}{
		{`{}`, revisionHeader, "", false},
		{`{}`, revisionHeader, "2025-11-25", false},
		{`{}`, methodHeader, "", false},
		{`{}`, methodHeader, "Tools/call", false},
		{`{}`, nameHeader, "", false},
		{`{}`, nameHeader, "other", false},
		{`{}`, nameHeader, "=?base64?cm91dGVk?=", true},
		{`{}`, "Mcp-Param-Unknown", "x", true},
		{`{}`, region, "eu", false},
		{`{"region":null}`, region, "", true},
		{`{"region":"eu"}`, region, "", false},
		{`{"region":"eu"}`, region, "EU", false},
		{`{"region":"e\u0075"}`, region, "eu", true},
		{`{"region":"eu","region":"us"}`, region, "eu", false},
		{`{"region":"é"}`, region, "é", false},
		{`{"region":"é"}`, region, "=?base64?w6k=?=", true},
		{`{"region":"é"}`, region, "=?base64?w6k?=", false},
		{`{"region":"=?base64?"}`, region, "=?base64?", true},
		{`{"region":"1"}`, region, "1.0", false},
		{`{"options":{"shard":42.0}}`, shard, "42", true},
		{`{"options":{"shard":42}}`, shard, "43", false},
		{`{"options":{"shard":9007199254740993}}`, shard, "9007199254740992", false},
		{`{"options":{"dry":true}}`, "Mcp-Param-Dry", "true", true},
		{`{"options":{"dry":true}}`, "Mcp-Param-Dry", "True", false},
	} {
		status, says := http.StatusBadRequest, `"id":1,"error":{"code":-32020`
		if c.ok {
			status, says = http.StatusOK, "done"
		}
		t.Run(c.arguments+c.header+c.value, func(t *testing.T) {
			from := r.Endpoint
			from.T = t
			from.Call("routed", c.arguments, c.header, c.value).Expect(status, says)
		})
	}
}

func TestStatuses(t *testing.T) {
	r := newRig(t, nil)
	call, header := testkit.Stateless("tools/call", "quick", "")
	stateless := r.With(header...)
	stateless.Post("\ufeff"+call, "Content-Type", "Application/JSON; charset=utf-8", "Accept", "").Expect(http.StatusOK, "done")
	stateless.Post(strings.Replace(call, `"name"`, `"arguments":1,"name"`, 1)).Expect(http.StatusOK, "-32602")
	stateless.Post(strings.Replace(call, "clientCapabilities", "other", 1)).Expect(http.StatusBadRequest, "-32602")
	stateless.Post(strings.Replace(call, "tools/call", "ping", 1), methodHeader, "ping").Expect(http.StatusNotFound, "-32601")
	stateless.Post(strings.Replace(call, "2026-07-28", "2030-01-01", 1), revisionHeader, "2030-01-01").Expect(http.StatusBadRequest, "-32022", `"supported"`)
	stateless.Post("["+call+"]").Expect(http.StatusBadRequest, "batch")
	stateless.Post(cancel).Expect(http.StatusAccepted)
	stateless.Post("{").Expect(http.StatusBadRequest, "-32700")
	stateless.Post("").Expect(http.StatusBadRequest, "-32700")
	stateless.Post(call, "Content-Type", "text/plain").Expect(http.StatusUnsupportedMediaType, jsonType)
	stateless.Post(call, "Content-Encoding", "gzip").Expect(http.StatusUnsupportedMediaType, "gzip")
	for _, method := range []string{http.MethodGet, http.MethodDelete, http.MethodPut} {
		stateless.Do(method, "", sessionHeader, "ignored").Expect(http.StatusMethodNotAllowed, "POST")
	}
	stateless.URL += "/sse"
	stateless.Post(call).Expect(http.StatusNotFound, "MCP is at /mcp")
}
