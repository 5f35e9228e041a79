package tasks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const postgresTable = "mcpscript_tasks.tasks"

// A postgresConn keeps nothing in its session, so it works behind a pooler.
type postgresConn struct {
	pg     *pgconn.PgConn
	failed bool
}

func isPostgres(place string) bool {
	return strings.HasPrefix(place, "postgres://") || strings.HasPrefix(place, "postgresql://")
}

func connectPostgres(ctx context.Context, url string) (conn, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil { // it may quote the password
		return nil, errors.New("the PostgreSQL URL is not valid\n" +
			"write postgres://user:password@host:port/database?option=value, with / ? @ and % in a password percent-encoded")
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &postgresConn{pg: pg}, nil
}

func (cn *postgresConn) prepare(ctx context.Context) (int64, error) {
	found, err := cn.query(ctx, "SELECT to_regclass('mcpscript_tasks.format') IS NULL")
	if err == nil && found[0][0] == "t" {
		// The lock is for servers that start together. A role may own the schema without the right to create one.
		_, err = cn.pg.Exec(ctx, fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1835233396);
			DO $$ BEGIN
				IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'mcpscript_tasks') THEN CREATE SCHEMA mcpscript_tasks; END IF;
			END $$;
			%s CREATE TABLE IF NOT EXISTS mcpscript_tasks.format AS SELECT %d AS version; COMMIT`, createTable(postgresTable), formatVersion)).ReadAll()
	}
	if err == nil {
		found, err = cn.query(ctx, "SELECT max(version) FROM mcpscript_tasks.format")
	}
	if err != nil {
		return 0, err
	}
	return number(found[0][0]), nil
}

func (cn *postgresConn) query(ctx context.Context, statement string, params ...string) (rows [][]string, err error) {
	statement = strings.NewReplacer("{tasks}", postgresTable, "{now}", "(extract(epoch FROM statement_timestamp()) * 1000)::bigint").Replace(statement)
	sent := make([][]byte, len(params))
	for i, param := range params {
		sent[i] = append([]byte{}, strings.ToValidUTF8(param, "\uFFFD")...) // nil would be NULL
	}
	result := cn.pg.ExecParams(ctx, statement, sent, nil, nil, nil).Read()
	for _, found := range result.Rows {
		values := make([]string, len(found))
		for i, value := range found {
			values[i] = string(value)
		}
		rows = append(rows, values)
	}
	cn.failed = result.Err != nil
	return rows, result.Err
}

// stale is true after any error: the server may have restarted, or the table been dropped.
func (cn *postgresConn) stale() bool { return cn.failed }

func (cn *postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), limits.DatabaseStopWait)
	defer cancel()
	_ = cn.pg.Close(ctx) // every write has been committed
}
