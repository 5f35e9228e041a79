package child

import (
	"sync/atomic"
	"time"
)

const keeperPeriod = 250 * time.Millisecond

// A keeper looks after the process while it has work, and once after that.
type keeper struct {
	worker  *worker
	server  int
	running atomic.Bool
}

func (k *keeper) noteWork() {
	if !k.running.Load() && k.running.CompareAndSwap(false, true) {
		time.AfterFunc(keeperPeriod, k.look)
	}
}

func (k *keeper) look() {
	// The link's reader would notice this too, but it queues behind every
	// spinning call, while a timer goes first.
	if parent() != k.server {
		time.AfterFunc(cleanupWait, exit)
	}
	k.running.Store(false)
	if k.worker.pool.busy() {
		k.noteWork()
	}
	k.worker.sendSources() // last, so that it follows every call that has ended
}
