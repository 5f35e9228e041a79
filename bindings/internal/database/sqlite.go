package database

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

type sqliteConn struct {
	db     *sqlite3.Conn
	rules  rules
	path   string      // "" in memory
	file   os.FileInfo // what was at path when it was opened
	broken bool
	isOnly bool // the database is in its own memory

	allowsQuotes bool
}

func (db *DB) prepareForSQLite(mode Mode) {
	db.Dialect, db.changesSession = SQLite, changesSQLiteSession
	if mode == ReadWrite {
		db.lastRows = &lastRows{}
	}
	if mode != ReadOnly {
		db.writers = make(gate, 1)
	}
}

func (db *DB) locateSQLite(grants *grant.Set, name string, mode Mode) (string, error) {
	access, flags := grant.Write, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE
	if mode == ReadOnly {
		access, flags = grant.Read, sqlite3.OPEN_READONLY
	}
	db.prepareForSQLite(mode)
	db.connect = func(ctx context.Context) (conn, error) {
		path, err := grants.Path(name, access) // again, since a link may have changed
		if err != nil {
			return nil, err
		}
		cn, err := connectFile(ctx, path, flags, rules{grants: grants, mode: mode})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return cn, nil
	}
	path, err := grants.Path(name, access)
	if _, readable := grants.Path(name, grant.Read); err != nil && readable == nil && mode == ReadWrite {
		err = fmt.Errorf("%w\nor open it with read_only", err)
	}
	return path, err
}

func connectFile(ctx context.Context, path string, flags sqlite3.OpenFlag, r rules) (*sqliteConn, error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return nil, errors.New("is a folder, not a database")
	case err == nil && info.Size() == 1: // SQLite would take it for empty, and overwrite it
		return nil, explainSQLite(sqlite3.NOTADB, r.mode)
	case err != nil && r.mode == ReadOnly:
		return nil, errors.Unwrap(err)
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
	}
	cn, err := connectSQLite(ctx, path, flags, r)
	if err != nil {
		return nil, err
	}
	cn.path = path
	cn.file, _ = os.Stat(path) // if it is gone already, usable says so
	return cn, nil
}

func connectSQLite(ctx context.Context, name string, flags sqlite3.OpenFlag, r rules) (*sqliteConn, error) {
	cn := &sqliteConn{rules: r}
	err := cn.guarded(func() (err error) {
		if cn.db, err = sqlite3.OpenFlags(name, flags); err != nil {
			return err
		}
		cn.db.Limit(sqlite3.LIMIT_LENGTH, limits.QueryResultBytes)
		if _, err := cn.db.Config(sqlite3.DBCONFIG_DEFENSIVE, true); err != nil {
			return err
		}
		return cn.db.BusyTimeout(limits.DatabaseLockWait)
	})
	if err == nil && r.mode != Serial {
		// Registering FTS5 reads the schema, so it too may have to wait for a lock.
		err = cn.during(ctx, func() error { return errors.Join(fts5.Register(cn.db), cn.db.SetAuthorizer(cn.rules.authorize)) })
	}
	if err == nil {
		err = cn.control(ctx, "PRAGMA schema_version") // reads the file's header
	}
	if err != nil {
		cn.close()
		return nil, err
	}
	return cn, nil
}

// guarded words SQLite's errors. The library panics when it runs out of memory.
func (cn *sqliteConn) guarded(work func() error) (err error) {
	defer func() {
		switch p := recover(); {
		case p == nil:
		case fmt.Sprint(p) == "sqlite3: out of memory": // SQLite itself has undone the statement, and goes on
			err = fmt.Errorf("the statement needs more than the limit of %d MiB of memory\nhave it gather fewer rows into one value", 2*limits.MemoryDatabaseBytes>>20)
		default:
			cn.broken = true
			err = fmt.Errorf("SQLite stopped: %v", p)
		}
	}()
	cn.rules.refusal = nil
	if err = work(); err != nil && cn.rules.refusal != nil {
		return cn.rules.refusal
	}
	return explainSQLite(err, cn.rules.mode)
}

// during runs work until ctx ends.
func (cn *sqliteConn) during(ctx context.Context, work func() error) error {
	defer cn.db.SetInterrupt(cn.db.SetInterrupt(ctx))
	return cn.guarded(work)
}

func (cn *sqliteConn) control(ctx context.Context, text string) error {
	cn.rules.enclosed = false
	return cn.during(ctx, func() error { return cn.db.Exec(text) })
}

func (cn *sqliteConn) commit(ctx context.Context) error { return cn.control(ctx, "COMMIT") }
func (cn *sqliteConn) inTransaction() bool              { return !cn.broken && !cn.db.GetAutocommit() }
func (cn *sqliteConn) hasState() bool                   { return cn.rules.hasState || cn.isOnly }
func (cn *sqliteConn) lost() bool                       { return cn.broken }

func (cn *sqliteConn) mayLeaveState(s statement) bool {
	return hasSQLiteStatement(s.text, "PRAGMA", "ATTACH")
}

// changesSQLiteSession leaves out PRAGMA, which tools often repeat in every call.
func changesSQLiteSession(s statement) bool {
	return hasSQLiteStatement(s.text, "ATTACH", "DETACH", "DROP")
}

// hasSQLiteStatement reports whether one in text creates something temporary, or is one of commands.
func hasSQLiteStatement(text string, commands ...string) bool {
	upper := strings.ToUpper(text)
	if !strings.Contains(upper, "TEMP") && !slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(upper, command) }) {
		return false
	}
	return slices.ContainsFunc(SQLite.split(SQLite.tokenize(text)), func(p part) bool {
		return isOneOf(p.words[0], commands...) || p.words[0] == "CREATE" && hasAny(p.words, "TEMP", "TEMPORARY", `"TEMP"`)
	})
}

// usable is false once the file was removed or replaced.
func (cn *sqliteConn) usable(context.Context) bool {
	if cn.broken || cn.path == "" {
		return !cn.broken
	}
	now, err := os.Stat(cn.path)
	return err == nil && os.SameFile(now, cn.file)
}

func (cn *sqliteConn) close() { _ = cn.guarded(cn.db.Close) } // nothing is left to save
