package cli

import (
	"bufio"
	"context"
	"os"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
)

// A host plays the MCP host for `call`: it shows progress and answers questions.
type host struct {
	*app
	roots    value.List
	status   *console.Status   // nil unless stderr is a terminal
	prompter *console.Prompter // nil unless stdin is one too
}

func (a *app) newHost(roots []string) (*host, error) {
	given, err := rootsOf(roots)
	if err != nil {
		return nil, err
	}
	h := &host{app: a, roots: given}
	if console.IsTerminal(os.Stderr) {
		h.status = &console.Status{Out: os.Stderr, Columns: console.Width(os.Stderr)}
		a.stderr = logqueue.New(h.status)
		if console.IsTerminal(os.Stdin) {
			h.prompter = &console.Prompter{In: bufio.NewReader(os.Stdin), Out: os.Stderr, Style: console.StyleFor(os.Stderr)}
		}
	}
	return h, nil
}

func rootsOf(folders []string) (roots value.List, err error) {
	for _, folder := range folders {
		path, err := samepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		roots = append(roots, value.Dict{value.F("uri", value.String(fileuri.From(path)))})
	}
	return roots, nil
}

func (h *host) options() client.Options {
	options := client.Options{}
	if h.prompter != nil {
		options.Capabilities = []string{"elicitation", "sampling"}
	}
	if h.roots != nil {
		options.Capabilities = append(options.Capabilities, "roots")
	}
	return options
}

func (h *host) request(ctx context.Context, t *target, call client.Call, params value.Dict, becameTask func()) (value.JSON, error) {
	encoded, err := value.AppendJSON(nil, params)
	if err != nil {
		return nil, err
	}
	call.Params, call.Ask = client.ObjectOf(encoded), h.ask
	call.Status = func(message string) {
		if becameTask(); h.status != nil {
			h.status.Text(message)
		} else if message != "" {
			h.say("%s", console.OneLine(message))
		}
	}
	if h.status != nil {
		call.Progress = func(params client.Object) {
			p := client.ProgressOf(params)
			h.status.Progress(p.Done, p.Total, p.Message)
		}
	}
	result, err := t.Do(ctx, call)
	return value.JSON(result), inOwnWords(err)
}

func (h *host) ask(ctx context.Context, questions []backend.Question) ([]backend.Answer, error) {
	answers := make([]backend.Answer, len(questions))
	for i, q := range questions {
		params, err := builtin.AsDict(value.JSON(q.Params))
		if err != nil {
			return nil, err
		}
		if result := h.answer(ctx, q.Method, params); result == nil {
			answers[i].Error = "nobody can answer " + q.Method + " here; a person on a terminal can, and so can mcpscript dev or a test"
		} else if answers[i].Result, err = value.AppendJSON(nil, result); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// answer returns nil for a question that this host did not offer to answer.
func (h *host) answer(ctx context.Context, method string, params value.Dict) value.Dict {
	switch {
	case method == backend.ListRoots:
		return value.Dict{value.F("roots", h.roots)}
	case method == backend.Elicit && h.prompter != nil:
		h.finish()
		return h.prompter.Elicit(ctx, params)
	case method == backend.Sample && h.prompter != nil:
		h.finish()
		return h.prompter.Sample(ctx, params)
	}
	return nil
}

// explainRefusal says how to give this host what a failed call found it to lack.
func (h *host) explainRefusal(result string) {
	lacks := func(capability string) bool { return strings.Contains(result, "lacks the "+capability+" capability") }
	switch {
	case lacks("roots"):
		h.say("give the tool its roots with --root FOLDER")
	case lacks("elicitation") || lacks("sampling"):
		h.say("call can answer questions only on a terminal; a test can, with test.on_elicit and test.on_sample")
	}
}

// finish leaves the terminal ready for other output.
func (h *host) finish() {
	if h.stderr.Flush(); h.status != nil {
		h.status.Clear()
	}
}
