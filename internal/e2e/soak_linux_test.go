package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const soakStarlark = `
def echo(text: str): return text
def noisy(text: str):
    print('{"jsonrpc":"2.0","id":1,"result":{}}')
    return text
def broken(text: str): fail(text)
def nap(text: str): time.sleep(3600)
for tool in [echo, noisy, broken, nap]: mcp.tool(tool)
`

const soakLua = `
---@param text string
local function slow(text)
  time.sleep(0.001)
  return text
end
mcp.tool(slow)
`

// A soak mixes calls, cancellations and killed workers, and checks every answer.
type soak struct {
	*testkit.Session
	t        testing.TB
	server   proc
	random   *rand.Rand
	open     map[int]string // the text that each request must get back
	optional map[int]bool   // cancelled, so one answer or none
	lost     int
}

const soakWindow = 64

func startSoak(t testing.TB) *soak {
	dir := filepath.Dir(testkit.WriteFile(t, "a.star", soakStarlark))
	s := testkit.Serve(t, dir, testkit.WriteFile(t, "b.lua", soakLua), "--max-memory", "256MiB")
	return &soak{
		Session: s, t: t, server: proc(s.Cmd.Process.Pid), random: rand.New(rand.NewPCG(1, 2)),
		open: map[int]string{}, optional: map[int]bool{},
	}
}

func (s *soak) run(calls, kills int) {
	for i := range calls {
		tool := []string{"echo", "echo", "echo", "echo", "echo", "slow", "slow", "noisy", "broken", "nap"}[s.random.IntN(10)]
		text := fmt.Sprintf("(%d)", i)
		if s.random.IntN(1000) == 0 {
			text += strings.Repeat("x", 200_000)
		}
		id := s.BeginCall(tool, `{"text":"`+text+`"}`)
		if tool == "nap" || s.random.IntN(50) == 0 {
			s.optional[id] = true
			s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
		} else {
			s.open[id] = text
		}
		if kills > 0 && i%(calls/kills) == calls/kills/2 {
			s.server.onlyChild(s.t).signal(syscall.SIGKILL)
		}
		s.readDownTo(soakWindow)
	}
	s.readDownTo(0)
}

func (s *soak) readDownTo(open int) {
	for len(s.open) > open {
		s.check(s.Await(func(testkit.Message) bool { return true }))
	}
}

func (s *soak) check(m testkit.Message) {
	id, _ := strconv.Atoi(string(m.ID))
	text, open := s.open[id]
	switch result := string(m.Result); {
	case s.optional[id]:
	case !open:
		s.t.Fatalf("a second answer, or one to no request: %.300s", m.Line)
	case strings.Contains(result, "effects are unknown"):
		s.lost++
	case !strings.Contains(result, text):
		s.t.Fatalf("want %.20s, got %.300s", text, m.Line)
	}
	delete(s.open, id)
	delete(s.optional, id)
}

// footprint returns the memory and open files of both processes. It takes the
// least of several looks, because watching and measuring open files for a moment.
func (s *soak) footprint() (memory, files int) {
	both := []proc{s.server, s.server.onlyChild(s.t)}
	files = 1 << 30
	for range 20 {
		files = min(files, len(both[0].openFiles())+len(both[1].openFiles()))
	}
	return both[0].bytes("RssAnon") + both[1].bytes("RssAnon"), files
}

// measure returns the ratio of memory after the run to that after a warm-up. An
// idle server has a moment to give back what is past the wanted ratio.
func (s *soak) measure(calls, kills int, wanted float64) (memoryRatio float64) {
	s.run(2000, 0)
	memoryBefore, filesBefore := s.footprint()
	s.run(calls, kills)
	s.run(2000, 0)
	memory, files := s.footprint()
	for end := time.Now().Add(5 * time.Second); float64(memory) > wanted*float64(memoryBefore) && time.Now().Before(end); {
		time.Sleep(100 * time.Millisecond)
		memory, files = s.footprint()
	}
	if files != filesBefore {
		s.t.Errorf("%d files were open before, and %d after", filesBefore, files)
	}
	if code := s.Close(); code != 0 {
		s.t.Errorf("exit code %d", code)
	}
	for _, m := range s.Others {
		s.check(m)
	}
	if deaths := strings.Count(s.Stderr(), "the worker crashed"); deaths != kills {
		s.t.Errorf("%d kills, but %d deaths", kills, deaths)
	}
	return float64(memory) / float64(memoryBefore)
}

func TestShortSoak(t *testing.T) { startSoak(t).measure(5000, 5, math.Inf(1)) }

func BenchmarkSoak(b *testing.B) {
	const calls, kills, wanted = 100_000, 100, 1.5
	for b.Loop() {
		s := startSoak(b)
		ratio := s.measure(calls, kills, wanted)
		b.ReportMetric(ratio, "memory-after/before")
		b.ReportMetric(float64(s.lost), "lost-calls")
		if ratio > wanted {
			b.Errorf("memory grew %.2f times", ratio)
		}
	}
}
