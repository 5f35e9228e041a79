package port

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
)

// The packages bridge and parity are copied as text. This program never imports them.
//
//go:embed templates bridge/*.go parity/compare.go parity/parity.go parity/run.go
var embedded embed.FS

const ownImportPath = "github.com/mcpscript/mcpscript/internal/cli/port/"

// A module is what the templates know.
type module struct {
	catalog            *backend.Catalog
	name               string // as it was first named
	importPath         string // as go.mod names it now
	paths, flags, args []string
}

// command returns the command that ports again, from the module's folder.
func (m module) command() string {
	command := slices.Concat([]string{"mcpscript", "port"}, m.paths, m.flags, []string{"--out", "."})
	if len(m.args) > 0 {
		command = slices.Concat(command, []string{"--"}, m.args)
	}
	for i, word := range command {
		command[i] = shellword.Quote(word)
	}
	return strings.Join(command, " ")
}

// files returns, by name, every file that is not a handler's.
func (m module) files() (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := embedded.ReadFile(name)
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		if target, ok := strings.CutSuffix(path.Base(name), ".tmpl"); ok {
			files[target], err = m.fill(target, source)
		} else {
			files["internal/"+name] = strings.ReplaceAll(source, ownImportPath, m.importPath+"/internal/")
		}
		return err
	})
	return files, err
}

// fill does without text/template, whose reflection keeps every method in the binary.
func (m module) fill(name, source string) (string, error) {
	filled := strings.NewReplacer(
		"{{Module}}", m.name, "{{Import}}", m.importPath, "{{Command}}", m.command(),
		"{{Comment}}", comment(fmt.Sprintf("Command %s is the MCP server %q, on stdin and stdout.", m.name, m.catalog.Name)),
		"{{Name}}", literal(m.catalog.Name), "{{Version}}", literal(m.catalog.Version), "{{About}}", m.about(),
		"{{Options}}", strings.TrimSuffix(members("Instructions", literal(m.catalog.Instructions)), ",\n"),
		"{{Script}}", members("Paths", literals(m.paths), "Flags", literals(m.flags), "Args", literals(m.args)),
	).Replace(source)
	if path.Ext(name) != ".go" {
		return filled, nil
	}
	return gofmt(filled)
}

// about returns the further members of the server's mcp.Implementation.
func (m module) about() string {
	a := m.catalog.About
	more := members("Title", literal(a.Title), "Description", literal(a.Description), "WebsiteURL", literal(a.WebsiteURL)) +
		detailMembers(backend.Details{Icons: a.Icons})
	if more == "" {
		return ""
	}
	return ",\n" + more
}

// fromModule returns a path as the module's folder sees it, so that the two can
// move together. dir is absolute and has no links in it.
func fromModule(dir, name string) string {
	absolute, err := samepath.Abs(name)
	if err != nil {
		return name
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
		absolute = filepath.Join(folder, filepath.Base(absolute))
	}
	relative, err := filepath.Rel(dir, absolute)
	if err != nil {
		return absolute // it is on another drive
	}
	if relative = filepath.ToSlash(relative); relative == "." || relative == ".." {
		return relative + "/"
	} else if !strings.HasPrefix(relative, "../") {
		return "./" + relative
	}
	return relative
}

// flagsFromModule does the same for the relative paths in grants.
func flagsFromModule(dir string, flags []string) []string {
	flags = slices.Clone(flags)
	for i := 1; i < len(flags); i++ {
		word := filepath.ToSlash(flags[i])
		isPath := flags[i-1] == "--allow-read" || flags[i-1] == "--allow-write" || flags[i-1] == "--allow-run" && strings.Contains(word, "/")
		if isPath && !filepath.IsAbs(word) && word != "~" && !strings.HasPrefix(word, "~/") {
			flags[i] = fromModule(dir, word)
		}
	}
	return flags
}
