package bundle

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// A manifest is manifest.json, in version 0.3 of the MCP Bundle format.
type manifest struct {
	Format      string `json:"manifest_version"`
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	Author      struct {
		Name string `json:"name"`
	} `json:"author"`
	Icon   string `json:"icon,omitempty"`
	Server struct {
		Type       string `json:"type"`
		EntryPoint string `json:"entry_point"`
		Launch     launch `json:"mcp_config"`
	} `json:"server"`
	Tools            []listedTool `json:"tools,omitempty"`
	ToolsGenerated   bool         `json:"tools_generated,omitempty"`
	PromptsGenerated bool         `json:"prompts_generated,omitempty"`
	Compatibility    struct {
		Platforms []string `json:"platforms"`
	} `json:"compatibility"`
	Form form `json:"user_config,omitempty"`
}

type launch struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Env       map[string]string `json:"env,omitempty"`
	Overrides map[string]launch `json:"platform_overrides,omitempty"`
}

type listedTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// A form is what the host asks for, in the order that the scripts do.
type form []backend.Setting

type field struct {
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
	Sensitive   bool   `json:"sensitive,omitempty"`
	// Without a default, a host passes on the placeholder of a field left blank.
	Default *string `json:"default,omitempty"`
}

func (f form) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, s := range f {
		asked := field{Type: "string", Title: s.Name, Description: s.Description, Required: s.Required, Sensitive: s.Secret}
		if s.Folder && !s.Secret {
			asked.Type = "directory"
		}
		if !s.Required {
			asked.Default = &s.Default
		}
		text, err := json.Marshal(asked)
		if err != nil {
			return nil, err
		}
		members = append(members, fmt.Appendf(nil, "%q:%s", s.Name, text)) // a variable's name is plain ASCII
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// ownFolder is replaced by the host with where it unpacked the bundle.
const ownFolder = "${__dirname}"

func (b *Bundle) manifest() (m manifest, err error) {
	c := b.Catalog
	m.Format, m.Name, m.DisplayName, m.Author.Name = "0.3", b.Tree.name, cmp.Or(c.About.Title, c.Name), b.Author
	m.Description = cmp.Or(c.About.Description, firstParagraph(c.Instructions), "The MCP server "+c.Name+".")
	m.Form, m.ToolsGenerated, m.PromptsGenerated = c.Settings, c.Mounts || c.Search, c.Mounts || len(c.Prompts) > 0
	if !m.ToolsGenerated {
		for _, tool := range c.Tools {
			m.Tools = append(m.Tools, listedTool{tool.Name, firstParagraph(tool.Description)})
		}
	}
	if i := slices.IndexFunc(b.Words, func(word string) bool { return strings.Contains(word, "${") }); i >= 0 {
		return m, fmt.Errorf("a host would take ${…} in %q for a variable, and a manifest cannot escape it\nrename it, or have the script ask for the value with mcp.setting", b.Words[i])
	}
	m.Server.Type = "binary"
	m.Server.EntryPoint, m.Server.Launch = b.launch()
	for _, r := range b.Runtimes {
		m.Compatibility.Platforms = append(m.Compatibility.Platforms, strings.Replace(r.system, "windows", "win32", 1))
	}
	m.Compatibility.Platforms = slices.Compact(m.Compatibility.Platforms)
	m.Version, err = semanticVersion(c.Version)
	return m, err
}

func (b *Bundle) launch() (entryPoint string, l launch) {
	args, env := append([]string{ServeCommand, ownFolder}, b.Words...), map[string]string{}
	for _, s := range b.Catalog.Settings {
		env[s.Name] = "${user_config." + s.Name + "}"
	}
	l = launch{Command: "/bin/sh", Args: append([]string{ownFolder + "/" + starterEntry}, args...), Env: env}
	if i := slices.IndexFunc(b.Runtimes, func(r Runtime) bool { return r.system == "windows" }); i >= 0 {
		entry := b.Runtimes[i].entry()
		onWindows := launch{Command: ownFolder + "/" + entry, Args: args, Env: env}
		if len(b.Runtimes) == 1 {
			return entry, onWindows
		}
		l.Overrides = map[string]launch{"win32": onWindows}
	}
	return starterEntry, l
}

func firstParagraph(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

// semanticVersion completes a version such as "v2" or "1.4", since hosts compare versions.
func semanticVersion(version string) (string, error) {
	const number = `(0|[1-9]\d*)`
	parts := regexp.MustCompile(`^v?` + number + `(?:\.` + number + `)?(?:\.` + number + `)?([-+][0-9A-Za-z.+-]+)?$`).FindStringSubmatch(version)
	if parts == nil {
		return "", fmt.Errorf("a host cannot compare the version %q with another\ngive mcp.server one such as \"1.2.0\"", version)
	}
	return parts[1] + "." + cmp.Or(parts[2], "0") + "." + cmp.Or(parts[3], "0") + parts[4], nil
}

// iconOf returns the server's first PNG icon, the only kind that a manifest takes.
func iconOf(c *backend.Catalog) []byte {
	var icons []struct{ Src string }
	_ = json.Unmarshal(c.About.Icons, &icons) // there may be none
	for _, icon := range icons {
		if encoded, ok := strings.CutPrefix(icon.Src, "data:image/png;base64,"); ok {
			if image, err := base64.StdEncoding.DecodeString(encoded); err == nil {
				return image
			}
		}
	}
	return nil
}
