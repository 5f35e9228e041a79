package grant

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAGrantOfEverythingStopsAtProcessesAndPipes(t *testing.T) {
	root := tree(t, "plain", "sneaky -> /proc/self/environ")
	testkit.Must(t, syscall.Mkfifo(filepath.Join(root, "fifo"), 0o666))
	plain, err := os.Open(filepath.Join(root, "plain"))
	testkit.Must(t, err)
	defer func() { _ = plain.Close() }()
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"/"}})

	own := fmt.Sprintf("/proc/%d/", os.Getpid())
	names := []string{
		"fifo", "sneaky", "/dev/stdout", "/dev/stdin", "/dev/fd/1", fmt.Sprintf("/dev/fd/%d", plain.Fd()), "/dev/zero",
		own + "fd/1", own + "environ", own + "mem", own + "cmdline", "/proc/thread-self/environ", "/proc/self/root" + own + "environ",
	}
	allRefused(t, reads(s), names...)
	allRefused(t, map[string]func(string) error{"open": opener(s, os.O_WRONLY), "path": writes(s)["path"]}, append(names, own+"comm")...)
	for _, name := range []string{"/proc/meminfo", "/proc/self/status", "/proc/mounts"} {
		if text, err := readAll(s, name); text == "" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRedirectedStdoutIsOutOfReach(t *testing.T) {
	root := tree(t, "out.jsonl", "data/spare")
	testkit.Must(t, os.Link(filepath.Join(root, "out.jsonl"), filepath.Join(root, "hard")))
	out, err := os.Open(filepath.Join(root, "out.jsonl"))
	testkit.Must(t, err)
	defer func() { _ = out.Close() }()
	stdout := os.Stdout
	os.Stdout = out
	GuardStreams(Streams())
	defer GuardStreams(nil)
	os.Stdout = stdout

	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"."}})
	allRefused(t, reads(s), "out.jsonl", "hard")
	allRefused(t, writes(s), "out.jsonl", "hard")
	allRefused(t, renames(s), "out.jsonl")
}
