//go:build unix

package process

import (
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Session is a worker with every Group that it starts.
type Session struct {
	id   int
	once sync.Once
}

// StartSession is cmd.Start, in a new Session, which has no terminal.
func StartSession(cmd *exec.Cmd) (*Session, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return SessionOf(cmd.Process.Pid), nil
}

// SessionOf returns the Session of a child that was started as the leader of one.
func SessionOf(pid int) *Session { return &Session{id: pid} }

// Kill ends every process of the Session. It must first be called before
// cmd.Wait, which frees the Session's id for others.
func (s *Session) Kill() {
	s.once.Do(func() {
		group(s.id).kill()
		killSession(s.id)
	})
}

// EndOwnSession ends the other processes of the Session that this one leads.
// The caller must then exit: Start blocks from now on.
func EndOwnSession() {
	starting.Lock()
	killSession(os.Getpid())
}

// killSession looks again until it finds nobody new, since a process can fork
// between being listed and being killed.
func killSession(id int) {
	killed := map[int]bool{id: true}
	for found := true; found; {
		found = false
		for _, pid := range allProcesses() {
			if session, err := unix.Getsid(pid); err == nil && session == id && !killed[pid] {
				killed[pid], found = true, true
				_ = unix.Kill(pid, unix.SIGKILL) // it may have ended meanwhile
			}
		}
	}
}
