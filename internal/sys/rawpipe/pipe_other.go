//go:build !linux

package rawpipe

import (
	"io"
	"os"
)

// Reader returns in, since only Linux has a faster way.
func Reader(in io.Reader) io.Reader { return in }

// Writer returns pipe, since only Linux has a faster way.
func Writer(pipe *os.File) io.Writer { return pipe }

// Unread cannot ask a pipe's writing end here, so all that was written counts as read.
func Unread(*os.File) int64 { return 0 }

// MakeRoom does nothing, since only Linux can enlarge a pipe.
func MakeRoom(io.Writer) {}

// Stdin returns nil, since only Linux has a faster way.
func Stdin() io.Reader { return nil }

// Stdout returns nil, as Stdin does.
func Stdout() io.Writer { return nil }
