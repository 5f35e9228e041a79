package spawn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRelay(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	const pages = "\ngoroutine 1 [running]:\nmain.f()\n\t/x.go:1\n"
	long := strings.Repeat("panic: ", 100_000) + "\n"
	for _, c := range []struct {
		from, shown string
		crash       Crash
	}{
		{"\x01panic: pretend\nfrom a library\n\x01no newline", "panic: pretend\nfrom a library\nno newline", Crash{}},
		{"\x01" + long, long, Crash{}},
		{"\x01last\npanic: oops\n" + pages, "last\n", Crash{Unknown, "panic: oops"}},
		{"SIGSEGV: segmentation violation\n" + pages, "", Crash{Unknown, "SIGSEGV: segmentation violation"}},
		{"runtime: sp=0x1\nfatal error: stack overflow\n" + pages, "", Crash{StackOverflow, "fatal error: stack overflow"}},
		{"fatal error: runtime: out of memory\n" + pages, "", Crash{OutOfMemory, "fatal error: runtime: out of memory"}},
	} {
		var shown strings.Builder
		if crash := relay(strings.NewReader(c.from), &shown); crash != c.crash || shown.String() != c.shown {
			t.Errorf("%.60q: got %+v and %.60q", c.from, crash, &shown)
		}
	}
}

func TestGOTRACEBACKShowsTheDump(t *testing.T) {
	t.Setenv("GOTRACEBACK", "all")
	const dump = "panic: oops\n\ngoroutine 1 [running]:\n"
	var shown strings.Builder
	if relay(strings.NewReader(dump), &shown); shown.String() != dump {
		t.Errorf("got %q", &shown)
	}
}

func TestAReplacedExecutableIsCopiedOut(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	name := filepath.Join(t.TempDir(), "mcpscript")
	must(os.WriteFile(name, []byte("old"), 0o700))
	self, err := hold(name)
	must(err)
	_, err = self.path()
	if must(err); self.copied != "" {
		t.Error("it was copied before it was replaced")
	}
	must(os.Rename(name, name+".old"))
	must(os.WriteFile(name, []byte("new"), 0o700))
	path, err := self.path()
	must(err)
	if text, err := os.ReadFile(path); string(text) != "old" {
		t.Errorf("got %q, %v", text, err)
	}
	self.Close()
	if _, err := os.Stat(path); err == nil {
		t.Error("the copy was left behind")
	}
}

func TestMemoryOfThisProcess(t *testing.T) {
	before := memoryOf(os.Getpid())
	held := strings.Repeat("x", 64<<20)
	if grown := memoryOf(os.Getpid()) - before; grown < int64(len(held)/2) || strings.Contains(held, "y") {
		t.Errorf("64 MiB more showed as %d bytes", grown)
	}
}
