package spawn

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// A Crash is what a worker said as it died.
type Crash struct {
	Cause  Cause
	Detail string // one line
}

// Cause is the kind of a Crash.
type Cause uint8

// The causes.
const (
	Unknown Cause = iota
	OutOfMemory
	StackOverflow
)

// dumpStart matches the first line of each report with which Go ends a process.
var dumpStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(panic: |fatal error: |runtime(/cgo)?: |unexpected fault |SIG[A-Z]+: |Exception 0x)`)
})

// relay copies a worker's stderr until it ends, but for the pages of a crash
// dump, which it boils down. Whoever sets GOTRACEBACK wants those too.
func relay(from io.Reader, to io.Writer) Crash {
	lines := bufio.NewReaderSize(from, 2*limits.PrintLineBytes)
	wantsDump := os.Getenv("GOTRACEBACK") != ""
	var crash Crash
	var scripted, midLine bool
	for {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			if !midLine {
				if line, scripted = bytes.CutPrefix(line, []byte{link.OutputMark}); !scripted {
					crash.note(line)
				}
			}
			if midLine = err != nil; scripted || crash.Detail == "" || wantsDump {
				_, _ = to.Write(line) // there is nowhere to report a failure
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return crash
		}
	}
}

func (c *Crash) note(line []byte) {
	if c.Cause != Unknown || !dumpStart().Match(line) {
		return
	}
	text := strings.TrimSpace(string(line[:min(len(line), 200)]))
	// Notes of the runtime lead up to the line that names the fault.
	if c.Detail == "" || strings.HasPrefix(c.Detail, "runtime") {
		c.Detail = text
	}
	switch {
	case strings.Contains(text, "stack overflow"), strings.Contains(text, "stack exceeds"):
		c.Cause = StackOverflow
	case strings.Contains(text, "out of memory"), strings.Contains(text, "cannot allocate memory"):
		c.Cause = OutOfMemory
	}
}
