package spawn

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getMemoryInfo = sync.OnceValue(func() *windows.LazyProc {
	return windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
})

// memoryOf returns the private memory that the process has committed.
func memoryOf(pid int) int64 {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_       [2]uint32
		_       [6]uintptr
		private uintptr // PagefileUsage, which equals PrivateUsage and which Wine has too
		_       uintptr
	}
	if ok, _, _ := getMemoryInfo().Call(uintptr(handle), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters)); ok == 0 {
		return 0
	}
	return int64(counters.private)
}
