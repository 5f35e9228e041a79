//go:build !linux

package link

import (
	"io"
	"os"
)

func grow(*os.File) {}

// unread cannot ask a pipe's writing end here, so all that was written counts as read.
func unread(*os.File) int64 { return 0 }

func directReader(in io.Reader) io.Reader { return in }

func directWriter(pipe *os.File) io.Writer { return pipe }
