package database

import (
	"errors"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// Most builds of SQLite take "x" for a string when no column has that name, and
// files in the wild have views and triggers that depend on it. In a script's own
// text it stays an error, since it would turn a misspelt column into a wrong answer.

// prepare compiles the first statement of text. allowQuotes(false) must follow its last step.
func (cn *sqliteConn) prepare(text string) (*sqlite3.Stmt, string, error) {
	first := text[:SQLite.tokenLength(text)]
	if strings.EqualFold(first, "ALTER") || strings.EqualFold(first, "VACUUM") { // they compile the schema again
		if err := cn.allowQuotes(true); err != nil {
			return nil, "", err
		}
	}
	stmt, rest, err := cn.db.Prepare(text)
	if err == nil {
		return stmt, rest, nil
	}
	_, name, _ := strings.Cut(err.Error(), "no such column: ")
	if name, _, hinted := strings.Cut(name, " - should this be a string"); !hinted || strings.Contains(text, name) {
		return nil, "", err
	}
	if err := cn.allowQuotes(true); err != nil {
		return nil, "", err
	}
	return cn.db.Prepare(text)
}

func (cn *sqliteConn) allowQuotes(allow bool) error {
	if cn.allowsQuotes == allow {
		return nil
	}
	cn.allowsQuotes = allow
	_, inData := cn.db.Config(sqlite3.DBCONFIG_DQS_DML, allow)
	_, inSchema := cn.db.Config(sqlite3.DBCONFIG_DQS_DDL, allow)
	return errors.Join(inData, inSchema)
}
