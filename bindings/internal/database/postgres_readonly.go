package database

import (
	"context"
	"errors"
	"strings"
)

var errNotKept = errors.New("a read-only database keeps no setting, lock or prepared statement from one statement to the next\n" +
	"run the statements together in transaction(fn), or put the setting in the URL")

// runReadOnly gives a statement a read-only transaction of its own, and rolls
// that back, so that nothing it changes reaches the next one.
func (cn *postgresConn) runReadOnly(ctx context.Context, t translation, s statement, e effects) (Result, error) {
	if e.evident && !s.enclosed {
		return Result{}, errNotKept
	}
	cn.untidy = cn.untidy || e.object
	if s.enclosed {
		return cn.runInReadOnly(ctx, t, s)
	}
	if err := cn.control(ctx, Postgres.beginReadOnly); err != nil {
		return Result{}, err
	}
	result, err := cn.runOne(ctx, t, s)
	if undo(ctx, cn, "ROLLBACK") != nil {
		cn.close()
	}
	return result, err
}

// runInReadOnly keeps what a statement sets until the transaction ends, unless
// it has made the transaction writable, which RESET can.
func (cn *postgresConn) runInReadOnly(ctx context.Context, t translation, s statement) (Result, error) {
	if err := cn.control(ctx, "SAVEPOINT statement"); err != nil {
		return Result{}, err
	}
	result, err := cn.runOne(ctx, t, s)
	if err == nil {
		found := cn.pg.ExecParams(ctx, "SHOW transaction_read_only", nil, nil, nil, nil).Read()
		if err = cn.explain(found.Err); err == nil && string(found.Rows[0][0]) != "on" {
			err = errReadOnly
		}
	}
	end := "RELEASE statement"
	if err != nil {
		end = "ROLLBACK TO statement; " + end
	}
	if undo(ctx, cn, end) != nil {
		cn.close()
	}
	return result, err
}

// tidied appends to a rollback the statements that clear the session state which a
// rollback leaves. Sent as one message, they reach the same session, even through a
// pooler.
func (cn *postgresConn) tidied(text string) string {
	if !cn.untidy || !strings.EqualFold(text, "ROLLBACK") {
		return text
	}
	cn.untidy = false
	return text + "; DEALLOCATE ALL; SELECT pg_catalog.pg_advisory_unlock_all(), pg_catalog.setseed(extract(microseconds FROM clock_timestamp()) / 6e7)"
}
