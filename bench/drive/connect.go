package main

import (
	"os"
	"syscall"
)

// A connection is what a host passes to a server as its stdin and stdout.
type connection bool

const (
	sockets connection = false
	pipes   connection = true
)

func (c connection) String() string {
	if c == pipes {
		return "pipes"
	}
	return "sockets"
}

// open returns the two ends of one stream. The server's end blocks.
func (c connection) open(driverReads bool) (driver, server *os.File) {
	var ends [2]int
	if c == pipes {
		check(syscall.Pipe2(ends[:], syscall.O_CLOEXEC))
	} else {
		ends = socketsAsInNode()
	}
	if !driverReads {
		// Go would watch a non-blocking end for room, and be woken by each of the
		// server's reads. Node watches only while a write is stuck.
		return os.NewFile(uintptr(ends[1]), "stdin"), os.NewFile(uintptr(ends[0]), "stdin")
	}
	check(syscall.SetNonblock(ends[0], true))
	return os.NewFile(uintptr(ends[0]), "stdout"), os.NewFile(uintptr(ends[1]), "stdout")
}

func socketsAsInNode() [2]int {
	ends := must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))
	for _, fd := range ends {
		check(syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_RCVBUF, 64<<10))
		check(syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, 64<<10))
	}
	return ends
}
