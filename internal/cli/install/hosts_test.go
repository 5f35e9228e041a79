package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func host(t testing.TB, name string) Host {
	t.Helper()
	for _, h := range Hosts() {
		if h.Name == name {
			return h
		}
	}
	t.Fatalf("no host %s", name)
	return Host{}
}

func TestUserConfigOnEachSystem(t *testing.T) {
	const mac = "Library/Application Support/"
	want := map[string][3]string{
		"claude-desktop": {".config/Claude/claude_desktop_config.json", mac + "Claude/claude_desktop_config.json", "AppData/Roaming/Claude/claude_desktop_config.json"},
		"claude-code":    {".claude.json", ".claude.json", ".claude.json"},
		"cursor":         {".cursor/mcp.json", ".cursor/mcp.json", ".cursor/mcp.json"},
		"vscode":         {".config/Code/User/mcp.json", mac + "Code/User/mcp.json", "AppData/Roaming/Code/User/mcp.json"},
		"codex":          {".codex/config.toml", ".codex/config.toml", ".codex/config.toml"},
		"gemini":         {".gemini/settings.json", ".gemini/settings.json", ".gemini/settings.json"},
		"windsurf":       {".codeium/windsurf/mcp_config.json", ".codeium/windsurf/mcp_config.json", ".codeium/windsurf/mcp_config.json"},
		"zed":            {".config/zed/settings.json", ".config/zed/settings.json", "AppData/Roaming/Zed/settings.json"},
	}
	home := t.TempDir()
	for _, h := range Hosts() {
		for i, system := range []string{"linux", "darwin", "windows"} {
			got := h.user(machine{system, home, func(string) string { return "" }})
			if want := filepath.Join(home, want[h.Name][i]); got != want {
				t.Errorf("%s on %s: got %s, want %s", h.Name, system, got, want)
			}
		}
	}
}

func TestVariablesMoveConfigs(t *testing.T) {
	for _, c := range []struct{ host, system, variable, want string }{
		{"codex", "linux", "CODEX_HOME", "/moved/config.toml"},
		{"claude-code", "darwin", "CLAUDE_CONFIG_DIR", "/moved/.claude.json"},
		{"gemini", "linux", "GEMINI_CLI_HOME", "/moved/.gemini/settings.json"},
		{"zed", "linux", "XDG_CONFIG_HOME", "/moved/zed/settings.json"},
		{"zed", "darwin", "XDG_CONFIG_HOME", "/home/.config/zed/settings.json"},
		{"vscode", "windows", "APPDATA", "/moved/Code/User/mcp.json"},
	} {
		env := map[string]string{c.variable: "/moved"}
		got := host(t, c.host).user(machine{c.system, "/home", func(name string) string { return env[name] }})
		if filepath.ToSlash(got) != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.host, c.variable, got, c.want)
		}
	}
}

func TestStoreBuildOfClaudeDesktop(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "AppData/Local/Packages/Claude_abc123/LocalCache/Roaming/Claude")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	got := host(t, "claude-desktop").user(machine{"windows", home, func(string) string { return "" }})
	if filepath.Dir(got) != dir {
		t.Errorf("got %s, want a file in %s", got, dir)
	}
}

func TestProjectConfig(t *testing.T) {
	root := t.TempDir()
	if got, err := host(t, "vscode").ProjectConfig(root); err != nil || got != filepath.Join(root, ".vscode", "mcp.json") {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := host(t, "windsurf").ProjectConfig(root); err == nil || !strings.Contains(err.Error(), "--project") {
		t.Errorf("got %v", err)
	}
}

func TestDefaultName(t *testing.T) {
	for _, c := range []struct{ host, path, want string }{
		{"cursor", "/a/my_tools.star", "my_tools"},
		{"gemini", "/a/my_tools.star", "my-tools"},
		{"codex", "/a/My Tools (2).lua", "My-Tools-2"},
		{"codex", "/a/tools.v2", "tools-v2"},
		{"zed", "/a/道具.lua", "mcpscript"},
	} {
		if got := host(t, c.host).DefaultName(c.path); got != c.want {
			t.Errorf("%s for %s: got %s, want %s", c.path, c.host, got, c.want)
		}
	}
}
