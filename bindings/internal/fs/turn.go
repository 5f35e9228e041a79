package fs

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/sys/filelock"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// updating holds a *turn for the real path of each file that is being updated.
// This worker's calls queue here, so that only one of them polls the file's lock.
var updating sync.Map

// A turn is the right to update a file.
type turn struct {
	holder *builtin.Call
	path   string
	over   chan struct{} // nil until it heads the queue
	unlock func()        // nil until it has the lock
}

// take waits until nobody else, in any process, updates the file. end must follow, even after an error.
func (t *turn) take(c *builtin.Call, name string) error {
	path, err := c.Script.Grants.Path(name, grant.Write)
	if err != nil {
		return err
	}
	t.holder, t.path = c, samepath.Listed(path)
	if t.isNested() {
		return fmt.Errorf("%s is already being updated by this call\nmake both changes in one function", path)
	}
	if err := t.queue(); err != nil {
		return err
	}
	if t.path != path {
		name = t.path
	}
	t.unlock, err = filelock.Lock(c, func() (*os.File, error) { return c.Script.Grants.OpenFile(name, os.O_RDONLY, 0) })
	if errors.Is(err, errors.ErrUnsupported) { // NFS needs it open for writing
		t.unlock, err = filelock.Lock(c, func() (*os.File, error) { return c.Script.Grants.OpenFile(name, os.O_RDWR, 0) })
	}
	if errors.Is(err, errors.ErrUnsupported) {
		c.Write(fmt.Sprintf("warning: the disk of %s has no locks, so another process's update of it can be lost\n", path))
		return nil
	}
	return err
}

// isNested reports whether the call would wait for itself, under any name of the file.
func (t *turn) isNested() bool {
	for _, held := range updating.Range {
		if other := held.(*turn); t.holder.Within(other.holder) {
			a, _ := os.Stat(t.path)
			b, _ := os.Stat(other.path)
			if t.path == other.path || os.SameFile(a, b) {
				return true
			}
		}
	}
	return false
}

func (t *turn) queue() error {
	t.over = make(chan struct{})
	for {
		current, taken := updating.LoadOrStore(t.path, t)
		if !taken {
			return nil
		}
		select {
		case <-current.(*turn).over:
		case <-t.holder.Done():
			t.over = nil
			return t.holder.Err()
		}
	}
}

func (t *turn) end() {
	if t.unlock != nil {
		t.unlock()
	}
	if t.over != nil {
		updating.Delete(t.path)
		close(t.over)
	}
}
