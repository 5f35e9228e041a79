package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// buildOutside builds the Go files in source as a module of their own, which
// cannot import our internal packages. The executable is alone in its folder.
func buildOutside(t *testing.T, source, name string) string {
	t.Helper()
	version := regexp.MustCompile(`(?m)^go .*`).FindString(testkit.ReadFile(t, filepath.Join(testkit.Root(), "go.mod")))
	work := filepath.Join(source, "go.work")
	testkit.Must(t, os.WriteFile(filepath.Join(source, "go.mod"), fmt.Appendf(nil, "module example.com/%s\n%s\n", name, version), 0o644))
	testkit.Must(t, os.WriteFile(work, fmt.Appendf(nil, "%s\nuse .\nuse %q\n", version, testkit.Root()), 0o644))
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	program := filepath.Join(t.TempDir(), name)
	cmd := exec.Command("go", "build", "-o", program)
	cmd.Dir, cmd.Env = source, append(os.Environ(), "GOWORK="+work)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func TestTheGoProgramInTheDocs(t *testing.T) {
	t.Parallel()
	page := readPage(t, filepath.Join(testkit.Root(), "docs", "go.md"))
	block := func(language string) string {
		_, text, found := strings.Cut(page, "```"+language+"\n")
		if !found {
			t.Fatalf("docs/go.md has no %s block", language)
		}
		text, _, _ = strings.Cut(text, "```")
		return text
	}
	source := filepath.Dir(testkit.WriteFile(t, "main.go", block("go")))
	testkit.Must(t, os.WriteFile(filepath.Join(source, "trips.star"), []byte(block("starlark")), 0o644))
	program := buildOutside(t, source, "trips")

	c := connectGoClient(t, &sdk.CommandTransport{Command: exec.Command(program)}, "")
	c.has(`"name":"tour"`, `"name":"distance"`, `"description":"a city"`, `"required":["from","to"]`)(c.ListTools(c.ctx, nil))
	c.has(`"text":"1103 km"`)(c.call("tour", `{"cities":["Paris","Rome"]}`))
	c.has(`"text":"2004`)(c.call("distance", `{"from":"Oslo","to":"Rome"}`))
	c.has(`"isError":true`, `there is no city \"Ys\"`)(c.call("distance", `{"from":"Ys","to":"Rome"}`))
	c.has(`"isError":true`, `trips.star:7:`, `geo.distance: there is no city`)(c.call("tour", `{"cities":["Ys","Rome"]}`))
	replay(t, filepath.Dir(program), block("shell"))
}

func TestAProgramThatEmbedsUs(t *testing.T) {
	t.Parallel()
	source := t.TempDir()
	testkit.Must(t, os.CopyFS(source, os.DirFS(filepath.Join(testkit.Root(), "testdata", "embed"))))
	program := buildOutside(t, source, "embed")
	command := func(mode string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "EMBED_MODE="+mode)
		return cmd
	}
	serve := func(t *testing.T, args ...string) *testkit.Session {
		s := testkit.Start(t, command("", args...))
		t.Cleanup(s.Stop)
		return s
	}
	run := func(t *testing.T, succeeds bool, mode string, args ...string) string {
		t.Helper()
		out, err := command(mode, args...).CombinedOutput()
		if (err == nil) != succeeds {
			t.Errorf("%q: %v\n%s", args, err, out)
		}
		return string(out)
	}

	t.Run("its bundle has the built-in files, and keeps others outside the host's folder", func(t *testing.T) {
		p := &project{t: t, program: program, dir: filepath.Dir(program), home: t.TempDir()}
		p.write(map[string]string{"note.txt": "packed"})
		p.run(true, "bundle", "--out", "out.mcpb", "--include", "note.txt")
		s := testkit.Start(t, p.command(p.install(), nil))
		defer s.Stop()
		wantToolText(t, s.Call("note", `{}`), "packed")
		testkit.Contains(t, s.Request("tools/list", "").Line, "listPets")
	})

	t.Run("scripts call Go and need no files", func(t *testing.T) {
		testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(program), "note.txt"), []byte("beside"), 0o644))
		s := serve(t)
		for _, call := range []struct{ tool, arguments, want string }{
			{"in_starlark", `{"x":20}`, "42"},
			{"in_lua", `{"x":3}`, "30"},
			{"note", `{}`, "beside"},
		} {
			if got := s.Call(call.tool, call.arguments); got.IsError || got.Text != call.want {
				t.Errorf("%s: got %s, want %s", call.tool, got.JSON, call.want)
			}
		}
		testkit.Contains(t, s.Request("resources/read", `{"uri":"ui://mcpscript/tools/shown"}`).Line, "<p>Built in</p>")
		testkit.Contains(t, s.Call("caught", `{}`).Text, "caught ", "it went wrong")
		testkit.Contains(t, s.Call("wrong_argument", `{}`).Text, "tools.star:11:", "native.add: x: ")
	})

	t.Run("schemas come from structs", func(t *testing.T) {
		s := serve(t)
		testkit.Contains(t, string(s.Request("tools/list", "").Result), `"outputSchema":{"type":"object","properties":{"points":`,
			`"x":{"type":"integer","description":"across"},"y":{"type":"integer","default":7}`)
		testkit.Contains(t, s.Call("reverse", `{"points":[{"x":1},{"x":2,"y":3}]}`).JSON,
			`"structuredContent":{"points":[{"x":2,"y":3},{"x":1,"y":7}]}`)
		testkit.Contains(t, s.Call("reverse", `{"points":[{"x":1},{"x":"far"}]}`).Text, "points[1].x")
	})

	t.Run("Go code is contained", func(t *testing.T) {
		s := serve(t, "serve", "--timeout", "2s")
		for _, how := range []string{"panic", "error", "wait", "exit", "spin"} {
			if got := s.Call("misbehave", fmt.Sprintf(`{"How":%q}`, how)); !got.IsError {
				t.Errorf("%s: got %s", how, got.JSON)
			}
			if how == "wait" {
				s.AwaitStderr("the context ended")
			}
			testkit.Eventually(t, "an answer after "+how, func() bool { return s.Call("misbehave", `{"How":"print"}`).Text == "done" })
		}
		s.AwaitStderr("panic: on purpose")
		s.AwaitStderr("stray output")
	})

	t.Run("the commands know the module", func(t *testing.T) {
		testkit.Contains(t, run(t, true, "", "doc", "native.add"), "native.add(x, y=7) -> int", "x (int): across")
		testkit.Contains(t, run(t, true, "", "doc", "--stubs", "lua"), "function native.add(")
		testkit.Contains(t, run(t, true, "", "doc", "--stubs", "star"), "\nnative: _native\n", "def misbehave(")
		testkit.Contains(t, run(t, true, "", "check"), "9 tools")
		for name, text := range map[string]string{"a.star": "def f():\n    native.ad(1)\n", "a.lua": "local function f() native.ad(1) end"} {
			testkit.Contains(t, run(t, false, "", "check", testkit.WriteFile(t, name, text)), "did you mean", "add")
		}
	})

	t.Run("wrong declarations are refused", func(t *testing.T) {
		testkit.Contains(t, run(t, false, "faults", "list"), `the tool "reverse" is declared twice; the first is at main.go:`,
			"the module http: mcpscript has a module of that name", "the field C: scripts have nothing like the type chan int")
		testkit.Contains(t, run(t, false, "script's name", "list"), `"in_lua"`, "more.lua:", "main.go:")
	})

	t.Run("importing starts and changes nothing", func(t *testing.T) {
		cmd := command("import", "serve", "tools.star")
		cmd.Env = []string{"EMBED_MODE=import", "GOMAXPROCS=3", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}
		stdin, err := cmd.StdinPipe()
		testkit.Must(t, err)
		stdout, err := cmd.StdoutPipe()
		testkit.Must(t, err)
		testkit.Must(t, cmd.Start())
		report, _ := bufio.NewReader(stdout).ReadString('\n')
		if want := "goroutines 1 threads 3 gc 100 memory limit false flags 0 variables 3\n"; report != want {
			t.Errorf("got %q, want %q", report, want)
		}
		processes, _ := filepath.Glob("/proc/[0-9]*/status") // Linux, where our own command starts its worker early
		for _, path := range processes {
			if status, _ := os.ReadFile(path); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", cmd.Process.Pid)) {
				t.Errorf("it has started a process:\n%s", status)
			}
		}
		testkit.Must(t, stdin.Close())
		testkit.Must(t, cmd.Wait())
	})
}
