package backend

import "context"

// A Backend runs scripts. It is all that the protocol side sees of them, and is
// safe for concurrent use.
type Backend interface {
	// Catalog returns what is served now, without waiting.
	Catalog() *Catalog
	// Start begins a request, and does not wait for the scripts, even when they
	// are stuck. It keeps req.Arguments, which must not change. It owns the
	// timeout. It may call the Listener before it returns.
	Start(req *Request, l Listener) Running
	// OnChange sets the function that hears of changes, from mcp.changed or a
	// reload: "tools", "prompts", "resources", a resource's URI, or
	// EveryResource. Like a Listener, it must not block.
	OnChange(func(what string))
}

// EveryResource is the change after which any resource may read differently.
const EveryResource = "*"

// A Listener hears from one request. Its methods are called one at a time, must
// not block, and must copy any bytes that they keep. They may call Running's
// methods. Done comes last and exactly once, unless the request was cancelled.
type Listener interface {
	Progress(p Progress)
	Log(level Level, message string)
	// Ask brings one round of questions. The call waits for Running.Answer.
	Ask(questions []Question)
	Done(outcome Outcome)
}

// A Pacer is a Listener whose client may read more slowly than a script reports.
type Pacer interface {
	// WhenRoom calls proceed once, when the client has room for more reports or
	// the request has ended. The script waits for that. proceed does not block.
	WhenRoom(proceed func())
}

// Running is a request that has started. After Done its methods do nothing.
type Running interface {
	// Cancel stops the request. A Listener call already under way may still arrive.
	Cancel()
	// Park stops the request's clock until Answer.
	Park()
	// Answer answers the last round of questions, in their order.
	Answer(answers []Answer)
}

// A Client is the other end of one request, as the running script sees it. It
// is safe for concurrent use.
type Client interface {
	Progress(p Progress)
	Log(level Level, message string)
	Changed(what string)
	// Ask sends one round of questions and waits for their answers or for ctx.
	Ask(ctx context.Context, questions []Question) ([]Answer, error)
}
