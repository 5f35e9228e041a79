package child

import (
	"runtime"
	"testing"
)

func TestOneThreadLastsOnlyWhileCallsComeAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var s solo
	after := func(calls int, alone bool, want int) {
		t.Helper()
		for range calls {
			s.noteCall(alone)
		}
		if got := runtime.GOMAXPROCS(0); got != want {
			t.Fatalf("%d threads, want %d", got, want)
		}
	}
	after(soloAfter-1, true, 3)
	after(3*soloAfter, true, 1)
	after(1, false, 3)
	after(soloAfter, true, 1)
	s.end()
	after(soloAfter-1, true, 3)
}
