package builtin

import "context"

// A Warden keeps one request from harming the others. The worker gives each
// request one. It is safe for concurrent use.
type Warden interface {
	// Queued reports that the request has started, or stopped, waiting for its script's turn.
	// That wait does not count towards its timeout. It must not block.
	Queued(waiting bool)
	// Admit comes before any script code runs in a script that takes turns. It
	// reports false if the request has gone to another worker instead.
	Admit() bool
	// GaveUp says that work goes on without the request, until ended is closed.
	GaveUp(ended <-chan struct{})
	// Behind returns nil, or a channel that is closed once the client has room
	// for more of the request's reports.
	Behind() <-chan struct{}
}

type wardenKey struct{}

// WithWarden returns a context for calls that w looks after.
func WithWarden(ctx context.Context, w Warden) context.Context {
	return context.WithValue(ctx, wardenKey{}, w)
}

func (c *Call) warden() Warden {
	if w, ok := c.shared.ctx.Value(wardenKey{}).(Warden); ok {
		return w
	}
	return noWarden{}
}

type noWarden struct{}

func (noWarden) Queued(bool)             {}
func (noWarden) Admit() bool             { return true }
func (noWarden) GaveUp(<-chan struct{})  {}
func (noWarden) Behind() <-chan struct{} { return nil }

// Pace follows a report to the client. It waits while the client is far behind
// with reading them.
func (c *Call) Pace() error {
	caughtUp := c.warden().Behind()
	if caughtUp == nil {
		return nil
	}
	return c.Wait(func() error {
		select {
		case <-caughtUp:
		case <-c.Done():
		}
		return nil
	})
}
