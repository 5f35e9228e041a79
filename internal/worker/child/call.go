package child

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// maxFrame keeps a result within a frame's length when there is no line limit.
const maxFrame = 1 << 30

// A scriptCall is a request as the worker sees it. It is the script's backend.Client and builtin.Warden.
type scriptCall struct {
	worker  *worker
	id      uint64
	request backend.Request
	ctx     context.Context
	cancel  context.CancelFunc
	started atomic.Bool
	ended   atomic.Bool
	alone   bool                  // no other call was running when it came
	answers chan []backend.Answer // made by Ask, under worker.mu
	custody
}

func (w *worker) newCall(f link.Frame) *scriptCall {
	c := &scriptCall{worker: w, id: f.Call, request: f.Request()}
	c.ctx, c.cancel = context.WithCancel(builtin.WithWarden(context.Background(), c))
	w.mu.Lock()
	c.alone = len(w.calls) == 0
	w.calls[c.id] = c
	w.mu.Unlock()
	w.solo.noteCall(c.alone)
	return c
}

func (c *scriptCall) run() {
	w := c.worker
	var outcome backend.Outcome
	if c.started.Store(true); c.ctx.Err() == nil {
		outcome = w.engine.Run(c.ctx, &c.request, c)
	}
	// Of a stopped call, the server only wants to know that it has ended.
	if c.ctx.Err() != nil {
		outcome = backend.Outcome{}
	}
	c.cancel()
	c.ended.Store(true)
	w.mu.Lock()
	delete(w.calls, c.id)
	alone := len(w.calls) == 0 && c.alone
	w.mu.Unlock()
	if c.wasRecalled() {
		w.out.Send(link.Signal(link.Returned, c.id))
		return
	}
	if err := w.checkSize("result", len(outcome.Result)+len(outcome.Meta)); err != nil {
		outcome.Failure = &backend.Failure{Message: fmt.Sprintf("%.200s: %v", c.request.Name, err)}
	} else if outcome.Failure != nil {
		outcome.Failure.Message = shorten(outcome.Failure.Message)
	}
	// Among other calls, a result waits for the writer so as to share a write.
	if m := link.EncodeOutcome(c.id, outcome); alone {
		w.out.Deliver(m)
	} else {
		w.out.Send(m)
	}
}

func (w *worker) checkSize(what string, size int) error {
	limit := w.maxResult
	if limit <= 0 || limit > maxFrame {
		limit = maxFrame
	}
	if size > limit {
		return fmt.Errorf("the %s is too large: %d bytes, and the limit for a message is %d", what, size, limit)
	}
	return nil
}

func shorten(message string) string {
	if len(message) <= limits.ReportBytes {
		return message
	}
	return fmt.Sprintf("%s... (cut from %d bytes)", textfile.Prefix(message, limits.ReportBytes), len(message))
}

// send slows a script that sends faster than the server reads.
func (c *scriptCall) send(m link.Message) {
	c.worker.out.WaitForRoom()
	c.worker.out.Send(m)
}

func (c *scriptCall) Progress(p backend.Progress) {
	p.Message = shorten(p.Message)
	c.report(link.EncodeProgress(c.id, p))
}

func (c *scriptCall) Log(level backend.Level, message string) {
	c.report(link.EncodeLog(c.id, level, shorten(message)))
}

func (c *scriptCall) Changed(what string) { c.send(link.EncodeChanged(shorten(what))) }

// stop answers at once, which shows the server that the worker is not frozen.
func (c *scriptCall) stop() {
	c.cancel()
	c.worker.out.Send(link.Signal(link.Stopping, c.id))
	c.worker.stops.watchCall(c)
}

func (c *scriptCall) Ask(ctx context.Context, questions []backend.Question) ([]backend.Answer, error) {
	size := 0
	for _, q := range questions {
		size += len(q.Key) + len(q.Params)
	}
	if err := c.worker.checkSize("question", size); err != nil {
		return nil, err
	}
	round := make(chan []backend.Answer, 1)
	c.worker.mu.Lock()
	c.answers = round
	c.worker.mu.Unlock()
	c.send(link.EncodeQuestions(c.id, questions))
	select {
	case answers := <-round:
		if len(answers) != len(questions) {
			return nil, fmt.Errorf("got %d answers to %d questions", len(answers), len(questions))
		}
		return answers, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *scriptCall) answer(answers []backend.Answer) {
	c.worker.mu.Lock()
	defer c.worker.mu.Unlock()
	if c.answers != nil {
		c.answers <- answers
		c.answers = nil
	}
}
