package database

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs/memdb"

	"github.com/mcpscript/mcpscript/bindings/internal/database/sharedvfs"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
)

// openMemory makes a database that has no file. One that a call opens ends with
// it. Otherwise it lasts as long as the worker, or in mode Serial as the server.
func (db *DB) openMemory(c *builtin.Call, mode Mode) (err error) {
	if mode == ReadOnly {
		return errors.New("a read-only database in memory would stay empty\nleave out read_only")
	}
	db.prepareForSQLite(mode)
	uri, free := Memory, func() {}
	switch {
	case mode != Serial:
	case c.Loading() && c.Script.LineAt != nil && sharedmem.Attached():
		if uri, err = handOn(c); err != nil {
			return err
		}
	default:
		name := rand.Text()
		memdb.Create(name, nil)
		uri, free = "file:/"+name+"?vfs=memdb", func() { memdb.Delete(name) }
	}
	r := rules{grants: c.Script.Grants, mode: mode}
	db.connect = func(ctx context.Context) (conn, error) { return connectMemory(ctx, uri, r) }
	if end := func() { db.close(); free() }; c.Loading() {
		c.Script.Defer(end)
	} else {
		c.Defer(end)
	}
	if mode == Serial {
		return nil
	}
	cn, err := db.connect(c)
	if err != nil {
		return err
	}
	db.pin(cn).turn.leave()
	db.connect = func(context.Context) (conn, error) {
		return nil, errors.New("this database in memory was lost when SQLite stopped\nuse a file")
	}
	if c.Loading() {
		c.Script.HasMemoryDatabase.Store(true)
	}
	return nil
}

func connectMemory(ctx context.Context, uri string, r rules) (conn, error) {
	flags := sqlite3.OPEN_READWRITE | sqlite3.OPEN_CREATE
	// A full database is an error to recover from; running out of memory is not.
	const pageBytes = 4096
	setUp := fmt.Sprint("PRAGMA page_size = ", pageBytes, "; PRAGMA max_page_count = ", limits.MemoryDatabaseBytes/pageBytes)
	if uri != Memory {
		flags, setUp = flags|sqlite3.OPEN_URI, setUp+"; PRAGMA temp_store = memory"
	}
	cn, err := connectSQLite(ctx, uri, flags, r)
	if err != nil {
		return nil, err
	}
	cn.isOnly = uri == Memory
	if err := cn.control(ctx, setUp); err != nil {
		cn.close()
		return nil, err
	}
	return cn, nil
}

// handedOn counts a script's stores in the server's memory.
type handedOn struct {
	mu      sync.Mutex
	byOwner map[string]int
	isLater bool // an earlier worker had some of this script's
}

// handOn returns the URI of a database in the server's memory. The next worker
// finds it by the variable that it is assigned to. Going by order alone would
// swap two stores when a save puts one before the other.
func handOn(c *builtin.Call) (string, error) {
	h := builtin.StateOf[handedOn](c.Script)
	h.mu.Lock()
	defer h.mu.Unlock()
	script := filepath.Join(c.Script.Dir, filepath.Base(c.Script.Path))
	if h.byOwner == nil {
		_, created, err := sharedmem.Open(script)
		if err != nil {
			return "", explainShared(err)
		}
		h.byOwner, h.isLater = map[string]int{}, !created
	}
	at := c.Thread.Caller()
	variable := assignedOn(c.Script.LineAt(at))
	owner := filepath.Base(at.File) + "\x00" + variable
	h.byOwner[owner]++
	uri, created, err := sharedvfs.Open(fmt.Sprint(script, "\x00", owner, "\x00", h.byOwner[owner]))
	if err == nil && created && h.isLater {
		c.Write(fmt.Sprintf("mcpscript: %s: this store in memory is new or has a new name, so it starts empty\n", at))
	}
	return uri, explainShared(err)
}

// assignedOn returns what a line assigns to, without a type, spaces or Lua's "local".
func assignedOn(line string) string {
	target, _, assigns := strings.Cut(line, "=")
	if !assigns {
		return ""
	}
	target, _, _ = strings.Cut(target, ":")
	return strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(target), "local ")), "")
}

func explainShared(err error) error {
	if errors.Is(err, sharedmem.ErrFull) {
		return fmt.Errorf("more than the limit of %d stores in memory were opened\nuse one store, with a prefix on its keys", limits.MemoryStores)
	}
	return err
}
