package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// The tool "job" adds a line to the file "runs", and waits for the file "go".
const jobsStar = `
mcp.allow(write = ["."])
FORM = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}

def job():
    fs.append("runs", "ran\n")
    mcp.progress(1, total = 2, message = "waiting")
    while not fs.exists("go"): time.sleep(0.05)
    return "version 1"

def ask():
    first = parallel(lambda who: mcp.elicit(who, FORM, key = who)["content"]["name"], ["a", "b"])
    return " ".join(first + [mcp.elicit("last", FORM, key = "c")["content"]["name"]])

def spin():
    print("spinning")
    while True: fs.write("beat", str(time.now()))

def maybe(slow: bool):
    if slow: mcp.progress(1)
    return "done"

mcp.tool(job, task = True)
mcp.tool(ask, task = True)
mcp.tool(spin, task = "required")
mcp.tool(spin, name = "brief", task = True, timeout = 0.2)
mcp.tool(maybe, task = "on_progress")
mcp.tool(lambda: "<é>\x00" * 300000, name = "large", task = True)
`

const jobsLua = `
mcp.allow{write = {"."}}
local form = {type = "object", properties = {name = {type = "string"}}, required = {"name"}}

local function job()
  fs.append("runs", "ran\n")
  mcp.progress(1, {total = 2, message = "waiting"})
  while not fs.exists("go") do time.sleep(0.05) end
  return "version 1"
end

local function ask()
  local first = parallel(function(who) return mcp.elicit(who, form, {key = who}).content.name end, {"a", "b"})
  return table.concat(first, " ") .. " " .. mcp.elicit("last", form, {key = "c"}).content.name
end

mcp.tool(job, {task = true})
mcp.tool(ask, {task = true})
`

const tasksMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
	`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}}`

// A taskClient has the extension. send returns the answer to a request.
type taskClient struct {
	t    *testing.T
	send func(method, name, params string) testkit.Message
}

func tasksOnStdio(t *testing.T, s *testkit.Session) taskClient {
	return taskClient{t, func(method, _, params string) testkit.Message { return s.Request(method, params) }}
}

// tasksOnHTTP hangs up after each request.
func tasksOnHTTP(t *testing.T, web testkit.Endpoint) taskClient {
	return taskClient{t, func(method, name, params string) testkit.Message {
		defer web.Client.CloseIdleConnections()
		reply := web.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params),
			"MCP-Protocol-Version", "2026-07-28", "Mcp-Method", method, "Mcp-Name", name)
		m := testkit.Message{Line: reply.Expect(reply.StatusCode)}
		testkit.Must(t, json.Unmarshal([]byte(m.Line), &m))
		return m
	}}
}

type taskState struct {
	TaskID, ResultType, Status, StatusMessage string
	InputRequests                             map[string]json.RawMessage
	Error                                     struct{ Message string }
	Result                                    struct {
		Content []struct{ Text string }
		IsError bool
	}
}

func (c taskClient) decode(m testkit.Message) (state taskState) {
	c.t.Helper()
	if err := json.Unmarshal(m.Result, &state); err != nil {
		c.t.Fatalf("want a result, got %.1000s", m.Line)
	}
	return state
}

func (c taskClient) call(tool, arguments string) testkit.Message {
	return c.send("tools/call", tool, fmt.Sprintf(`{"name":%q,"arguments":%s,%s}`, tool, arguments, tasksMeta))
}

func (c taskClient) begin(tool string) string {
	c.t.Helper()
	m := c.call(tool, "{}")
	state := c.decode(m)
	if state.ResultType != "task" {
		c.t.Fatalf("want a task, got %.1000s", m.Line)
	}
	return state.TaskID
}

func (c taskClient) about(method, id, members string) testkit.Message {
	return c.send(method, id, fmt.Sprintf(`{"taskId":%q,%s%s}`, id, members, tasksMeta))
}

func (c taskClient) get(id string) taskState { return c.decode(c.about("tasks/get", id, "")) }

func (c taskClient) answer(id, key, content string) testkit.Message {
	return c.about("tasks/update", id, fmt.Sprintf(`"inputResponses":{%q:{"action":"accept","content":%s}},`, key, content))
}

// await waits for a status, and fails at any other that is final.
func (c taskClient) await(id, status string) (state taskState) {
	c.t.Helper()
	testkit.Eventually(c.t, "the status "+status, func() bool {
		if state = c.get(id); state.Status != status && state.Status != "working" && state.Status != "input_required" {
			c.t.Fatalf("want the status %s, got %+v", status, state)
		}
		return state.Status == status
	})
	return state
}

func (c taskClient) awaitProgress(id string) {
	c.t.Helper()
	testkit.Eventually(c.t, "the status message", func() bool { return c.get(id).StatusMessage == "waiting (1/2)" })
}

func (c taskClient) awaitText(id, want string) {
	c.t.Helper()
	if result := c.await(id, "completed").Result; result.IsError || result.Content[0].Text != want {
		c.t.Errorf("got %.500v", result.Content[0].Text)
	}
}

func wantError(t *testing.T, m testkit.Message, code int, part string) {
	t.Helper()
	if m.Error == nil || m.Error.Code != code || !strings.Contains(m.Line, part) {
		t.Errorf("want error %d with %q, got %.1000s", code, part, m.Line)
	}
}

func beside(script, name string) string { return filepath.Join(filepath.Dir(script), name) }

func letJobEnd(t *testing.T, script string) {
	testkit.Must(t, os.WriteFile(beside(script, "go"), nil, 0o600))
}

func wantOneRun(t *testing.T, script string) {
	t.Helper()
	if runs := testkit.ReadFile(t, beside(script, "runs")); runs != "ran\n" {
		t.Errorf("the runs are %q", runs)
	}
}

func TestATaskOutlivesItsConnectionTheTimeoutAndASave(t *testing.T) {
	inBothLanguages(t, jobsStar, jobsLua, func(t *testing.T, script string) {
		s, web := testkit.ServeHTTP(t, nil, script, "--timeout", "3s")
		c := tasksOnHTTP(t, web)
		id := c.begin("job")
		c.awaitProgress(id)
		// An ordinary call that begins later shows when the timeout has passed.
		web.Call("job", "{}").Expect(http.StatusOK, "timed out after 3s")
		saveScript(t, script, strings.Replace(testkit.ReadFile(t, script), "version 1", "version 2", 1))
		s.AwaitStderr("reloaded")
		letJobEnd(t, script)
		c.awaitText(id, "version 1")
		c.awaitText(c.begin("job"), "version 2")
	})
}

// answerAll takes the task "ask" through its two rounds, by turns at two servers.
func answerAll(t *testing.T, id string, one, other taskClient) {
	if asked := other.await(id, "input_required").InputRequests; len(asked) != 2 {
		t.Fatalf("the questions are %s", asked)
	}
	wantError(t, other.answer(id, "a", `{}`), -32602, "malformed")
	other.decode(other.answer(id, "a", `{"name":"Ada"}`))
	one.decode(one.answer(id, "a", `{"name":"too late"}`))
	one.decode(one.answer(id, "c", `{"name":"too early"}`))
	if asked := one.get(id).InputRequests; len(asked) != 1 || asked["b"] == nil {
		t.Fatalf("the questions are %s", asked)
	}
	other.answer(id, "b", `{"name":"Bo"}`)
	testkit.Eventually(t, "the last question", func() bool { return other.get(id).InputRequests["c"] != nil })
	other.answer(id, "c", `{"name":"Cy"}`)
	other.awaitText(id, "Ada Bo Cy")
}

func TestATaskAsksInRounds(t *testing.T) {
	inBothLanguages(t, jobsStar, jobsLua, func(t *testing.T, script string) {
		c := tasksOnStdio(t, testkit.Serve(t, script))
		answerAll(t, c.begin("ask"), c, c)
	})
}

// cancelSpin cancels at one server a task that spins at another, and sees it stop.
func cancelSpin(t *testing.T, script string, runner *testkit.Session, other taskClient) {
	id := tasksOnStdio(t, runner).begin("spin")
	runner.AwaitStderr("spinning")
	other.decode(other.about("tasks/cancel", id, ""))
	other.await(id, "cancelled")
	stillFor := 0
	testkit.Eventually(t, "the work to stop", func() bool {
		if stillFor++; os.Remove(beside(script, "beat")) == nil {
			stillFor = 0
		}
		return stillFor > 100
	})
}

func TestTheWaysATaskEnds(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "jobs.star", jobsStar)
	s := testkit.Serve(t, script)
	c := tasksOnStdio(t, s)
	cancelSpin(t, script, s, c)
	if result := c.await(c.begin("brief"), "completed").Result; !result.IsError || !strings.Contains(result.Content[0].Text, "timed out after 200ms") {
		t.Errorf("got %+v", result)
	}
	c.await(c.begin("ask"), "input_required")
	wantError(t, s.Request("tools/call", `{"name":"spin"}`), -32021, `"extensions":{"io.modelcontextprotocol/tasks":{}}`)
	wantError(t, c.about("tasks/get", "NONE", ""), -32602, "not found")
	body, _ := testkit.Stateless("subscriptions/listen", "", `"notifications":{"taskIds":[]},`)
	s.Send(strings.Replace(body, `"id":1`, `"id":0`, 1))
	wantError(t, s.Answer(0), -32021, "taskIds")
	if code := s.Close(); code != 0 {
		t.Errorf("with a task still open, the exit code is %d", code)
	}
}

func TestACallBecomesATaskAtItsFirstProgress(t *testing.T) {
	t.Parallel()
	c := tasksOnStdio(t, testkit.Serve(t, testkit.WriteFile(t, "jobs.star", jobsStar)))
	if m := c.call("maybe", `{"slow":false}`); c.decode(m).ResultType != "complete" || !strings.Contains(m.Line, "done") {
		t.Error(m.Line)
	}
	c.awaitText(c.decode(c.call("maybe", `{"slow":true}`)).TaskID, "done")
}

func TestATaskToolThatSearchHidesIsStillATask(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "jobs.star", jobsStar+"mcp.server(search = True)"))
	c := tasksOnStdio(t, s)
	c.awaitText(c.decode(c.call("call_tool", `{"name":"maybe","arguments":{"slow":true}}`)).TaskID, "done")
	wantError(t, s.Request("tools/call", `{"name":"call_tool","arguments":{"name":"spin"}}`), -32021, "only as a task")
}

func TestATaskBelongsToItsCaller(t *testing.T) {
	t.Parallel()
	const adaToken, boToken = "ada-0123456789abcdefghij", "bo-0123456789abcdefghijk"
	tokens := testkit.WriteFile(t, "tokens.txt", "ada "+adaToken+" admin\nbo "+boToken+"\n")
	script := testkit.WriteFile(t, "jobs.star", jobsStar+`mcp.tool(lambda: mcp.caller()["id"], name = "who", task = "required", scopes = ["admin"])`)
	_, web := testkit.ServeHTTP(t, nil, script, "--auth-tokens", tokens)
	ada, bo := tasksOnHTTP(t, web.With("Authorization", "Bearer "+adaToken)), tasksOnHTTP(t, web.With("Authorization", "Bearer "+boToken))
	id := ada.begin("ask")
	ada.await(id, "input_required")
	for _, m := range []testkit.Message{bo.about("tasks/get", id, ""), bo.answer(id, "a", `{"name":"Bo"}`), bo.about("tasks/cancel", id, "")} {
		wantError(t, m, -32602, "not found")
	}
	answerAll(t, id, ada, ada)
	ada.awaitText(ada.begin("who"), "ada")
	if m := bo.call("who", "{}"); m.Error == nil || !strings.Contains(m.Line, "admin") {
		t.Error(m.Line)
	}
}

func onTaskStores(t *testing.T, test func(t *testing.T, script string, serve func() *testkit.Session)) {
	t.Parallel()
	for _, kind := range lasting {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			script, place := testkit.WriteFile(t, "jobs.star", jobsStar), newDatabase(t, kind, t.TempDir())
			test(t, script, func() *testkit.Session { return testkit.Serve(t, script, "--task-store", place) })
		})
	}
}

func TestAnyReplicaReportsAnswersAndCancels(t *testing.T) {
	onTaskStores(t, func(t *testing.T, script string, serve func() *testkit.Session) {
		runner, second := serve(), serve()
		one, other := tasksOnStdio(t, runner), tasksOnStdio(t, second)
		answerAll(t, one.begin("ask"), one, other)
		cancelSpin(t, script, runner, other)
		other.awaitText(one.begin("large"), strings.Repeat("<é>\x00", 300000))
	})
}

func TestAKilledServersTasks(t *testing.T) {
	onTaskStores(t, func(t *testing.T, script string, serve func() *testkit.Session) {
		victim := serve()
		doomed, survivor := tasksOnStdio(t, victim), tasksOnStdio(t, serve())
		alive := survivor.begin("ask")
		finished := doomed.decode(doomed.call("maybe", `{"slow":true}`)).TaskID
		doomed.await(finished, "completed")
		running := doomed.begin("job")
		doomed.awaitProgress(running)
		victim.Stop()

		restarted := tasksOnStdio(t, serve())
		restarted.awaitText(finished, "done")
		if failure := restarted.await(running, "failed").Error.Message; !strings.Contains(failure, "died") || !strings.Contains(failure, "not run again") {
			t.Error(failure)
		}
		wantOneRun(t, script)
		answerAll(t, alive, restarted, restarted) // it is older than a lease by now
	})
}

func TestWithAStoreATaskOutlivesStdin(t *testing.T) {
	onTaskStores(t, func(t *testing.T, script string, serve func() *testkit.Session) {
		s := serve()
		id := tasksOnStdio(t, s).begin("job")
		testkit.Must(t, s.Stdin.Close())
		s.AwaitStderr("waiting for 1 running task")
		letJobEnd(t, script)
		if code := s.Close(); code != 0 {
			t.Errorf("the exit code is %d", code)
		}
		tasksOnStdio(t, serve()).awaitText(id, "version 1")
		wantOneRun(t, script)
	})
}

func TestCallFollowsATaskOfARunningServer(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "jobs.star", jobsStar)
	_, web := testkit.ServeHTTP(t, nil, script)
	var stdout, stderr testkit.LockedBuffer
	cmd := exec.CommandContext(t.Context(), testkit.Binary(t), "call", web.URL, "job", "--timeout", "4s")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	testkit.Must(t, cmd.Start())
	testkit.Eventually(t, "the status", func() bool { return strings.Contains(stderr.String(), "waiting (1/2)") })
	time.Sleep(4 * time.Second)
	letJobEnd(t, script)
	if err := cmd.Wait(); err != nil || stdout.String() != "version 1\n" {
		t.Errorf("%v: %s%s", err, &stdout, &stderr)
	}
}

func TestTheTypeScriptClientDrivesATask(t *testing.T) {
	node, dir := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "clients")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/clients")
	}
	for _, fixture := range []string{"conformance.star", "conformance.lua"} {
		ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
		cmd := exec.CommandContext(ctx, node, filepath.Join(dir, "tasks.mjs"), testkit.Binary(t), "serve", filepath.Join(dir, "..", fixture))
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "passed\n") {
			t.Errorf("%s: %v\n%s", fixture, err, out)
		}
		cancel()
	}
}
