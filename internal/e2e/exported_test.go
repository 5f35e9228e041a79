package e2e

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// What is exported is promised, so a change to it must be deliberate.
func TestExportedNames(t *testing.T) {
	compiled := compiledPackages(t)
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	list := exportList{seen: map[*types.Named]bool{}}
	for _, path := range slices.Sorted(maps.Keys(compiled)) {
		if !within(path, strings.TrimSuffix(module, "/")) || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := from.Import(path)
		testkit.Must(t, err)
		list.addPackage(pkg)
	}
	slices.Sort(list.lines)
	got := strings.Join(list.lines, "\n") + "\n"

	golden := filepath.Join(testkit.Root(), "testdata", "exported.txt")
	if *update {
		testkit.Must(t, os.WriteFile(golden, []byte(got), 0o644))
	}
	want := strings.Split(strings.TrimSpace(strings.ReplaceAll(testkit.ReadFile(t, golden), "\r", "")), "\n")
	for _, line := range want {
		if !slices.Contains(list.lines, line) {
			t.Errorf("no longer exported, which breaks programs: %s", line)
		}
	}
	for _, line := range list.lines {
		if !slices.Contains(want, line) {
			t.Errorf("newly exported; if that is meant, run with -update: %s", line)
		}
	}
}

// compiledPackages returns the file that has each package's types.
func compiledPackages(t *testing.T) map[string]string {
	cmd := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", ".", "./engine", "./bindings", "./stdio", "./scripts")
	cmd.Dir = testkit.Root()
	out, err := cmd.Output()
	testkit.Must(t, err)
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return files
}

// An exportList has a line for each name that another module can use.
type exportList struct {
	lines []string
	seen  map[*types.Named]bool
}

func (l *exportList) add(name string, t types.Type) {
	l.lines = append(l.lines, name+" "+types.TypeString(t, (*types.Package).Name))
}

func (l *exportList) addPackage(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		name = pkg.Name() + "." + name
		switch object := object.(type) {
		case *types.TypeName:
			if object.IsAlias() {
				l.add(name+" =", types.Unalias(object.Type()))
			}
			l.addMembers(object.Type())
		case *types.Const:
			l.add(fmt.Sprintf("%s = %s", name, object.Val()), object.Type())
		default:
			l.add(name, object.Type())
		}
	}
}

// addMembers lists the fields and methods of one of our types, and of the types
// of those fields. An alias or a field exports them even from an internal package.
func (l *exportList) addMembers(t types.Type) {
	t = types.Unalias(t)
	if holder, ok := t.(interface{ Elem() types.Type }); ok {
		l.addMembers(holder.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok || l.seen[named] || named.Obj().Pkg() == nil || !strings.HasPrefix(named.Obj().Pkg().Path()+"/", module) {
		return
	}
	l.seen[named] = true
	name, receiver := types.TypeString(named, (*types.Package).Name), types.Type(types.NewPointer(named))
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		l.lines = append(l.lines, name+" struct")
		for field := range underlying.Fields() {
			if field.Exported() {
				l.add(name+"."+field.Name(), field.Type())
				l.addMembers(field.Type())
			}
		}
	case *types.Interface:
		l.lines, receiver = append(l.lines, name+" interface"), named
	default:
		l.add(name, underlying)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			l.add(name+"."+method.Obj().Name(), method.Type())
		}
	}
}
