package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// authorRuns runs mcpscript in dir, and returns its stdout.
func authorRuns(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(testkit.Binary(t), args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("mcpscript %v: %v\n%s%s", args, err, out, &stderr)
	}
	return string(out)
}

func authorWrites(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Every example in the guide loads, and its tests pass on its first servers.
func TestExamplesInTheGuide(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	guide := authorRuns(t, dir, "doc")
	for fence, ext := range map[string]string{"python": ".star", "lua": ".lua"} {
		for i, block := range regexp.MustCompile("(?s)```"+fence+"\n(.*?)```").FindAllStringSubmatch(guide, -1) {
			if strings.Contains(block[1], "test.call(") {
				authorWrites(t, dir, "example0_test"+ext, block[1])
				continue
			}
			name := fmt.Sprint("example", i, ext)
			authorWrites(t, dir, name, block[1])
			authorRuns(t, dir, "check", name)
		}
	}
	if out := authorRuns(t, dir, "test"); !strings.Contains(out, "2 passed") {
		t.Error(out)
	}
}

// Real language servers accept the starter and right calls, and find wrong ones.
func TestEditorsReadTheStubs(t *testing.T) {
	for _, c := range []struct {
		program, ext, source string
		args                 []string
	}{
		{"lua-language-server", "lua", `mcp.tol(print)
fs.read()
local r = http.get("https://example.com", { query = { q = "x" }, timeout = 3 })
print(r.text:upper(), r.json(), r:json(), env.get("A", "b"), mcp.args[1], math.floor(1.5))
print(json.encode({}, 2), json.encode({}, { indent = 2 }), mcp.progress(1, 10, { message = "x" }))
`, []string{"--check", ".", "--checklevel=Warning", "--logpath", t.TempDir(), "--metapath", t.TempDir()}},
		{"pyright", "star", `mcp.tol(print)
fs.read()
def f(kind: Literal["a", "b"]):
    r = http.get("https://example.com", query={"q": kind}, timeout=3)
    value, err = catch(r.json)
    fail(r.text.upper(), value, err, env.get("A", default="b"), mcp.args[0], fs.glob("*")[0])
class Line(BaseModel):
    qty: int = Field(1, ge=1)
class Receipt(TypedDict):
    total: NotRequired[Annotated[float, "in euros"]]
@mcp.tool
def order(line: Line) -> Receipt:
    return {"total": line.qty + Line(qty=2).model_dump()["qty"]}
@mcp.resource("notes://{name}")
@mcp.prompt(title="Note")
def note(name: str):
    return name + str(order(Line()).get("total"))
mcp.tool(note, name="note")
`, []string{"tools.star", "tools_test.star", "use.star", "__builtins__.pyi"}},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(testkit.Program(t, c.program), c.args...)
			cmd.Dir = t.TempDir()
			authorRuns(t, cmd.Dir, "init", "tools."+c.ext)
			authorWrites(t, cmd.Dir, "use."+c.ext, c.source)
			out, _ := cmd.CombinedOutput() // it fails, having found faults
			places := regexp.MustCompile(`[\w.]+\.(lua|star|pyi):\d+`).FindAllString(regexp.MustCompile("\x1b.*?m").ReplaceAllString(string(out), ""), -1)
			slices.Sort(places)
			places = slices.Compact(places) // the Lua server sometimes prints its findings twice
			if want := []string{"use." + c.ext + ":1", "use." + c.ext + ":2"}; !slices.Equal(places, want) {
				t.Errorf("faults at %v, want %v\n%s", places, want, out)
			}
		})
	}
}
