package spawn

import (
	"syscall"
	"unsafe"
)

// memoryOf returns the footprint that Activity Monitor shows. It makes the
// system call behind proc_pid_rusage, which Go does not wrap.
func memoryOf(pid int) int64 {
	const pidRusage, version0 = 9, 0
	var usage struct { // rusage_info_v0
		_         [16]byte
		_         [7]uint64
		footprint uint64
		_         [2]uint64
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, pidRusage, uintptr(pid), version0, 0, uintptr(unsafe.Pointer(&usage)), 0)
	if errno != 0 {
		return 0
	}
	return int64(usage.footprint)
}
