package spawn

import (
	"fmt"
	"os"
	"strconv"
)

// memoryOf leaves out pages of files, such as the program's own, which the
// system can take back.
func memoryOf(pid int) int64 {
	statm, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
	if err != nil {
		return 0
	}
	var size, resident, files int64
	if _, err := fmt.Sscan(string(statm), &size, &resident, &files); err != nil {
		return 0
	}
	return (resident - files) * int64(os.Getpagesize())
}
