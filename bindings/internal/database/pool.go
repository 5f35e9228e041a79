package database

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A gate lets a fixed number in at once, in the order of arrival.
type gate chan struct{}

func (g gate) enter(ctx context.Context) error {
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }

// A pin is a connection with state of its own. Every later statement must see
// that state, so they all take turns on it.
type pin struct {
	conn
	turn gate
}

// use lends work a connection.
func (db *DB) use(ctx context.Context, work func(session) error) error {
	cn, giveBack, err := db.borrow(ctx)
	if err != nil {
		return err
	}
	defer giveBack()
	return work(cn)
}

func (db *DB) borrow(ctx context.Context) (_ conn, giveBack func(), err error) {
	if err := db.slots.enter(ctx); err != nil {
		return nil, nil, err
	}
	cn, p, err := db.acquire(ctx)
	if err != nil {
		db.slots.leave()
		return nil, nil, err
	}
	return cn, func() {
		defer db.slots.leave()
		db.release(ctx, cn, p)
	}, nil
}

func (db *DB) acquire(ctx context.Context) (conn, *pin, error) {
	for ctx.Err() == nil {
		p, closed := db.state()
		if closed {
			return nil, nil, errClosed
		}
		if p == nil {
			cn, err := db.idleOrNew(ctx)
			return cn, nil, err
		}
		if err := p.turn.enter(ctx); err != nil {
			return nil, nil, err
		}
		if p.conn != nil && p.usable(ctx) {
			return p.conn, p, nil
		}
		db.unpin(p)
		p.turn.leave()
	}
	return nil, nil, ctx.Err()
}

func (db *DB) state() (p *pin, closed bool) {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.pinned, db.closed
}

func (db *DB) idleOrNew(ctx context.Context) (conn, error) {
	for cn := db.idle.take(db); cn != nil; cn = db.idle.take(db) {
		if cn.usable(ctx) {
			return cn, nil
		}
		cn.close()
	}
	return db.connect(ctx)
}

// release takes a connection back, and rolls back what was left unfinished.
func (db *DB) release(ctx context.Context, cn conn, p *pin) {
	clean := !cn.lost() && (!cn.inTransaction() || undo(ctx, cn, "ROLLBACK") == nil)
	if cn.lost() { // whatever ended it has probably ended the others
		db.closeIdle()
	}
	switch {
	case p != nil:
		if !clean {
			db.unpin(p)
		}
		p.turn.leave()
	case !clean:
		cn.close()
	case cn.hasState():
		db.pin(cn)
	default:
		db.idle.put(db, cn)
	}
}

// undo runs a rollback, which gets a little longer than the call that needs it.
func undo(ctx context.Context, cn session, text string) error {
	extended, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(limits.DatabaseStopWait, cancel) })()
	return cn.control(extended, text)
}

func (db *DB) pin(cn conn) {
	db.mu.Lock()
	first := db.pinned == nil
	if first {
		db.pinned = &pin{cn, make(gate, 1)}
	}
	db.mu.Unlock()
	if !first {
		cn.close()
	}
}

// unpin needs p's turn.
func (db *DB) unpin(p *pin) {
	if p.conn == nil {
		return
	}
	p.close()
	p.conn = nil
	db.closeIdle() // they are from before its state
	db.mu.Lock()
	defer db.mu.Unlock()
	db.pinned = nil
}

// close ends a database in memory.
func (db *DB) close() {
	db.mu.Lock()
	db.closed = true
	p := db.pinned
	db.mu.Unlock()
	if p != nil {
		// Another Lua call may be using it, and may need the script's turn to finish.
		go func() {
			_ = p.turn.enter(context.Background())
			defer p.turn.leave()
			db.unpin(p)
		}()
	}
	db.closeIdle()
}

func (db *DB) closeIdle() {
	for cn := db.idle.take(db); cn != nil; cn = db.idle.take(db) {
		cn.close()
	}
}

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
