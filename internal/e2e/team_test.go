package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestATemplatesListThatTimesOutCostsOnlyItsRequest(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "slow.star", `mcp.resource("note://{id}", lambda id: id, name = "note", list = lambda: time.sleep(600))`)
	s := testkit.Serve(t, script, "--timeout", "3s")
	wantError(t, s.Request("resources/list", `{}`), -32603, `list of \"note://{id}\" timed out`)
	testkit.Contains(t, s.Request("resources/read", `{"uri":"note://7"}`).Line, `"text":"7"`)
}

const adaHeader = "Bearer ada-0123456789abcdef"

func TestAFoldersGrantDoesNotCoverTheServersOwnFiles(t *testing.T) {
	t.Parallel()
	const tools = `
mcp.tool(lambda path: fs.read(path), name = "read")
mcp.tool(lambda path: fs.append(path, "\n"), name = "append")
mcp.tool(lambda path: fs.copy(path, "copy"), name = "copy")
mcp.tool(lambda path: fs.move(path, "moved"), name = "move")
mcp.tool(lambda path: sql.open(path).query("select 1"), name = "query")
`
	script := testkit.WriteFile(t, "files.star", `mcp.allow(write = ["."])`+tools)
	testkit.Must(t, os.Mkdir(beside(script, "own"), 0o700))
	tokens := beside(script, "own/team.txt")
	testkit.Must(t, os.WriteFile(tokens, []byte(teamTokens), 0o600))
	flags := []string{script, "--auth-tokens", tokens, "--task-store", beside(script, "tasks.db"), "--trace", beside(script, "trace")}
	_, web := testkit.ServeHTTP(t, nil, flags...)
	web = web.With("Authorization", adaHeader)
	for _, tool := range []string{"read", "append", "copy", "move", "query"} {
		for _, path := range []string{"own/team.txt", "tasks.db", "tasks.db-wal", "trace"} {
			web.Call(tool, fmt.Sprintf(`{"path":%q}`, path)).Expect(http.StatusOK, `"isError":true`, "the server keeps tokens")
		}
	}
	web.Call("move", `{"path":"own"}`).Expect(http.StatusOK, `"isError":true`, "the server keeps tokens")

	_, web = testkit.ServeHTTP(t, nil, append(flags, "--allow-read", tokens)...)
	web = web.With("Authorization", adaHeader)
	web.Call("read", `{"path":"own/team.txt"}`).Expect(http.StatusOK, "grace")
	web.Call("append", `{"path":"own/team.txt"}`).Expect(http.StatusOK, `"isError":true`)
}

// askToConfirm calls the tool "confirm", and returns the members of the request that says yes.
func askToConfirm(t *testing.T, web testkit.Endpoint) string {
	var asked struct{ Result struct{ RequestState string } }
	testkit.Must(t, json.Unmarshal([]byte(web.Call("confirm", `{}`).Expect(http.StatusOK, "requestState")), &asked))
	return fmt.Sprintf(`"requestState":%q,"inputResponses":{"sure":{"action":"accept","content":{}}},`, asked.Result.RequestState)
}

const confirmStar = jobsStar + `
def confirm():
    return mcp.elicit("Sure?", {"type": "object", "properties": {}}, key = "sure")["action"]
mcp.tool(confirm, idempotent = True, scopes = ["admin"])
mcp.tool(ask, name = "guarded", task = True, scopes = ["admin"])
`

func TestGoingOnWithACallIsFreeOfTheRate(t *testing.T) {
	t.Parallel()
	_, web := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "jobs.star", confirmStar), "--rate-limit", "3/d")
	c := tasksOnHTTP(t, web)
	answered, dropped, yes := c.begin("ask"), c.begin("ask"), askToConfirm(t, web)
	web.Call("confirm", `{}`).Expect(http.StatusTooManyRequests)
	answerAll(t, answered, c, c)
	c.decode(c.about("tasks/cancel", dropped, ""))
	postStateless(web, "tools/call", "confirm", yes).Expect(http.StatusOK, `"text":"accept"`)
	postStateless(web, "tools/call", "confirm", yes).Expect(http.StatusTooManyRequests) // it would run again
}

func TestALostScopeHoldsForWorkThatHasBegun(t *testing.T) {
	t.Parallel()
	tokens := testkit.WriteFile(t, "team.txt", teamTokens)
	_, web := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "jobs.star", confirmStar), "--auth-tokens", tokens)
	web = web.With("Authorization", adaHeader)
	c := tasksOnHTTP(t, web)
	id, dropped, yes := c.begin("guarded"), c.begin("guarded"), askToConfirm(t, web)
	setTokens := func(text string, allowed bool) {
		testkit.Must(t, os.WriteFile(tokens, []byte(text), 0o600))
		testkit.Eventually(t, "the change of scopes", func() bool { return (c.about("tasks/get", id, "").Error == nil) == allowed })
	}
	setTokens(strings.Replace(teamTokens, " admin", "", 1), false)
	wantError(t, c.answer(id, "a", `{"name":"Eve"}`), -31403, "admin")
	postStateless(web, "tools/call", "confirm", yes).Expect(http.StatusForbidden, "admin")
	c.decode(c.about("tasks/cancel", dropped, ""))
	setTokens(teamTokens, true)
	answerAll(t, id, c, c)
	postStateless(web, "tools/call", "confirm", yes).Expect(http.StatusOK, `"text":"accept"`)
}

func TestAnEmptyTaskStoreIsRefused(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "jobs.star", jobsStar), "--task-store", "")
	s.AwaitStderr("--task-store is empty")
}

func TestALuaTaskGivesWayAtItsProgress(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "busy.lua", `
mcp.tool(function() mcp.progress(1); while not stop do for _ = 1, 1e6 do end mcp.progress(2) end return "stopped" end, {name = "busy", task = true})
mcp.tool(function() stop = true end, {name = "stop"})`))
	c := tasksOnStdio(t, s)
	id := c.begin("busy")
	testkit.Eventually(t, "the loop", func() bool { return c.get(id).StatusMessage == "2" })
	s.Call("stop", "")
	c.awaitText(id, "stopped")
}
