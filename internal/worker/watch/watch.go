// Package watch notices when scripts are saved.
//
// It polls. A few stat calls by name see through renames, symlinks, replaced
// folders and network mounts, which each defeat the system's notifications.
package watch

import (
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	period = 250 * time.Millisecond
	// quietWait is how long files must stay as they are for a save to count as done.
	quietWait = 30 * time.Millisecond
	// patience bounds the wait for files that keep changing, or that are empty
	// or gone, as they are halfway through some editors' saves.
	patience = 400 * time.Millisecond
	// clockGrain is the coarsest clock of a file system. Within it, a second
	// save can leave a file's time as it was.
	clockGrain = 3 * time.Second
)

// A Watcher is safe for concurrent use.
type Watcher struct {
	list func() []string
	seed maphash.Seed
	stop chan struct{}

	mu    sync.Mutex
	files map[string]file
}

// A file is what is known of a path. It is replaced whole, never changed.
type file struct {
	looked bool        // info is from the disk; until then, sum is of what was loaded
	info   fs.FileInfo // nil if there is no such file
	sum    uint64      // 0 if it cannot be read
}

// New returns a Watcher. list returns the absolute paths of the scripts that
// the served folders hold now.
func New(list func() []string) *Watcher {
	return &Watcher{list: list, seed: maphash.MakeSeed(), stop: make(chan struct{}), files: map[string]file{}}
}

// Add watches what a load read or tried to read. A file that has changed since
// counts as saved.
func (w *Watcher) Add(s *backend.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, data := range s.Files {
		if _, known := w.files[path]; !known {
			w.files[path] = file{sum: maphash.Bytes(w.seed, data)}
		}
	}
	for _, path := range s.Missing {
		if _, known := w.files[path]; !known {
			w.files[path] = file{}
		}
	}
}

// Keep stops watching the files that a good load had no use for.
func (w *Watcher) Keep(s *backend.Snapshot) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.files, func(path string, _ file) bool {
		_, read := s.Files[path]
		return !read && !slices.Contains(s.Missing, path)
	})
}

// Run calls saved after each save, until Stop.
func (w *Watcher) Run(saved func()) {
	for w.Next(w.stop) {
		saved()
	}
}

// Settle takes the files as they are now for unchanged.
func (w *Watcher) Settle() { w.poll() }

// Next waits for a save, and reports false if stop is closed first.
func (w *Watcher) Next(stop <-chan struct{}) bool {
	timer := time.NewTimer(period)
	defer timer.Stop()
	var since time.Time // when the save under way was first seen
	var hollow bool
	for {
		select {
		case <-stop:
			return false
		case <-timer.C:
		}
		changed, emptied := w.poll()
		if changed {
			if hollow = emptied; since.IsZero() {
				since = time.Now()
			}
		}
		if !since.IsZero() && (!changed && !hollow || time.Since(since) >= patience) {
			return true
		}
		if since.IsZero() {
			timer.Reset(period)
		} else {
			timer.Reset(quietWait)
		}
	}
}

// Stop ends Run.
func (w *Watcher) Stop() { close(w.stop) }

// poll reports whether a file has changed, and whether one became empty or
// went. It holds no lock while it waits for the disk.
func (w *Watcher) poll() (changed, emptied bool) {
	w.mu.Lock()
	before := maps.Clone(w.files)
	w.mu.Unlock()
	for _, path := range w.list() {
		if _, known := before[path]; !known {
			before[path], changed = file{}, true
		}
	}
	for path, old := range before {
		now := w.look(path, old)
		if now.sum != old.sum || old.looked && !sameStamp(old.info, now.info) {
			changed, emptied = true, emptied || now.info == nil || now.info.Size() == 0
		}
		w.mu.Lock()
		w.files[path] = now
		w.mu.Unlock()
	}
	return changed, emptied
}

func (w *Watcher) look(path string, old file) file {
	info, err := os.Stat(path)
	if err != nil {
		return file{looked: true}
	}
	if old.looked && sameStamp(old.info, info) && time.Since(info.ModTime()).Abs() > clockGrain {
		return old
	}
	now := file{looked: true, info: info}
	if info.Mode().IsRegular() && info.Size() <= max(limits.ScriptBytes, limits.OpenAPIBytes) {
		if data, err := os.ReadFile(path); err == nil {
			now.sum = maphash.Bytes(w.seed, data)
		}
	}
	return now
}

func sameStamp(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode() && os.SameFile(a, b)
}
