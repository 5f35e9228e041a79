package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

// evaluate runs text and shows what comes of it. It reports false if more lines must follow.
func (p *prompt) evaluate(ctx context.Context, text string) (finished bool) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	reply, err := p.send(ctx, backend.Evaluate, text)
	if p.finish(); err != nil {
		p.failed = true
		fmt.Fprintln(os.Stderr, console.StyleFor(os.Stderr).Bad(console.Printable(inOwnWords(err).Error())))
	} else if reply.Text != "" {
		p.print(reply.Text)
	}
	return !reply.Unfinished
}

func (p *prompt) print(line string) {
	if console.IsTerminal(os.Stdout) {
		line = console.Printable(line)
	}
	fmt.Println(line)
}

func (p *prompt) complete(ctx context.Context, start string) []string {
	reply, _ := p.send(ctx, backend.CompleteName, start) // Tab then adds nothing
	return reply.Names
}

func (p *prompt) send(ctx context.Context, method backend.Method, text string) (reply backend.Evaluation, err error) {
	req := &backend.Request{Method: method, Arguments: client.Encode(backend.Input{Text: text}), Capabilities: []byte(`{"roots":{}}`)}
	if p.prompter != nil {
		req.Capabilities = []byte(`{"roots":{},"elicitation":{},"sampling":{}}`)
	}
	heard := &hearing{arrived: make(chan struct{}, 1)}
	running := p.scripts.Start(req, heard)
	defer running.Cancel()
	for {
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-heard.arrived:
		}
		news := heard.take()
		for _, line := range news.lines {
			p.print(line)
		}
		if news.questions != nil {
			running.Park()
			answers, err := p.ask(ctx, news.questions)
			if err != nil {
				return reply, err
			}
			running.Answer(answers)
		}
		if outcome := news.outcome; outcome != nil && outcome.Failure != nil {
			return reply, errors.New(outcome.Failure.Message)
		} else if outcome != nil {
			err = json.Unmarshal(outcome.Result, &reply)
			return reply, err
		}
	}
}

// A hearing is a backend.Listener that keeps what it hears until the prompt takes it.
type hearing struct {
	arrived chan struct{}
	mu      sync.Mutex
	news    news
}

type news struct {
	lines     []string
	questions []backend.Question
	outcome   *backend.Outcome
}

func (h *hearing) Progress(backend.Progress) {}

func (h *hearing) Log(_ backend.Level, line string) {
	h.note(func(n *news) { n.lines = append(n.lines, line) })
}

func (h *hearing) Ask(questions []backend.Question) {
	h.note(func(n *news) {
		for _, q := range questions {
			q.Params = append([]byte(nil), q.Params...)
			n.questions = append(n.questions, q)
		}
	})
}

func (h *hearing) Done(outcome backend.Outcome) {
	outcome.Result = append([]byte(nil), outcome.Result...)
	h.note(func(n *news) { n.outcome = &outcome })
}

func (h *hearing) note(add func(*news)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	add(&h.news)
	select {
	case h.arrived <- struct{}{}:
	default:
	}
}

func (h *hearing) take() (taken news) {
	h.mu.Lock()
	defer h.mu.Unlock()
	taken, h.news = h.news, news{}
	return taken
}
