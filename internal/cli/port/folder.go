package port

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// A folder is the module as it is on disk, with whatever its owner has added.
type folder struct {
	dir    string
	files  map[string]bool   // folded, as a file system that ignores case sees them
	owners map[string]string // the file that declares each identifier
}

func readFolder(dir string) (folder, error) {
	f := folder{dir, map[string]bool{}, map[string]string{"TestMain": "parity_test.go", "TestParity": "parity_test.go"}}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if f.files[fold(e.Name())] = true; filepath.Ext(e.Name()) != ".go" {
			continue
		}
		// A file that is being edited gives as much as can be parsed.
		if file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, e.Name()), nil, parser.SkipObjectResolution); file != nil {
			for _, name := range declaredNames(file) {
				f.owners[name.Name] = e.Name()
			}
		}
	}
	return f, err
}

func declaredNames(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name)
			}
		}
		return false
	})
	return names
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// read returns a file without what an editor or Git does to line ends and marks.
// One that cannot be read is empty, and so counts as edited.
func (f folder) read(name string) string {
	data, _ := os.ReadFile(f.path(name))
	return textfile.WithLF(textfile.Decode(data))
}

// importPath returns the module's path, which its owner may have changed.
func (f folder) importPath() string {
	for line := range strings.Lines(f.read("go.mod")) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			return strings.Trim(words[1], `"`)
		}
	}
	return ""
}

// newFile returns a name for a handler's file. It ends in the handler's kind,
// so Go never reads _test or _linux into it.
func (f folder) newFile(h handler) string {
	ending := "_" + h.kind + ".go"
	name := unique(slug(h.label), func(stem string) bool { return f.files[stem+ending] || f.has(stem+ending) }) + ending
	f.files[name] = true
	return name
}
