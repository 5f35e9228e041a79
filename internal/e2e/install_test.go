package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A host starts the entry in another folder, with only the entry's variables.
func TestInstalledEntryServes(t *testing.T) {
	project := filepath.Join(t.TempDir(), "my café")
	const script = `
def show():
    return [fs.read(mcp.args[0]), env.get("WORD")]

mcp.tool(show)
`
	const word = "a \"b\" \\ \n c"
	note := filepath.Join(project, "data", "note")
	for path, text := range map[string]string{note: "hello", filepath.Join(project, "src", "tools.star"): script} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	install := exec.Command(testkit.Binary(t), "install", "src", "--host", "claude-code", "--project",
		"--allow-read", "data", "--allow-env", "WORD", "--env", "WORD="+word, "--", note)
	install.Dir = project
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	data, _ := os.ReadFile(filepath.Join(project, ".mcp.json"))
	if err := json.Unmarshal(data, &config); err != nil {
		t.Fatal(err)
	}
	entry := config.MCPServers["src"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Dir, server.Env = t.TempDir(), []string{"WORD=" + entry.Env["WORD"]}
	session := testkit.Start(t, server)
	defer session.Stop()
	want, _ := json.Marshal([]string{"hello", word})
	if got := session.Call("show", "").Text; got != string(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
