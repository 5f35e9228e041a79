package database

import (
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// lastRows is what SQLite's last_insert_rowid() gives. SQLite keeps that for a
// connection, and those pass from call to call.
type lastRows struct {
	mu     sync.Mutex
	byCall map[*builtin.Call]int64
	latest int64 // for a call that has changed nothing yet
}

func (l *lastRows) of(c *builtin.Call) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id, ok := l.byCall[c]; ok {
		return id
	}
	return l.latest
}

func (l *lastRows) note(c *builtin.Call, id int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byCall == nil {
		l.byCall = map[*builtin.Call]int64{}
	}
	if _, known := l.byCall[c]; !known {
		c.Defer(func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			delete(l.byCall, c)
		})
	}
	l.byCall[c], l.latest = id, id
}
