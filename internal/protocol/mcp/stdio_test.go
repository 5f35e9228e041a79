package mcp

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func TestBadLineCostsOnlyItself(t *testing.T) {
	bubble(t, "", func(t *testing.T, c *client) {
		for line, code := range map[string]int{
			strings.Repeat("x", limits.LineBytes+1): -32600,
			strings.Repeat("[", 1<<20):              -32700,
			"\"\xc3\"":                              -32700,
			"Content-Length: 40\r\n\r":              -32700,
			"content-length: 41":                    -32700,
		} {
			c.send(line)
			c.expectError("null", code)
			c.send("\xef\xbb\xbf" + `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\r")
			c.expect(`"id":1,"result":{}`)
		}
		if got := c.stderr.String(); strings.Count(got, "not how MCP frames") != 1 {
			t.Errorf("stderr: %s", got)
		}
	})
}

func TestWaitingCallsRunAtOnceAndAnswerInAnyOrder(t *testing.T) {
	bubble(t, classic, func(_ *testing.T, c *client) {
		runs := make([]*run, 2000)
		for id := range runs {
			runs[id] = c.call(id, "pay")
		}
		for id := len(runs) - 1; id >= 0; id-- {
			runs[id].succeed(noBlocks)
			c.expectPart(fmt.Sprintf(`"id":%d,"result"`, id))
		}
	})
}

// took waits for the server to return, and checks how long that was on the fake clock.
func (c *client) took(since time.Time, want time.Duration) {
	c.t.Helper()
	<-c.served
	if got := time.Since(since); got != want {
		c.t.Errorf("returned after %v, want %v", got, want)
	}
}

func TestEOFGivesCallsTheirGrace(t *testing.T) {
	bubble(t, classic, func(t *testing.T, c *client) {
		quick, stuck := c.call(1, "pay"), c.call(2, "pay")
		start := time.Now()
		_ = c.in.Close()
		time.Sleep(limits.EOFGrace - time.Millisecond)
		quick.succeed(noBlocks)
		c.took(start, limits.EOFGrace)
		c.expect(`"id":1,"result":` + noBlocks)
		if c.expectError(2, -32603, "shut down"); !stuck.cancelled.Load() {
			t.Error("the stuck call goes on")
		}
	})
}

func TestEOFAfterALastLineWithNoNewline(t *testing.T) {
	bubble(t, "", func(_ *testing.T, c *client) {
		_, _ = io.WriteString(c.in, `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
		_ = c.in.Close()
		c.took(time.Now(), 0)
		c.expect(`"id":1,"result":{}`)
	})
}

func TestStopping(t *testing.T) {
	for name, want := range map[string]struct {
		stop  func(*client)
		after time.Duration
	}{
		"a signal while the client is not reading": {func(c *client) { c.stop() }, 3 * limits.SignalGrace},
		"a signal after EOF":                       {func(c *client) { _ = c.in.Close(); synctest.Wait(); c.stop() }, 3 * limits.SignalGrace},
		"a closed output":                          {func(c *client) { _ = c.out.Close() }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := connect(t, Options{})
				r := c.call(1, "pay")
				c.request(2, "ping", "")
				start := time.Now()
				want.stop(c)
				if c.took(start, want.after); !r.cancelled.Load() {
					t.Error("the call goes on")
				}
			})
		})
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestClientThatDoesNotReadIsSlowedAndLosesNothing(t *testing.T) {
	const requests = 100_000
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{})
		result := `{"content":[],"x":"` + strings.Repeat("x", 600) + `"}`
		c.instant = func(r *run) { r.succeed(result) }
		before := liveHeap()
		var sent atomic.Int64
		go func() {
			for id := range requests {
				c.request(id, "tools/call", `"name":"instant"`)
				sent.Add(1)
			}
			_ = c.in.Close()
		}()
		synctest.Wait()
		const bound = (limits.QueuedOutputBytes + limits.WaitingRequestBytes) * 5 / 4
		if grown := liveHeap() - before; grown > bound || sent.Load() == requests {
			t.Errorf("took %d requests and grew by %d bytes", sent.Load(), grown)
		}
		answered := 0
		for lines := bufio.NewScanner(c.out); lines.Scan(); answered++ {
			if want := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result"`, answered); !strings.HasPrefix(lines.Text(), want) {
				t.Fatalf("got %.80s, want %s", lines.Text(), want)
			}
			// Reading the rest takes far longer than the grace after EOF.
			time.Sleep(time.Millisecond)
		}
		if answered != requests {
			t.Errorf("%d answers", answered)
		}
	})
}

func TestACallWaitsForAClientThatDoesNotReadItsReports(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{})
		r := c.call(1, "pay", `"progressToken":1`)
		var proceeded atomic.Int64
		for i := range 2 {
			r.Progress(backend.Progress{Done: float64(i), Message: strings.Repeat("x", limits.QueuedOutputBytes/4)})
			r.Listener.(backend.Pacer).WhenRoom(func() { proceeded.Add(1) })
		}
		if synctest.Wait(); proceeded.Load() != 1 {
			t.Errorf("the call went on %d times, want only after its first report", proceeded.Load())
		}
		c.listen().expectPart("notifications/progress")
		c.expectPart("notifications/progress")
		if synctest.Wait(); proceeded.Load() != 2 {
			t.Error("the call still waits")
		}
	})
}

// readSlowly takes far longer than the grace after EOF for each MiB.
func readSlowly(from io.Reader) string {
	var all strings.Builder
	for {
		if _, err := io.CopyN(&all, from, 64<<10); err != nil {
			return all.String()
		}
		time.Sleep(time.Second)
	}
}

func TestASlowReaderLosesNothingAfterEOF(t *testing.T) {
	text := strings.Repeat("x", limits.QueuedOutputBytes)
	for name, work := range map[string]func(*run){
		"a long result": func(r *run) { r.succeed(`{"content":[],"x":"` + text + `"}`) },
		"a call that waits for the reader": func(r *run) {
			r.Progress(backend.Progress{Message: text})
			r.Listener.(backend.Pacer).WhenRoom(func() { go r.succeed(noBlocks) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c := connect(t, Options{})
				work(c.call(1, "pay", `"progressToken":1`))
				_ = c.in.Close()
				if got := readSlowly(c.out); !strings.Contains(got, text) || !strings.Contains(got, `"id":1,"result"`) || !strings.HasSuffix(got, "}\n") {
					t.Errorf("got %d bytes, ending in %s", len(got), got[max(0, len(got)-200):])
				}
			})
		})
	}
}

func TestAResetSocketIsTheEndOfInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := NewServer(newBackend(), Options{Stderr: io.Discard})
		if err := server.ServeStdio(t.Context(), iotest.ErrReader(syscall.ECONNRESET), io.Discard); err != nil {
			t.Error(err)
		}
	})
}

func TestPingAndListsPassCallsThatWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{}).listen()
		for id := range limits.RunningRequests {
			c.call(id, "pay")
		}
		c.request(-1, "tools/call", `"name":"pay"`)
		c.request(-2, "ping", "")
		c.expectPart(`"id":-2`)
		c.request(-3, "tools/list", "")
		c.expectPart(`"id":-3`)
		c.expectNothing()
	})
}

func TestClientThatDoesNotReadMissesOvershotProgressButNoChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{})
		c.request(0, "resources/subscribe", `"uri":"u"`)
		r := c.call(1, "pay", `"progressToken":1`)
		for i := range 6 {
			r.Progress(backend.Progress{Done: float64(i), Message: strings.Repeat("x", limits.UnreadReportBytes/4)})
		}
		for range 100 {
			c.changed("u")
		}
		r.succeed(noBlocks)
		c.listen().expectPart(`"id":0`)
		for range 4 {
			c.expectPart("notifications/progress")
		}
		if rest := c.next() + c.next(); !strings.Contains(rest, `"id":1`) || !strings.Contains(rest, "resources/updated") {
			t.Errorf("got %.200s", rest)
		}
		c.expectNothing()
	})
}

// BenchmarkCall is the server's share of a tools/call, with no scripts and no pipes.
func BenchmarkCall(b *testing.B) {
	var in strings.Builder
	for id := range b.N {
		fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"instant","arguments":{"text":"hello"}}}`+"\n", id)
	}
	server := NewServer(newBackend(), Options{})
	b.ReportAllocs()
	b.ResetTimer()
	if err := server.ServeStdio(b.Context(), strings.NewReader(in.String()), io.Discard); err != nil {
		b.Fatal(err)
	}
}
