package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/database"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// formatVersion covers the tables and the encoding of values.
const formatVersion = 1

// A layout is the SQL in which the two databases differ.
type layout struct {
	name  string // for messages
	table string
	now   string // in seconds, by the database's clock, which all machines share
	lock  string // begins a transaction that keeps other writers out
	// inspect gives one row: whether there is nothing yet, and whether what is there is a store.
	inspect string
	version string
	create  string
	missing string // is in the error for a table that is not there
}

func (l layout) alive() string { return "(expires IS NULL OR expires > " + l.now + ")" }

func layoutOf(dialect *database.Dialect, name string) layout {
	const mark = "1835233395" // "mcps"
	if dialect == database.Postgres {
		return layout{
			name:    "the schema mcpscript_store",
			table:   "mcpscript_store.entries",
			missing: "SQLSTATE 42P01",
			now:     "extract(epoch FROM statement_timestamp())::float8",
			lock:    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(" + mark + ")",
			inspect: `SELECT (count(*) = 0)::int, count(*) FILTER (WHERE relname = 'mcpscript_format') FROM pg_class
				WHERE relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = 'mcpscript_store')`,
			version: "SELECT max(version) FROM mcpscript_store.mcpscript_format",
			// A role may own the schema without the right to create one.
			create: `DO $$ BEGIN
					IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'mcpscript_store') THEN CREATE SCHEMA mcpscript_store; END IF;
				END $$;
				CREATE TABLE mcpscript_store.entries (key bytea PRIMARY KEY, value bytea NOT NULL, expires float8);
				CREATE INDEX ON mcpscript_store.entries (expires) WHERE expires IS NOT NULL;
				CREATE TABLE mcpscript_store.mcpscript_format AS SELECT %d AS version`,
		}
	}
	return layout{
		name:    name,
		table:   "entries",
		missing: "no such table",
		now:     "unixepoch('subsec')",
		lock:    "BEGIN IMMEDIATE",
		inspect: `SELECT application_id = 0 AND user_version = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_schema), application_id = ` + mark + `
			FROM pragma_application_id, pragma_user_version`,
		version: "PRAGMA user_version",
		create: `CREATE TABLE entries (key BLOB PRIMARY KEY, value BLOB NOT NULL, expires REAL);
			CREATE INDEX expiring ON entries (expires) WHERE expires IS NOT NULL;
			PRAGMA application_id = ` + mark + `;
			PRAGMA user_version = %d`,
	}
}

// prepare creates the store if there is nothing yet. It writes to nothing else.
func (s *store) prepare(c *builtin.Call) error {
	if empty, err := s.examine(c); err != nil || !empty {
		return err
	}
	return s.db.Transaction(c, s.lock, func() error {
		empty, err := s.examine(c) // another process may have come first
		if err == nil && empty {
			_, err = s.db.Exec(c, fmt.Sprintf(s.create, formatVersion))
		}
		return err
	})
}

// wasRemoved reports whether err says that someone has removed the store since it was opened.
func (s *store) wasRemoved(err error) bool {
	return err != nil && strings.Contains(err.Error(), s.missing)
}

func (s *store) renew(c *builtin.Call) error {
	err := s.prepare(c)
	if err == nil {
		c.Write("mcpscript: " + s.name + " was removed, so the store starts again empty\n")
	}
	return err
}

func (s *store) query(c *builtin.Call, text string, params ...value.Value) (database.Result, error) {
	found, err := s.db.Query(c, text, params...)
	if s.wasRemoved(err) {
		if err = s.renew(c); err == nil {
			return s.db.Query(c, text, params...)
		}
	}
	return found, err
}

// examine fails unless the database is empty or is a store of this format.
func (s *store) examine(c *builtin.Call) (empty bool, err error) {
	found, err := s.db.Query(c, s.inspect)
	if err != nil {
		return false, err
	}
	if found.Rows[0][0] == value.Int(1) {
		return true, nil
	}
	foreign := errors.New(s.name + " holds something other than a store, and was left as it is\n" +
		"give the store a database of its own, or use sql.open for this one")
	if found.Rows[0][1] != value.Int(1) {
		return false, foreign
	}
	if found, err = s.db.Query(c, s.version); err != nil {
		return false, err
	}
	switch version, _ := found.Rows[0][0].(value.Int); {
	case version > formatVersion:
		return false, fmt.Errorf("%s is a store of format %d, and this mcpscript reads format %d; it was left as it is\nupgrade mcpscript", s.name, version, formatVersion)
	case version < 1:
		return false, foreign
	}
	return false, nil
}
