package child

import (
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// queuedPeriod is how often the server hears which calls wait for their turn.
// Most waits are far shorter, and not worth two frames.
const queuedPeriod = 10 * time.Millisecond

// custody is a call's state as its builtin.Warden.
type custody struct {
	mu       sync.Mutex
	queued   bool
	told     bool // the server knows that it is queued
	admitted bool
	recalled bool
	unpaced  int           // bytes of reports since the last link.Pace
	room     chan struct{} // set while a link.Pace has no answer
}

func (c *scriptCall) Queued(waiting bool) {
	w := c.worker
	c.mu.Lock()
	defer c.mu.Unlock()
	switch c.queued = waiting; {
	case waiting:
		c.recallIfRetired()
		if w.tellingQueued.CompareAndSwap(false, true) {
			time.AfterFunc(queuedPeriod, w.tellQueued)
		}
	case c.told:
		c.told = false
		w.out.Send(link.Signal(link.Resumed, c.id))
	}
}

func (w *worker) tellQueued() {
	w.tellingQueued.Store(false)
	for _, c := range w.allCalls() {
		c.mu.Lock()
		if c.queued && !c.told {
			c.told = true
			w.out.Send(link.Signal(link.Queued, c.id))
		}
		c.mu.Unlock()
	}
}

// retire hands back the calls that have run nothing and wait for a turn, which
// the stuck call may hold.
func (w *worker) retire() {
	w.retired.Store(true)
	for _, c := range w.allCalls() {
		c.mu.Lock()
		c.recallIfRetired()
		c.mu.Unlock()
	}
}

// recallIfRetired needs c.mu.
func (c *scriptCall) recallIfRetired() {
	if c.worker.retired.Load() && c.queued && !c.admitted {
		c.recalled = true
		c.cancel()
	}
}

func (c *scriptCall) Admit() bool {
	c.worker.out.WaitForRoom() // a crowd may have queued for the turn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.admitted = !c.recalled
	return c.admitted
}

func (c *scriptCall) wasRecalled() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recalled
}

// mayRun reports whether nothing but the call's own work keeps it from ending.
func (c *scriptCall) mayRun() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.started.Load() && !c.queued
}

func (c *scriptCall) GaveUp(ended <-chan struct{}) { c.worker.stops.watchWork(ended) }

// report sends the client a message that Behind accounts for.
func (c *scriptCall) report(m link.Message) {
	const envelope = 100 // about what a notification adds
	c.mu.Lock()
	c.unpaced += m.Size() + envelope
	c.mu.Unlock()
	c.send(m)
}

// Behind lets one window of reports go while the last one has yet to find room,
// so that a client that keeps up never makes the script wait.
func (c *scriptCall) Behind() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.unpaced < limits.ReportWindowBytes:
	case c.room != nil:
		return c.room
	default:
		c.unpaced, c.room = 0, make(chan struct{})
		c.worker.out.Send(link.Signal(link.Pace, c.id))
	}
	return nil
}

func (c *scriptCall) proceed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.room != nil {
		close(c.room)
		c.room = nil
	}
}
