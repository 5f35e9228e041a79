// Package sharedmem is memory that a server keeps for its workers, so that what
// they put there outlives them. It is one file that the system removes when the
// last process that has it open ends, however that happens.
package sharedmem

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// A Memory is the server's end. The server never looks inside.
type Memory struct {
	file *os.File
	err  error
}

// An Address tells a worker how to reach a Memory, or why there is none.
type Address struct{ Path, Error string }

// New returns an empty Memory. If it cannot, only a worker that needs it hears why.
func New() *Memory {
	file, err := create()
	return &Memory{file, err}
}

// Address returns what a worker passes to Attach.
func (m *Memory) Address() Address {
	if m.err != nil {
		return Address{Error: m.err.Error()}
	}
	return Address{Path: m.file.Name()}
}

// Close gives the memory up.
func (m *Memory) Close() {
	_ = m.file.Close() // nothing in it is meant to last
}

// attached is nil outside a worker.
var attached func() (*volume, error)

// Attach lets this process Open files. A worker calls it once, before it loads scripts.
func Attach(a Address) {
	keepFromPrograms(a)
	attached = sync.OnceValues(func() (*volume, error) {
		if a.Error != "" {
			return nil, errors.New(a.Error)
		}
		file, err := reach(a.Path)
		return &volume{file: file, files: map[string]*File{}}, err
	})
}

// Attached reports whether Attach was called.
func Attached() bool { return attached != nil }

// Open returns the file of a name, and whether it had to be created.
func Open(name string) (f *File, created bool, err error) {
	v, err := attached()
	if err != nil {
		return nil, false, fmt.Errorf("the server has no memory to share with its workers: %w", err)
	}
	return v.open(name)
}
