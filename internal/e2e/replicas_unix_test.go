//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// replicaProbes is served beside the manual's script.
const replicaProbes = `
def replica():
    return "replica " + mcp.args[0]
def confirm():
    return mcp.elicit("Sure?", {"type": "object", "properties": {}}, key = "sure")["action"] + " on " + replica()
mcp.tool(replica)
mcp.tool(confirm, idempotent = True)
`

// A cluster is the manual's two replicas behind nginx.
type cluster struct {
	t         *testing.T
	front     testkit.Endpoint
	replicas  [2]testkit.Endpoint
	processes [2]*testkit.Session
}

func startCluster(t *testing.T) *cluster {
	nginx, c := testkit.Program(t, "nginx"), &cluster{t: t}
	env := []string{"DATABASE_URL=" + testkit.Postgres(t), "MCPSCRIPT_TOKEN=token", "MCPSCRIPT_STATE_KEY=shared"}
	counter, probes := testkit.WriteFile(t, "counter.star", httpManual(t, "def increment")), testkit.WriteFile(t, "probes.star", replicaProbes)
	for i := range c.replicas {
		c.processes[i], c.replicas[i] = testkit.ServeHTTP(t, env, counter, probes,
			"--http-host", "mcp.example.com", "--allow-net", "127.0.0.1", "--", strconv.Itoa(i))
		c.replicas[i] = c.replicas[i].With("Authorization", "Bearer token")
	}
	c.front = startNginx(t, nginx, c.replicas[0], c.replicas[1]).With("Authorization", "Bearer token")
	return c
}

// increment returns the new count, or 0 when the replica went away.
func (c *cluster) increment() int {
	body, header := testkit.Stateless("tools/call", "increment", "")
	reply, err := c.front.Try(c.t.Context(), http.MethodPost, strings.NewReader(body), header...)
	if err != nil {
		c.t.Error(err)
		return 0
	}
	answer, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode == http.StatusBadGateway {
		return 0
	}
	_, text, _ := strings.Cut(string(answer), `"text":"`)
	text, _, _ = strings.Cut(text, `"`)
	count, err := strconv.Atoi(text)
	if err != nil {
		c.t.Errorf("%s: %s", reply.Status, answer)
	}
	return count
}

// ask calls a tool on one server, and brings the answer to its question to another.
func ask(first, second testkit.Endpoint, tool, action string) *testkit.Reply {
	var asked struct {
		Result struct {
			RequestState  string
			InputRequests map[string]json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(first.Call(tool, `{}`).Expect(http.StatusOK, "input_required")), &asked); err != nil {
		first.T.Fatal(err)
	}
	members := fmt.Sprintf(`"requestState":%q,`, asked.Result.RequestState)
	for key := range asked.Result.InputRequests {
		members += fmt.Sprintf(`"inputResponses":{%q:{"action":%q,"content":{}}},`, key, action)
	}
	body, header := testkit.Stateless("tools/call", tool, members)
	return second.Post(body, header...)
}

func TestReplicasShareACount(t *testing.T) {
	c := startCluster(t)
	counts := make([]int, 1000)
	inParallel(len(counts), len(counts), func(i int) { counts[i] = c.increment() })
	slices.Sort(counts)
	for i, count := range counts {
		if count != i+1 {
			t.Fatalf("the increments returned %v", counts)
		}
	}
	for _, replica := range c.replicas {
		ask(replica, replica, "reset", "decline").Expect(http.StatusOK, `"text":"1000"`)
	}
}

func TestAKilledReplicaLosesNoAcknowledgedIncrement(t *testing.T) {
	c := startCluster(t)
	const atOnce = 50
	var done atomic.Int64
	counts := make([]int, 1000)
	inParallel(len(counts), atOnce, func(i int) {
		if counts[i] = c.increment(); done.Add(1) == 300 {
			_ = c.processes[0].Cmd.Process.Kill()
		}
	})
	acknowledged := slices.DeleteFunc(slices.Sorted(slices.Values(counts)), func(n int) bool { return n == 0 })
	total := c.increment() - 1
	t.Logf("%d acknowledged, %d stored", len(acknowledged), total)
	// A lost increment would show as a count that is handed out twice.
	if len(slices.Compact(slices.Clone(acknowledged))) != len(acknowledged) || total < slices.Max(acknowledged) || total > len(counts) {
		t.Errorf("the count is %d, after these were acknowledged: %v", total, acknowledged)
	}
	if len(acknowledged) < len(counts)/2 {
		t.Errorf("only %d increments were served", len(acknowledged))
	}
	for range 20 {
		c.front.Call("replica", `{}`).Expect(http.StatusOK, "replica 1")
	}
}

func TestReplicasAreRoutedAsTheManualSays(t *testing.T) {
	c := startCluster(t)
	session, seen := c.front.Open(), map[string]bool{}
	for range 40 {
		seen[regexp.MustCompile(`replica \d`).FindString(c.front.Call("replica", `{}`).Expect(http.StatusOK))] = true
		session.Post(`{"jsonrpc":"2.0","id":1,"method":"ping"}`).Expect(http.StatusOK, `"result":{}`)
		ask(c.front, c.front, "reset", "accept").Expect(http.StatusOK, `"text":"0"`)
	}
	if !seen["replica 0"] || !seen["replica 1"] {
		t.Errorf("stateless calls reached only %v", seen)
	}
	ask(c.replicas[0], c.replicas[1], "confirm", "accept").Expect(http.StatusOK, "accept on replica 1")
	ask(c.replicas[0], c.replicas[1], "reset", "accept").Expect(http.StatusOK, `"isError":true`, "not run again")

	// The question arrives only if nginx does not buffer the stream.
	call := session.Post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"confirm"}}`)
	session.Post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"action":"decline"}}`, call.Event("elicitation/create").ID)).Expect(http.StatusAccepted)
	call.Expect(http.StatusOK, "decline on replica")
}

func TestReplicasKnowCallersAlike(t *testing.T) {
	nginx, provider := testkit.Program(t, "nginx"), testkit.NewProvider(t)
	team, probes := testkit.WriteFile(t, "team.lua", teamScripts["team.lua"]), testkit.WriteFile(t, "probes.star", strings.ReplaceAll(replicaProbes, "confirm", "unused"))
	var replicas [2]testkit.Endpoint
	for i := range replicas {
		_, replicas[i] = testkit.ServeHTTP(t, []string{"MCPSCRIPT_STATE_KEY=shared"}, team, probes,
			"--auth-issuer", provider.URL, "--auth-audience", testkit.Audience, "--", strconv.Itoa(i))
	}
	front := startNginx(t, nginx, replicas[0], replicas[1])
	as := func(e testkit.Endpoint, id string) testkit.Endpoint {
		return e.With("Authorization", "Bearer "+provider.Token(map[string]any{"sub": id}))
	}
	provider.Rotate()
	ada, answers := as(front, "ada"), map[string]bool{}
	for range 40 {
		answers[ada.Call("replica", `{}`).Expect(http.StatusOK, `"replica `)] = true
		ada.Call("wipe", `{}`).Expect(http.StatusForbidden)
		front.Call("replica", `{}`).Expect(http.StatusUnauthorized)
		ask(ada, ada, "confirm", "accept").Expect(http.StatusOK, "accept by ada")
	}
	if len(answers) != 2 {
		t.Errorf("want both replicas to answer, got %v", answers)
	}
	ada.Open().Post(rpc("tools/call", `"name":"who"`)).Expect(http.StatusOK, `"id":"ada"`)
	ask(as(replicas[0], "ada"), as(replicas[1], "grace"), "confirm", "accept").Expect(http.StatusOK, "another request or caller")
}
