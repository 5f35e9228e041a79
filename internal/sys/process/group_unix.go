//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

type group int

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := withoutDataLimit(cmd.Start); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

func (g group) kill() {
	_ = syscall.Kill(-int(g), syscall.SIGKILL) // it fails when nothing is left
}

func (g group) terminate() bool { return syscall.Kill(-int(g), syscall.SIGTERM) == nil }
