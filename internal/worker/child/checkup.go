package child

import (
	"sync/atomic"
	"time"
)

const checkupPeriod = 250 * time.Millisecond

// A checkup runs every 250 ms while calls run, and once after the last. It checks
// that the server is still there, ends a solo, and reports newly loaded files.
type checkup struct {
	worker  *worker
	server  int
	running atomic.Bool
}

func (c *checkup) noteWork() {
	if !c.running.Load() && c.running.CompareAndSwap(false, true) {
		time.AfterFunc(checkupPeriod, c.run)
	}
}

func (c *checkup) run() {
	// The link's reader would notice this too, but it queues behind every
	// spinning call, while a timer goes first.
	if parent() != c.server {
		time.AfterFunc(cleanupWait, exit)
	}
	c.running.Store(false)
	c.worker.solo.end()
	if c.worker.pool.busy() {
		c.noteWork()
	}
	c.worker.sendSources() // last, so that it follows every call that has ended
}
