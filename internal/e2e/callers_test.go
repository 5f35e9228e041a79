package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

var teamScripts = map[string]string{"team.star": `
mcp.allow(net = ["127.0.0.1"])
def who():
    return {"caller": mcp.caller(), "headers": mcp.request()["headers"]}
def confirm():
    return mcp.elicit("Sure?", {"type": "object", "properties": {}}, key = "sure")["action"] + " by " + mcp.caller()["id"]
def fetch(url: str):
    return http.get(url).text
def touch():
    mcp.changed("staff://ada")
    mcp.changed("menu://today")
def wipe():
    return "wiped"
def salary(name):
    return "a lot"
def review(name):
    return "review " + name
[mcp.tool(f, idempotent = True) for f in (who, confirm, fetch, touch)]
mcp.tool(wipe, scopes = ["read", "admin", "write"])
mcp.resource("menu://today", "soup")
mcp.resource("staff://{name}", salary, complete = {"name": ["ada"]}, scopes = ["admin"])
mcp.prompt(review, complete = {"name": ["ada"]}, scopes = ["admin"])
`, "team.lua": `
mcp.allow{net = {"127.0.0.1"}}
mcp.tool(function() return {caller = mcp.caller(), headers = mcp.request().headers} end, {name = "who"})
mcp.tool(function()
  return mcp.elicit("Sure?", {type = "object", properties = {}}, {key = "sure"}).action .. " by " .. mcp.caller().id
end, {name = "confirm", idempotent = true})
mcp.tool(function(url) return http.get(url).text end, {name = "fetch"})
mcp.tool(function() mcp.changed("staff://ada"); mcp.changed("menu://today") end, {name = "touch"})
mcp.tool(function() return "wiped" end, {name = "wipe", scopes = {"read", "admin", "write"}})
mcp.resource("menu://today", "soup")
mcp.resource("staff://{name}", function(name) return "a lot" end, {complete = {name = {"ada"}}, scopes = {"admin"}})
mcp.prompt(function(name) return "review " .. name end, {name = "review", complete = {name = {"ada"}}, scopes = {"admin"}})
`}

const teamTokens = "ada ada-0123456789abcdef read write admin\ngrace grace-0123456789abcdef read\n"

// A team is a server that knows ada, who has every scope, and grace, who has one.
type team struct {
	*testkit.Session
	tokens             string
	nobody, ada, grace testkit.Endpoint
}

func serveTeam(t *testing.T, script string, flags ...string) (tm team) {
	tm.tokens = testkit.WriteFile(t, "team.txt", teamTokens)
	tm.Session, tm.nobody = testkit.ServeHTTP(t, nil, append(flags, testkit.WriteFile(t, script, teamScripts[script]), "--auth-tokens", tm.tokens)...)
	tm.ada, tm.grace = tm.nobody.With("Authorization", "Bearer ada-0123456789abcdef"), tm.nobody.With("Authorization", "Bearer grace-0123456789abcdef")
	return tm
}

func rpc(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
}

func postStateless(e testkit.Endpoint, method, name, members string) *testkit.Reply {
	body, header := testkit.Stateless(method, name, members)
	return e.Post(body, header...)
}

func TestAScriptKnowsItsCallerAndNotTheirToken(t *testing.T) {
	for script := range teamScripts {
		tm := serveTeam(t, script, "--trace", "-", "--log", "json")
		tm.nobody.Call("who", `{}`).Expect(http.StatusUnauthorized, "send your token")
		seen := tm.grace.Call("who", `{}`, "X-Tenant", "north", "Cookie", "id=0123456789abcdef", "X-Copy", "Bearer grace-0123456789abcdef").
			Expect(http.StatusOK, `"id":"grace"`, `"scopes":["read"]`, `"x-tenant":"north"`)
		tm.grace.Open().Post("["+rpc("tools/call", `"name":"who"`)+"]").Expect(http.StatusOK, `"id":"grace"`)
		tm.grace.Open().Post(rpc("tools/call", `"name":"who","_meta":{"mcpscript/testCaller":{"id":"root"}}`)).Expect(http.StatusOK, `"id":"grace"`)
		tm.Stop()
		if strings.Contains(seen+tm.Stderr(), "0123456789abcdef") {
			t.Errorf("a credential is in %s\n%s", seen, tm.Stderr())
		}
	}
}

func TestScopesHoldOnEveryRoute(t *testing.T) {
	for script := range teamScripts {
		tm := serveTeam(t, script)
		ada, grace := tm.ada.Open(), tm.grace.Open()
		for method, hidden := range map[string]string{"tools/list": "wipe", "prompts/list": "review", "resources/templates/list": "staff"} {
			postStateless(tm.ada, method, "", "").Expect(http.StatusOK, hidden, `"cacheScope":"private"`)
			if list := grace.Post(rpc(method, "")).Expect(http.StatusOK, `"result"`); strings.Contains(list, hidden) {
				t.Errorf("grace sees %s", list)
			}
		}
		const argument = `"argument":{"name":"name","value":""}`
		for _, c := range [][3]string{
			{"tools/call", `"name":"wipe"`, "read admin write"},
			{"prompts/get", `"name":"review","arguments":{"name":"x"}`, "admin"},
			{"resources/read", `"uri":"staff://ada"`, "admin"},
			{"resources/subscribe", `"uri":"staff://ada"`, "admin"},
			{"completion/complete", `"ref":{"type":"ref/prompt","name":"review"},` + argument, "admin"},
			{"completion/complete", `"ref":{"type":"ref/resource","uri":"staff://{name}"},` + argument, "admin"},
		} {
			ada.Post(rpc(c[0], c[1])).Expect(http.StatusOK, `"result"`)
			refused := grace.Post(rpc(c[0], c[1]))
			refused.Expect(http.StatusForbidden, "does not have: admin")
			testkit.Contains(t, refused.Header.Get("WWW-Authenticate"), `Bearer error="insufficient_scope", scope="`+c[2]+`"`)
		}
		postStateless(tm.grace, "subscriptions/listen", "", `"notifications":{"resourceSubscriptions":["menu://today","staff://ada"]},`).Expect(http.StatusForbidden)

		// Once ada has lost the scope, she hears no more of what it covers.
		ada.Post(rpc("resources/subscribe", `"uri":"menu://today"`)).Expect(http.StatusOK)
		stream := ada.Do(http.MethodGet, "")
		testkit.Must(t, os.WriteFile(tm.tokens, []byte(strings.Replace(teamTokens, " admin", "", 1)), 0o600))
		testkit.Eventually(t, "the new scopes", func() bool { return ada.Post(rpc("tools/call", `"name":"wipe"`)).StatusCode == http.StatusForbidden })
		for _, list := range []string{"tools", "prompts", "resources"} {
			stream.Event("notifications/" + list + "/list_changed")
		}
		tm.grace.Call("touch", `{}`).Expect(http.StatusOK)
		testkit.Contains(t, stream.Event("notifications/resources/updated").Line, "menu://today")
	}
}

func TestAllIsAllowedWhereNobodyIsIdentified(t *testing.T) {
	script := testkit.WriteFile(t, "team.star", teamScripts["team.star"])
	s := testkit.Serve(t, script)
	testkit.Contains(t, s.Request("tools/call", `{"name":"wipe"}`).Line, "wiped")
	testkit.Contains(t, s.Request("tools/call", `{"name":"who","_meta":{"mcpscript/testCaller":{"id":"root"}}}`).Line, `{"caller":null,"headers":{}}`)
	s, server := testkit.ServeHTTP(t, []string{"MCPSCRIPT_TOKEN=shared"}, script)
	server.Call("wipe", `{}`, "Authorization", "Bearer shared").Expect(http.StatusOK, "wiped")
	testkit.Contains(t, s.Stderr(), "everybody has the scopes admin, read, write")
}

func TestSessionsAndStatesBelongToTheirCaller(t *testing.T) {
	tm := serveTeam(t, "team.star")
	adas := tm.ada.Open()
	stolen := adas.With(tm.grace.Header...)
	stolen.Post(rpc("ping", "")).Expect(http.StatusNotFound)
	stolen.Do(http.MethodGet, "").Expect(http.StatusNotFound)
	stolen.Do(http.MethodDelete, "").Expect(http.StatusNotFound)
	adas.Post(rpc("ping", "")).Expect(http.StatusOK, `"result"`)

	var asked struct{ Result struct{ RequestState string } }
	testkit.Must(t, json.Unmarshal([]byte(tm.ada.Call("confirm", `{}`).Expect(http.StatusOK, "input_required")), &asked))
	answer := fmt.Sprintf(`"requestState":%q,"inputResponses":{"sure":{"action":"accept","content":{}}},`, asked.Result.RequestState)
	postStateless(tm.grace, "tools/call", "confirm", answer).Expect(http.StatusOK, "belongs to another request or caller")
	postStateless(tm.ada, "tools/call", "confirm", answer).Expect(http.StatusOK, "accept by ada")
}

func TestTheRateIsForEachCaller(t *testing.T) {
	tm := serveTeam(t, "team.star", "--rate-limit", "3/d")
	session := tm.grace.Open()
	session.Post("["+strings.Repeat(rpc("ping", "")+",", 3)+rpc("ping", "")+"]").Expect(http.StatusTooManyRequests, "one by one")
	for range 2 {
		tm.grace.Call("who", `{}`).Expect(http.StatusOK)
	}
	refused := tm.grace.Call("who", `{}`)
	refused.Expect(http.StatusTooManyRequests, "limit of 3/d")
	if wait := refused.Header.Get("Retry-After"); len(wait) != 5 || wait > "28800" {
		t.Errorf("Retry-After is %q, and not about 8 hours", wait)
	}
	session.Post(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`).Expect(http.StatusAccepted)
	tm.ada.Call("who", `{}`).Expect(http.StatusOK)
}

func TestAProxyOnLoopbackNamesTheCaller(t *testing.T) {
	_, server := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "team.lua", teamScripts["team.lua"]), "--auth-header", "X-Forwarded-User")
	server.Call("who", `{}`).Expect(http.StatusUnauthorized, "X-Forwarded-User header is missing")
	server.Call("who", `{}`, "X-Forwarded-User", "zoë@example.com").Expect(http.StatusOK, `"id":"zoë@example.com"`)
	server.Call("wipe", `{}`, "X-Forwarded-User", "zoë@example.com").Expect(http.StatusForbidden)
}

func TestATraceGoesOnAndATokenDoesNot(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.Header["Traceparent"], r.Header["Tracestate"], r.Header["Authorization"])
	}))
	defer api.Close()
	const parent, other = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01", "00-11111111111111111111111111111111-00f067aa0ba902b7-00"
	arguments := fmt.Sprintf(`{"url":%q}`, api.URL)
	for script := range teamScripts {
		ada := serveTeam(t, script).ada
		ada.Call("fetch", arguments, "Traceparent", parent, "Tracestate", "a=1").Expect(http.StatusOK, "["+parent+"] [a=1] []")
		ada.Call("fetch", arguments, "Traceparent", "00-nonsense").Expect(http.StatusOK, "[] [] []")
		ada.Open().Post(rpc("tools/call", `"name":"fetch","arguments":`+arguments+`,"_meta":{"traceparent":"`+other+`","tracestate":"a\r\nb: c"}`), "Traceparent", parent).
			Expect(http.StatusOK, "["+other+"] [] []")
	}
}
