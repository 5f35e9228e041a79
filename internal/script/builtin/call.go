package builtin

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// A Script is one served file, with all that it loads.
type Script struct {
	Path   string // as shown in messages
	Dir    string // absolute; the script's relative paths start here
	Args   []string
	Grants *grant.Set
	Stderr io.Writer // safe for concurrent use
	// Changed is Client.Changed for what happens outside a call. Any goroutine may call it.
	Changed func(what string)
	// Secrets are those of all the server's scripts.
	Secrets *secret.Set
	// StandIn, if set, gives the result of a builtin that fails while the script loads.
	StandIn func(f *Func, args Args) value.Value
	// Replaced, if set, ends when another version of the scripts has taken over.
	// This one may still be finishing calls.
	Replaced context.Context
	// Turn is set by an interpreter that runs one call at a time.
	Turn Turn
	// LineAt returns a line of source, from which the next worker recognises a store in
	// memory. It is nil where no state should be handed on.
	LineAt func(backend.Position) string
	// ReadAsset reads a view's page or an icon, from Dir. The file joins the load's
	// snapshot, so a save reloads the script. It is only for the top level.
	ReadAsset func(name string) ([]byte, error)
	// ReadDocument is ReadAsset for a file of an OpenAPI document, which needs a read grant.
	ReadDocument func(name string) ([]byte, error)
	// LacksSetting is set while the script loads, once a setting has had no value. Every call is then refused.
	LacksSetting bool
	// StoodIn has as its keys each backend.Position where StandIn hid a failure.
	StoodIn sync.Map
	// UpstreamFiles grows while the script loads: see backend.Script.
	UpstreamFiles []string
	// HasMemoryDatabase is set once the top level has opened an SQL database in memory.
	HasMemoryDatabase atomic.Bool

	state   sync.Map
	closers closers
}

// StateOf returns the script's one T, which starts as the zero value. A module
// keeps there what lasts between calls, and guards it itself.
func StateOf[T any](s *Script) *T {
	key := (*T)(nil)
	state, ok := s.state.Load(key)
	if !ok {
		state, _ = s.state.LoadOrStore(key, new(T))
	}
	return state.(*T)
}

// closers are what Script.Close runs.
type closers struct {
	mu  sync.Mutex
	all []func()
}

// Defer has cleanup run by Close. A worker never calls that: it exits.
func (s *Script) Defer(cleanup func()) {
	s.closers.mu.Lock()
	defer s.closers.mu.Unlock()
	s.closers.all = append(s.closers.all, cleanup)
}

// Close runs what was deferred, once.
func (s *Script) Close() {
	s.closers.mu.Lock()
	defer s.closers.mu.Unlock()
	for _, cleanup := range s.closers.all {
		cleanup()
	}
	s.closers.all = nil
}

// A Thread is an interpreter's state for one Call.
type Thread interface {
	// Caller returns the place in the script that called the running builtin.
	Caller() backend.Position
}

// A Call is one run of script code: a request, the loading of a script, or a
// branch of parallel. It belongs to one goroutine. As a Context, it ends on
// cancellation and on timeout.
type Call struct {
	context.Context
	Script  *Script
	Request *backend.Request // nil while loading
	Client  backend.Client   // nil while loading
	Thread  Thread

	turn   Turn
	branch []int // the item's index in each enclosing parallel
	muted  int   // how many WithoutQuestions it is inside
	shared *shared
}

// shared is what the branches of a Call have in common.
type shared struct {
	ctx        context.Context // of the whole request
	mu         sync.Mutex
	unfinished []byte // output since the last newline
	unsettled  string // output after that, which may be the start of a secret
	deferred   []func()
	questions  questions
	standing   standing
	active     atomic.Pointer[Call] // the last branch to start, or the last call to resume
}

// Begin starts a Call, and waits for the script's turn. End must follow.
func Begin(ctx context.Context, s *Script, req *backend.Request, client backend.Client) (*Call, error) {
	both := &struct {
		call   Call
		shared shared
	}{}
	c := &both.call
	*c = Call{Context: ctx, Script: s, Request: req, Client: client, turn: s.Turn, shared: &both.shared}
	c.shared.ctx, c.shared.questions.running = ctx, 1
	switch {
	case c.turn == nil:
	case !c.takeTurn(c):
		return nil, ctx.Err()
	case !c.warden().Admit():
		c.giveTurn()
		return nil, context.Canceled
	}
	return c, nil
}

// End runs what was deferred, writes any unfinished line and gives up the turn.
func (c *Call) End() {
	defer c.giveTurn()
	for i := len(c.shared.deferred) - 1; i >= 0; i-- {
		c.shared.deferred[i]()
	}
	c.finishLine()
}

// Loading reports whether the script is being loaded rather than called.
func (c *Call) Loading() bool { return c.Request == nil }

type requestKey struct{}

// Value lets RequestIn find the request.
func (c *Call) Value(key any) any {
	if key == (requestKey{}) {
		return c.Request
	}
	return c.Context.Value(key)
}

// RequestIn returns the request of the Call that ctx derives from, or nil.
func RequestIn(ctx context.Context) *backend.Request {
	req, _ := ctx.Value(requestKey{}).(*backend.Request)
	return req
}

// Defer has cleanup run when the request ends, however it ends.
func (c *Call) Defer(cleanup func()) {
	c.shared.mu.Lock()
	defer c.shared.mu.Unlock()
	c.shared.deferred = append(c.shared.deferred, cleanup)
}

// Wait runs wait, which may block, while other calls run. It must obey c's
// context, and must not touch the interpreter's values: copy those out first,
// with value.Plain or value.AppendJSON. If the call was stopped meanwhile, that
// is the error.
func (c *Call) Wait(wait func() error) error {
	err := func() error {
		c.giveTurn()
		defer c.resume()
		return wait()
	}()
	if stopped := c.Err(); stopped != nil {
		return stopped
	}
	return err
}

// Work takes the turn back inside Wait, to run a script's callback.
func (c *Call) Work(work func() error) error {
	c.resume()
	defer c.giveTurn()
	if err := c.Err(); err != nil {
		return err
	}
	return work()
}

// WithoutQuestions runs a script's callback that others wait for. It may not ask the client.
func (c *Call) WithoutQuestions(callback func() error) error {
	c.muted++
	defer func() { c.muted-- }()
	return callback()
}

// EmptyIsOne reports whether "" converts to the number 1, so that a script that
// lacks a setting loads and lists its tools. Unlike 0, it suits a divisor or a timeout.
func (c *Call) EmptyIsOne() bool {
	if !c.Loading() || !c.Script.LacksSetting {
		return false
	}
	c.Script.StoodIn.Store(c.Thread.Caller(), true)
	return true
}
