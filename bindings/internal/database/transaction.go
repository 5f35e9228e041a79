package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

type transaction struct {
	owner *builtin.Call
	conn  session
	turn  gate // the owner's parallel branches share the connection
}

var errRolledBack = errors.New("the transaction was rolled back after an earlier statement failed\n" +
	"to go on after an error, run that statement in a nested transaction(fn)")

func (tx *transaction) use(ctx context.Context, work func(session) error) error {
	if err := tx.turn.enter(ctx); err != nil {
		return err
	}
	defer tx.turn.leave()
	if !tx.conn.inTransaction() {
		return errRolledBack
	}
	return work(tx.conn)
}

// transactionOf returns the innermost transaction that c is in, or nil.
func (db *DB) transactionOf(c *builtin.Call) *transaction {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, tx := range slices.Backward(db.transactions) {
		if c.Within(tx.owner) {
			return tx
		}
	}
	return nil
}

// Transaction runs body, with the script's turn, and commits unless it fails or
// the call is stopped. Whatever c does on db meanwhile is part of it. One inside
// another is a savepoint. begin replaces the statements that start an outermost
// one, unless it is "".
func (db *DB) Transaction(c *builtin.Call, begin string, body func() error) error {
	outer := db.transactionOf(c)
	return c.Wait(func() error {
		if outer != nil {
			return outer.use(c, func(cn session) error { return db.savepoint(c, cn, body) })
		}
		cn, err := db.lease(c)
		if err != nil {
			return err
		}
		defer cn.end() // which rolls back if need be
		// A body that will not stop must not keep others from the locks.
		defer context.AfterFunc(c, cn.end)()
		if err := cn.control(c, cmp.Or(begin, db.Dialect.beginFor(db.mode))); err != nil {
			return err
		}
		if err := db.enclose(c, cn, body); err != nil {
			return err
		}
		return cn.commit(c)
	})
}

func (db *DB) savepoint(c *builtin.Call, cn session, body func() error) error {
	name := fmt.Sprint("SAVEPOINT mcpscript", db.savepoints.Add(1)) // MySQL forgets an outer one of the same name
	if err := cn.control(c, name); err != nil {
		return err
	}
	err := db.enclose(c, cn, body)
	if err == nil {
		err = cn.control(c, "RELEASE "+name)
	}
	if err != nil && undo(c, cn, "ROLLBACK TO "+name+"; RELEASE "+name) != nil {
		_ = undo(c, cn, "ROLLBACK") // the outer one must not commit half of this one
	}
	return err
}

// enclose runs body with c's statements going to cn.
func (db *DB) enclose(c *builtin.Call, cn session, body func() error) error {
	tx := &transaction{c, cn, make(gate, 1)}
	db.mu.Lock()
	db.transactions = append(db.transactions, tx)
	db.mu.Unlock()
	defer func() {
		db.mu.Lock()
		defer db.mu.Unlock()
		db.transactions = slices.DeleteFunc(db.transactions, func(other *transaction) bool { return other == tx })
	}()
	if err := cmp.Or(c.Work(func() error { return c.WithoutQuestions(body) }), c.Err()); err != nil {
		return err
	}
	if !cn.inTransaction() {
		return errRolledBack
	}
	return nil
}
