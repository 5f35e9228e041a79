package gcpace

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestThePaceFollowsTheLiveHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	await := func(want uint64) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for start := time.Now(); time.Since(start) < time.Minute; runtime.GC() {
			if metrics.Read(sample); sample[0].Value.Uint64() == want {
				return
			}
		}
		t.Fatalf("GOGC is %d, want %d", sample[0].Value.Uint64(), want)
	}
	KeepRoom(32 << 20)
	await(800)
	large := make([]byte, 64<<20)
	await(100)
	runtime.KeepAlive(large)
	await(800)
}

func TestAQuietProcessGivesMemoryBack(t *testing.T) {
	const size = 128 << 20
	held := func() uint64 {
		return read("/memory/classes/total:bytes") - read("/memory/classes/heap/released:bytes")
	}
	large := make([]byte, size)
	runtime.GC()
	if held() < size {
		t.Fatalf("only %d bytes are held", held())
	}
	runtime.KeepAlive(large)
	new(trimmer).collected()
	for start := time.Now(); held() > size/2; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute { // Go by itself would collect after two
			t.Fatalf("%d bytes are still held", held())
		}
	}
}
