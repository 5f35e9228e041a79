package worker

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// version is a script whose tools answer with v.
func version(v string) string {
	return fmt.Sprintf(`
def version(): return %[1]q
def later():
    mcp.elicit("Go on?", {"type": "object", "properties": {}})
    return %[1]q
mcp.tool(version)
mcp.tool(later)
`, v)
}

func watching(t *testing.T, scripts files) *server {
	t.Parallel()
	return serve(t, Options{Watch: true}, scripts)
}

func (s *server) awaitVersion(want string) {
	s.t.Helper()
	testkit.Eventually(s.t, "version "+want, func() bool { return s.start("version", "").text() == want })
}

func (s *server) park() *pending {
	s.t.Helper()
	call := s.start("later", "")
	receive(s.t, call.asked)
	call.Park()
	return call
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	testkit.Symlink(t, target, name+"~")
	testkit.Must(t, os.Rename(name+"~", name))
}

func TestWaysToSave(t *testing.T) {
	for name, save := range map[string]func(s *server, path string){
		"in place": func(s *server, _ string) { s.save("a.star", version("2")) },
		"rename over": func(s *server, path string) {
			s.save("a.star.tmp", version("2"))
			testkit.Must(s.t, os.Rename(path+".tmp", path))
		},
		"rename away, slowly": func(s *server, path string) {
			testkit.Must(s.t, os.Rename(path, path+"~"))
			testkit.Eventually(s.t, "its tools to go", func() bool { return len(s.Catalog().Tools) == 0 })
			s.save("a.star", version("2"))
		},
		"truncate, slowly": func(s *server, _ string) {
			s.save("a.star", "")
			s.awaitLog("a.star: the file has become empty")
			s.expect("version", "1")
			s.save("a.star", version("2"))
		},
		"same size and time": func(s *server, path string) {
			info, err := os.Stat(path)
			testkit.Must(s.t, err)
			s.save("a.star", version("2"))
			testkit.Must(s.t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		},
		"replace the folder": func(s *server, _ string) {
			testkit.Must(s.t, os.RemoveAll(s.dir))
			s.save("a.star", version("2"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := watching(t, files{"a.star": version("1")})
			save(s, s.path("a.star"))
			s.awaitVersion("2")
		})
	}
}

func TestSymlinks(t *testing.T) {
	s := watching(t, files{"a.star": version("1"), "x/real.star": version("2"), "y/real.star": version("4")})
	symlink(t, s.path("x/real.star"), s.path("a.star"))
	s.awaitVersion("2")
	s.save("x/real.star", version("3"))
	s.awaitVersion("3")
	symlink(t, s.path("y/real.star"), s.path("a.star"))
	s.awaitVersion("4")
}

const fromLibrary = "load('lib/v.star', 'v')\ndef version(): return v\nmcp.tool(version)\n"

func TestLibrariesAreWatchedEvenWhenMissingOrHanging(t *testing.T) {
	s := watching(t, files{"a.star": version("1")})
	s.save("a.star", fromLibrary)
	s.awaitLog("reload failed")
	s.save("lib/v.star", "v = '2'")
	s.awaitVersion("2")
	s.save("lib/v.star", "load('deep.star', 'w')\nv = w")
	s.save("lib/deep.star", "print('hanging')\nw = max(range(1 << 40))")
	s.awaitLog("hanging")
	s.expect("version", "2")
	s.save("lib/deep.star", "w = '3'")
	s.awaitVersion("3")
	s.until("the hung load to end", func() bool { return len(s.workers) == 1 })
}

func TestAReloadAnnouncesTheListsThatTheServerHas(t *testing.T) {
	s := watching(t, files{"a.star": version("1")})
	expect := func(after string, lists ...string) {
		t.Helper()
		for _, want := range lists {
			if got := receive(t, s.changes); got != want {
				t.Fatalf("after %s: got %s, want %s", after, got, want)
			}
		}
	}
	s.save("a.star", version("2"))
	expect("a change to a body", "tools")
	s.save("b.star", "def hello(): return 'hi'\nmcp.prompt(hello)")
	expect("the first prompt", "tools", "prompts")
	testkit.Must(t, os.Remove(s.path("b.star")))
	expect("removing the last prompt", "tools", "prompts")
	s.save("c.star", "mcp.resource('note://a', 'text')")
	expect("the first resource", "tools", "resources")
}

func TestAParkedCallFinishesOnTheOldCode(t *testing.T) {
	s := watching(t, files{"a.star": version("1")})
	old := s.park()
	s.save("a.star", version("2"))
	s.awaitVersion("2")
	old.Answer(accept)
	old.succeeds("1")
	s.until("the old worker to end", func() bool { return len(s.workers) == 1 })
}

func TestAReloadWaitsWhileTooManyOldWorkersHaveCalls(t *testing.T) {
	t.Parallel()
	s := serve(t, Options{Watch: true, MaxMemory: 4 << 30}, files{"a.star": version("1")})
	var calls []*pending
	for range limits.OldWorkers {
		calls = append(calls, s.park())
		before := s.worker()
		s.reload()
		s.until("a reload", func() bool { return s.current != before })
	}
	s.save("a.star", version("2"))
	s.awaitLog("the reload waits")
	testkit.Contains(t, s.log.String(), `calls or tasks: tool "`)
	s.expect("version", "1")
	for _, call := range calls {
		call.Answer(accept)
		call.succeeds("1")
		s.awaitVersion("2")
	}
}

func TestACrashAfterABrokenSaveRestartsTheLastGoodVersion(t *testing.T) {
	s := watching(t, files{"a.star": fromLibrary, "lib/v.star": "v = '1'"})
	s.save("lib/v.star", "v = = 2")
	s.awaitLog("v.star:1:5")
	w := s.worker()
	w.process.Kill()
	s.awaitLog("restarted")
	s.expect("version", "1")
	s.save("lib/v.star", "v = '2'")
	s.awaitVersion("2")
}

func TestReloadUnderLoadLosesNoCall(t *testing.T) {
	s := watching(t, files{"a.star": version("0")})
	var stop atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop.Store(true)
	for range 8 {
		clients.Go(func() {
			for last := 0; !stop.Load(); {
				text := s.start("version", "").text()
				now, err := strconv.Atoi(text)
				if err != nil || now < last {
					t.Errorf("got %q after version %d", text, last)
					return
				}
				last = now
			}
		})
	}
	for v := 1; v <= 4; v++ {
		s.save("a.star", version(strconv.Itoa(v)))
		s.awaitVersion(strconv.Itoa(v))
	}
	if strings.Contains(s.log.String(), "the worker") {
		t.Errorf("a reload was reported as a death:\n%s", s.log)
	}
}

func TestWhatIsNotServedIsNotWatched(t *testing.T) {
	s := serve(t, Options{}, files{"a.star": version("1"), "a_test.star": "", "_b.star": "", ".a.star": "", "notes.txt": ""})
	if got := scriptsIn([]string{s.dir, s.path("a.star")}); len(got) != 1 || got[0] != s.path("a.star") {
		t.Errorf("got %v", got)
	}
}
