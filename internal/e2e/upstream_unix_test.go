//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// moody is a server of the oldest revision, in the shell, that can be made to die or hang.
const moody = `sleep 1000 >/dev/null 2>&1 &
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/^{"jsonrpc":"2.0","id":\([0-9]*\).*/\1/p')
  reply() { echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$1}"; }
  case $line in
  *'"initialize"'*) reply '"result":{"protocolVersion":"2024-11-05","capabilities":{"tools":{}}}' ;;
  *tools/list*) echo a banner; reply '"result":{"tools":[{"name":"pids"},{"name":"die"},{"name":"hang"},{"name":"ignore"}]}' ;;
  *'"pids"'*) reply "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"$$ $!\"}]}" ;;
  *'"die"'*) echo out of luck >&2; exit 3 ;;
  *'"hang"'*) echo hanging >&2; wait ;;
  *'"busy"'*) echo busy >&2; until [ -e go ]; do sleep 0.1; done; reply '"result":{"content":[{"type":"text","text":"done"}]}' ;;
  *'"ignore"'*) echo ignoring >&2 ;;
  *notifications/cancelled*) echo was cancelled >&2 ;;
  *'"id"'*) reply '"error":{"code":-32601,"message":"unknown"}' ;;
  esac
done
`

func awaitEnded(t *testing.T, pids string) {
	t.Helper()
	for word := range strings.FieldsSeq(pids) {
		pid, err := strconv.Atoi(word)
		testkit.Must(t, err)
		testkit.Eventually(t, "the end of a process", func() bool {
			stat, _ := os.ReadFile("/proc/" + word + "/stat") // a container may have nobody to reap it
			return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func cancelOnceLogged(s *testkit.Session, tool, line string) {
	id := s.BeginCall(tool, "")
	s.AwaitStderr(line)
	cancelCall(s, id)
}

func TestAMountedServerThatDiesOrHangs(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, mounting(t, "sh", testkit.WriteFile(t, "moody.sh", moody)))
	testkit.Eventually(t, "its tools", func() bool { return strings.Contains(s.Request("tools/list", "").Line, "pids") })
	s.AwaitStderr(`^\[sh moody.sh\] a banner`)
	first := s.Call("pids", "").Text
	testkit.Contains(t, s.Call("die", "").Text, "the server ended (exit status 3)", "out of luck", "may have had its effects")
	awaitEnded(t, first)

	cancelOnceLogged(s, "ignore", "ignoring")
	s.AwaitStderr("was cancelled")

	second := s.Call("pids", "").Text
	cancelOnceLogged(s, "hang", "hanging")
	testkit.Eventually(t, "a new server", func() bool {
		id := s.BeginCall("pids", "")
		time.Sleep(200 * time.Millisecond)
		cancelCall(s, id) // one that overtakes the cancellation keeps the old server
		return strings.Contains(s.Stderr(), "started again")
	})
	awaitEnded(t, second)
	third := s.Call("pids", "")
	if third.IsError || third.Text == second {
		t.Fatalf("got %s", third.JSON)
	}

	s.Close()
	awaitEnded(t, third.Text)
}

func TestAServerThatNeverAnswersDoesNotStopTheLoad(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, "--timeout", "10s", testkit.WriteFile(t, "front.star", `mcp.allow(run = ["sleep"])
mcp.mount(mcp.connect(["sleep", "1000"]))
mcp.mount(mcp.connect(["sleep", "1001"]))
mcp.mount(mcp.connect(["sleep", "1002"]))
mcp.tool(lambda: "here", name = "own")`))
	testkit.Contains(t, s.Call("own", "").Text, "here")
	s.AwaitStderr("sleep 1002: no answer within 5s")
}

func TestAServerConnectedInACallEndsWithIt(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "front.star", fmt.Sprintf(`mcp.allow(run = ["sh"])
mcp.tool(lambda: mcp.connect(["sh", %q]).call("pids"), name = "once")`, testkit.WriteFile(t, "moody.sh", moody))))
	awaitEnded(t, s.Call("once", "").Text)
}

func TestAHungServerIsReplacedEvenIfEveryCallEndsBeforeItsPing(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "front.star", fmt.Sprintf(`mcp.allow(run = ["sh"])
moody = mcp.connect(["sh", %q])
mcp.tool(lambda: moody.call("hang"), name = "hang")
mcp.tool(lambda: moody.call("pids"), name = "pids", timeout = 0.5)`, testkit.WriteFile(t, "moody.sh", moody))))
	cancelOnceLogged(s, "hang", "hanging")
	testkit.Eventually(t, "an answer", func() bool { return !s.Call("pids", "").IsError })
}

func TestReplacingABusyServerCostsNoOtherCall(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "front.star", fmt.Sprintf(`mcp.allow(run = ["sh"])
moody = mcp.connect(["sh", %q])
mcp.tool(lambda: moody.call("busy").text, name = "busy")
mcp.tool(lambda: moody.call("pids").text, name = "pids")
mcp.tool(lambda: moody.call("pids").text, name = "hasty", timeout = 0.2)`, testkit.WriteFile(t, "moody.sh", moody)))
	s := testkit.Serve(t, script)
	first := s.Call("pids", "").Text
	busy := s.BeginCall("busy", "")
	s.AwaitStderr("busy")
	testkit.Eventually(t, "a new server", func() bool { return !s.Call("hasty", "").IsError })
	letJobEnd(t, script)
	if result := s.Result(busy); result.Text != "done" {
		t.Errorf("got %s", result.JSON)
	}
	awaitEnded(t, first)
}
