package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestViewsUnderTheOfficialBridge(t *testing.T) {
	t.Parallel()
	// The variable names a folder for screenshots.
	testkit.Browser(t, "views.test.mjs", testkit.Binary(t), os.Getenv("MCPSCRIPT_TEST_SCREENSHOTS"))
}

func TestAPageIsReloadedOnASave(t *testing.T) {
	const read = `{"uri":"ui://mcpscript/tools/show"}`
	inBothLanguages(t, `mcp.tool(lambda: 1, name = "show", view = "page.html")`, `mcp.tool(function() end, {name = "show", view = "page.html"})`,
		func(t *testing.T, path string) {
			page := filepath.Join(filepath.Dir(path), "page.html")
			saveScript(t, page, "<p>first</p>")
			s := testkit.Serve(t, path)
			s.Request("resources/subscribe", read)
			testkit.Contains(t, s.Request("resources/read", read).Line, "<p>first</p>")
			saveScript(t, page, "\xff\xfe<\x00p\x00>\x00\xe9\x00") // UTF-16
			s.Await(func(m testkit.Message) bool { return m.Method == "notifications/resources/updated" })
			testkit.Contains(t, s.Request("resources/read", read).Line, "<p>é")
			testkit.Must(t, os.Remove(page))
			s.AwaitStderr(`last good version(?s:.*)page\.html`)
			testkit.Contains(t, s.Request("resources/read", read).Line, "<p>é")
		})
}

func TestListsAndViewsKeepToTheirCallers(t *testing.T) {
	script := testkit.WriteFile(t, "team.star", `
mcp.server(ttl = 5)
mcp.tool(lambda: [], name = "pay", view = "table", scopes = ["admin"])
mcp.resource("desk://{name}", lambda name: name, list = lambda: [{"name": mcp.caller()["id"]}], ttl = 9)
mcp.resource("staff://{name}", lambda name: name, list = lambda: ["staff://boss"], scopes = ["admin"])
`)
	_, server := testkit.ServeHTTP(t, nil, script, "--auth-tokens", testkit.WriteFile(t, "team.txt", teamTokens))
	ada, grace := server.With("Authorization", "Bearer ada-0123456789abcdef"), server.With("Authorization", "Bearer grace-0123456789abcdef")
	postStateless(ada, "resources/list", "", "").Expect(http.StatusOK, "desk://ada", "staff://boss", `"ttlMs":0,"cacheScope":"private"`)
	if list := postStateless(grace, "resources/list", "", "").Expect(http.StatusOK, "desk://grace"); strings.Contains(list, "staff") {
		t.Errorf("grace sees %s", list)
	}
	postStateless(grace, "tools/list", "", "").Expect(http.StatusOK, `"ttlMs":5000,"cacheScope":"private"`)
	postStateless(grace, "resources/read", "desk://grace", `"uri":"desk://grace",`).Expect(http.StatusOK, `"ttlMs":9000,"cacheScope":"private"`)
	const view = "ui://mcpscript/team/pay"
	postStateless(ada, "resources/read", view, `"uri":"`+view+`",`).Expect(http.StatusOK, "ui/initialize")
	postStateless(grace, "resources/read", view, `"uri":"`+view+`",`).Expect(http.StatusForbidden, "admin")
}

func TestATemplatesListComesInPagesAndCanBeCancelled(t *testing.T) {
	script := testkit.WriteFile(t, "tools.star", `
def slowly():
    if mcp.request()["_meta"].get("wait"):
        print("waiting")
        time.sleep(1000)
    return ["slow://a"]
mcp.resource("n://0", "fixed")
mcp.resource("n://{i}", lambda i: i, list = lambda: [{"i": i} for i in range(2500)])
mcp.resource("slow://{i}", lambda i: i, list = slowly)
`)
	s := testkit.Serve(t, script)
	s.Send(`{"jsonrpc":"2.0","id":"w","method":"resources/list","params":{"_meta":{"wait":true}}}`)
	s.AwaitStderr("waiting")
	s.Send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}`)
	var uris []string
	pages := 0
	for cursor := ""; pages == 0 || cursor != ""; pages++ {
		var page struct {
			Resources  []struct{ URI string }
			NextCursor string
		}
		testkit.Must(t, json.Unmarshal(s.Request("resources/list", `{"cursor":"`+cursor+`"}`).Result, &page))
		for _, r := range page.Resources {
			uris = append(uris, r.URI)
		}
		cursor = page.NextCursor
	}
	if pages < 2 || len(uris) != 2501 || uris[1] != "n://1" || uris[2500] != "slow://a" {
		t.Errorf("%d resources in %d pages", len(uris), pages)
	}
	if s.Close(); len(s.Others) > 0 {
		t.Errorf("the cancelled list was answered: %s", s.Others[0].Line)
	}
}

func TestOptionalFieldsAreMasked(t *testing.T) {
	const secret = "hunter2-0123456789"
	script := testkit.WriteFile(t, "tools.star", `
S = mcp.setting("FIELD_SECRET", secret = True, default = "`+secret+`")
MORE = {"meta": {S: S}, "icons": ["https://example.com/?key=" + S]}
mcp.server(title = S, description = S, website_url = "https://example.com/" + S, **MORE)
mcp.tool(lambda: mcp.link("a://b", title = S, **MORE), name = "link", view = "chart", view_options = {"x": S}, **MORE)
mcp.resource("a://{b}", lambda b: b, list = lambda: [mcp.link("a://" + S, title = S, **MORE)], **MORE)
mcp.prompt(lambda a: a, name = "p", params = {"a": {"title": S}}, **MORE)
mcp.tool(lambda: mcp.elicit_url("Go.", "https://example.com/" + S), name = "send")
`)
	s := testkit.Serve(t, script)
	for _, request := range [][2]string{
		{"initialize", `{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{"url":{}}}}`},
		{"tools/list", ""}, {"prompts/list", ""}, {"resources/list", ""}, {"resources/templates/list", ""},
		{"tools/call", `{"name":"link"}`}, {"resources/read", `{"uri":"a://b"}`}, {"resources/read", `{"uri":"ui://mcpscript/tools/link"}`},
	} {
		if line := s.Request(request[0], request[1]).Line; strings.Contains(line, secret) || !strings.Contains(line, "[FIELD_SECRET]") {
			t.Errorf("%s: %.1000s", request[0], line)
		}
	}
	testkit.Contains(t, s.Call("send", "").Text, "url: it holds a secret")
}

func TestAMountCarriesOptionalFields(t *testing.T) {
	command, _ := json.Marshal([]string{testkit.Binary(t), "serve", wireFile("fields/everything.star")})
	s := testkit.Serve(t, testkit.WriteFile(t, "outer.star", "argv = "+string(command)+"\nmcp.allow(run = argv[:1])\nmcp.mount(mcp.connect(argv))"))
	meta := `"_meta":{` + strings.Replace(statelessMeta, `"elicitation":{}`, `"elicitation":{"url":{}}`, 1) + `}}`
	for _, step := range [][]string{
		{"tools/list", `{`, `"resourceUri":"ui://mcpscript/everything/primes"`, `"icons":[`, `"outputSchema":{"type":"array"`},
		{"tools/call", `{"name":"primes",`, `"structuredContent":[2,3]`},
		{"tools/call", `{"name":"sign_in",`, `"mode":"url"`},
		{"resources/list", `{`, `"size":1`, `"priority":0`, `"com.example/tag":1`, "note://in/x/3"},
		{"resources/read", `{"uri":"note://a",`, `"ttlMs":1500,"cacheScope":"private"`},
		{"resources/read", `{"uri":"ui://mcpscript/everything/primes",`, "ui/initialize"},
		{"prompts/list", `{`, `"title":"Who"`},
		{"completion/complete", `{"ref":{"type":"ref/prompt","name":"greet"},"argument":{"name":"who","value":"A"},"context":{"arguments":{"how":"Hi"}},`, "Hi A"},
	} {
		testkit.Contains(t, s.Request(step[0], step[1]+meta).Line, step[2:]...)
	}
}
