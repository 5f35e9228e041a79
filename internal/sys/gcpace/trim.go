package gcpace

import (
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// A process is quiet when it allocates less than quietBytes in quietPeriod.
	quietPeriod = 500 * time.Millisecond
	quietBytes  = 256 << 10
	// trimBytes is how much must have been allocated to be worth giving back.
	trimBytes = 16 << 20
)

// A trimmer gives memory back after a burst, which Go would put off for minutes.
type trimmer struct {
	watching  atomic.Bool
	trimmedAt atomic.Uint64 // the bytes allocated by then
}

func allocatedBytes() uint64 { return read("/gc/heap/allocs:bytes") }

func (t *trimmer) collected() {
	if now := allocatedBytes(); now > t.trimmedAt.Load()+trimBytes && t.watching.CompareAndSwap(false, true) {
		t.awaitQuiet(now)
	}
}

func (t *trimmer) awaitQuiet(before uint64) {
	time.AfterFunc(quietPeriod, func() {
		now := allocatedBytes()
		if now > before+quietBytes {
			t.awaitQuiet(now)
			return
		}
		t.trimmedAt.Store(now)
		t.watching.Store(false)
		debug.FreeOSMemory()
	})
}
