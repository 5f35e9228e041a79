package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const hostScript = `
WORD = mcp.setting("WORD")
mcp.allow(env=["PATH", "NO_PROXY"])

class Person(TypedDict):
    name: str

@mcp.tool(read_only=True)
def greet(who: Person) -> str:
    """Greets."""
    passed = [name for name in ["PATH", "NO_PROXY"] if "of-the-shell" in (env.get(name) or "")]
    return "<%s %s, %s, with %s>" % (WORD, who["name"], fs.read(mcp.args[0].split("=")[1]), " ".join(passed))

mcp.tool(lambda: 1, name="loose", description="x" * 5000, input_schema={
    "type": "object", "properties": {"any": True, "pair": {"type": "array", "items": [{"type": "string"}]}},
}, output_schema={"type": "object", "properties": {"code": {"type": "string", "pattern": "(?i)^a\\-$"}}})
`

// offline returns a command in a network namespace that has nothing but loopback.
// Every process that it starts ends with it.
func offline(ctx context.Context, words ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "unshare", append([]string{
		"--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", `ip link set lo up && exec "$@"`, "sh",
	}, words...)...)
}

// Each host starts with an empty home, and talks to a stand-in model.
func TestRealHostsRunWhatInstallWrote(t *testing.T) {
	node, dir := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "hosts")
	testkit.Program(t, "ip")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/hosts")
	}
	devices, err := offline(t.Context(), "cat", "/proc/self/net/dev").CombinedOutput()
	if err != nil || bytes.Count(devices, []byte(":")) != 1 {
		t.Skipf("this test needs a network namespace with nothing but loopback: %v\n%s", err, devices)
	}
	for _, c := range []struct{ host, variable string }{{"claude-code", ""}, {"codex", ""}, {"gemini", "GEMINI_CLI_HOME"}} {
		t.Run(c.host, func(t *testing.T) {
			script := testkit.WriteFile(t, "my tools.star", hostScript)
			testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(script), "note"), []byte("a note"), 0o644))
			env := []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH") + ":/of-the-shell", "NO_PROXY=of-the-shell"}
			if c.variable != "" {
				env = append(env, c.variable+"="+t.TempDir())
			}
			add := exec.Command(testkit.Binary(t), "install", "my tools.star", "--host", c.host,
				"--allow-read", ".", "--env", "WORD=héllo", "--", "--file=./note")
			add.Dir, add.Env = filepath.Dir(script), env
			if out, err := add.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}

			ctx, cancel := context.WithTimeout(t.Context(), 2*testkit.Patience)
			defer cancel()
			var log bytes.Buffer
			run := offline(ctx, node, filepath.Join(dir, "drive.mjs"), c.host, "my-tools", "greet", `{"who":{"name":"Ada"}}`)
			run.Dir, run.Env, run.Stderr = t.TempDir(), env, &log
			out, err := run.Output()
			var seen struct {
				Tools  []offeredTool
				Result any
			}
			if err != nil || json.Unmarshal(out, &seen) != nil {
				t.Fatalf("%v\n%s", err, &log)
			}

			host := install.Hosts()[slices.IndexFunc(install.Hosts(), func(h install.Host) bool { return h.Name == c.host })]
			passed := slices.DeleteFunc([]string{"PATH", "NO_PROXY"}, func(name string) bool { return !host.PassesOn(name) })
			if want := "<héllo Ada, a note, with " + strings.Join(passed, " ") + ">"; !strings.Contains(fmt.Sprint(seen.Result), want) {
				t.Errorf("the model got %v, want %s\n%s", seen.Result, want, &log)
			}
			loose := slices.IndexFunc(seen.Tools, func(tool offeredTool) bool { return strings.HasSuffix(tool.Name, "loose") })
			if loose < 0 {
				t.Fatalf("the host dropped a tool\n%s", &log)
			}
			if got := strings.Count(seen.Tools[loose].Description, "xxxx") * 4; c.host == "claude-code" && got != 4096 {
				t.Errorf("the host kept %d characters of a description, so check's warning is out of date", got)
			}
		})
	}
}

type offeredTool struct{ Name, Description string }
