// Package filelock lets processes take turns at a file, whatever name each has
// for it. It leaves nothing on the disk, and a lock ends with its process.
package filelock

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"runtime"
	"time"
)

var errHeld = errors.New("held by another")

// Lock waits for the file that open returns. It calls open again for each try,
// because a holder may put a new file in the old one's place. The error is
// errors.ErrUnsupported on a disk that has no locks.
func Lock(ctx context.Context, open func() (*os.File, error)) (unlock func(), err error) {
	// The pauses are short, so that a busy holder's brief gaps are met.
	const shortPause, longPause, shortTries = 2 * time.Millisecond, 20 * time.Millisecond, 1000
	// On some disks a file seems to be gone for the instant in which it is replaced.
	const missesInARow = 10
	for tries, misses := 0, 0; ctx.Err() == nil; tries++ {
		began := time.Now()
		switch unlock, err = try(open); {
		case errors.Is(err, errHeld):
			misses = 0
		case errors.Is(err, fs.ErrNotExist) && misses < missesInARow:
			misses++
		default:
			return unlock, err
		}
		// Some disks cannot replace an open file, so the holder needs it left closed most of the time.
		if runtime.GOOS == "windows" {
			time.Sleep(min(10*time.Since(began), time.Second))
		}
		if tries < shortTries {
			time.Sleep(rand.N(shortPause))
		} else {
			time.Sleep(rand.N(longPause))
		}
	}
	return nil, ctx.Err()
}

func try(open func() (*os.File, error)) (unlock func(), err error) {
	file, err := open()
	if err != nil {
		return nil, err
	}
	locked, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	if unlock, err = take(file); err != nil {
		return nil, err
	}
	if file, err = open(); err == nil {
		if now, _ := file.Stat(); !os.SameFile(locked, now) {
			err = errHeld
		}
		_ = file.Close()
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
