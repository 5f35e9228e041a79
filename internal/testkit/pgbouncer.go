package testkit

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"testing"
)

// PgBouncer puts a pooler in front of a PostgreSQL database until the test ends,
// and returns the URL that goes through it. mode is "session" or "transaction".
func PgBouncer(t testing.TB, database, mode string, sessions int) string {
	t.Helper()
	program := Program(t, "pgbouncer")
	u, err := url.Parse(database)
	Must(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, free.Close())
	password, _ := u.User.Password()
	config := fmt.Sprintf(`[databases]
%s = host=%s port=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = %s
default_pool_size = %d
`, u.Path[1:], u.Hostname(), u.Port(), u.User.Username(), password, free.Addr().(*net.TCPAddr).Port, mode, sessions)
	if os.Getuid() == 0 { // it refuses to run as root
		config += "user = nobody\n"
	}
	pooler := Start(t, exec.Command(program, WriteFile(t, "pgbouncer.ini", config)))
	t.Cleanup(pooler.Stop)
	pooler.AwaitStderr("process up")
	u.Host = free.Addr().String()
	return u.String()
}
