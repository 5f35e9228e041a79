package auth

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
)

// A Warn tells whoever runs the server of trouble that does not stop it.
type Warn func(format string, args ...any)

// fresh is a value that is made from some files, and made again when they change.
// It compares their contents, since a quick edit can keep both size and time.
type fresh[T any] struct {
	paths []string
	// patience is the longest wait for a save to end.
	patience time.Duration
	// remake gets the files' contents, or why there are none, and the value so far.
	remake func(contents [][]byte, err error, old T) T

	mu       sync.Mutex
	read     time.Time
	contents [][]byte // nil after a failure
	value    T
}

// get looks at the files again if it last did so more than maxAge ago.
func (f *fresh[T]) get(maxAge time.Duration) T {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.read) > maxAge {
		contents, err := readFiles(f.paths)
		if !sameContents(contents, f.contents) {
			contents, err = f.settle(contents)
		}
		if f.read = time.Now(); !sameContents(contents, f.contents) {
			f.contents, f.value = contents, f.remake(contents, err, f.value)
		}
	}
	return f.value
}

func sameContents(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

// settle waits for a save to end. Editors empty or move a file before they write it.
func (f *fresh[T]) settle(seen [][]byte) (contents [][]byte, err error) {
	const pause = 20 * time.Millisecond
	for start := time.Now(); ; seen = contents {
		time.Sleep(pause)
		contents, err = readFiles(f.paths)
		whole := err == nil && !slices.ContainsFunc(contents, func(data []byte) bool { return len(data) == 0 })
		if whole && sameContents(contents, seen) || time.Since(start) > f.patience {
			return contents, err
		}
	}
}

func readFiles(paths []string) (contents [][]byte, err error) {
	for _, path := range paths {
		// A pipe could be read only once, and opening it again would hang.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not an ordinary file", path)
		}
		var file *os.File
		err := replacefile.RetryOpen(func() (err error) { // an editor on Windows may hold it while it saves
			file, err = os.Open(path)
			return err
		})
		if err != nil {
			return nil, err
		}
		data, err := readLimited(file, path)
		_ = file.Close() // it was only read
		if err != nil {
			return nil, err
		}
		contents = append(contents, data)
	}
	return contents, nil
}

func readLimited(r io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limits.CallerFileBytes+1))
	if len(data) > limits.CallerFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limits.CallerFileBytes>>20)
	}
	return data, err
}
