package database

import (
	"context"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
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

// A loan is a connection in use.
type loan struct {
	conn
	pin *pin // whose turn it has, or nil
	era int  // the DB's, when it began
}

// use lends work a connection, to run s if that is not nil.
func (db *DB) use(c *builtin.Call, s *statement, work func(session) error) error {
	l, err := db.borrow(c, s)
	if err != nil {
		return err
	}
	defer db.giveBack(c, l)
	if s != nil {
		s.asGuest = db.isGuest(c, l)
	}
	return work(l.conn)
}

// isGuest reports whether c has a read-only connection that other calls will have too.
func (db *DB) isGuest(c *builtin.Call, l loan) bool {
	return db.mode == ReadOnly && l.pin != nil && l.pin.owner == nil && !c.Loading()
}

// borrow pins the connection before s can leave state on it. If several did so
// side by side, only one could be kept.
func (db *DB) borrow(c *builtin.Call, s *statement) (loan, error) {
	if err := db.slots.enter(c); err != nil {
		return loan{}, err
	}
	for {
		l, err := db.acquire(c)
		if err != nil {
			db.slots.leave()
			return l, err
		}
		if l.pin != nil || s == nil || db.mode != ReadWrite || !l.mayLeaveState(*s) {
			return l, nil
		}
		if l.pin = db.pin(l.conn); l.pin != nil {
			return l, nil
		}
		db.release(c, l)
	}
}

func (db *DB) giveBack(c *builtin.Call, l loan) {
	defer db.slots.leave()
	db.release(c, l)
}

func (db *DB) acquire(c *builtin.Call) (loan, error) {
	for c.Err() == nil {
		p, era, closed := db.state(c)
		if closed {
			return loan{}, errClosed
		}
		if p == nil {
			cn, err := db.idleOrNew(c)
			return loan{cn, nil, era}, err
		}
		if err := p.turn.enter(c); err != nil {
			return loan{}, err
		}
		if p.conn != nil && p.usable(c) {
			return loan{p.conn, p, era}, nil
		}
		db.lose(p)
		p.turn.leave()
	}
	return loan{}, c.Err()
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
func (db *DB) release(c *builtin.Call, l loan) {
	clean := !l.lost() && (!l.inTransaction() || undo(c, l, "ROLLBACK") == nil)
	if l.lost() { // whatever ended it has probably ended the others
		db.closeIdle()
	}
	_, era, closed := db.state(c)
	switch p := l.pin; {
	case p != nil:
		if !clean {
			db.lose(p)
		} else if !l.hasState() {
			db.idle.put(db, db.unpin(p))
		}
		p.turn.leave()
	case !clean, closed, l.hasState() && db.mode == ReadOnly && !db.Dialect.keepsReadOnlyState:
		l.close()
	case l.hasState() && db.mode == ReadOnly && !c.Loading():
		db.keepFor(c, l.conn)
	case l.hasState():
		db.keep(c, l.conn)
	case l.era != era:
		l.close()
	default:
		db.idle.put(db, l.conn)
	}
}

// undo runs a rollback, which gets a little longer than the call that needs it.
func undo(ctx context.Context, cn session, text string) error {
	extended, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(limits.DatabaseStopWait, cancel) })()
	return cn.control(extended, text)
}

// close ends every connection, and with them a database in memory.
func (db *DB) close() {
	db.mu.Lock()
	db.closed = true
	p := db.pinned
	db.mu.Unlock()
	if p != nil {
		db.closeLater(p)
	}
	db.closeIdle()
}

func (db *DB) closeIdle() {
	for cn := db.idle.take(db); cn != nil; cn = db.idle.take(db) {
		cn.close()
	}
}
