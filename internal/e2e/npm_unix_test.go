//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestTheNpmPackages(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "npm")
	tarballs, dir, cache := t.TempDir(), t.TempDir(), t.TempDir()
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(name, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_cache="+cache)
		return cmd
	}
	run := func(name string, args ...string) {
		if out, err := command(name, args...).CombinedOutput(); err != nil {
			t.Fatalf("%s %q: %v\n%s", name, args, err, out)
		}
	}
	run("node", filepath.Join(testkit.Root(), "npm", "pack.mjs"), tarballs, "1.2.3", runtime.GOOS, runtime.GOARCH, testkit.Binary(t))
	packed, _ := filepath.Glob(filepath.Join(tarballs, "*"))
	saveScript(t, filepath.Join(dir, "package.json"), "{}")
	run("npm", append([]string{"install", "--ignore-scripts", "--no-audit"}, packed...)...)
	saveScript(t, filepath.Join(dir, "tools.star"), "mcp.tool(lambda: mcp.args[0], name='word')")
	launcher := filepath.Join(dir, "node_modules", ".bin", "mcpscript")
	serve := func(t *testing.T, start ...string) *testkit.Session {
		s := testkit.Start(t, command(start[0], append(start[1:], "serve", "tools.star", "--", `a "b" $c`)...))
		t.Cleanup(s.Stop)
		wantToolText(t, s.Call("word", "{}"), `a "b" $c`)
		return s
	}
	if code := serve(t, "npx", "mcpscript").Close(); code != 0 {
		t.Errorf("npx ended with %d", code)
	}

	older := testkit.WriteFile(t, "older.cjs", "delete process.execve")
	for name, start := range map[string][]string{"as it is": {launcher}, "on a Node with no execve": {"node", "--require", older, launcher}} {
		t.Run(name, func(t *testing.T) {
			for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
				s := serve(t, start...)
				testkit.Must(t, s.Cmd.Process.Signal(signal))
				// Its stdin is open, so only the signal can have ended the server.
				if state, err := s.Cmd.Process.Wait(); err != nil || !state.Success() || s.Stderr() != "" {
					t.Errorf("after %v: %v, %v\n%s", signal, state, err, s.Stderr())
				}
			}
			wrong := command(start[0], append(start[1:], "serve")...)
			if out, _ := wrong.CombinedOutput(); wrong.ProcessState.ExitCode() != 2 || !strings.HasPrefix(string(out), "mcpscript: name a script") {
				t.Errorf("%v\n%s", wrong.ProcessState, out)
			}
		})
	}

	cached := filepath.Join(cache, "_npx", "node_modules")
	testkit.Must(t, os.MkdirAll(filepath.Dir(cached), 0o755))
	testkit.Must(t, os.Rename(filepath.Join(dir, "node_modules"), cached))
	launcher = filepath.Join(cached, ".bin", "mcpscript")
	out, _ := command(launcher, "install", "tools.star", "--host", "cursor", "--config", "mcp.json", "--dry-run").CombinedOutput()
	testkit.Contains(t, string(out), "npx's cache, which npm may clear")

	testkit.Must(t, os.RemoveAll(filepath.Join(cached, "@mcpscript")))
	out, _ = command(launcher).CombinedOutput()
	testkit.Contains(t, string(out), "is not installed", "@1.2.3")
}
