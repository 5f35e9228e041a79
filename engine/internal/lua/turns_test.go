package lua

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// Each of these waits once, and then returns "ok".
var waysToWait = []string{
	`t.wait(); return "ok"`,
	`return select(2, pcall(function() t.wait(); return "ok" end))`,
	`return select(2, xpcall(error, function() t.wait(); return "ok" end))`,
	`return coroutine.wrap(function() t.wait(); coroutine.yield("ok") end)()`,
	`return (("x"):gsub(".", function() t.wait(); return "ok" end))`,
	`local l = {"z", "ok"}; table.sort(l, function(a, b) once = once or t.wait() or true; return a < b end); return l[1]`,
	`return setmetatable({}, {__index = function() t.wait(); return "ok" end}).x`,
	`return require("slow")`,
	`return t.call(function() t.wait(); return "ok" end)`,
	`return parallel(function() t.wait(); return "ok" end, {1})[1]`,
}

type answer struct {
	text string
	err  error
}

func (h *host) start(ctx context.Context, name string) <-chan answer {
	done := make(chan answer, 1)
	go func() {
		text, err := h.call(ctx, name)
		done <- answer{text, err}
	}()
	return done
}

// startWaiting returns once a call of body is inside t.wait.
func startWaiting(ctx context.Context, t *testing.T, body string) (*host, <-chan answer) {
	h := newHost(t, map[string]string{"slow.lua": `runs = (runs or 0) + 1; t.wait(); return "ok"`}, backend.Grants{})
	testkit.Must(t, h.load("function slow() "+body+" end\nfunction quick() return runs or 1 end"))
	done := h.start(ctx, "slow")
	select {
	case <-h.waiting:
	case got := <-done:
		t.Fatalf("%s: ended without waiting: %v", body, got)
	}
	return h, done
}

func TestOtherCallsRunDuringAWait(t *testing.T) {
	for _, body := range waysToWait {
		h, done := startWaiting(t.Context(), t, body)
		if got, err := h.call(t.Context(), "quick"); got != "1" || err != nil {
			t.Errorf("%s: the quick call gave %s, %v", body, got, err)
		}
		close(h.release)
		if got := <-done; got != (answer{text: `"ok"`}) {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestCancellationCannotBeCaught(t *testing.T) {
	for _, body := range waysToWait {
		ctx, cancel := context.WithCancel(t.Context())
		h, done := startWaiting(ctx, t, "pcall(function() "+body+" end); runs = 'went on'")
		cancel()
		if got := <-done; !errors.Is(got.err, context.Canceled) {
			t.Errorf("%s: got %v", body, got)
		}
		if got, err := h.call(t.Context(), "quick"); got != "1" || err != nil {
			t.Errorf("%s: the next call gave %s, %v", body, got, err)
		}
	}
}

func TestCancellationStopsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	h, done := startWaiting(ctx, t, `t.wait(); while true do pcall(function() print("looping"); while true do end end) end`)
	h.release <- struct{}{}
	testkit.Eventually(t, "the loop", func() bool { return h.stderr.String() != "" })
	cancel()
	if got := <-done; !errors.Is(got.err, context.Canceled) {
		t.Error(got)
	}
}

func TestALibraryThatWaitsLoadsOnce(t *testing.T) {
	h, first := startWaiting(t.Context(), t, `if runs then t.wait() end; return require("slow")`)
	second := h.start(t.Context(), "slow")
	<-h.waiting
	close(h.release)
	a, b := <-first, <-second
	if runs, _ := h.call(t.Context(), "quick"); a != (answer{text: `"ok"`}) || b != a || runs != "1" {
		t.Errorf("got %v and %v after %s runs", a, b, runs)
	}
}

func TestACoroutineServesLaterCalls(t *testing.T) {
	h := loaded(t, `
		local next_id = coroutine.wrap(function() for i = 1, 9 do print(i); time.sleep(0); coroutine.yield(i) end end)
		function a() return next_id() end
		function b() return next_id() end`)
	for i, name := range []string{"a", "b"} {
		if got, err := h.call(t.Context(), name); got != strconv.Itoa(i+1) || err != nil {
			t.Errorf("got %s, %v", got, err)
		}
	}
	if got := h.stderr.String(); got != "[a] 1\n[b] 2\n" {
		t.Errorf("stderr is %q", got)
	}
}

func TestManyCallsAtOnce(t *testing.T) {
	h := loaded(t, `
		local count = 0
		function work(n)
			local mine = {n = n}
			pcall(function() time.sleep(0.001); error("x") end)
			local doubled = parallel(function(x) time.sleep(0); return x * 2 end, {n, n + 1})
			count = count + 1
			return coroutine.wrap(function() time.sleep(0); return {mine.n, doubled} end)()
		end
		function total() return count end`)
	const calls = 200
	var all sync.WaitGroup
	for n := range calls {
		all.Go(func() {
			got, err := h.call(t.Context(), "work", value.F("n", value.Int(n)))
			if want := fmt.Sprintf("[%d,[%d,%d]]", n, 2*n, 2*n+2); got != want || err != nil {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
	all.Wait()
	if got, _ := h.call(t.Context(), "total"); got != strconv.Itoa(calls) {
		t.Errorf("counted %s calls", got)
	}
}
