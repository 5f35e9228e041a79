package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestHandshake(t *testing.T) {
	const all = `"logging":{},"tools":{"listChanged":true},"prompts":{"listChanged":true},"resources":{"subscribe":true,"listChanged":true}`
	for _, c := range []struct{ asked, offered, capabilities string }{
		{"2024-11-05", "2024-11-05", all},
		{"2025-03-26", "2025-03-26", all + `,"completions":{}`},
		{"2025-06-18", "2025-06-18", all + `,"completions":{}`},
		{"1999-01-01", classic, all + `,"completions":{}`},
		{modern, classic, all + `,"completions":{}`},
	} {
		bubble(t, "", func(_ *testing.T, client *client) {
			client.request(1, "initialize", `"protocolVersion":"`+c.asked+`"`)
			client.expect(`"id":1,"result":{"protocolVersion":"` + c.offered + `","capabilities":{` + c.capabilities + `},"serverInfo":{"name":"demo","version":"1"}}`)
		})
	}
}

func TestProbeThenHandshakeOnOnePipe(t *testing.T) {
	bubble(t, modern, func(_ *testing.T, c *client) {
		c.request(1, "server/discover", "")
		c.expectPart(`"supportedVersions":["2026-07-28","2025-11-25","2025-06-18","2025-03-26","2024-11-05"]`, listed)
		c.meta = ""
		c.open("2025-06-18", "{}").request(2, "ping", "")
		c.expect(`"id":2,"result":{}`)
	})
}

func TestCapabilitiesSayOnlyWhatThereIs(t *testing.T) {
	bubble(t, modern, func(_ *testing.T, c *client) {
		c.catalog.Store(&backend.Catalog{Tools: c.Catalog().Tools, Instructions: "Hi."})
		c.request(1, "server/discover", "")
		c.expectPart(`"capabilities":{"logging":{},"tools":{"listChanged":true}},"instructions":"Hi."`)
		c.request(2, "prompts/list", "")
		c.expectError(2, -32601)
		c.catalog.Store(&backend.Catalog{})
		c.request(3, "tools/list", "")
		c.expectPart(`"tools":[]`)
	})
}

func TestRequestMeta(t *testing.T) {
	version, capabilities := `"`+metaRevision+`":"2026-07-28"`, `"`+metaCapabilities+`":{}`
	bubble(t, "", func(_ *testing.T, c *client) {
		for _, meta := range [][]string{
			{version}, {capabilities}, {`"progressToken":{}`},
			{version, `"` + metaCapabilities + `":[]`},
			{version, capabilities, `"` + metaLogLevel + `":"loud"`},
			{version, capabilities, `"` + metaClientInfo + `":{"name":"` + strings.Repeat("x", limits.ClientInfoBytes) + `"}`},
		} {
			c.request(1, "tools/list", "", meta...)
			c.expectError(1, -32602)
		}
		c.request(1, "tools/list", "", `"`+metaRevision+`":"2099-01-01"`, capabilities)
		c.expectError(1, -32022, `"supported":["2026-07-28",`, `"requested":"2099-01-01"`)
		for _, removed := range []string{"initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"} {
			c.request(1, removed, "", version, capabilities)
			c.expectError(1, -32601)
		}
		c.request(1, "subscriptions/listen", "")
		c.expectError(1, -32601)
		if r := c.call(1, "pay"); r.Revision != classic {
			c.t.Errorf("a bare request was served as %s", r.Revision)
		}
	})
}

func TestAssumedStatelessRevisionNeedsMeta(t *testing.T) {
	session := NewServer(newBackend(), Options{}).NewSession(modern)
	defer session.Close()
	answer, err := session.Exchange(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), nil)
	if err != nil || !strings.Contains(string(answer), "-32602") {
		t.Errorf("got %s, %v", answer, err)
	}
}

func TestListsHaveOnlyTheFieldsOfTheirRevision(t *testing.T) {
	const schema, pay = `"inputSchema":` + anObject, `{"name":"pay","description":"Pay.","inputSchema":` + anObject + `}`
	const newest = `"title":"Look","outputSchema":` + anObject + `,"annotations":{"readOnlyHint":true},`
	for _, want := range []struct {
		revision, tool, prompt, extra string
		content                       backend.Features
	}{
		{"2024-11-05", "", "", "", 0},
		{"2025-03-26", `"annotations":{"title":"Look","readOnlyHint":true},`, "", "", backend.Audio},
		{"2025-06-18", newest, `"title":"Greet",`, "", content20250618},
		{classic, newest, `"title":"Greet",`, "", content20251125},
		{modern, newest, `"title":"Greet",`, "," + listed, content20251125 | backend.AnyStructured},
	} {
		bubble(t, want.revision, func(t *testing.T, c *client) {
			for method, result := range map[string]string{
				"tools/list":               `"tools":[{"name":"look",` + want.tool + schema + `},` + pay + `]`,
				"prompts/list":             `"prompts":[{"name":"greet",` + want.prompt + `"arguments":[{"name":"who","required":true}]}]`,
				"resources/list":           `"resources":[{"uri":"note://a","name":"a","mimeType":"text/plain"}]`,
				"resources/templates/list": `"resourceTemplates":[{"uriTemplate":"note://{id}","name":"note"}]`,
			} {
				c.request(1, method, "")
				c.expect(`"id":1,"result":{` + result + want.extra + `}`)
			}
			if r := c.call(2, "pay"); r.Features != want.content || r.Revision != want.revision {
				t.Errorf("%s: the script side got %+v", want.revision, r.Request)
			}
		})
	}
}

func TestPagination(t *testing.T) {
	bubble(t, classic, func(t *testing.T, c *client) {
		catalog := *c.Catalog()
		catalog.Tools = nil
		for i := range 2*limits.PageItems + 1 {
			catalog.Tools = append(catalog.Tools, backend.Tool{Name: fmt.Sprint(i), InputSchema: []byte(anObject)})
		}
		c.catalog.Store(&catalog)
		var names, cursors []string
		for cursor := ""; len(cursors) == 0 || cursor != ""; cursors = append(cursors, cursor) {
			c.request(1, "tools/list", `"cursor":"`+cursor+`"`)
			var page struct {
				Result struct {
					Tools      []struct{ Name string }
					NextCursor string
				}
			}
			if err := json.Unmarshal([]byte(c.next()), &page); err != nil {
				t.Fatal(err)
			}
			for _, tool := range page.Result.Tools {
				names = append(names, tool.Name)
			}
			cursor = page.Result.NextCursor
		}
		if len(cursors) != 3 || !slices.EqualFunc(names, catalog.Tools, func(name string, t backend.Tool) bool { return name == t.Name }) {
			t.Errorf("%d tools in %d pages", len(names), len(cursors))
		}
		for _, cursor := range []string{`"nonsense"`, `5`, `"` + cursors[0] + `"`} {
			c.request(2, "prompts/list", `"cursor":`+cursor)
			c.expectError(2, -32602)
		}
	})
}

func TestMalformedParams(t *testing.T) {
	bubble(t, classic, func(_ *testing.T, c *client) {
		for _, bad := range [][2]string{
			{"tools/call", `[]`}, {"tools/list", `"x"`}, {"tools/call", `{}`}, {"tools/call", `{"name":1}`},
			{"tools/call", `{"name":"pay","arguments":[]}`}, {"tools/call", `{"name":"pay","_meta":1}`},
			{"prompts/get", `{}`}, {"resources/read", `{"uri":null}`}, {"resources/subscribe", `{}`},
			{"initialize", `{}`}, {"logging/setLevel", `{"level":"off"}`},
			{"completion/complete", `{"ref":{"type":"ref/tool"}}`},
			{"completion/complete", `{"ref":{"type":"ref/resource","name":"x"}}`},
			{"completion/complete", `{"ref":{"type":"ref/prompt","name":"x"},"argument":{"name":"a"}}`},
		} {
			c.send(`{"jsonrpc":"2.0","id":1,"method":"` + bad[0] + `","params":` + bad[1] + `}`)
			c.expectError(1, -32602)
		}
		c.request(2, "tools/cal", "")
		c.expectError(2, -32601, "tools/cal")
	})
}

func TestResultsAreSplicedIn(t *testing.T) {
	const exact = `{"content":[],"structuredContent":{"n":9007199254740993}`
	outcome := backend.Outcome{Result: []byte(exact + "}"), Meta: []byte(`{"k":1}`)}
	bubble(t, classic, func(_ *testing.T, c *client) {
		c.call(1, "pay").Done(outcome)
		c.expectPart(`"result":` + exact + `,"_meta":{"k":1}}}`)
	})
	bubble(t, modern, func(t *testing.T, c *client) {
		c.call(1, "pay").Done(outcome)
		c.expectPart(exact + `,"resultType":"complete",` + strings.TrimSuffix(signed, "}") + `,"k":1}}}`)
		c.request(2, "resources/read", `"uri":"note://a"`)
		(<-c.runs).succeed(`{"contents":[]}`)
		c.expect(`"id":2,"result":{"contents":[],"resultType":"complete","ttlMs":0,"cacheScope":"private",` + signed + `}`)
		const argument = `{"name":"id","value":"a"}`
		c.request(3, "completion/complete", `"ref":{"type":"ref/resource","uri":"note://{id}"},"argument":`+argument)
		if r := <-c.runs; r.Method != backend.CompleteResource || r.Name != "note://{id}" || string(r.Arguments) != argument {
			t.Errorf("the script side got %+v", r.Request)
		}
	})
}

func TestFailures(t *testing.T) {
	const isError, exception = `"text":"why"}],"isError":true`, `"code":-32603,"message":"why","data":{"exception":"why"}`
	for _, want := range []struct {
		revision, method string
		kind             backend.FailureKind
		part             string
	}{
		{classic, "tools/call", backend.Failed, isError},
		{modern, "tools/call", backend.BadArguments, isError + `,"resultType":"complete"`},
		{classic, "tools/call", backend.NotFound, `"code":-32602`},
		{classic, "tools/call", backend.Panicked, exception},
		{classic, "prompts/get", backend.NotFound, `"code":-32602`},
		{classic, "prompts/get", backend.BadArguments, `"code":-32602`},
		{classic, "prompts/get", backend.Failed, exception},
		{classic, "resources/read", backend.Failed, exception},
		{classic, "resources/read", backend.NotFound, `"code":-32002,"message":"why","data":{"uri":"x"}`},
		{modern, "resources/read", backend.NotFound, `"code":-32602,"message":"why","data":{"uri":"x"}`},
	} {
		bubble(t, want.revision, func(_ *testing.T, c *client) {
			c.request(1, want.method, `"name":"x","uri":"x"`)
			(<-c.runs).fail(want.kind, "why")
			c.expectPart(want.part)
		})
	}
}

func TestLargeResults(t *testing.T) {
	result := func(size int) string { return `{"content":[],"x":"` + strings.Repeat("x", size) + `"}` }
	bubble(t, classic, func(t *testing.T, c *client) {
		other := c.call(1, "look")
		c.call(2, "pay").succeed(result(limits.LineBytes))
		c.expectPart(`"id":2`, `"isError":true`, "pay: the result is", "32 MiB")
		other.succeed(noBlocks)
		c.expect(`"id":1,"result":` + noBlocks)
		for i, want := range []int{1, 1, 2} {
			time.Sleep(time.Duration(i) * limits.LargeResultWarningInterval / 2)
			c.call(3, "pay").succeed(result(limits.LargeMediaResultBytes))
			c.next()
			if got := strings.Count(c.stderr.String(), "pay returned 1.0 MB"); got != want {
				t.Errorf("%d warnings after result %d, want %d", got, i, want)
			}
		}
	})
}

func TestProgress(t *testing.T) {
	for revision, message := range map[string]string{"2024-11-05": "", modern: `,"message":"half"`} {
		bubble(t, revision, func(_ *testing.T, c *client) {
			c.call(1, "pay").Progress(backend.Progress{Done: 1})
			r := c.call(2, "pay", `"progressToken":"t"`)
			for _, p := range []backend.Progress{{}, {Done: 0.5, Total: 1, Message: "half"}, {Done: 0.5}, {Done: math.Inf(1)}} {
				r.Progress(p)
			}
			r.succeed(noBlocks)
			r.Progress(backend.Progress{Done: 1})
			c.expect(`"method":"notifications/progress","params":{"progressToken":"t","progress":0}`)
			c.expect(`"method":"notifications/progress","params":{"progressToken":"t","progress":0.5,"total":1` + message + `}`)
			c.expectPart(`"id":2`)
		})
	}
}

func TestLogsGoOnlyToWhoAsked(t *testing.T) {
	logBoth := func(r *run) {
		r.Log(backend.LevelInfo, "quiet")
		r.Log(backend.LevelError, "loud")
	}
	const loud = `"method":"notifications/message","params":{"level":"error","data":"loud"}`
	bubble(t, classic, func(_ *testing.T, c *client) {
		logBoth(c.call(1, "pay"))
		c.request(2, "logging/setLevel", `"level":"warning"`)
		c.expect(`"id":2,"result":{}`)
		logBoth(c.call(3, "pay"))
		c.expect(loud)
		c.open(modern, "{}")
		logBoth(c.call(4, "pay"))
		c.expectNothing()
		logBoth(c.call(5, "pay", `"`+metaLogLevel+`":"error"`))
		c.expect(loud)
	})
}

func TestCancelledCallStopsAndIsNotAnswered(t *testing.T) {
	bubble(t, classic, func(t *testing.T, c *client) {
		r := c.call(1, "pay", `"progressToken":1`)
		if c.cancel(2); r.cancelled.Load() {
			t.Error("cancelled by another id")
		}
		if c.cancel(1); !r.cancelled.Load() {
			t.Error("not cancelled")
		}
		r.Progress(backend.Progress{Done: 1})
		r.succeed(noBlocks)
	})
}

func TestTraceSeesEachMessageOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen testkit.LockedBuffer
		note := func(in bool, m []byte) { _, _ = fmt.Fprintf(&seen, "%v %s\n", in, m) }
		c := connect(t, Options{Trace: func() func(bool, []byte) { return note }}).listen()
		const batch = `[{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"u"}}]`
		c.send(batch)
		answer := c.next()
		c.changed("u")
		if want := "true " + batch + "\nfalse " + answer + "\nfalse " + c.next() + "\n"; seen.String() != want {
			t.Errorf("got\n%swant\n%s", seen.String(), want)
		}
	})
}

func TestExchange(t *testing.T) {
	b := newBackend()
	b.instant = func(r *run) {
		r.Progress(backend.Progress{Done: 1})
		r.succeed(noBlocks)
	}
	session := NewServer(b, Options{}).NewSession("")
	defer session.Close()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"_meta":{"progressToken":1}}}`
	related := 0
	answer, err := session.Exchange(t.Context(), fmt.Appendf(nil, call, "instant"), func([]byte) { related++ })
	if err != nil || related != 1 || !strings.Contains(string(answer), noBlocks) {
		t.Errorf("got %s, %v after %d notifications", answer, err, related)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := session.Exchange(ctx, fmt.Appendf(nil, call, "pay"), nil); err == nil || !(<-b.runs).cancelled.Load() {
		t.Errorf("the call was not cancelled: %v", err)
	}
}
