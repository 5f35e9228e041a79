package builtin

import "context"

// A Turn is the right to run script code and to touch a script's values.
type Turn chan struct{}

// NewTurn returns a Turn that nobody holds.
func NewTurn() Turn { return make(Turn, 1) }

// standing is where the branches of one request are with their script's turn.
type standing struct {
	waiting, holding int
}

func (s standing) queued() bool { return s.waiting > 0 && s.holding == 0 }

// resume takes the turn even for a stopped call, which needs it to unwind.
func (c *Call) resume() {
	if c.turn != nil {
		c.takeTurn(context.Background())
	}
	c.shared.active.Store(c)
}

// Active returns the one among c, its parents and all their branches that is running script code now.
func (c *Call) Active() *Call {
	if active := c.shared.active.Load(); active != nil {
		return active
	}
	return c
}

// takeTurn reports false if ctx ends first.
func (c *Call) takeTurn(ctx context.Context) bool {
	select {
	case c.turn <- struct{}{}:
		c.stand(0, +1)
		return true
	default:
	}
	c.stand(+1, 0)
	select {
	case c.turn <- struct{}{}:
		c.stand(-1, +1)
		return true
	case <-ctx.Done():
		c.stand(-1, 0)
		return false
	}
}

func (c *Call) giveTurn() {
	if c.turn != nil {
		c.stand(0, -1)
		<-c.turn
	}
}

// stand tells the warden when the request starts or stops waiting for other requests.
func (c *Call) stand(waiting, holding int) {
	if c.turn != c.Script.Turn {
		return // only this request's branches share it
	}
	s := c.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.standing.queued()
	s.standing.waiting += waiting
	s.standing.holding += holding
	if now := s.standing.queued(); now != before {
		c.warden().Queued(now)
	}
}
