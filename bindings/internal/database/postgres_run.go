package database

import (
	"cmp"
	"context"
	"errors"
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
	if cn.readOnly {
		return cn.runAndUndo(ctx, t, s)
	}
	run := cn.runOne
	if len(t.statements) > 1 {
		run = cn.runSeveral
	}
	result, err := run(ctx, t, s)
	if err == nil {
		cn.state = cn.state || slices.ContainsFunc(t.statements, leavesState)
		cn.noteSettings(t)
		cn.saveSettings(ctx)
	}
	return result, err
}

func (cn *postgresConn) check(t translation, s statement) error {
	switch {
	case len(t.statements) == 0:
		return errEmpty
	case len(t.statements) > 1 && (s.wantRows || len(s.params) > 0):
		return errSeveral
	case len(t.statements) > 1 && cn.readOnly:
		return errors.New("a read-only database takes one statement at a time")
	case t.params != len(s.params):
		return errParamCount(t.params, s.params, "; write ?? for the operator ?")
	case t.usesStream:
		return errors.New("COPY FROM STDIN and COPY TO STDOUT are not supported\nuse INSERT or SELECT")
	case !slices.ContainsFunc(t.statements, controlsTransaction):
		return nil
	case s.enclosed:
		return errEnds
	case cn.readOnly:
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
	return words[0] == "PREPARE" && slices.Contains(words, "TRANSACTION")
}

func leavesState(words []string) bool {
	switch words[0] {
	case "SET":
		return len(words) > 1 && !slices.Contains([]string{"LOCAL", "TRANSACTION", "CONSTRAINTS"}, words[1])
	case "CREATE":
		return len(words) > 1 && (words[1] == "TEMP" || words[1] == "TEMPORARY")
	}
	return words[0] == "PREPARE"
}

// runAndUndo gives a statement a read-only transaction of its own, and rolls
// that back, so that no setting it changes reaches the next one.
func (cn *postgresConn) runAndUndo(ctx context.Context, t translation, s statement) (Result, error) {
	begin, end := beginReadOnly, "ROLLBACK"
	if s.enclosed {
		begin, end = "SAVEPOINT statement", "ROLLBACK TO statement; RELEASE statement"
	}
	if err := cn.control(ctx, begin); err != nil {
		return Result{}, err
	}
	result, err := cn.runOne(ctx, t, s)
	if undo(ctx, cn, end) != nil {
		cn.close()
	}
	return result, err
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
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == "42601" && len(s.params) == 0 && slices.Contains(tokenize(s.text), "?") {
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
