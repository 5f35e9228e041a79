//go:build unix

package process

import (
	"syscall"
	"time"
)

// CPUTime returns how long this process has spent on all cores together.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
