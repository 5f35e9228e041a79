package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (cn *sqliteConn) run(ctx context.Context, s statement) (result Result, err error) {
	cn.rules.enclosed, cn.rules.asGuest = s.enclosed, s.asGuest
	err = cn.during(ctx, func() (err error) {
		rest := SQLite.skipEmpty(s.text)
		if rest == "" {
			return errEmpty
		}
		cn.db.SetLastInsertRowID(s.lastRow)
		for rest != "" && err == nil {
			rest, err = cn.runFirst(rest, s, &result)
		}
		result.lastRow = cn.db.LastInsertRowID()
		return err
	})
	return result, err
}

// runFirst runs the first statement of text, and returns the others.
func (cn *sqliteConn) runFirst(text string, s statement, result *Result) (rest string, err error) {
	cn.rules.running = false
	text, params, err := cn.rules.resolveFile(text, s.params)
	if err != nil {
		return "", err
	}
	defer func() { err = cmp.Or(err, cn.allowQuotes(false)) }()
	stmt, rest, err := cn.prepare(text)
	if err != nil || stmt == nil {
		return "", err
	}
	defer func() { _ = stmt.Close() }() // it repeats stmt.Err
	if rest = SQLite.skipEmpty(rest); rest != "" && (s.wantRows || len(s.params) > 0) {
		return "", errSeveral
	}
	if err := cn.bindAll(stmt, params); err != nil {
		return "", err
	}
	cn.rules.running = true
	before := cn.db.TotalChanges()
	for stmt.Step() {
		if s.wantRows {
			if err := readRow(stmt, result); err != nil {
				return "", err
			}
		}
	}
	// Changes alone would repeat an earlier statement's count.
	if cn.db.TotalChanges() != before {
		result.Affected += cn.db.Changes()
	}
	return rest, stmt.Err()
}

func (cn *sqliteConn) bindAll(stmt *sqlite3.Stmt, params []value.Value) error {
	if stmt.BindCount() != len(params) {
		return errParamCount(stmt.BindCount(), params, "")
	}
	for i, param := range params {
		// To SQLite $2 is only a name, and is numbered where it first appears.
		name := stmt.BindName(i + 1)
		n, err := strconv.Atoi(strings.TrimPrefix(name, "$"))
		switch {
		case err == nil && (n < 1 || n > len(params)):
			return errParamCount(n, params, "")
		case err == nil:
			param = params[n-1]
		case name != "" && name[0] != '?' && len(params) == 1 && (param.Kind() == value.KindDict || isList(param)):
			return errNamed
		default:
			n = i + 1
		}
		if err := bind(stmt, i+1, param); err != nil {
			return fmt.Errorf("parameter %d: %w", n, explainSQLite(err, cn.rules.mode))
		}
	}
	return nil
}

func bind(stmt *sqlite3.Stmt, n int, param value.Value) error {
	switch v := param.(type) {
	case value.Null:
		return stmt.BindNull(n)
	case value.Bool:
		return stmt.BindBool(n, bool(v))
	case value.Int:
		return stmt.BindInt64(n, int64(v))
	case value.BigInt:
		return errors.New("SQLite's integers have 64 bits\npass a larger one as a string")
	case value.Float:
		if math.IsNaN(float64(v)) {
			return errors.New("SQLite has no NaN")
		}
		return stmt.BindFloat(n, float64(v))
	case value.String:
		if !utf8.ValidString(string(v)) { // Lua has no other type for binary data
			return stmt.BindBlob(n, []byte(v))
		}
		return stmt.BindText(n, string(v))
	case value.Bytes:
		return stmt.BindBlob(n, []byte(v))
	}
	text, err := value.AppendJSON(nil, param)
	if err != nil {
		return err
	}
	return stmt.BindRawText(n, text)
}

func readRow(stmt *sqlite3.Stmt, result *Result) error {
	if result.Columns == nil {
		for i := range stmt.ColumnCount() {
			result.Columns = append(result.Columns, stmt.ColumnName(i))
		}
	}
	row := make([]value.Value, len(result.Columns))
	for i := range row {
		var raw []byte
		switch stmt.ColumnType(i) {
		case sqlite3.INTEGER:
			row[i] = value.Int(stmt.ColumnInt64(i))
		case sqlite3.FLOAT:
			row[i] = value.Float(stmt.ColumnFloat(i))
		case sqlite3.TEXT:
			raw = stmt.ColumnRawText(i)
			row[i] = value.String(raw)
		case sqlite3.BLOB:
			raw = stmt.ColumnRawBlob(i)
			row[i] = value.Bytes(raw)
		default:
			row[i] = value.Null{}
		}
		if err := result.grow(len(raw)); err != nil {
			return err
		}
	}
	result.Rows = append(result.Rows, row)
	return nil
}

func explainSQLite(err error, mode Mode) error {
	code, ok := errors.AsType[sqlite3.ErrorCode](err)
	switch {
	case !ok:
		return err
	case code == sqlite3.BUSY:
		return fmt.Errorf("the database is locked by another connection or program\na statement waits for up to %v; keep transactions short", limits.DatabaseLockWait)
	case code == sqlite3.READONLY && mode == ReadOnly:
		return errReadOnly
	case code == sqlite3.NOTADB:
		return errors.New("is not an SQLite database, or is encrypted")
	case code == sqlite3.FULL:
		return fmt.Errorf("the disk or the database is full\none in memory holds %d MiB", limits.MemoryDatabaseBytes>>20)
	case code == sqlite3.TOOBIG:
		return fmt.Errorf("a value is larger than the limit of %d MiB", limits.QueryResultBytes>>20)
	}
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "sqlite3: "), "SQL logic error: ")
	return errors.New(strings.TrimPrefix(message, "constraint failed: "))
}
