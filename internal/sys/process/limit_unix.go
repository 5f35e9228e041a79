//go:build unix

package process

import (
	"sync"

	"golang.org/x/sys/unix"
)

var (
	// starting is held while a program starts, and guards the limits.
	starting            sync.Mutex
	inherited, narrowed unix.Rlimit
)

// LimitData has the system refuse this process more than size bytes of private
// memory. Programs that Start starts keep the limit that there was before.
func LimitData(size uint64) {
	starting.Lock()
	defer starting.Unlock()
	if unix.Getrlimit(unix.RLIMIT_DATA, &inherited) != nil || inherited.Cur <= size {
		return
	}
	limit := unix.Rlimit{Cur: size, Max: inherited.Max}
	if unix.Setrlimit(unix.RLIMIT_DATA, &limit) == nil {
		narrowed = limit
	}
}

// withoutDataLimit lifts the limit around start, because Go offers no way to
// set one between fork and exec.
func withoutDataLimit(start func() error) error {
	starting.Lock()
	defer starting.Unlock()
	if narrowed.Cur != 0 {
		// Neither call can fail: both limits have been in force before.
		_ = unix.Setrlimit(unix.RLIMIT_DATA, &inherited)
		defer func() { _ = unix.Setrlimit(unix.RLIMIT_DATA, &narrowed) }()
	}
	return start()
}
