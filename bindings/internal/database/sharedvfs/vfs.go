// Package sharedvfs lets SQLite keep a database in the memory that workers
// share. Its journal is there too, so the next worker undoes what a killed one
// left half done.
package sharedvfs

import (
	"strconv"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
)

const journalSuffix = "-journal"

type fileSystem struct {
	mu        sync.Mutex
	databases []*database // a file's name is its index
}

type database struct {
	pages, journal *sharedmem.File
	locks
}

var registered = sync.OnceValue(func() *fileSystem {
	fs := &fileSystem{}
	vfs.Register("shared", fs)
	return fs
})

// Open returns the URI of the database of a name, and whether that is new.
func Open(name string) (uri string, created bool, err error) {
	db := &database{}
	if db.pages, created, err = sharedmem.Open(name); err != nil {
		return "", false, err
	}
	if db.journal, _, err = sharedmem.Open(name + journalSuffix); err != nil {
		return "", false, err
	}
	db.file = db.pages
	fs := registered()
	fs.mu.Lock()
	defer fs.mu.Unlock()
	index := 0
	for index < len(fs.databases) && fs.databases[index].pages != db.pages {
		index++
	}
	if index == len(fs.databases) {
		fs.databases = append(fs.databases, db)
	}
	return "file:" + strconv.Itoa(index) + "?vfs=shared", created, nil
}

// find returns nil for a name that is neither a database's nor its journal's.
func (fs *fileSystem) find(name string) *file {
	name, isJournal := strings.CutSuffix(name, journalSuffix)
	index, err := strconv.Atoi(name)
	fs.mu.Lock()
	defer fs.mu.Unlock()
	switch {
	case err != nil || index < 0 || index >= len(fs.databases):
		return nil
	case isJournal:
		return &file{File: fs.databases[index].journal}
	}
	return &file{File: fs.databases[index].pages, locks: &fs.databases[index].locks}
}

func (fs *fileSystem) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if f := fs.find(name); f != nil {
		return f, flags, nil
	}
	return nil, flags, sqlite3.CANTOPEN
}

// Delete empties a file, which to Access is the same.
func (fs *fileSystem) Delete(name string, _ bool) error {
	if f := fs.find(name); f != nil {
		return f.Truncate(0)
	}
	return sqlite3.IOERR_DELETE_NOENT
}

func (fs *fileSystem) Access(name string, _ vfs.AccessFlag) (bool, error) {
	f := fs.find(name)
	if f == nil {
		return false, nil
	}
	size, err := f.Size()
	return size > 0, err
}

func (fs *fileSystem) FullPathname(name string) (string, error) { return name, nil }

// A file is one connection's view of a database or a journal.
type file struct {
	*sharedmem.File
	locks *locks // nil for a journal, which SQLite never locks
	level vfs.LockLevel
	// reserves is not implied by level: undoing a dead writer's work skips that step.
	reserves bool
}

func (f *file) Close() error            { return f.Unlock(vfs.LOCK_NONE) }
func (f *file) Sync(vfs.SyncFlag) error { return nil }
func (f *file) SectorSize() int         { return 512 }

// DeviceCharacteristics says that a write lands before the size grows and before
// the next write. That leaves no gap in a journal in which an older one could show.
func (f *file) DeviceCharacteristics() vfs.DeviceCharacteristic {
	return vfs.IOCAP_SAFE_APPEND | vfs.IOCAP_SEQUENTIAL | vfs.IOCAP_POWERSAFE_OVERWRITE
}
