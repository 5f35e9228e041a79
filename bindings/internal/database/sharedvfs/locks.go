package sharedvfs

import (
	"cmp"
	"errors"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
)

// The locks between processes, which make up SQLite's levels.
const (
	readLock    = iota // shared by readers, or a writer's alone while it writes
	reserveLock        // held by the one that will write
	pendingLock        // keeps new readers out while a writer waits for the others
)

// locks are what this process holds on one database, for all its connections.
type locks struct {
	file *sharedmem.File

	mu                sync.Mutex
	readers           int
	reserved, pending bool
}

func (l *locks) take(which uint8, kind sharedmem.LockKind) error {
	taken, err := l.file.TryLock(which, kind)
	if err == nil && !taken {
		return sqlite3.BUSY
	}
	return err
}

func (f *file) Lock(level vfs.LockLevel) error {
	if f.level >= level {
		return nil
	}
	l := f.locks
	l.mu.Lock()
	defer l.mu.Unlock()
	if level == vfs.LOCK_SHARED {
		return f.beginReading()
	}
	if level == vfs.LOCK_RESERVED {
		return f.claim(&l.reserved, reserveLock, level)
	}
	if f.level < vfs.LOCK_PENDING {
		if err := f.claim(&l.pending, pendingLock, vfs.LOCK_PENDING); err != nil {
			return err
		}
	}
	if l.readers > 1 {
		return sqlite3.BUSY
	}
	if err := l.swapReadLock(sharedmem.Exclusive); err != nil {
		return cmp.Or(l.take(readLock, sharedmem.Shared), err)
	}
	f.level = level
	return nil
}

func (f *file) beginReading() error {
	l := f.locks
	if l.pending {
		return sqlite3.BUSY
	}
	err := l.take(pendingLock, sharedmem.Shared)
	if err != nil {
		return err
	}
	if l.readers == 0 {
		err = l.take(readLock, sharedmem.Shared)
	}
	if err == nil {
		l.readers, f.level = l.readers+1, vfs.LOCK_SHARED
	}
	return cmp.Or(l.file.Unlock(pendingLock), err)
}

// claim takes a lock that only one connection may have.
func (f *file) claim(held *bool, which uint8, level vfs.LockLevel) error {
	if *held {
		return sqlite3.BUSY
	}
	err := f.locks.take(which, sharedmem.Exclusive)
	if err == nil {
		*held, f.level = true, level
		f.reserves = f.reserves || level == vfs.LOCK_RESERVED
	}
	return err
}

// swapReadLock needs pendingLock, which keeps others out meanwhile. Windows cannot change a lock in place.
func (l *locks) swapReadLock(kind sharedmem.LockKind) error {
	if err := l.file.Unlock(readLock); err != nil {
		return err
	}
	return l.take(readLock, kind)
}

func (f *file) Unlock(level vfs.LockLevel) (err error) {
	if f.level <= level {
		return nil
	}
	l := f.locks
	l.mu.Lock()
	defer l.mu.Unlock()
	if level == vfs.LOCK_NONE {
		if l.readers--; l.readers == 0 {
			err = l.file.Unlock(readLock)
		}
	} else if f.level == vfs.LOCK_EXCLUSIVE {
		err = l.swapReadLock(sharedmem.Shared)
	}
	if f.reserves {
		f.reserves, l.reserved, err = false, false, errors.Join(err, l.file.Unlock(reserveLock))
	}
	if f.level >= vfs.LOCK_PENDING {
		l.pending, err = false, errors.Join(err, l.file.Unlock(pendingLock))
	}
	f.level = level
	return err
}

func (f *file) CheckReservedLock() (bool, error) {
	l := f.locks
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reserved {
		return true, nil
	}
	free, err := l.file.TryLock(reserveLock, sharedmem.Shared)
	if free {
		err = l.file.Unlock(reserveLock)
	}
	return !free, err
}
