package process

import (
	"time"

	"golang.org/x/sys/windows"
)

// CPUTime returns how long this process has spent on all cores together.
func CPUTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // it cannot fail for this process
	return span(kernel) + span(user)
}

func span(t windows.Filetime) time.Duration {
	const unit = 100 * time.Nanosecond
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * unit
}
