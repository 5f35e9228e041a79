package testkit

import (
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// MariaDB returns the URL of a new, empty database, which is dropped when the
// test ends. It is on the server that MCPSCRIPT_TEST_MARIADB names; without
// that, MariaDB calls Missing.
func MariaDB(t testing.TB) string {
	t.Helper()
	server := os.Getenv("MCPSCRIPT_TEST_MARIADB")
	if server == "" {
		Missing(t, "MariaDB: export MCPSCRIPT_TEST_MARIADB=$(.ci/mariadb start)")
	}
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal("MCPSCRIPT_TEST_MARIADB is not a URL")
	}
	name := "test_" + strings.ToLower(rand.Text())
	MariaDBValue(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { MariaDBValue(t, server, "DROP DATABASE "+name) })
	u.Path = "/" + name
	return u.String()
}

// MariaDBClient returns the command that runs statements in MariaDB's own
// client. It prints rows with nothing around them.
func MariaDBClient(t testing.TB, database, statements string) *exec.Cmd {
	t.Helper()
	u, err := url.Parse(database)
	Must(t, err)
	password, _ := u.User.Password()
	cmd := exec.Command(Program(t, "mariadb"), "--no-defaults", "--protocol=tcp", "--default-character-set=utf8mb4", "--batch", "--raw",
		"--skip-column-names", "--host", u.Hostname(), "--port", u.Port(), "--user", u.User.Username(), "--database", u.Path[1:])
	cmd.Env, cmd.Stdin = append(os.Environ(), "MYSQL_PWD="+password), strings.NewReader(statements)
	return cmd
}

// MariaDBValue runs statements on a connection of its own, and returns their rows as text.
func MariaDBValue(t testing.TB, database, statements string) string {
	t.Helper()
	out, err := MariaDBClient(t, database, statements).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", statements, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}
