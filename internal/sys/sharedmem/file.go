package sharedmem

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// The memory starts with a table that has an entry for each File: the hash of
// its name, its size, and where each of its extents starts. An extent is as
// large as all before it together, and never moves. Every change to the table
// is one small write, so a worker may be killed at any moment.
const (
	entries     = 3 * limits.MemoryStores // each has a journal, and may have a script of its own
	entryBytes  = 256
	sizeAt      = sha256.Size
	extentsAt   = sizeAt + 8
	extents     = (entryBytes - extentsAt) / 8
	firstExtent = 64 << 10
	tableBytes  = entries * entryBytes

	// Locks lie past all data, since on Windows they keep others from it.
	tableLock = 1 << 50
)

// ErrFull says that the table has no room for another File.
var ErrFull = errors.New("the shared memory has too many files")

type volume struct {
	file  *os.File
	mu    sync.Mutex
	files map[string]*File
}

// A File is a named part of the memory. It starts empty, and all processes see the same.
type File struct {
	volume *volume
	entry  int64
	starts [extents]atomic.Int64 // 0 until known
}

// changing runs work while no other goroutine or process adds a file or an extent.
func (v *volume) changing(work func() error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, err := lock(v.file, tableLock, Exclusive, true); err != nil {
		return err
	}
	return errors.Join(work(), unlock(v.file, tableLock))
}

func (v *volume) open(name string) (f *File, created bool, err error) {
	err = v.changing(func() error {
		if f = v.files[name]; f != nil {
			return nil
		}
		table := make([]byte, tableBytes)
		if _, err := v.file.ReadAt(table, 0); err == io.EOF {
			if err := v.file.Truncate(tableBytes); err != nil {
				return err
			}
		} else if err != nil {
			return err
		}
		hash, unused := sha256.Sum256([]byte(name)), make([]byte, sha256.Size)
		for entry := int64(0); entry < tableBytes; entry += entryBytes {
			found := table[entry:][:sha256.Size]
			if created = bytes.Equal(found, unused); created {
				if _, err := v.file.WriteAt(hash[:], entry); err != nil {
					return err
				}
			}
			if created || bytes.Equal(found, hash[:]) {
				f = &File{volume: v, entry: entry}
				v.files[name] = f
				return nil
			}
		}
		return ErrFull
	})
	return f, created, err
}

func (f *File) field(at int64) (int64, error) {
	var number [8]byte
	_, err := f.volume.file.ReadAt(number[:], f.entry+at)
	return int64(binary.LittleEndian.Uint64(number[:])), err
}

func (f *File) setField(at, n int64) error {
	_, err := f.volume.file.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(n)), f.entry+at)
	return err
}

// Size returns the length in bytes.
func (f *File) Size() (int64, error) { return f.field(sizeAt) }

// Truncate sets the length. What lies past it is kept for this File to grow into, and is not cleared.
func (f *File) Truncate(size int64) error { return f.setField(sizeAt, size) }

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	size, err := f.Size()
	if err != nil {
		return 0, err
	}
	n := int(min(int64(len(p)), max(size-offset, 0)))
	if err := f.transfer(p[:n], offset, f.volume.file.ReadAt); err != nil {
		return 0, err
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// WriteAt implements io.WriterAt, for one writer at a time.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	if err := f.transfer(p, offset, f.volume.file.WriteAt); err != nil {
		return 0, err
	}
	size, err := f.Size()
	if end := offset + int64(len(p)); err == nil && end > size {
		err = f.Truncate(end)
	}
	return len(p), err
}

func (f *File) transfer(p []byte, offset int64, move func([]byte, int64) (int, error)) error {
	for len(p) > 0 {
		extent := bits.Len64(uint64(offset / firstExtent))
		length := int64(firstExtent) << max(extent-1, 0)
		start, err := f.startOf(extent, length)
		if err != nil {
			return err
		}
		inside := offset % length
		n, err := move(p[:min(int64(len(p)), length-inside)], start+inside)
		if err != nil {
			return err
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

// startOf finds an extent, or adds it at the end of the memory.
func (f *File) startOf(extent int, length int64) (start int64, err error) {
	if start = f.starts[extent].Load(); start != 0 {
		return start, nil
	}
	at := extentsAt + 8*int64(extent)
	err = f.volume.changing(func() (err error) {
		if start, err = f.field(at); err != nil || start != 0 {
			return err
		}
		info, err := f.volume.file.Stat()
		if err != nil {
			return err
		}
		start = info.Size()
		if err := f.volume.file.Truncate(start + length); err != nil {
			return err
		}
		return f.setField(at, start)
	})
	if err == nil {
		f.starts[extent].Store(start)
	}
	return start, err
}

// A LockKind says whether other processes may hold a lock too.
type LockKind bool

// The kinds of lock.
const (
	Shared    LockKind = false
	Exclusive LockKind = true
)

// TryLock takes one of the File's 256 locks for this process, which must not
// hold it already, unless another's is in the way. It ends with the process.
func (f *File) TryLock(which uint8, kind LockKind) (bool, error) {
	return lock(f.volume.file, f.lockAt(which), kind, false)
}

// Unlock undoes TryLock.
func (f *File) Unlock(which uint8) error { return unlock(f.volume.file, f.lockAt(which)) }

func (f *File) lockAt(which uint8) int64 { return tableLock + 1 + f.entry + int64(which) }
