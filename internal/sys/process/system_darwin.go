package process

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent cannot be asked of macOS.
func dieWithParent(*syscall.SysProcAttr) {}

func allProcesses() []int {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // none on an error
	var pids []int
	for i := range processes {
		if pid := int(processes[i].Proc.P_pid); pid > 0 {
			pids = append(pids, pid)
		}
	}
	return pids
}
