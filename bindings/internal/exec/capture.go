package exec

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	readBytes = 16 << 10
	// aheadBytes is how far a program may get ahead of on_line before it has to wait.
	aheadBytes = 256 << 10
)

// A capture collects one output stream.
type capture struct {
	child *child
	pipe  *os.File
	taken chan struct{} // signals that lines were reported

	mu sync.Mutex
	// kept is the whole output, or nothing once that has passed the limit. Pieces
	// take no more memory than they hold, while one buffer would double.
	kept       [][]byte
	size       int64
	unreported []byte
	lineEnd    int // where the last whole line ends in unreported
}

func (c *capture) drain() {
	buffer := make([]byte, readBytes)
	for {
		n, err := c.pipe.Read(buffer)
		if tooMuch := c.add(buffer[:n]); tooMuch != nil {
			c.child.stop(tooMuch)
			return
		}
		select {
		case c.child.wrote <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
		c.waitForScript()
	}
}

func (c *capture) add(data []byte) error {
	const limit = limits.ProgramOutputBytes
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size += int64(len(data))
	switch last := len(c.kept) - 1; {
	case c.size > limit && !c.child.byLines:
		return fmt.Errorf("wrote too much output, and was ended: the limit is %d MiB\nhave it write less, or take it line by line with on_line", limit>>20)
	case c.size > limit:
		c.kept = nil
	case last >= 0 && len(c.kept[last])+len(data) <= readBytes:
		c.kept[last] = append(c.kept[last], data...)
	default:
		c.kept = append(c.kept, bytes.Clone(data))
	}
	if !c.child.byLines {
		return nil
	}
	if i := bytes.LastIndexByte(data, '\n'); i >= 0 {
		c.lineEnd = len(c.unreported) + i + 1
	}
	if c.unreported = append(c.unreported, data...); len(c.unreported) > limit {
		return fmt.Errorf("wrote too much output in one line, and was ended: the limit is %d MiB", limit>>20)
	}
	return nil
}

// waitForScript does not wait once the program has ended, when there is only a
// moment left to read the rest.
func (c *capture) waitForScript() {
	c.mu.Lock()
	behind := c.lineEnd > aheadBytes
	c.mu.Unlock()
	if behind {
		select {
		case <-c.taken:
		case <-c.child.exited:
		}
	}
}

func (c *capture) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var text strings.Builder
	if c.kept != nil {
		text.Grow(int(c.size))
	}
	for _, piece := range c.kept {
		text.Write(piece)
	}
	return text.String()
}

// newLines returns the whole lines since it was last called, or all that is left.
func (c *capture) newLines(all bool) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if all {
		c.lineEnd = len(c.unreported)
	}
	if c.lineEnd == 0 {
		return ""
	}
	lines := string(c.unreported[:c.lineEnd])
	c.unreported, c.lineEnd = append(c.unreported[:0], c.unreported[c.lineEnd:]...), 0
	select {
	case c.taken <- struct{}{}:
	default:
	}
	return lines
}

func (c *capture) close() {
	if c.pipe != nil {
		_ = c.pipe.Close()
	}
}
