package database

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A pin is a connection with state of its own. Every later statement must see
// that state, so they all take turns on it.
type pin struct {
	conn // nil once it has ended
	turn gate
	// owner is set if the pin is only for one call.
	owner *builtin.Call
}

// state returns the pin that c must use, or nil.
func (db *DB) state(c *builtin.Call) (p *pin, era int, closed bool) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, own := range slices.Backward(db.private) {
		if c.Within(own.owner) {
			return own, db.era, db.closed
		}
	}
	return db.pinned, db.era, db.closed
}

// pin makes cn the connection of all calls, and takes its turn. It returns nil if there is one already.
func (db *DB) pin(cn conn) *pin {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.pinned != nil {
		return nil
	}
	db.pinned = &pin{conn: cn, turn: make(gate, 1)}
	db.pinned.turn <- struct{}{}
	return db.pinned
}

// keep pins a connection whose session has changed unexpectedly, as inside a transaction.
// If another connection is already pinned, only c goes on seeing the change.
func (db *DB) keep(c *builtin.Call, cn conn) {
	if p := db.pin(cn); p != nil {
		p.turn.leave()
		return
	}
	db.keepFor(c, cn)
	db.warn("two calls made settings or temporary tables at once, and those of one will end with that call\n" +
		"to share them, make them outside a transaction")
}

// keepFor pins a connection for c alone, until it ends.
func (db *DB) keepFor(c *builtin.Call, cn conn) {
	p := &pin{cn, make(gate, 1), c}
	db.mu.Lock()
	db.private = append(db.private, p)
	db.mu.Unlock()
	c.Defer(func() { db.closeLater(p) })
}

// unpin needs p's turn, and returns its connection.
func (db *DB) unpin(p *pin) (cn conn) {
	cn, p.conn = p.conn, nil
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.pinned == p {
		db.pinned = nil
	}
	db.private = slices.DeleteFunc(db.private, func(other *pin) bool { return other == p })
	return cn
}

// lose ends a pin whose connection has failed. It needs p's turn.
func (db *DB) lose(p *pin) {
	if p.conn == nil {
		return
	}
	if p.hasState() {
		db.warn("the connection was lost, and with it any temporary tables, prepared statements and locks")
	}
	db.mu.Lock()
	db.era++
	db.mu.Unlock()
	db.closeIdle() // they are from before its state
	db.unpin(p).close()
}

// closeLater does not wait: another Lua call may be using p, and may need the script's turn to finish.
func (db *DB) closeLater(p *pin) {
	go func() {
		_ = p.turn.enter(context.Background())
		defer p.turn.leave()
		if cn := db.unpin(p); cn != nil {
			cn.close()
		}
	}()
}

func (db *DB) warn(text string) {
	_, _ = fmt.Fprintf(db.stderr, "mcpscript: %s: %s\n", db.Dialect.Name, text) // nobody else could be told
}
