package worker

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const tools = `
def ping(): return "pong"
def echo(text: str): return text
def big(n: int): return "x" * n
def scream(): fail("x" * 3000000)
def report():
    mcp.progress(1, total=2, message="half")
    log.warning("careful")
    mcp.changed("note://a")
    print("panic: only pretending")
    print("still here")
def nap():
    mcp.progress(0)
    time.sleep(3600)
def spin():
    mcp.progress(0)
    while True: pass
def deaf():
    mcp.progress(0)
    nested = [[[[0] * 1000] * 1000] * 1000] * 1000
    return nested == nested
def hog():
    s = "x" * 1000000
    return len([s + str(i) for i in range(1000)])
def litter():
    kept = ["x" * 1000000 + str(i) for i in range(60)]
    for i in range(1000):
        s = kept[0] + str(i)
    return len(kept)
def ask(): return mcp.elicit("Go on?", {"type": "object", "properties": {}})["action"]

for tool in [ping, echo, big, scream, report, nap, spin, deaf, hog, litter, ask]:
    mcp.tool(tool)
mcp.tool(spin, name="brief_spin", timeout=0.1)
mcp.tool(deaf, name="brief_deaf", timeout=1)
mcp.tool(ask, name="brief_ask", timeout=2)
`

var accept = []backend.Answer{{Result: []byte(`{"action":"accept","content":{}}`)}}

func serveTools(t testing.TB) *server { return serve(t, Options{}, files{"tools.star": tools}) }

func TestCallsOfEverySizeCrossTheLinkAtOnce(t *testing.T) {
	s := serveTools(t)
	calls := map[string]*pending{}
	for size := 1; size < 3<<20; size += size/2 + 1 {
		text := strings.Repeat(string(rune('a'+len(calls)%26)), size)
		calls[text] = s.start("echo", `{"text":"`+text+`"}`)
	}
	for text, call := range calls {
		call.succeeds(text)
	}
}

func TestReportsReachTheListener(t *testing.T) {
	s := serveTools(t)
	call := s.start("report", "")
	call.succeeds("")
	got := fmt.Sprintln(receive(t, call.progress), receive(t, call.logs), receive(t, s.changes))
	if want := "{1 2 half} warning: careful note://a\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	s.awaitLog("[report] panic: only pretending\n[report] still here\n")
}

func TestSleepingCallsDoNotDelayAQuickOne(t *testing.T) {
	s := serveTools(t)
	for range 200 {
		s.start("nap", "")
	}
	s.expect("ping", "pong")
}

func TestLoadErrorKeepsItsType(t *testing.T) {
	s, err := tryServe(t, Options{}, files{"tools.star": "print('loading')\nfail('no good')\n"})
	report, ok := errors.AsType[*backend.LoadError](err)
	if !ok || report.Problems[0].At.Line != 2 {
		t.Fatalf("got %#v", err)
	}
	testkit.Contains(t, s.log.String(), "loading\n")
}

func TestLoadingHasBothLimits(t *testing.T) {
	_, err := tryServe(t, Options{Timeout: 200 * time.Millisecond}, files{"tools.star": "max(range(1 << 40))"})
	testkit.Contains(t, fmt.Sprint(err), "while loading", "timed out after 200ms", "--timeout")
	_, err = tryServe(t, Options{}, files{"tools.star": tools + "kept = ['x' * 1000000 + str(i) for i in range(200)]"})
	testkit.Contains(t, fmt.Sprint(err), "while loading", "memory", "128 MiB", "--max-memory")
}

func TestACallThatStopsKeepsItsWorker(t *testing.T) {
	s := serveTools(t)
	before := s.worker()
	s.start("brief_spin", "").fails(`"brief_spin"`, "timed out after 100ms", "timeout=")
	cancelled := s.running("spin")
	cancelled.Cancel()
	s.expect("ping", "pong")
	s.until("both calls to end", func() bool { return len(before.calls) == 0 })
	if s.worker() != before || len(cancelled.done) > 0 {
		t.Errorf("the worker was replaced, or the cancelled call answered:\n%s", s.log)
	}
}

func TestMemoryLimit(t *testing.T) {
	s := serveTools(t)
	s.start("hog", "").fails(`"hog"`, "memory", "128 MiB", "--max-memory", "effects are unknown")
	s.expect("ping", "pong")
}

func TestGarbageDoesNotCountAndIsGivenBack(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector multiplies the use of memory")
	}
	s := serveTools(t)
	s.expect("litter", "60")
	process := s.worker().process
	testkit.Eventually(t, "the worker to shrink", func() bool { return process.Memory() < 30<<20 })
}

func TestALostCallIsAnsweredOnceAndNotRunAgain(t *testing.T) {
	s := serveTools(t)
	call := s.running("nap")
	s.worker().process.Kill()
	call.fails(`"nap"`, "crash", "effects are unknown")
	s.expect("ping", "pong")
	s.Close()
	if len(call.progress)+len(call.done) > 0 {
		t.Error("the call was heard from again")
	}
}

func TestOversizeIsAnErrorForThatCallAlone(t *testing.T) {
	s := serveTools(t)
	before := s.worker()
	s.start("big", `{"n":5000000}`).fails("large")
	if text := s.start("scream", "").text(); len(text) > limits.ReportBytes+100 {
		t.Errorf("an error of %d bytes got through", len(text))
	}
	s.expect("ping", "pong")
	if s.worker() != before {
		t.Error("the worker was replaced")
	}
}

func TestParkStopsTheClock(t *testing.T) {
	s := serveTools(t)
	parked := s.start("brief_ask", "")
	receive(t, parked.asked)
	parked.Park()
	s.until("the clock to rest", func() bool { return !s.ticking })
	s.start("brief_ask", "").fails("timed out")
	parked.Answer(accept)
	parked.succeeds("accept")
}

func TestCloseAnswersWhatIsLeft(t *testing.T) {
	s := serveTools(t)
	call := s.running("deaf")
	s.Close()
	call.fails("shutting down")
	s.start("ping", "").fails("did not run", "shutting down")
}

func TestBackOffGrowsAndResets(t *testing.T) {
	var b backOff
	var got []time.Duration
	for range 8 {
		b.noteDeath(0, 0)
		got = append(got, time.Duration(b.notBefore))
	}
	if want := "[0s 50ms 100ms 200ms 400ms 800ms 1s 1s]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	late := instant(time.Hour)
	if b.noteDeath(late, 0); b.notBefore != late {
		t.Error("a worker that had served for an hour was not replaced at once")
	}
}

func TestAWorkerThatKeepsDyingIsRestartedEverMoreSlowly(t *testing.T) {
	s := serveTools(t)
	start := time.Now()
	for range 5 {
		w := s.worker()
		w.process.Kill()
		s.until("the death to be seen", func() bool { return s.current != w })
	}
	s.expect("ping", "pong")
	if took, least := time.Since(start), (1+2+4+8)*firstDelay; took < least {
		t.Errorf("five restarts took %v, less than their delays of %v", took, least)
	}
	s.until("the count to be reset", func() bool { return s.backOff.deaths == 0 })
}

func TestCallsFailWhileTheScriptsNoLongerLoad(t *testing.T) {
	s := serve(t, Options{}, files{"data": "", "tools.star": "mcp.allow(read = ['.'])\nfs.read('data')\n" + tools})
	testkit.Must(t, os.Remove(s.path("data")))
	s.worker().process.Kill()
	s.awaitLog("did not load again")
	s.start("ping", "").fails("did not run", "tools.star:2")
	s.until("the Supervisor to rest", func() bool { return len(s.workers) == 0 && !s.ticking && s.backOff.timer == nil })
	s.save("data", "")
	s.expect("ping", "pong")
}

func TestACallTimesOutWhileNoWorkerComes(t *testing.T) {
	script := "mcp.allow(read = ['.'])\ntime.sleep(int(fs.read('delay')))\n" + tools
	s := serve(t, Options{}, files{"delay": "0", "tools.star": script})
	s.save("delay", "3600")
	s.worker().process.Kill()
	s.awaitLog("crashed")
	s.start("brief_spin", "").fails("timed out", "did not run")
}
