package process

import "golang.org/x/sys/unix"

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
