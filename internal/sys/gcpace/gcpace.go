// Package gcpace slows the garbage collector on a small heap, and gives memory
// back once the process is quiet.
//
// By default Go collects after every 4 MiB, which one large message allocates
// by itself. A higher GOGC would cure that, but would also multiply a large heap.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	usualPercent = 100
	// usualRoom is the smallest heap that Go collects at usualPercent.
	usualRoom = 4 << 20
)

// KeepRoom lets the heap grow by about room bytes between collections, or
// double if that is more. It leaves the pace alone when GOGC is set.
func KeepRoom(room uint64) {
	if os.Getenv("GOGC") != "" {
		room = 0
	}
	pacer{room, usualPercent, &trimmer{}}.adjust(0)
}

type pacer struct {
	room    uint64
	percent int
	trimmer *trimmer
}

func (p pacer) adjust(live uint64) {
	// Setting it stops the world, so a small change is not worth making.
	if percent := percentFor(p.room, live); percent > p.percent*5/4 || percent < p.percent*4/5 {
		p.percent = percent
		debug.SetGCPercent(percent)
	}
	// The next collection frees this, which is how we hear of it.
	runtime.AddCleanup(new(*byte), func(p pacer) {
		p.trimmer.collected()
		p.adjust(read("/gc/heap/live:bytes"))
	}, p)
}

func percentFor(room, live uint64) int {
	return max(usualPercent, int(room*usualPercent/max(live, usualRoom)))
}

func read(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
