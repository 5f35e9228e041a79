package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"slices"

	"github.com/go-sql-driver/mysql"
)

func (cn *mysqlConn) run(ctx context.Context, s statement) (Result, error) {
	tokens := MySQL.tokenize(s.text)
	statements, body := mysqlParts(tokens)
	if err := cn.check(statements, s); err != nil {
		return Result{}, err
	}
	if cn.server.mode == ReadOnly && !s.enclosed {
		return cn.runReadOnly(ctx, tokens, statements[0], s)
	}
	result, err := cn.send(ctx, tokens, s)
	all := slices.Concat(statements, body)
	if err == nil || len(all) > 1 || all[0].words[0] == "CALL" { // what ran before an error stays
		cn.state = cn.state || slices.ContainsFunc(all, leavesMySQLState)
	}
	if err == nil && cn.server.mode != ReadOnly {
		for _, p := range statements {
			cn.server.settings.note(p, s.params)
		}
	}
	// Some errors, such as a deadlock, roll back the whole transaction.
	if err != nil && s.enclosed || slices.ContainsFunc(all, mayBeginOrEnd) {
		cn.askIfOpen(ctx)
	}
	if err == nil && s.enclosed && !cn.open {
		err = errors.New("the statement ended the transaction, so what came before it may have been committed\nrun it outside transaction(fn)")
	}
	return result, err
}

func mayBeginOrEnd(p part) bool {
	return controlsTransaction(p.words) || isOneOf(p.words[0], "CALL", "EXECUTE", "XA")
}

func (cn *mysqlConn) runReadOnly(ctx context.Context, tokens []string, only part, s statement) (Result, error) {
	if err := cn.control(ctx, MySQL.beginReadOnly); err != nil {
		return Result{}, err
	}
	cn.state = leavesMySQLState(only) // which has the connection closed
	result, err := cn.send(ctx, tokens, s)
	if undo(ctx, cn, "ROLLBACK") != nil {
		cn.close()
	}
	return result, err
}

func (cn *mysqlConn) send(ctx context.Context, tokens []string, s statement) (result Result, err error) {
	text, args, err := bindMySQL(tokens, s.params)
	if err != nil {
		return result, err
	}
	err = cn.during(ctx, func(ctx context.Context, stop func()) error {
		exec := func() (driver.Result, error) { return cn.driver.ExecContext(ctx, text, nil) }
		query := func() (driver.Rows, error) { return cn.driver.QueryContext(ctx, text, nil) }
		// A prepared statement is always just one, and its values travel apart from its text.
		if s.wantRows || len(args) > 0 {
			const cannotBePrepared = 1295
			stmt, err := cn.driver.PrepareContext(ctx, text)
			if err == nil {
				defer func() { _ = stmt.Close() }() // a lost connection shows at its next use
				exec = func() (driver.Result, error) { return stmt.(driver.StmtExecContext).ExecContext(ctx, args) }
				query = func() (driver.Rows, error) { return stmt.(driver.StmtQueryContext).QueryContext(ctx, args) }
			} else if len(args) > 0 || !errors.Is(err, &mysql.MySQLError{Number: cannotBePrepared}) {
				return err
			}
		}
		if s.wantRows {
			return keepRows(query, stop, &result)
		}
		done, err := exec()
		if err == nil {
			for _, n := range done.(mysql.Result).AllRowsAffected() {
				result.Affected += n
			}
		}
		return err
	})
	return result, err
}

func keepRows(query func() (driver.Rows, error), stop func(), result *Result) error {
	rows, err := query()
	if err != nil {
		return err
	}
	if err = readRows(rows, result); errors.Is(err, ErrTooLarge) {
		stop() // Close would read all the rest
	} else if more := rows.(driver.RowsNextResultSet); err == nil && more.HasNextResultSet() {
		if err = more.NextResultSet(); err == nil {
			err = errors.New("the procedure ran, but gave more than one result, and query returns one\nuse exec, or have it select once")
		} else if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	return cmp.Or(err, rows.Close())
}
