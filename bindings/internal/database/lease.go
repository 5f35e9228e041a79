package database

import (
	"context"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A lease is the connection of a transaction. Any goroutine may end it, and then
// it takes no more statements.
type lease struct {
	mu       sync.Mutex
	conn     conn // nil once it has ended
	giveBack func()
	asGuest  bool // what it does to temporary tables is not kept
}

// A session is the part of a conn that statements and transactions use.
type session interface {
	run(ctx context.Context, s statement) (Result, error)
	// control runs statements of our own, which no rule for scripts applies to.
	control(ctx context.Context, text string) error
	commit(ctx context.Context) error
	inTransaction() bool
}

func (db *DB) lease(c *builtin.Call) (*lease, error) {
	leave := func() {}
	if db.writers != nil {
		if err := db.writers.enter(c); err != nil {
			return nil, err
		}
		leave = db.writers.leave
	}
	l, err := db.borrow(c, nil)
	if err != nil {
		leave()
		return nil, err
	}
	return &lease{conn: l.conn, asGuest: db.isGuest(c, l), giveBack: func() { db.giveBack(c, l); leave() }}, nil
}

func (l *lease) end() {
	_ = l.with(func(conn) error { // it may have ended already
		l.conn = nil
		l.giveBack()
		return nil
	})
}

func (l *lease) with(work func(conn) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.conn == nil {
		return errRolledBack
	}
	return work(l.conn)
}

func (l *lease) run(ctx context.Context, s statement) (result Result, err error) {
	err = l.with(func(cn conn) error {
		result, err = cn.run(ctx, s)
		return err
	})
	return result, err
}

func (l *lease) control(ctx context.Context, text string) error {
	return l.with(func(cn conn) error { return cn.control(ctx, text) })
}

func (l *lease) commit(ctx context.Context) error {
	if l.asGuest {
		return l.control(ctx, "ROLLBACK")
	}
	return l.with(func(cn conn) error { return cn.commit(ctx) })
}

func (l *lease) inTransaction() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.conn != nil && l.conn.inTransaction()
}
