package jsonrpc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// peer is both the Handler and the Sink of a Conn. The method "hold" waits for
// the test, "echo" returns its params, and "panic" does.
type peer struct {
	*Conn
	held   chan *Request
	queued atomic.Int64

	mu       sync.Mutex
	sent     []string
	finished int
}

func newPeer() *peer {
	p := &peer{held: make(chan *Request, 2*limits.RunningRequests)}
	p.Conn = NewConn(p)
	return p
}

func (p *peer) Request(r *Request) {
	switch r.Method {
	case "hold":
		p.held <- r
	case "panic":
		panic("oops")
	default:
		if err := r.Reply(r.Params); err != nil {
			r.Fail(Exception(err.Error()))
		}
	}
}

func (p *peer) Notification(m *Message) { p.Cancel(m.Params) }
func (p *peer) Queued() int             { return int(p.queued.Load()) }

func (p *peer) Send(message []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent = append(p.sent, strings.ReplaceAll(string(message), `"jsonrpc":"2.0",`, ""))
}

func (p *peer) Finish(answer []byte, _ int) {
	if p.finished++; answer != nil {
		p.Send(answer)
	}
}

func (p *peer) feed(line string) { p.Handle(Parse([]byte(line)), p) }

func (p *peer) hold(id any) *Request {
	p.feed(request(id, "hold", 0))
	return <-p.held
}

func request(id any, method string, params any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":%v}`, id, method, params)
}

func cancellation(id any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"cancel","params":%v}`, id)
}

// expect compares what was sent since last time, with each error cut to its code.
func (p *peer) expect(t *testing.T, want ...string) {
	t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	wording := regexp.MustCompile(`\{"code":(-\d+),"message":"(?:[^"\\]|\\.)*"(?:,"data":\{[^}]*\})?\}`)
	for i, line := range p.sent {
		p.sent[i] = wording.ReplaceAllString(line, "$1")
	}
	if !slices.Equal(p.sent, want) {
		t.Errorf("got  %.300q\nwant %.300q", p.sent, want)
	}
	p.sent = nil
}

type counter struct{ atomic.Int64 }

func (c *counter) Cancel() { c.Add(1) }

func TestAnswers(t *testing.T) {
	const notJSON, invalid = `{"id":null,"error":-32700}`, `{"id":null,"error":-32600}`
	const invalidWithID = `{"id":1,"error":-32600}`
	for _, c := range [][2]string{
		{`hello`, notJSON},
		{`{"jsonrpc":"2.0","id":1,"method":"echo"`, notJSON},
		{request(1, "echo", 1) + "x", notJSON},
		{request(1, "echo", "\"\xff\""), notJSON},
		{"[" + request(1, "echo", 1) + ",", notJSON},
		{`5`, invalid},
		{`null`, invalid},
		{`[]`, invalid},
		{`{}`, invalid},
		{`{"jsonrpc":"2.0","id":1}`, invalidWithID},
		{`{"jsonrpc":"2.0","id":1,"method":5}`, invalidWithID},
		{`{"jsonrpc":"1.0","id":1,"method":"echo"}`, invalidWithID},
		{`{"id":1,"method":"echo"}`, invalidWithID},
		{request("null", "echo", 1), invalid},
		{request("{}", "echo", 1), invalid},
		{request("true", "echo", 1), invalid},
		{request(0, "echo", 1), `{"id":0,"result":1}`},
		{request(`""`, "echo", 1), `{"id":"","result":1}`},
		{request("9007199254740993123", "echo", 1), `{"id":9007199254740993123,"result":1}`},
		{request(`"\u00e9"`, "echo", 1), `{"id":"\u00e9","result":1}`},
		{request(1, "panic", 1), `{"id":1,"error":-32603}`},
		{`{"jsonrpc":"2.0","method":"anything"}`, ""},
		{`{"jsonrpc":"2.0","id":9,"result":{}}`, ""},
		{`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}`, ""},
		{"[" + cancellation(1) + "," + cancellation(2) + "]", ""},
		{"[" + request(1, "echo", 2) + "," + cancellation(9) + ",7,[]]", `[{"id":1,"result":2},` + invalid + "," + invalid + "]"},
		{"[" + strings.Repeat("1,", limits.BatchMessages) + "1]", invalid},
	} {
		t.Run(fmt.Sprintf("%.60s", c[0]), func(t *testing.T) {
			p := newPeer()
			p.feed(c[0])
			p.expect(t, strings.Fields(c[1])...)
			if p.finished != 1 {
				t.Errorf("finished %d times", p.finished)
			}
		})
	}
}

func TestPanicIsInDataException(t *testing.T) {
	p := newPeer()
	if p.feed(request(1, "panic", 0)); !strings.Contains(p.sent[0], `"data":{"exception":"panic: oops"}`) {
		t.Errorf("got %s", p.sent)
	}
}

func TestIDsInFlight(t *testing.T) {
	p := newPeer()
	number, text := p.hold(7), p.hold(`"7"`)
	p.feed(request(7, "echo", 0))
	p.feed(request(`"\u0037"`, "echo", 0))
	p.expect(t, `{"id":null,"error":-32600}`, `{"id":null,"error":-32600}`)
	for _, r := range []*Request{text, number, number} {
		_ = r.Reply([]byte("1"))
	}
	number.Notify("late", nil)
	p.feed(request(7, "echo", 2))
	p.expect(t, `{"id":"7","result":1}`, `{"id":7,"result":1}`, `{"id":7,"result":2}`)
}

func TestCancellation(t *testing.T) {
	p := newPeer()
	var stopped counter
	early, late := p.hold(1), p.hold(2)
	early.OnCancel(&stopped)
	for _, id := range []int{1, 1, 2} {
		p.feed(cancellation(id))
	}
	late.OnCancel(&stopped)
	_ = early.Reply([]byte("1"))
	p.expect(t)
	if stopped.Load() != 2 {
		t.Errorf("stopped %d times", stopped.Load())
	}
}

func TestBatchWaitsForItsLastAnswer(t *testing.T) {
	p := newPeer()
	p.feed("[" + request(1, "hold", 0) + "," + request(2, "hold", 0) + "," + request(3, "hold", 0) + "]")
	first, second := <-p.held, <-p.held
	first.Notify("note", nil)
	_ = first.Reply([]byte(`"` + strings.Repeat("x", limits.LineBytes-100) + `"`))
	_ = second.Reply([]byte("2"))
	p.expect(t, `{"method":"note"}`)
	p.feed(cancellation(3))
	p.expect(t, `[{"id":1,"error":-32603},{"id":2,"result":2}]`)
}

func TestCancellationsAndResponsesPassWhenEverySlotIsBusy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPeer()
		var last *Request
		for id := range limits.RunningRequests {
			last = p.hold(id)
		}
		var response string
		id, _ := last.Call("ask", nil, func(result []byte, _ error) { response = string(result) })
		p.feed(request(`"dropped"`, "echo", 1))
		p.feed(request(`"waits"`, "echo", 1))
		p.feed(cancellation(`"dropped"`))
		p.feed(`{"jsonrpc":"2.0","id":` + id + `,"result":42}`)
		synctest.Wait()
		if p.expect(t, `{"id":1,"method":"ask"}`); response != "42" {
			t.Errorf("response %q", response)
		}
		p.feed(cancellation(0))
		synctest.Wait()
		p.expect(t, `{"id":"waits","result":1}`)
	})
}

func TestUnreadOutputHoldsBackRequestsAndNotifications(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPeer()
		running := p.hold(0)
		p.queued.Store(limits.UnreadResultBytes)
		p.feed(request(1, "echo", 1))
		p.feed("nonsense")
		if running.Notify("note", nil) || running.Reply(make([]byte, 1000)) == nil {
			t.Error("more was queued")
		}
		synctest.Wait()
		p.expect(t)
		p.queued.Store(0)
		p.Resume()
		synctest.Wait()
		p.expect(t, `{"id":1,"result":1}`, `{"id":null,"error":-32700}`)
	})
}

func TestDrainAndClose(t *testing.T) {
	p := newPeer()
	r, standing := p.hold(1), p.hold(2)
	standing.Stand("open", nil)
	var stopped counter
	standing.OnCancel(&stopped)
	var outcome error
	_, _ = r.Call("ask", nil, func(_ []byte, err error) { outcome = err })
	idle := p.Drain()
	if _, err := r.Call("ask", nil, nil); !errors.Is(outcome, ErrPeerGone) || !errors.Is(err, ErrPeerGone) {
		t.Errorf("questions ended with %v and %v", outcome, err)
	}
	select {
	case <-idle:
		t.Error("idle with a request running")
	default:
	}
	_ = r.Reply([]byte("1"))
	<-idle
	p.Close(&Error{Code: -1})
	p.feed(request(3, "echo", 0))
	p.expect(t, `{"method":"open"}`, `{"id":1,"method":"ask"}`, `{"id":1,"result":1}`, `{"id":2,"error":-1}`, `{"id":3,"error":-1}`)
	if stopped.Load() != 1 {
		t.Error("Close left work running")
	}
}

func TestRacingAnswersAndCancellationsFinishEachRequestOnce(t *testing.T) {
	const requests = 3 * limits.RunningRequests
	p := newPeer()
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for r := range p.held {
				_ = r.Reply(r.ID)
				r.Fail(Exception("a second answer"))
			}
		})
	}
	rng, cancelled := rand.New(rand.NewPCG(7, 8)), map[int]bool{}
	for id := range requests {
		p.feed(request(id, "hold", 0))
		if rng.IntN(4) == 0 {
			cancelled[id] = true
			p.Cancel(fmt.Append(nil, id))
		}
	}
	// Answered last, this shows that nothing is still being started.
	p.feed(request(requests, "echo", requests))
	<-p.Drain()
	close(p.held)
	workers.Wait()
	answers := map[string]int{}
	for _, line := range p.sent {
		answers[line]++
	}
	for id := range requests {
		if n := answers[fmt.Sprintf(`{"id":%d,"result":%[1]d}`, id)]; n > 1 || n == 0 && !cancelled[id] {
			t.Fatalf("request %d has %d answers", id, n)
		}
	}
	if p.finished != requests+1 {
		t.Errorf("finished %d of %d", p.finished, requests+1)
	}
}
