package database

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// rules decide what a statement may do. SQLite itself asks, as it compiles one.
type rules struct {
	grants   *grant.Set
	mode     Mode
	enclosed bool
	asGuest  bool
	// running is set once a statement is compiled. What SQLite asks then is for
	// statements of its own, such as those behind VACUUM.
	running bool

	hasState bool
	refusal  error // why the last request was denied
}

func (r *rules) authorize(action sqlite3.AuthorizerActionCode, first, second, schema, _ string) sqlite3.AuthorizerReturnCode {
	var err error
	switch action {
	case sqlite3.AUTH_ATTACH:
		err = r.attach(first)
	case sqlite3.AUTH_PRAGMA:
		err = r.pragma(strings.ToLower(first), second)
	case sqlite3.AUTH_TRANSACTION:
		if r.enclosed {
			err = errEnds
		}
	case sqlite3.AUTH_INSERT, sqlite3.AUTH_UPDATE, sqlite3.AUTH_DELETE: // creating or dropping anything changes a schema's table
		if schema == "temp" && r.asGuest {
			err = errors.New("a read-only database keeps its temporary tables as the top level made them\nchange them for a while in transaction(fn)")
		}
		r.hasState = r.hasState || schema == "temp" && action == sqlite3.AUTH_INSERT
	}
	if err != nil {
		r.refusal = err
		return sqlite3.AUTH_DENY
	}
	return sqlite3.AUTH_OK
}

// attach also covers VACUUM, which attaches its target. name is "" for a
// temporary file, and for an expression, whose value is not known yet.
func (r *rules) attach(name string) error {
	switch {
	case r.mode == ReadOnly:
		return errors.New("ATTACH and VACUUM are not allowed on a read-only database\nopen the other file with sql.open")
	case name == Memory, name == "" && r.running:
	case !filepath.IsAbs(name) || filepath.Clean(name) != filepath.FromSlash(name):
		return errors.New("ATTACH and VACUUM INTO take a file's path, not an expression or a URL\nwrite it in single quotes, or pass it for a ?")
	default:
		if _, err := r.grants.Path(name, grant.Write); err != nil {
			return err
		}
	}
	r.hasState = r.hasState || !r.running
	return nil
}

func (r *rules) pragma(name, argument string) error {
	switch name {
	case "temp_store_directory", "data_store_directory":
		return fmt.Errorf("PRAGMA %s is not allowed: it would reach files outside the grants", name)
	case "table_info", "table_xinfo", "table_list", "index_info", "index_xinfo", "index_list",
		"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check",
		"application_id", "user_version", "optimize", "wal_checkpoint", "incremental_vacuum":
		return nil // the argument is not a setting of the connection
	}
	switch {
	case argument == "":
	case r.mode == ReadOnly:
		return fmt.Errorf("PRAGMA %s cannot be set on a read-only database", name)
	case name != "journal_mode" || !strings.EqualFold(argument, "wal"): // that one is kept in the file
		r.hasState = true
	}
	return nil
}
