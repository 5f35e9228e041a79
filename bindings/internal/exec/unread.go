package exec

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// unread is a program's output since the last read. It never makes the program
// wait, since nobody may ever read.
type unread struct {
	mu      sync.Mutex
	data    []byte
	dropped int64
	arrived chan struct{}
}

func (u *unread) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.data = append(u.data, p...); len(u.data) > limits.ProcessUnreadBytes {
		cut := len(u.data) / 2
		// A cut within a line could leave the end of a secret, which is not masked.
		if i := bytes.IndexAny(u.data[cut:], "\r\n"); i >= 0 {
			cut += i + 1
		}
		u.data, u.dropped = append(u.data[:0], u.data[cut:]...), u.dropped+int64(cut)
	}
	if u.arrived != nil {
		close(u.arrived)
		u.arrived = nil
	}
	return len(p), nil
}

// more returns a channel that the next output closes.
func (u *unread) more() <-chan struct{} {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.arrived == nil {
		u.arrived = make(chan struct{})
	}
	return u.arrived
}

// take leaves half a character or the start of a secret for the next time, if more may follow.
func (u *unread) take(secrets *secret.Set, ended bool) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	text := string(u.data)
	if !ended {
		text = wholeCharacters(text[:secrets.Settled(text)])
	}
	u.data = bytes.Clone(u.data[len(text):])
	if u.dropped > 0 {
		text = fmt.Sprintf("[%d bytes of output were dropped before they were read]\n%s", u.dropped, text)
		u.dropped = 0
	}
	return text
}

func wholeCharacters(text string) string {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if !utf8.FullRuneInString(text[i:]) {
			return text[:i]
		}
	}
	return text
}
