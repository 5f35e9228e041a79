package registry

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A chain is the rest of a tool's call: the functions of mcp.around that are still
// to run, outermost first, and then the tool.
type chain struct {
	around  []builtin.Function
	request value.Dict
	tool    func(*builtin.Call) (value.Value, error)
}

// A link is the "next" that one function was given.
type link struct {
	chain

	mu     sync.Mutex // the function may call it inside parallel
	result value.Value
	ended  bool
}

func (ch chain) run(c *builtin.Call) (value.Value, error) {
	if len(ch.around) == 0 {
		return ch.tool(c)
	}
	l := &link{chain: chain{ch.around[1:], ch.request, ch.tool}}
	next := builtin.Method("next", "any", "Runs the tool, and returns its result.", (*link).next)
	result, err := ch.around[0].Call(c, ch.request, &builtin.Bound{Method: next, Receiver: l})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended = true; err == nil && result.Kind() == value.KindNull && l.result != nil {
		return l.result, nil // a function that only logs need not pass the result on
	}
	return result, err
}

func (l *link) next(c *builtin.Call, _ struct{}) (value.Value, error) {
	l.mu.Lock()
	ended := l.ended
	l.mu.Unlock()
	if ended {
		return nil, errors.New("its call has ended\ncall it inside the function that was given it")
	}
	result, err := l.run(c)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.result = result
	return result, err
}

// runWithin is Run for a script that has called mcp.around.
func (t *Tool) runWithin(around []builtin.Function, c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	request := func(arguments value.Value) value.Dict {
		return value.Dict{value.F("name", value.String(t.Name)), value.F("arguments", arguments)}
	}
	if t.Handler != nil {
		arguments := value.Value(value.Dict{})
		if len(c.Request.Arguments) > 0 {
			arguments = argumentsOf(c)
		}
		h := &handled{handler: t.Handler, encoder: e}
		returned, err := chain{around, request(arguments), h.run}.run(c)
		if outcome, untouched := h.passedOn(returned, err); untouched {
			return outcome, nil
		} else if err != nil {
			return backend.Outcome{}, err
		}
		return t.encode(c, e, returned)
	}
	// A check in fn must see the values that the tool gets, not the client's spelling of them.
	args, err := checkArguments(c, t.Input, argumentsOf(c))
	if err != nil {
		return backend.Outcome{}, err
	}
	returned, err := chain{around, request(args), func(c *builtin.Call) (value.Value, error) { return t.Function.CallNamed(c, args) }}.run(c)
	if err != nil {
		return backend.Outcome{}, err
	}
	return t.encode(c, e, returned)
}

// handled shows a script the finished result of a Handler as if a function had returned it.
type handled struct {
	handler Handler
	encoder content.Encoder

	mu      sync.Mutex
	outcome backend.Outcome
	shown   value.Value
	failed  error
}

// opaqueResult stands for content that is more than one text, such as an image.
var opaqueResult = &builtin.Type{Name: "mcp.Result"}

func (h *handled) run(c *builtin.Call) (value.Value, error) {
	e := h.encoder
	e.Call = c
	outcome, err := h.handler(c, e)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.outcome, h.shown, h.failed = outcome, nil, nil
	if invalid, ok := err.(*ArgumentsError); ok {
		h.outcome.Failure = &backend.Failure{Kind: backend.BadArguments, Message: "invalid arguments:\n" + invalid.Error()}
	} else if err != nil {
		return nil, err
	}
	var result struct {
		Content           []struct{ Type, Text string }
		StructuredContent json.RawMessage
		IsError           bool
	}
	_ = json.Unmarshal(outcome.Result, &result) // what cannot be read stays opaque
	switch {
	case h.outcome.Failure != nil:
		h.failed = &builtin.Error{Message: h.outcome.Failure.Message, Deliberate: true}
	case result.IsError:
		var texts []string
		for _, block := range result.Content {
			texts = append(texts, block.Text)
		}
		h.failed = &builtin.Error{Message: strings.Join(texts, "\n"), Deliberate: true}
	case result.StructuredContent != nil:
		if h.shown, err = value.Plain(value.JSON(result.StructuredContent)); err != nil {
			return nil, err
		}
	case len(result.Content) == 1 && result.Content[0].Type == content.Text:
		h.shown = value.String(result.Content[0].Text)
	default:
		h.shown = opaqueResult.New(outcome)
	}
	return h.shown, h.failed
}

// passedOn returns the Handler's own outcome, with all that the script was not
// shown, if the script left it as it was.
func (h *handled) passedOn(returned value.Value, err error) (backend.Outcome, bool) {
	if err != nil {
		return h.outcome, h.failed != nil && err.Error() == h.failed.Error()
	}
	if outcome, ok := builtin.As[backend.Outcome](returned); ok {
		return outcome, true
	}
	plain, err := value.Plain(returned)
	return h.outcome, err == nil && h.shown != nil && value.Equal(plain, h.shown)
}
