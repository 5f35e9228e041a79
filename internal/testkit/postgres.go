package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres returns the URL of a new, empty database, which is dropped when the
// test ends. It is on the server that MCPSCRIPT_TEST_POSTGRES names; without
// that, Postgres calls Missing.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("MCPSCRIPT_TEST_POSTGRES")
	if server == "" {
		Missing(t, "PostgreSQL: export MCPSCRIPT_TEST_POSTGRES=$(.ci/postgres start)")
	}
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal("MCPSCRIPT_TEST_POSTGRES is not a URL")
	}
	name := "test_" + strings.ToLower(rand.Text())
	PostgresValue(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { PostgresValue(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}

// PostgresValue runs statements on a connection of its own. It returns the
// first value that the last one gives, or "".
func PostgresValue(t testing.TB, database, statements string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, database)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	results, err := conn.Exec(ctx, statements).ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", statements, err)
	}
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}
