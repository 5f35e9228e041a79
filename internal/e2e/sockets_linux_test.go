package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// Hosts built on Node pass sockets. The client here reads nothing until it has
// sent more than a socket holds, so the server must read while its writing is stuck.
func TestServingOnASocketThatIsLeftBlocking(t *testing.T) {
	t.Parallel()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	testkit.Must(t, err)
	ours, theirs := os.NewFile(uintptr(ends[0]), "ours"), os.NewFile(uintptr(ends[1]), "theirs")
	defer func() { _, _ = ours.Close(), theirs.Close() }()
	cmd := serveEverything(t, "everything.star")
	cmd.Stdin, cmd.Stdout = theirs, theirs
	testkit.Must(t, cmd.Start())
	defer func() { _ = cmd.Process.Kill() }()

	var ids []string
	for i, size := range []int{1, 3_000_000, 1, 70_000, 3_000_000, 1} {
		ids = append(ids, fmt.Sprintf(`"%d%s"`, i, strings.Repeat("x", size)))
		_, err := io.WriteString(ours, `{"jsonrpc":"2.0","id":`+ids[i]+`,"method":"ping"}`+"\n")
		testkit.Must(t, err)
	}
	answers := bufio.NewReader(ours)
	for _, id := range ids {
		if got, err := answers.ReadString('\n'); got != `{"jsonrpc":"2.0","id":`+id+`,"result":{}}`+"\n" {
			t.Fatalf("for the id %.10s: %v, and %d bytes: %.80s", id, err, len(got), got)
		}
	}
	if flags, err := unix.FcntlInt(uintptr(ends[1]), unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK != 0 {
		t.Errorf("the socket, which others may share, was left non-blocking: %#x, %v", flags, err)
	}
	testkit.Must(t, syscall.Shutdown(ends[0], syscall.SHUT_WR))
	testkit.Must(t, cmd.Wait())
}
