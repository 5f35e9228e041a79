package tasks

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A conn is one connection to SQLite or PostgreSQL. Statements name the table
// {tasks}, the time {now} and their parameters $1, $2 and so on. Values are text.
type conn interface {
	query(ctx context.Context, statement string, params ...string) (rows [][]string, err error)
	// prepare creates the table if there is none, and returns its format.
	prepare(ctx context.Context) (version int64, err error)
	// stale reports whether a new connection would do better than this one.
	stale() bool
	close()
}

// A database connects when it is used, and again after a connection is lost.
type database struct {
	place  string
	free   chan conn // nil stands for one that is not open
	closed atomic.Bool
}

var errClosed = errors.New("the server is shutting down")

func newDatabase(place string) *database {
	size := 1
	if isPostgres(place) {
		size = 4
	}
	db := &database{place: place, free: make(chan conn, size)}
	for range size {
		db.free <- nil
	}
	return db
}

// query runs a statement again if its connection was lost, so it must be safe to repeat.
func (db *database) query(statement string, params ...string) (rows [][]string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limits.TaskStoreWait)
	defer cancel()
	var cn conn
	select {
	case cn = <-db.free:
	case <-ctx.Done():
		return nil, fmt.Errorf("the task store did not answer within %v", limits.TaskStoreWait)
	}
	defer func() { db.free <- cn }()
	if db.closed.Load() {
		return nil, errClosed
	}
	if cn != nil && !cn.stale() {
		if rows, err = cn.query(ctx, statement, params...); err == nil || !cn.stale() {
			return rows, inStore(err)
		}
	}
	if cn != nil {
		cn.close()
	}
	if cn, err = db.connect(ctx); err == nil {
		rows, err = cn.query(ctx, statement, params...)
	}
	return rows, inStore(err)
}

func inStore(err error) error {
	if err != nil {
		return fmt.Errorf("the task store: %w", err)
	}
	return nil
}

func (db *database) connect(ctx context.Context) (cn conn, err error) {
	switch {
	case isPostgres(db.place):
		cn, err = connectPostgres(ctx, db.place)
	case strings.Contains(db.place, "://"), strings.Contains(db.place, "password="), db.place == ":memory:":
		// It is not shown, since it may hold a password.
		err = errors.New("give the path of an SQLite file, or postgres://user:password@host/database")
	default:
		cn, err = connectSQLite(db.place)
	}
	if err != nil {
		return nil, err
	}
	version, err := cn.prepare(ctx)
	if err == nil && version != formatVersion {
		err = fmt.Errorf("it is of format %d, and this mcpscript reads format %d; it was left as it is\nupgrade mcpscript", version, formatVersion)
	}
	if err != nil {
		cn.close()
		return nil, err
	}
	return cn, nil
}

// close leaves a connection that is in use to end with the process.
func (db *database) close() {
	db.closed.Store(true)
	for range cap(db.free) {
		select {
		case cn := <-db.free:
			if db.free <- nil; cn != nil {
				cn.close()
			}
		default:
		}
	}
}

// createTable returns the statements that make the table, given its name in the database.
func createTable(table string) string {
	return strings.ReplaceAll(`CREATE TABLE IF NOT EXISTS {tasks} `+columns+`;
		CREATE INDEX IF NOT EXISTS by_owner ON {tasks} (owner, collected, expires, size);
		CREATE INDEX IF NOT EXISTS by_server ON {tasks} (server);
		CREATE INDEX IF NOT EXISTS by_expiry ON {tasks} (expires, size);`, "{tasks}", table)
}
