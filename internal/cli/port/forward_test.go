package port_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const statelessMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/logLevel":"warning",` +
	`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"sampling":{},"roots":{}},"progressToken":"p"}`

var answers = map[string]string{
	"elicitation/create":     `{"action":"accept","content":{"name":"Ada"}}`,
	"sampling/createMessage": `{"role":"assistant","model":"m","content":{"type":"text","text":"Hi"}}`,
	"roots/list":             `{"roots":[{"uri":"file:///work"}]}`,
}

func await(s *testkit.Session, method string) testkit.Message {
	return s.Await(func(m testkit.Message) bool { return m.Method == method })
}

func TestForwarding(t *testing.T) {
	t.Parallel()
	shop := newProject(t, "testdata/shop")
	shop.mcpscript(0, "port", "scripts", "--out", "out", "--allow-write", "data", "--", "as", "ported")
	program := shop.build()
	if err := os.Mkdir(shop.path("data"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(project, string){
		"declarations": func(p project, program string) { p.declaresAsScript(program, "scripts", "--", "as", "ported") },
		"script tests": func(p project, program string) {
			testkit.Contains(p.T, p.mcpscript(0, "test", "scripts", "--against", program), "5 passed")
		},
		"results": forwardsResults, "notifications": forwardsNotifications, "questions": forwardsQuestions,
		"stateless": forwardsStatelessly, "cancellation": forwardsCancellation, "restart": restartsTheScript, "missing": saysWhatIsMissing,
	} {
		t.Run(name, func(t *testing.T) { test(project{t, shop.dir}, program) })
	}
}

func forwardsResults(p project, program string) {
	s := handshake(p.start(program))
	testkit.Contains(p.T, s.Call("add", `{"a":123456789012345678901234567890}`).Text, "123456789012345678901234567900")
	testkit.Contains(p.T, string(s.Call("order", `{"item":{"id":9007199254740993}}`).Structured), `"id":9007199254740993`)
	testkit.Contains(p.T, s.Call("order", `{"item":{"id":1,"count":6}}`).JSON, `"too many"`, `"isError":true`)
	testkit.Contains(p.T, s.Call("greet", `{"name":"Ada"}`).Text, "hello Ada")
	testkit.Contains(p.T, s.Call("save", fmt.Sprintf(`{"path":%q}`, p.path("data/args"))).Text, "as ported")
	testkit.Contains(p.T, s.Call("save", fmt.Sprintf(`{"path":%q}`, p.path("elsewhere"))).JSON, `"isError":true`)
	testkit.Contains(p.T, s.Request("resources/read", `{"uri":"shop://items/hat"}`).Line, "about hat")
	testkit.Contains(p.T, s.Request("prompts/get", `{"name":"pitch","arguments":{"tone":"loud"}}`).Line, "Be loud")
	testkit.Contains(p.T, s.Request("prompts/get", `{"name":"pitch"}`).Line, `"code":-32602`)
	testkit.Contains(p.T, s.Request("completion/complete",
		`{"ref":{"type":"ref/resource","uri":"shop://items/{name}"},"argument":{"name":"name","value":"h"}}`).Line, `["hat","hose"]`)
}

func forwardsNotifications(p project, program string) {
	s := handshake(p.start(program))
	s.Request("logging/setLevel", `{"level":"warning"}`)
	s.Request("resources/subscribe", `{"uri":"shop://hours"}`)
	s.Request("tools/call", `{"name":"work","_meta":{"progressToken":9007199254740993}}`)
	testkit.Contains(p.T, await(s, "notifications/progress").Line, `"progressToken":9007199254740993`, "half")
	testkit.Contains(p.T, await(s, "notifications/message").Line, "careful")
	testkit.Contains(p.T, await(s, "notifications/resources/updated").Line, "shop://hours")
}

func forwardsQuestions(p project, program string) {
	s := handshake(p.start(program))
	id := s.BeginCall("ask", "")
	for _, method := range []string{"elicitation/create", "sampling/createMessage", "roots/list"} {
		s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, await(s, method).ID, answers[method]))
	}
	testkit.Contains(p.T, s.Result(id).Text, "Ada", "Hi", "work")
}

func forwardsStatelessly(p project, program string) {
	s := p.start(program)
	s.Begin("subscriptions/listen", `{"notifications":{"resourceSubscriptions":["shop://hours"]},`+statelessMeta+`}`)
	await(s, "notifications/subscriptions/acknowledged")
	testkit.Contains(p.T, s.Request("tools/list", `{`+statelessMeta+`}`).Line, `"name":"add"`, `"resultType":"complete"`, "serverInfo")
	testkit.Contains(p.T, s.Request("tools/call", `{"name":"work",`+statelessMeta+`}`).Line, "worked", `"resultType":"complete"`)
	testkit.Contains(p.T, await(s, "notifications/progress").Line, "half")
	testkit.Contains(p.T, await(s, "notifications/message").Line, "careful")
	testkit.Contains(p.T, await(s, "notifications/resources/updated").Line, "shop://hours", "subscriptionId")

	last := s.Request("tools/call", `{"name":"ask",`+statelessMeta+`}`)
	for range answers {
		result := parse(last.Result)
		for key, question := range result["inputRequests"].(map[string]any) {
			last = s.Request("tools/call", fmt.Sprintf(`{"name":"ask","requestState":%q,"inputResponses":{%q:%s},%s}`,
				result["requestState"], key, answers[question.(map[string]any)["method"].(string)], statelessMeta))
		}
	}
	testkit.Contains(p.T, last.Line, "Ada", "Hi", "work", `"resultType":"complete"`)
}

// The script withdraws its question only if it has heard of the cancellation.
func forwardsCancellation(p project, program string) {
	s := handshake(p.start(program))
	id := s.BeginCall("ask", "")
	question := await(s, "elicitation/create")
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	testkit.Contains(p.T, await(s, "notifications/cancelled").Line, string(question.ID))
	s.Close()
	for _, m := range s.Others {
		if string(m.ID) == strconv.Itoa(id) {
			p.Errorf("a cancelled call was answered: %s", m.Line)
		}
	}
}

func children(pid int) (pids []string) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		pids = append(pids, strings.Fields(string(data))...)
	}
	return pids
}

func restartsTheScript(p project, program string) {
	if runtime.GOOS != "linux" {
		p.Skip("this test finds the child in /proc")
	}
	s := handshake(p.start(program))
	s.Request("logging/setLevel", `{"level":"warning"}`)
	s.Request("tools/list", "{}")
	if early := children(s.Cmd.Process.Pid); early != nil {
		p.Fatalf("%v started before a request needed it", early)
	}
	s.Call("visit", "")
	testkit.Contains(p.T, s.Call("visit", "").Text, "2")
	id := s.Begin("tools/call", `{"name":"wait","_meta":{"progressToken":1}}`)
	await(s, "notifications/progress")
	pid, _ := strconv.Atoi(strings.Join(children(s.Cmd.Process.Pid), " "))
	if child, err := os.FindProcess(pid); pid == 0 || err != nil || child.Kill() != nil {
		p.Fatalf("cannot end the child %d: %v", pid, err)
	}
	testkit.Contains(p.T, s.Result(id).JSON, "mcpscript ended", `"isError":true`)
	testkit.Contains(p.T, s.Call("visit", "").Text, "1")
	s.Call("work", "")
	testkit.Contains(p.T, await(s, "notifications/message").Line, "careful")
}

func saysWhatIsMissing(p project, program string) {
	s := handshake(p.start(program, "MCPSCRIPT=absent"))
	testkit.Contains(p.T, s.Call("add", `{"a":1}`).Text, `the tool "add" is not ported yet`, "put it on PATH, or set MCPSCRIPT")
	s = handshake(p.start(program, "MCPSCRIPT_MODULE="+filepath.Join(p.TempDir(), "out")))
	testkit.Contains(p.T, s.Request("resources/read", `{"uri":"shop://hours"}`).Line, `"error"`, "cannot find ../scripts")
	s = handshake(p.start(program, "MCPSCRIPT=", "PATH="+filepath.Dir(testkit.Binary(p))))
	testkit.Contains(p.T, s.Call("add", `{"a":1}`).Text, "11")
}
