package cli

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
	"github.com/mcpscript/mcpscript/internal/worker"
)

// A host plays the MCP host for `call`: it shows progress and answers questions.
type host struct {
	*app
	roots    value.List
	status   *console.Status   // nil unless stderr is a terminal
	prompter *console.Prompter // nil unless stdin is one too
}

func (a *app) newHost(roots []string) (*host, error) {
	h := &host{app: a}
	for _, root := range roots {
		path, err := filepath.Abs(root)
		if err != nil {
			return nil, err
		}
		h.roots = append(h.roots, value.Dict{value.F("uri", value.String(fileuri.From(path)))})
	}
	if console.IsTerminal(os.Stderr) {
		h.status = &console.Status{Out: os.Stderr, Columns: console.Width(os.Stderr)}
		a.stderr = logqueue.New(h.status)
		if console.IsTerminal(os.Stdin) {
			h.prompter = &console.Prompter{In: bufio.NewReader(os.Stdin), Out: os.Stderr, Style: console.StyleFor(os.Stderr)}
		}
	}
	return h, nil
}

func (h *host) load(ctx context.Context, flags *scriptFlags, path string) (*worker.Supervisor, error) {
	scripts, err := h.app.load(ctx, flags, []string{path})
	if err == nil {
		h.warn(scripts.Catalog())
	}
	return scripts, err
}

func (h *host) request(ctx context.Context, scripts backend.Backend, method string, params value.Dict) (value.JSON, error) {
	var capabilities []string
	if h.prompter != nil {
		capabilities = append(capabilities, "elicitation", "sampling")
	}
	if h.roots != nil {
		capabilities = append(capabilities, "roots")
	}
	if h.status != nil {
		params.Set("_meta", value.Dict{value.F("progressToken", value.Int(1))})
	}
	c, err := h.connect(ctx, scripts, capabilities...)
	if err != nil {
		return nil, err
	}
	defer c.session.Close()
	c.hear = h.hear
	return c.request(ctx, method, params)
}

func (h *host) hear(ctx context.Context, method string, params value.Dict) value.Dict {
	switch method {
	case backend.ListRoots:
		return value.Dict{value.F("roots", h.roots)}
	case backend.Elicit:
		h.finish()
		return h.prompter.Elicit(ctx, params)
	case backend.Sample:
		h.finish()
		return h.prompter.Sample(ctx, params)
	case "notifications/progress":
		done, _ := builtin.AsFloat(params.Get("progress"))
		var total float64
		if given := params.Get("total"); given != nil {
			total, _ = builtin.AsFloat(given)
		}
		message, _ := params.Get("message").(value.String)
		h.status.Progress(done, total, string(message))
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
