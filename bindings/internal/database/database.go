// Package database runs statements and transactions on SQLite, PostgreSQL and
// MySQL, within a script's grants. The modules sql and store are built on it.
package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Memory is the name of a new SQLite database that has no file.
const Memory = ":memory:"

// Mode is what a database is opened for.
type Mode uint8

const (
	// ReadWrite allows any statement.
	ReadWrite Mode = iota
	// ReadOnly has the database refuse every change.
	ReadOnly
	// Serial is ReadWrite for a caller that takes a lock on the whole database
	// in each transaction. Reads never wait for those, even in memory.
	Serial
)

// A DB is an open database. It is safe for concurrent use.
type DB struct {
	Dialect *Dialect

	connect func(context.Context) (conn, error)
	mode    Mode
	stderr  io.Writer
	idle    *idleList
	slots   gate // one for each connection in use
	writers gate // queues the transactions that would contend for one lock; may be nil

	// changesSession is true of a statement that needs the claim.
	changesSession func(statement) bool
	claim          claim

	savepoints atomic.Uint64
	lastRows   *lastRows // nil unless a script's own statements run on SQLite

	mu           sync.Mutex
	pinned       *pin
	private      []*pin         // those of single calls
	era          int            // counts lost pins; a connection of an earlier one lacks their settings
	transactions []*transaction // outer before inner
	closed       bool
}

// A conn is one connection, used by one goroutine at a time.
type conn interface {
	session
	// mayLeaveState foresees hasState.
	mayLeaveState(s statement) bool
	// hasState reports whether a statement left something that only this
	// connection has, such as a setting or a temporary table.
	hasState() bool
	// usable reports whether it can take another statement.
	usable(ctx context.Context) bool
	// lost reports whether a statement found that it cannot.
	lost() bool
	close()
}

type statement struct {
	text     string
	params   []value.Value // plain
	wantRows bool
	// enclosed is set inside Transaction, which a statement may not end.
	enclosed bool
	// asGuest is set if it may not change the session, which the top level has set up for all calls.
	asGuest bool
	lastRow int64 // for last_insert_rowid()
}

// A Result is what a statement gave.
type Result struct {
	Columns  []string
	Rows     [][]value.Value
	Affected int64

	size    int
	lastRow int64
}

// grow counts one more value of n bytes.
func (r *Result) grow(n int) error {
	const overhead = 32
	if r.size += n + overhead; r.size > limits.QueryResultBytes {
		return errTooLarge()
	}
	return nil
}

// ErrTooLarge is in the error for a result that passes limits.QueryResultBytes.
var ErrTooLarge = errors.New("the result is larger than the limit")

func errTooLarge() error {
	return fmt.Errorf("%w of %d MiB\nadd a LIMIT, or select fewer columns", ErrTooLarge, limits.QueryResultBytes>>20)
}

var (
	errSeveral    = errors.New("the text has more than one statement\nonly exec takes several, and then no parameters")
	errOneAtATime = errors.New("a read-only database takes one statement at a time")
	errEnds       = errors.New("a statement cannot begin or end a transaction inside transaction(fn)\nreturn from fn to commit, or raise an error to roll back")
	errClosed     = errors.New("this was opened in memory during an earlier call, and ended with it\nopen it at the top level of the script to keep it")
)

func errParamCount(want int, got []value.Value, advice string) error {
	if len(got) == 1 && isList(got[0]) {
		advice = "; " + spread
	} else if len(got) == 1 && got[0].Kind() == value.KindDict {
		return errNamed
	} else if want == 0 {
		advice = "; write ? in place of %s, with no quotes around it"
	}
	return fmt.Errorf("the statement takes %d parameter(s), got %d\npass one argument for each ?, after the text%s", want, len(got), advice)
}

// Query runs one statement and keeps its rows. params must be plain.
func (db *DB) Query(c *builtin.Call, text string, params ...value.Value) (Result, error) {
	return db.run(c, statement{text: text, params: params, wantRows: true})
}

// Exec runs one statement, or several that have no parameters. params must be plain.
func (db *DB) Exec(c *builtin.Call, text string, params ...value.Value) (Result, error) {
	return db.run(c, statement{text: text, params: params})
}

func (db *DB) run(c *builtin.Call, s statement) (result Result, err error) {
	switch {
	case len(s.text) > limits.QueryResultBytes:
		return result, fmt.Errorf("the statement is longer than the limit of %d MiB", limits.QueryResultBytes>>20)
	case strings.ContainsRune(s.text, 0):
		return result, errors.New("the statement holds a NUL character\npass such data as a parameter")
	}
	s.text = strings.TrimPrefix(s.text, "\ufeff")
	tx := db.transactionOf(c)
	s.enclosed = tx != nil
	if err := cmp.Or(db.Dialect.checkLists(s), db.Dialect.checkRecall(s)); err != nil {
		return result, err
	}
	run := func(cn session) (err error) {
		if db.lastRows != nil {
			s.lastRow = db.lastRows.of(c)
		}
		if result, err = cn.run(c, s); db.lastRows != nil && result.Affected > 0 {
			db.lastRows.note(c, result.lastRow)
		}
		if err == nil && !s.enclosed && cn.inTransaction() {
			return errors.New("the text left a transaction open, so it was rolled back\nuse transaction(fn)")
		}
		return err
	}
	err = c.Wait(func() error {
		if tx != nil {
			return tx.use(c, run)
		}
		if db.mode == ReadWrite && !c.Loading() && db.changesSession(s) {
			if err := db.claim.take(c); err != nil {
				return err
			}
		}
		return db.use(c, &s, run)
	})
	return result, err
}
