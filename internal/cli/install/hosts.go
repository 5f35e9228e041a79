package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// A Host is a program that starts the MCP servers named in its config.
type Host struct {
	Name  string // the value of --host
	Title string

	user    func(machine) string // the user's config
	project string               // a project's config, from its root; "" if the host has none
	key     string               // the top-level key that holds the servers
	toml    bool                 // else JSON, with or without comments
	typed   bool                 // an entry needs "type": "stdio"

	noUnderscore bool   // in a server's name
	expands      string // what starts a variable that the host replaces in a value
	passes       string // of the shell's variables, the server gets "PATH", or "*" for all
}

// Hosts lists every host that mcpscript can be installed in.
func Hosts() []Host {
	return []Host{
		{Name: "claude-desktop", Title: "Claude Desktop", key: "mcpServers",
			user: func(m machine) string { return filepath.Join(m.claudeDesktopDir(), "claude_desktop_config.json") }},
		{Name: "claude-code", Title: "Claude Code", key: "mcpServers", project: ".mcp.json", typed: true, expands: "${", passes: "*",
			user: func(m machine) string { return filepath.Join(m.dir("CLAUDE_CONFIG_DIR"), ".claude.json") }},
		{Name: "cursor", Title: "Cursor", key: "mcpServers", project: ".cursor/mcp.json", expands: "${",
			user: func(m machine) string { return filepath.Join(m.home, ".cursor", "mcp.json") }},
		{Name: "vscode", Title: "VS Code", key: "servers", project: ".vscode/mcp.json", typed: true, expands: "${",
			user: func(m machine) string { return filepath.Join(m.configDir(), "Code", "User", "mcp.json") }},
		{Name: "codex", Title: "Codex", key: "mcp_servers", project: ".codex/config.toml", toml: true, passes: "PATH",
			user: func(m machine) string { return filepath.Join(m.dir("CODEX_HOME", ".codex"), "config.toml") }},
		{Name: "gemini", Title: "Gemini CLI", key: "mcpServers", project: ".gemini/settings.json", noUnderscore: true, expands: "$", passes: "*",
			user: func(m machine) string { return filepath.Join(m.dir("GEMINI_CLI_HOME"), ".gemini", "settings.json") }},
		{Name: "windsurf", Title: "Windsurf", key: "mcpServers", expands: "${",
			user: func(m machine) string { return filepath.Join(m.home, ".codeium", "windsurf", "mcp_config.json") }},
		{Name: "zed", Title: "Zed", key: "context_servers", project: ".zed/settings.json",
			user: func(m machine) string { return filepath.Join(m.zedDir(), "settings.json") }},
	}
}

// PassesOn reports whether the host is known to give a server that variable of the user's shell.
func (h Host) PassesOn(variable string) bool { return h.passes == "*" || h.passes == variable }

// UserConfig returns the file that holds the current user's servers.
func (h Host) UserConfig() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find %s's config: %w; name the file with --config", h.Title, err)
	}
	return h.user(machine{os: runtime.GOOS, home: home, getenv: os.Getenv}), nil
}

// ProjectConfig returns the file that holds the servers of the project at root.
func (h Host) ProjectConfig(root string) (string, error) {
	if h.project == "" {
		return "", fmt.Errorf("%s has no config for a project; leave out --project", h.Title)
	}
	return samepath.Abs(filepath.Join(root, filepath.FromSlash(h.project)))
}

// DefaultName makes a server's name that the host accepts from the absolute
// path of a script or a folder.
func (h Host) DefaultName(path string) string {
	stem := scriptname.Stem(filepath.Base(path))
	words := strings.FieldsFunc(stem, func(r rune) bool { return !isPlain(r) || r == '_' && h.noUnderscore })
	if len(words) == 0 {
		return program
	}
	return strings.Join(words, "-")
}

// isPlain reports whether every host takes r in a name, and TOML in a bare key.
func isPlain(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

func allPlain(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !isPlain(r) })
}

// A machine is what the place of a config depends on.
type machine struct {
	os, home string
	getenv   func(string) string
}

// dir returns the folder that a variable names, or else one under home.
func (m machine) dir(variable string, underHome ...string) string {
	if dir := m.getenv(variable); dir != "" {
		return dir
	}
	return filepath.Join(m.home, filepath.Join(underHome...))
}

func (m machine) configDir() string {
	switch m.os {
	case "windows":
		return m.dir("APPDATA", "AppData", "Roaming")
	case "darwin":
		return filepath.Join(m.home, "Library", "Application Support")
	}
	return m.dir("XDG_CONFIG_HOME", ".config")
}

func (m machine) zedDir() string {
	switch m.os {
	case "windows":
		return filepath.Join(m.configDir(), "Zed")
	case "darwin":
		return filepath.Join(m.home, ".config", "zed")
	}
	return filepath.Join(m.configDir(), "zed")
}

// claudeDesktopDir prefers the private folder of the Microsoft Store build,
// which hides the usual one from that build.
func (m machine) claudeDesktopDir() string {
	if m.os == "windows" {
		packages := filepath.Join(m.dir("LOCALAPPDATA", "AppData", "Local"), "Packages")
		entries, _ := os.ReadDir(packages) // no such folder, no such build
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), "Claude_") {
				continue
			}
			dir := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", "Claude")
			if _, err := os.Stat(dir); err == nil {
				return dir
			}
		}
	}
	return filepath.Join(m.configDir(), "Claude")
}
