package child

import (
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	keeperPeriod = 250 * time.Millisecond
	// trimBytes is how much the heap must have grown to be worth giving back.
	trimBytes = 16 << 20
)

// A keeper looks after the process while it has work, and once after that.
type keeper struct {
	worker  *worker
	server  int
	running atomic.Bool
	worked  atomic.Bool // since the last look
	trimmed atomic.Uint64
}

func (k *keeper) noteWork() {
	k.worked.Store(true)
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
	k.worker.sendSources()
	k.running.Store(false)
	switch worked := k.worked.Swap(false); {
	case k.worker.pool.busy():
		k.noteWork()
	case !worked:
		k.trim()
	case k.running.CompareAndSwap(false, true):
		time.AfterFunc(keeperPeriod, k.look)
	}
}

// trim gives memory back after a large call, which Go would put off for minutes.
func (k *keeper) trim() {
	if heldBytes() > k.trimmed.Load()+trimBytes {
		debug.FreeOSMemory()
		k.trimmed.Store(heldBytes())
	}
}

func heldBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
