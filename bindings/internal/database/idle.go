package database

import (
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// An idleList holds the unused connections of all of a script's databases, so
// that opening many does not keep many connections.
type idleList struct {
	mu      sync.Mutex
	entries []idleConn // oldest first
	sweeper *time.Timer
}

type idleConn struct {
	conn
	db    *DB
	since time.Time
}

// take returns db's most recently used connection, or nil.
func (l *idleList) take(db *DB) conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, entry := range slices.Backward(l.entries) {
		if entry.db == db {
			l.entries = slices.Delete(l.entries, i, i+1)
			return entry.conn
		}
	}
	return nil
}

func (l *idleList) put(db *DB, cn conn) {
	l.mu.Lock()
	l.entries = append(l.entries, idleConn{cn, db, time.Now()})
	surplus := l.trim()
	l.mu.Unlock()
	closeAll(surplus)
}

func (l *idleList) sweep() {
	l.mu.Lock()
	l.sweeper = nil
	surplus := l.trim()
	l.mu.Unlock()
	closeAll(surplus)
}

// trim removes the entries that are too old or too many, and plans the next sweep.
func (l *idleList) trim() (surplus []idleConn) {
	for len(l.entries) > 0 {
		left := limits.DatabaseIdleTime - time.Since(l.entries[0].since)
		if left > 0 && len(l.entries) <= limits.DatabaseIdleConnections {
			if l.sweeper == nil {
				l.sweeper = time.AfterFunc(left, l.sweep)
			}
			break
		}
		surplus = append(surplus, l.entries[0])
		l.entries = slices.Delete(l.entries, 0, 1)
	}
	return surplus
}

func closeAll(entries []idleConn) {
	for _, entry := range entries {
		entry.close()
	}
}
