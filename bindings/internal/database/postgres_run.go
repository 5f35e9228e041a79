package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (cn *postgresConn) run(ctx context.Context, s statement) (Result, error) {
	cn.lastUsed = time.Now()
	t := translate(s.text, len(s.params) > 0)
	if err := cn.check(t, s); err != nil {
		return Result{}, err
	}
	var e effects
	if cn.mode != Serial {
		e = cn.server.functions.get().effectsOf(t.statements, s.params)
	}
	if cn.mode == ReadOnly {
		return cn.runReadOnly(ctx, t, s, e)
	}
	if err := cn.checkPooling(ctx, e); err != nil {
		return Result{}, err
	}
	run := cn.runOne
	if len(t.statements) > 1 {
		run = cn.runSeveral
	}
	result, err := run(ctx, t, s)
	if err == nil || len(t.statements) > 1 { // one of those may have committed
		cn.note(t, e)
		cn.settle(ctx)
	}
	return result, err
}

func (cn *postgresConn) mayLeaveState(s statement) bool {
	return cn.server.functions.get().effectsOf(translate(s.text, len(s.params) > 0).statements, s.params).any()
}

func (s *postgresServer) changesSession(given statement) bool {
	statements := translate(given.text, len(given.params) > 0).statements
	return s.functions.get().effectsOf(statements, given.params).evident ||
		slices.ContainsFunc(statements, func(words []string) bool { return isOneOf(words[0], "DROP", "RESET", "DISCARD", "DEALLOCATE") })
}

func (cn *postgresConn) check(t translation, s statement) error {
	switch {
	case len(t.statements) == 0:
		return errEmpty
	case len(t.statements) > 1 && (s.wantRows || len(s.params) > 0):
		return errSeveral
	case len(t.statements) > 1 && cn.mode == ReadOnly:
		return errOneAtATime
	case t.params != len(s.params):
		return errParamCount(t.params, s.params, "; write ?? for the operator ?")
	case !s.enclosed && len(t.statements) == 1 && t.statements[0][0] == "SET" && isOneOf(wordAt(t.statements[0], 1), "LOCAL", "TRANSACTION", "CONSTRAINTS"):
		return fmt.Errorf("SET %s lasts only until the end of its transaction, so alone it does nothing\nrun it in transaction(fn)", t.statements[0][1])
	case slices.ContainsFunc(t.statements, setsOtherEncoding):
		return errEncoding
	case slices.ContainsFunc(t.statements, usesStream):
		return errors.New("COPY FROM STDIN and COPY TO STDOUT are not supported\nuse INSERT or SELECT")
	case !slices.ContainsFunc(t.statements, controlsTransaction):
		return nil
	case s.enclosed:
		return errEnds
	case cn.mode == ReadOnly:
		return errors.New("a statement cannot begin or end a transaction on a read-only database\nuse transaction(fn)")
	}
	return nil
}

func controlsTransaction(words []string) bool {
	switch words[0] {
	case "BEGIN", "START", "COMMIT", "END", "ABORT":
		return true
	case "ROLLBACK":
		return !slices.Contains(words, "TO")
	}
	return words[0] == "PREPARE" && wordAt(words, 1) == "TRANSACTION"
}

func (cn *postgresConn) runSeveral(ctx context.Context, t translation, _ statement) (result Result, err error) {
	results := cn.pg.Exec(ctx, t.text)
	for results.NextResult() {
		tag, _ := results.ResultReader().Close() // results.Close has the error
		result.Affected += affected(tag)
	}
	return result, cn.explain(results.Close())
}

// runOne uses the extended protocol, in which the server takes only one statement.
func (cn *postgresConn) runOne(ctx context.Context, t translation, s statement) (result Result, err error) {
	params, err := cn.encodeParams(ctx, t.text, s.params)
	if err != nil {
		return result, err
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	rows := cn.pg.ExecParams(reading, t.text, params.values, params.types, params.formats, nil)
	var types []uint32
	for _, field := range rows.FieldDescriptions() {
		result.Columns, types = append(result.Columns, field.Name), append(types, field.DataTypeOID)
	}
	var tooLarge error
	for s.wantRows && rows.NextRow() {
		if tooLarge = keepRow(rows.Values(), &result); tooLarge != nil {
			stop()
			break
		}
	}
	tag, err := rows.Close()
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == "42601" && len(s.params) == 0 && slices.Contains(Postgres.tokenize(s.text), "?") {
		e.Hint = "the text has a ?, but no parameter was given"
	}
	if err := cmp.Or(tooLarge, cn.explain(err)); err != nil {
		return result, err
	}
	result.Affected = affected(tag)
	return result, cn.decodeRows(ctx, result.Rows, types)
}

// keepRow keeps values as text, until decodeRows.
func keepRow(texts [][]byte, result *Result) error {
	row := make([]value.Value, len(texts))
	for i, text := range texts {
		if err := result.grow(len(text)); err != nil {
			return err
		}
		if row[i] = value.String(text); text == nil {
			row[i] = value.Null{}
		}
	}
	result.Rows = append(result.Rows, row)
	return nil
}

// affected counts only rows that were changed, as SQLite does.
func affected(tag pgconn.CommandTag) int64 {
	if tag.Insert() || tag.Update() || tag.Delete() || strings.HasPrefix(tag.String(), "MERGE") {
		return tag.RowsAffected()
	}
	return 0
}
