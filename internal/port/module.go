package port

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/mcpscript/mcpscript/internal/decl"
)

// The packages bridge and parity are copied as text. This program never imports them.
//
//go:embed templates bridge/*.go parity/*.go
var embedded embed.FS

const ownImportPath = "github.com/mcpscript/mcpscript/internal/port/"

// A module is what the templates know.
type module struct {
	Catalog            *decl.Catalog
	Module             string // as it was first named
	Import             string // as go.mod names it now
	Paths, Flags, Args []string
}

// Command returns the command that ports again, from the module's folder.
func (m module) Command() string {
	command := slices.Concat([]string{"mcpscript", "port"}, m.Paths, m.Flags, []string{"--out", "."})
	if len(m.Args) > 0 {
		command = slices.Concat(command, []string{"--"}, m.Args)
	}
	for i, word := range command {
		if word == "" || strings.ContainsAny(word, " \t\n'\"`$\\*?[]{}()<>|&;#!~") {
			command[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(command, " ")
}

// files returns, by name, every file that is not a handler's.
func (m module) files() (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := embedded.ReadFile(name)
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		if target, ok := strings.CutSuffix(path.Base(name), ".tmpl"); ok {
			files[target], err = m.fill(target, source)
		} else {
			files["internal/"+name] = strings.ReplaceAll(source, ownImportPath, m.Import+"/internal/")
		}
		return err
	})
}

func (m module) fill(name, source string) (string, error) {
	functions := template.FuncMap{"literal": literal, "literals": literals, "comment": comment}
	var filled strings.Builder
	err := template.Must(template.New(name).Funcs(functions).Parse(source)).Execute(&filled, m)
	if err != nil || path.Ext(name) != ".go" {
		return filled.String(), err
	}
	return gofmt(filled.String())
}

// fromModule returns a path as the module's folder sees it, so that the two can
// move together. dir is absolute and has no links in it.
func fromModule(dir, name string) string {
	absolute, err := filepath.Abs(name)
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
