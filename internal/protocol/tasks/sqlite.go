package tasks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

type sqliteConn struct {
	db   *sqlite3.Conn
	path string      // "" in memory
	file os.FileInfo // what was at path when it was opened
}

func connectSQLite(path string) (_ conn, err error) {
	cn := &sqliteConn{}
	if path == "" {
		// The pages, and the copies that SQLite makes of a large row.
		cn.db, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), 4*limits.MemoryTaskBytes), ":memory:")
		return cn, err
	}
	if cn.path, err = samepath.Abs(path); err != nil {
		return nil, err
	}
	if cn.file, err = createPrivate(cn.path); err != nil {
		return nil, err
	}
	if cn.file.IsDir() || cn.file.Size() == 1 { // SQLite would take one byte for nothing, and overwrite it
		return nil, cn.foreign()
	}
	if cn.db, err = sqlite3.OpenFlags(cn.path, sqlite3.OPEN_READWRITE); err != nil {
		return nil, err
	}
	return cn, cn.db.BusyTimeout(limits.TaskStoreWait)
}

// createPrivate makes a missing file that only its owner can read, since it will hold results.
func createPrivate(path string) (os.FileInfo, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close() // nothing was written
	} else if _, missing := os.Stat(path); missing != nil {
		return nil, err
	}
	return os.Stat(path)
}

func (cn *sqliteConn) foreign() error {
	return fmt.Errorf("%s holds something other than tasks, and was left as it is\ngive the tasks a file of their own", cn.path)
}

func (cn *sqliteConn) prepare(ctx context.Context) (int64, error) {
	const mark = "1835233396" // "mcpt"
	found, err := cn.query(ctx, "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version")
	switch {
	case errors.Is(err, sqlite3.NOTADB):
		return 0, cn.foreign()
	case err != nil:
		return 0, err
	case found[0][0] == mark:
		return number(found[0][1]), nil
	case strings.Join(found[0], "") != "000":
		return 0, cn.foreign()
	}
	_ = cn.db.Exec("PRAGMA journal_mode = WAL") // without it, writes are only slower
	return formatVersion, cn.db.Exec(fmt.Sprintf("BEGIN IMMEDIATE; %s PRAGMA application_id = %s; PRAGMA user_version = %d; COMMIT",
		createTable("tasks"), mark, formatVersion))
}

func (cn *sqliteConn) query(ctx context.Context, statement string, params ...string) (rows [][]string, err error) {
	defer func() { // the library panics when it runs out of memory
		if p := recover(); p != nil {
			err = fmt.Errorf("SQLite stopped: %v", p)
		}
	}()
	defer cn.db.SetInterrupt(cn.db.SetInterrupt(ctx))
	prepared, _, err := cn.db.Prepare(strings.NewReplacer("{tasks}", "tasks", "{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)", "$", "?").Replace(statement))
	if err != nil {
		return nil, err
	}
	defer func() { _ = prepared.Close() }() // Err has said it all
	for i, param := range params {
		if err := prepared.BindText(i+1, param); err != nil {
			return nil, err
		}
	}
	for prepared.Step() {
		values := make([]string, prepared.ColumnCount())
		for i := range values {
			values[i] = prepared.ColumnText(i)
		}
		rows = append(rows, values)
	}
	return rows, prepared.Err()
}

// stale is true once the file was removed or replaced.
func (cn *sqliteConn) stale() bool {
	if cn.path == "" {
		return false
	}
	now, err := os.Stat(cn.path)
	return err != nil || !os.SameFile(now, cn.file)
}

func (cn *sqliteConn) close() { _ = cn.db.Close() } // every write has been committed
