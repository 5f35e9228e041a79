package database

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// opened is what a script has open.
type opened struct {
	databases sync.Map // *DB by identity
	idle      idleList
}

type identity struct {
	place string
	mode  Mode
}

// Open connects to an SQLite file, to Memory or to a server's URL. A script gets
// the same DB each time for one file or URL in one mode.
func Open(c *builtin.Call, name string, mode Mode) (*DB, error) {
	all := builtin.StateOf[opened](c.Script)
	db := &DB{mode: mode, idle: &all.idle, slots: make(gate, limits.DatabaseConnections), stderr: c.Script.Stderr}
	if db.stderr == nil {
		db.stderr = io.Discard
	}
	if mode == Serial {
		db.writers = make(gate, 1)
	}
	err := c.Wait(func() error {
		if name == Memory {
			return db.openMemory(c, mode)
		}
		place, err := db.locate(c, name, mode)
		if err != nil {
			return err
		}
		id := identity{place, mode}
		if _, known := all.databases.Load(id); !known {
			if err := db.use(c, nil, func(session) error { return nil }); err != nil {
				return err
			}
		}
		first, known := all.databases.LoadOrStore(id, db)
		if !known {
			c.Script.Defer(db.close)
		}
		db = first.(*DB)
		return nil
	})
	return db, err
}

// locate sets db up to reach name, and returns a spelling that identifies it.
func (db *DB) locate(c *builtin.Call, name string, mode Mode) (string, error) {
	const forms = "give the path of an SQLite file, postgres://user:password@host/database or mysql://user:password@host/database"
	// These are not shown: they may hold a password.
	scheme, _, isURL := strings.Cut(name, "://")
	isMySQL := isURL && (scheme == "mysql" || scheme == "mariadb")
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return name, db.locatePostgres(c.Script.Grants, name, mode)
	case isMySQL && mode == Serial:
		return "", errors.New("a store cannot be kept in MySQL\ngive the path of an SQLite file, or postgres://user:password@host/database")
	case isMySQL:
		return name, db.locateMySQL(c.Script.Grants, name, mode)
	case isURL, strings.HasPrefix(name, "file:"):
		return "", errors.New("this kind of URL is not supported\n" + forms)
	case looksLikeLogin(name) && !isFile(c, name):
		return "", errors.New("this kind of connection string is not supported\n" + forms)
	}
	return db.locateSQLite(c.Script.Grants, name, mode)
}

// looksLikeLogin knows the connection strings of other libraries, such as
// "host=db password=x" and "root:x@tcp(db:3306)/shop".
func looksLikeLogin(name string) bool {
	lower := strings.ToLower(strings.ReplaceAll(name, " ", ""))
	if strings.Contains(lower, "password=") || strings.Contains(lower, "pwd=") || strings.Contains(lower, "@tcp(") || strings.Contains(lower, "@unix(") {
		return true
	}
	user, rest, _ := strings.Cut(name, ":")
	isDrive := len(user) == 1 && strings.IndexAny(rest, `/\`) == 0
	return strings.Contains(rest, "@") && !isDrive && !strings.ContainsAny(user, `/\`)
}

func isFile(c *builtin.Call, name string) bool {
	path, err := c.Script.Grants.Path(name, grant.Read)
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}
