package spawn

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
)

// An Executable is the running program. An upgrade may replace its file, and a
// worker of another version could not talk to this server.
type Executable struct {
	mu     sync.Mutex
	name   string
	file   *os.File // nil if the system can start the running program itself
	copied string   // the folder of a copy, once one was needed
}

// Self must be called early, before the file can have been replaced.
func Self() (*Executable, error) {
	if _, err := os.Stat(early.ProcSelf); err == nil && runtime.GOOS == "linux" {
		return &Executable{name: early.ProcSelf}, nil
	}
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return hold(name)
}

func hold(name string) (*Executable, error) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	// Unlike os.Open, this lets Windows rename the file meanwhile.
	file, err := os.OpenInRoot(filepath.Dir(name), filepath.Base(name))
	return &Executable{name: name, file: file}, err
}

func (e *Executable) path() (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.file == nil {
		return e.name, nil
	}
	held, err := e.file.Stat()
	if err != nil {
		return "", err
	}
	if now, err := os.Stat(e.name); err == nil && (e.copied != "" || os.SameFile(held, now)) {
		return e.name, nil
	}
	if e.copied, err = os.MkdirTemp("", "mcpscript-"); err != nil {
		return "", err
	}
	e.name = filepath.Join(e.copied, filepath.Base(e.name))
	if err := e.copyOut(); err != nil {
		return "", errors.Join(err, os.RemoveAll(e.copied))
	}
	return e.name, nil
}

func (e *Executable) copyOut() error {
	out, err := os.OpenFile(e.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.NewSectionReader(e.file, 0, math.MaxInt64))
	return errors.Join(err, out.Close())
}

// Close must wait until every worker has ended.
func (e *Executable) Close() {
	if e.file != nil {
		closeAll(e.file)
	}
	if e.copied != "" {
		_ = os.RemoveAll(e.copied) // it is in the temporary folder
	}
}

// RestoreName gives a worker the name of its server in lists of processes,
// where Linux would call it "exe".
func RestoreName() {
	if runtime.GOOS == "linux" {
		_ = os.WriteFile("/proc/self/comm", []byte(filepath.Base(os.Args[0])), 0) // it is only a label
	}
}
