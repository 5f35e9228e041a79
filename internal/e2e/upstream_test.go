package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// mounting returns a script that only mounts a program.
func mounting(t *testing.T, argv ...string) string {
	list, _ := json.Marshal(argv)
	return testkit.WriteFile(t, "front.star", fmt.Sprintf("mcp.allow(run = [%q])\nmcp.mount(mcp.connect(%s))\n", argv[0], list))
}

func shakeHands(s *testkit.Session, revision string) {
	s.Request("initialize", `{"protocolVersion":"`+revision+`","capabilities":{"elicitation":{},"sampling":{}},"clientInfo":{"name":"test","version":"1"}}`)
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func awaitMethod(s *testkit.Session, method string) testkit.Message {
	return s.Await(func(m testkit.Message) bool { return m.Method == method })
}

// The official example server speaks a revision with a handshake.
func TestMountingServerEverything(t *testing.T) {
	t.Parallel()
	script := mounting(t, testkit.Program(t, "node"), elsewherePart(t, "@modelcontextprotocol/server-everything/dist/index.js"))
	s := testkit.Serve(t, script)
	shakeHands(s, "2025-11-25")
	testkit.Eventually(t, "its tools", func() bool { return strings.Contains(s.Request("tools/list", "").Line, "trigger-sampling-request") })
	testkit.Contains(t, s.Call("get-sum", `{"a":1,"b":2}`).Text, "is 3")
	testkit.Contains(t, s.Call("get-tiny-image", "").JSON, `"type":"image"`)
	testkit.Contains(t, string(s.Call("get-structured-content", `{"location":"Chicago"}`).Structured), "temperature")
	testkit.Contains(t, s.Request("prompts/get", `{"name":"args-prompt","arguments":{"city":"Oslo"}}`).Line, "Oslo")
	testkit.Contains(t, s.Request("resources/read", `{"uri":"demo://resource/dynamic/text/7"}`).Line, "Resource 7")

	s.Request("tools/call", `{"name":"trigger-long-running-operation","arguments":{"duration":0.02,"steps":2},"_meta":{"progressToken":"mine"}}`)
	testkit.Contains(t, awaitMethod(s, "notifications/progress").Line, `"progressToken":"mine","progress":1,"total":2`)

	id := s.BeginCall("trigger-sampling-request", `{"prompt":"a riddle"}`)
	question := awaitMethod(s, "sampling/createMessage")
	testkit.Contains(t, question.Line, "a riddle")
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"role":"assistant","model":"m","content":{"type":"text","text":"the answer"}}}`, question.ID))
	testkit.Contains(t, s.Result(id).Text, "the answer")

	id = s.BeginCall("trigger-elicitation-request", "")
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"action":"accept","content":{"name":"Ada"}}}`, awaitMethod(s, "elicitation/create").ID))
	testkit.Contains(t, s.Result(id).Text, "Ada")
}

func TestAMountedResultFitsAnOlderClient(t *testing.T) {
	t.Parallel()
	back := testkit.WriteFile(t, "back.star", `mcp.tool(lambda: [mcp.link("notes://1", name = "One"), mcp.audio(b"x", mime_type = "audio/wav")], name = "rich")
mcp.tool(lambda: {"a": 1}, name = "data")`)
	mounted, direct := testkit.Serve(t, mounting(t, testkit.Binary(t), "serve", back)), testkit.Serve(t, back)
	shakeHands(mounted, "2024-11-05")
	shakeHands(direct, "2024-11-05")
	for _, tool := range []string{"rich", "data"} {
		if got, want := mounted.Call(tool, "").JSON, direct.Call(tool, "").JSON; got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestWhatAMountedServerGetsWrongIsNotLost(t *testing.T) {
	t.Parallel()
	back := testkit.WriteFile(t, "back.mjs", `import { createInterface } from "node:readline";
const outputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {}, resources: {}, prompts: {} } },
    "tools/list": { tools: [{ name: "free" }, { name: "typed", outputSchema }] },
    "tools/call": params?.arguments,
    "resources/list": { resources: [{ uri: "x://a", name: "a" }] },
    "resources/read": { contents: [{ text: "a" }, "b"] },
    "prompts/list": { prompts: [{ name: "p" }] },
    "prompts/get": { messages: [{ role: "system", content: "a" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
}`)
	s := testkit.Serve(t, mounting(t, testkit.Program(t, "node"), back))
	shakeHands(s, "2025-11-25")
	testkit.Eventually(t, "its tools", func() bool { return strings.Contains(s.Request("tools/list", "").Line, "typed") })
	for _, c := range []struct{ tool, sent, want string }{
		{"free", `{"content":"a"}`, `{"content":[{"text":"a","type":"text"}]}`},
		{"free", `{"toolResult":[1]}`, `{"content":[{"text":"[1]","type":"text"}]}`},
		{"free", `{"content":[{"type":"video"}],"isError":"true"}`, `{"content":[{"text":"{\"type\":\"video\"}","type":"text"}],"isError":true}`},
		{"typed", `{"content":[{"type":"text","text":"{\"n\": 1}"}]}`, `"structuredContent":{"n":1}`},
		{"typed", `{"structuredContent":{"n":"x"}}`, `{"content":[{"text":"{\"n\":\"x\"}","type":"text"},{"text":"The tool ran,`},
		{"typed", `{"structuredContent":{"n":"x"}}`, `n: want an integer, got \"x\"","type":"text"}],"isError":true}`},
		{"typed", `{"structuredContent":{"why":1},"isError":true}`, `{"content":[{"text":"{\"why\":1}","type":"text"}],"isError":true}`},
	} {
		testkit.Contains(t, s.Call(c.tool, c.sent).JSON, c.want)
	}
	testkit.Contains(t, s.Request("resources/read", `{"uri":"x://a"}`).Line, `[{"text":"a","uri":"x://a"},{"text":"b","uri":"x://a"}]`)
	testkit.Contains(t, s.Request("prompts/get", `{"name":"p"}`).Line, `[{"content":{"text":"a","type":"text"},"role":"user"}]`)
}

func TestChangesPassThroughAMount(t *testing.T) {
	t.Parallel()
	const first = `mcp.resource("notes://today", "text")
mcp.tool(lambda: mcp.changed("notes://today"), name = "touch")
`
	back := testkit.WriteFile(t, "back.star", first)
	s := testkit.Serve(t, mounting(t, testkit.Binary(t), "serve", back))
	shakeHands(s, "2025-11-25")
	testkit.Eventually(t, "the update", func() bool {
		s.Request("resources/subscribe", `{"uri":"notes://today"}`)
		s.Request("tools/call", `{"name":"touch"}`)
		return strings.Contains(fmt.Sprint(s.Others), "notifications/resources/updated")
	})
	testkit.Must(t, os.WriteFile(back, []byte(first+`mcp.tool(lambda: "new", name = "added")`), 0o644))
	testkit.Eventually(t, "the new tool", func() bool {
		awaitMethod(s, "notifications/tools/list_changed")
		return strings.Contains(s.Request("tools/list", "").Line, "added")
	})
	testkit.Contains(t, s.Call("added", "").Text, "new")
}

func TestAMountedServerOnHTTP(t *testing.T) {
	t.Parallel()
	back := testkit.WriteFile(t, "back.star", `mcp.tool(lambda: [mcp.request()["headers"], mcp.request()["_meta"]], name = "show", read_only = True)`)
	_, endpoint := testkit.ServeHTTP(t, []string{"MCPSCRIPT_TOKEN=token-of-the-back"}, back)
	var isUp atomic.Bool
	var target atomic.Pointer[url.URL]
	useBack := func(endpoint testkit.Endpoint) {
		u, _ := url.Parse(strings.TrimSuffix(endpoint.URL, "/mcp"))
		target.Store(u)
	}
	useBack(endpoint)
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host = target.Load().Host; isUp.Load() {
			httputil.NewSingleHostReverseProxy(target.Load()).ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(gate.Close)
	front := testkit.WriteFile(t, "front.star", fmt.Sprintf(`mcp.allow(net = ["127.0.0.1"])
mcp.server(search = True)
mcp.mount(mcp.connect(%q, auth = http.bearer("token-of-the-back")), scopes = ["back"])
`, gate.URL+"/mcp"))
	tokens := testkit.WriteFile(t, "tokens", "ada token-of-ada-0123456789 back\nbob token-of-bob-0123456789\n")
	s, ours := testkit.ServeHTTP(t, nil, front, "--auth-tokens", tokens)
	ada, bob := ours.With("Authorization", "Bearer token-of-ada-0123456789"), ours.With("Authorization", "Bearer token-of-bob-0123456789")

	// It was down at the start, and is served once it answers.
	s.AwaitStderr("a mounted server is down.*503")
	isUp.Store(true)
	testkit.Eventually(t, "its tool", func() bool {
		return strings.Contains(ada.Call("search_tools", `{"query":"show"}`).Expect(http.StatusOK), "inputSchema")
	})
	if seen := ada.Call("call_read_tool", `{"name":"show"}`, "X-Own", "private").Expect(http.StatusOK, "mcp-name"); strings.Contains(seen, "token-of-ada") || strings.Contains(seen, "private") {
		t.Errorf("the mounted server got the caller's headers: %s", seen)
	}

	if found := bob.Call("search_tools", `{"query":"show"}`).Expect(http.StatusOK, "There are 0"); strings.Contains(found, "show") {
		t.Errorf("a caller without the scope found the tool: %s", found)
	}
	bob.Call("call_tool", `{"name":"show"}`).Expect(http.StatusForbidden)

	isUp.Store(false)
	ada.Call("show", `{}`).Expect(http.StatusOK, "503", `"isError":true`)
	isUp.Store(true)
	ada.Call("show", `{}`).Expect(http.StatusOK, "mcp-name")

	// Another version takes its place, and has told nobody of its tools.
	_, endpoint = testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "next.star", `mcp.tool(lambda: 1, name = "newer")`))
	useBack(endpoint)
	gate.CloseClientConnections()
	testkit.Eventually(t, "the new tool", func() bool {
		return strings.Contains(ada.Call("search_tools", `{"query":"newer"}`).Expect(http.StatusOK), "inputSchema")
	})
	s.Stop() // its stream would keep the gate from closing
}

func TestCallAndListReachAServerThatHasSearch(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "tools.star", "mcp.server(search = True)\ndef add(a: int, b: int):\n    return a + b\nmcp.tool(add)\n")
	_, endpoint := testkit.ServeHTTP(t, nil, script)
	dir := filepath.Dir(script)
	testkit.Contains(t, shell(t, dir, "mcpscript list "+endpoint.URL), "search_tools")
	testkit.Contains(t, shell(t, dir, "mcpscript call "+endpoint.URL+" add a=1 b=2"), "3")
	testkit.Contains(t, shell(t, dir, "! mcpscript call "+endpoint.URL+" adds"), `there is no tool "adds"`)
}

func TestScopesAndAroundHoldForToolsFromElsewhere(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/openapi.json" {
			_, _ = fmt.Fprint(w, `{"openapi":"3.0.0","paths":{"/":{"get":{"operationId":"from_api"}}}}`)
		} else {
			_, _ = fmt.Fprintf(w, "api<%s>", r.Header.Get("Authorization"))
		}
	}))
	t.Cleanup(api.Close)
	back := testkit.WriteFile(t, "back.star", `mcp.tool(lambda: "mount<>", name = "from_mount", read_only = True)`)
	front := testkit.WriteFile(t, "front.star", fmt.Sprintf(`mcp.allow(net = ["127.0.0.1"], run = [%[1]q])
mcp.server(search = True)
mcp.around(lambda request, next: request["name"] + " gave " + next())
mcp.mount(mcp.connect([%[1]q, "serve", %[2]q]), scopes = ["use"])
mcp.openapi(%[3]q, scopes = ["use"])
`, testkit.Binary(t), back, api.URL+"/openapi.json"))
	tokens := testkit.WriteFile(t, "tokens", "ada token-of-ada-0123456789 use\nbob token-of-bob-0123456789\n")
	s, ours := testkit.ServeHTTP(t, nil, front, "--auth-tokens", tokens, "--log", "json")
	ada, bob := ours.With("Authorization", "Bearer token-of-ada-0123456789"), ours.With("Authorization", "Bearer token-of-bob-0123456789")
	for _, source := range []string{"api", "mount"} {
		name, want := "from_"+source, fmt.Sprintf("from_%s gave %[1]s<>", source)
		testkit.Eventually(t, name, func() bool {
			return strings.Contains(ada.Call("search_tools", `{"query":"`+source+`"}`).Expect(http.StatusOK), `\"name\":\"`+name)
		})
		bob.Call("search_tools", `{"query":"`+name+`"}`).Expect(http.StatusOK, "There are 0")
		for _, through := range []string{"call_tool", "call_read_tool"} {
			ada.Call(through, `{"name":"`+name+`"}`).Expect(http.StatusOK, want)
			bob.Call(through, `{"name":"`+name+`"}`).Expect(http.StatusForbidden)
		}
		s.AwaitStderr(`"` + name + `"`) // the log names the tool itself
		ada.Call(name, `{}`).Expect(http.StatusOK, want)
		bob.Call(name, `{}`).Expect(http.StatusForbidden)
	}
}

func TestInitFromADocumentOnTheWeb(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "# %s\nopenapi: 3.0.0\nservers: [{url: /v1}]\npaths: {/pets: {get: {}}}", r.URL.Path)
	}))
	t.Cleanup(api.Close)
	out := shell(t, t.TempDir(), "mcpscript init api.lua --from "+api.URL+"/docs && mcpscript test api.lua && mcpscript call api.lua get_pets")
	testkit.Contains(t, out, "1 passed", "# /v1/pets")
}
