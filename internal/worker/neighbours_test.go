package worker

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// asking starts a call that stays open until it is answered.
func (s *server) asking(tool, arguments string) *pending {
	s.t.Helper()
	call := s.start(tool, arguments)
	receive(s.t, call.asked)
	return call
}

func (p *pending) goesOn() {
	p.t.Helper()
	p.Answer(accept)
	p.succeeds("accept")
}

// wedge leaves a call stuck in the current worker, and returns that.
func (s *server) wedge() *instance {
	s.t.Helper()
	w := s.worker()
	s.running("deaf").Cancel()
	s.until("the call to be stuck", w.wedged)
	return w
}

func (s *server) awaitWorkers(count int) {
	s.t.Helper()
	s.until(fmt.Sprint(count, " workers"), func() bool { return len(s.workers) == count })
}

func (s *server) awaitSuccessor(w *instance) {
	s.t.Helper()
	s.until("a successor", func() bool { return s.current != w && s.current != nil })
}

func TestACallThatWillNotStopCostsNoOtherItsAnswer(t *testing.T) {
	s := serveTools(t)
	before, bystander := s.worker(), s.asking("ask", "")
	s.start("brief_deaf", "").fails(`"brief_deaf"`, "timed out")
	s.expect("ping", "pong")
	s.awaitSuccessor(before)
	s.expect("ping", "pong")
	bystander.goesOn()
	s.awaitWorkers(1)
	s.awaitLog(`"brief_deaf" did not stop`)
	s.awaitLog("restarted the worker")
}

func TestStuckWorkersAreBounded(t *testing.T) {
	s := serve(t, Options{MaxMemory: 1 << 30, Timeout: time.Hour}, files{"tools.star": tools})
	var bystanders []*pending
	for range limits.StuckWorkers {
		bystanders = append(bystanders, s.asking("ask", ""))
		s.awaitSuccessor(s.wedge())
	}
	bystanders = append(bystanders, s.asking("ask", ""))
	last := s.wedge()
	s.tick()
	s.awaitWorkers(limits.StuckWorkers + 1)
	if s.expect("ping", "pong"); s.worker() != last {
		t.Error("one worker too many was replaced")
	}
	for _, call := range bystanders {
		call.goesOn()
		s.awaitSuccessor(last)
	}
	s.awaitWorkers(1)
}

func TestAStuckWorkerServesOnWhenTheScriptsNoLongerLoad(t *testing.T) {
	s := serve(t, Options{}, files{"n": "1", "tools.star": "mcp.allow(read = ['.'])\nint(fs.read('n'))\n" + tools})
	s.save("n", "none")
	s.wedge()
	s.awaitLog("the old one goes on serving")
	s.expect("ping", "pong")
}

func TestWaitingForACoreIsNotBeingStuck(t *testing.T) {
	t.Setenv("GOMAXPROCS", "1")
	s := serve(t, Options{Timeout: time.Hour}, files{"tools.star": tools})
	before := s.worker()
	var spinners []*pending
	for range 150 { // one round of them takes longer than limits.StopWait
		spinners = append(spinners, s.start("spin", ""))
	}
	receive(t, spinners[0].progress)
	for _, call := range spinners[1:20] {
		receive(t, call.progress)
	}
	spinners[0].Cancel()
	s.until("the call to end", func() bool { return len(before.calls) < len(spinners) })
	if s.expect("ping", "pong"); s.worker() != before || s.log.String() != "" {
		t.Errorf("the worker was replaced:\n%s", s.log)
	}
}

func TestWaitingForLuasTurnIsNotOnACallsClock(t *testing.T) {
	s := serve(t, Options{}, files{"tools.lua": `
mcp.tool(function() mcp.progress(0) while true do end end, {name = "spin", timeout = 3})
mcp.tool(function() n = (n or 0) + 1 return n end, {name = "count", timeout = 1.5})`})
	s.expect("count", "1")
	spinner := s.running("spin")
	s.expect("count", "2")
	spinner.fails("timed out")
}

func TestMemoryIsWatchedWhileAStoppedCallRuns(t *testing.T) {
	s := serve(t, Options{}, files{"tools.star": tools + `
def branch(i):
    if i == 0: time.sleep(3600)
    deaf()
mcp.tool(lambda: parallel(branch, [0, 1]), name = "both")`})
	before, bystander := s.worker(), s.asking("ask", "")
	bystander.Park()
	s.running("both").Cancel()
	s.awaitSuccessor(before)
	s.until("the limit to be lowered", func() bool { s.options.MaxMemory = 1; return true })
	bystander.fails("ran out of memory")
}

const holder = `
def hold(mebibytes: int):
    kept = ["x" * (1 << 20) + str(i) for i in range(mebibytes)]
    action = mcp.elicit("Go on?", {"type": "object", "properties": {}})["action"]
    return action if kept else ""
mcp.tool(hold)
`

func TestTheMemoryLimitCoversAllWorkers(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector multiplies the use of memory")
	}
	s := serve(t, Options{Watch: true, MaxMemory: 200 << 20}, files{"tools.star": tools + holder})
	var calls []*pending
	for _, mebibytes := range []int{1, 120} {
		calls = append(calls, s.asking("hold", fmt.Sprintf(`{"mebibytes":%d}`, mebibytes)))
		before := s.worker()
		s.reload()
		s.awaitSuccessor(before)
	}
	last := s.asking("hold", `{"mebibytes":70}`)
	calls[1].fails("ran out of memory", "200 MiB")
	calls[0].goesOn()
	last.goesOn()
}

func TestAReloadWaitsForMemoryRatherThanLoseACall(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector multiplies the use of memory")
	}
	const large = "kept = ['x' * (1 << 20) + str(i) for i in range(70)]\nmcp.tool(lambda: len(kept), name = 'size')"
	s := watching(t, files{"a.star": version("1") + large})
	call := s.park()
	s.save("a.star", version("2")+large)
	s.awaitLog("a new worker waits")
	call.Answer(accept)
	call.succeeds("1")
	s.awaitVersion("2")
}

func TestLargeArgumentsAreRefusedOrTakeTurns(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector multiplies the use of memory")
	}
	s := serve(t, Options{}, files{"tools.star": tools + "def take(rows: list): return ask()\nmcp.tool(take)"})
	before := s.worker()
	rows := func(n int) string { return "[" + strings.Repeat("{},", n) + "{}]" }
	s.start("take", `{"rows":`+rows(1_000_000)+`}`).fails("did not run", "once decoded", "64 MiB")
	s.start("take", `{"rows":" `+rows(300_000)+`"}`).fails("did not run", "once decoded")

	first, second := s.asking("take", `{"rows":`+rows(50_000)+`}`), s.start("take", `{"rows":`+rows(50_000)+`}`)
	s.expect("ping", "pong")
	s.until("the second to wait", func() bool { return len(s.waiting) == 1 })
	first.goesOn()
	receive(t, second.asked)
	second.goesOn()
	s.until("the room to be free again", func() bool { return s.arguments == 0 && s.current == before })
}

func TestTextIsWeighedByItsLength(t *testing.T) {
	for _, text := range []string{"", `a "quoted" {[,:`, `ends in \`, `\"{{`, `\\`} {
		quoted, err := json.Marshal([]string{text, text})
		testkit.Must(t, err)
		if got, want := decodedSize(quoted), int64(perByte*len(quoted)+perList+perItem); got != want {
			t.Errorf("%s weighs %d, want %d", quoted, got, want)
		}
	}
}

func TestARequestMayHaveItsOwnTimeoutAndOutliveAReload(t *testing.T) {
	s := watching(t, files{"tools.star": tools + "mcp.tool(ask, name = 'hasty', timeout = 0.001)"})
	call := s.startRequest(&backend.Request{Name: "hasty", Timeout: backend.NoTimeout})
	receive(t, call.asked)
	before := s.worker()
	s.reload()
	s.awaitSuccessor(before)
	s.startRequest(&backend.Request{Name: "nap", Timeout: 50 * time.Millisecond}).fails("timed out after 50ms")
	call.goesOn()
}

func TestALargeCallThatWaitsForATaskHoldsUpNoOther(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector multiplies the use of memory")
	}
	s := serve(t, Options{}, files{"tools.star": tools + "def take(rows: list): return ask()\nmcp.tool(take)"})
	task := func(rows int) *pending {
		arguments := `{"rows":[` + strings.Repeat("{},", rows) + "{}]}"
		return s.startRequest(&backend.Request{Name: "take", Arguments: []byte(arguments), Timeout: backend.NoTimeout})
	}
	first, second, smaller := task(50_000), task(50_000), task(1000)
	for _, p := range []*pending{smaller, first, second} {
		receive(t, p.asked)
		p.goesOn()
	}
}
