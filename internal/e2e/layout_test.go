package e2e

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const module = "github.com/mcpscript/mcpscript/"

// listPackages returns, for each package in the binary, one of go list's fields.
func listPackages(t *testing.T, field string) map[string][]string {
	cmd := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./cmd/mcpscript")
	cmd.Dir = testkit.Root()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

func within(path string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	scriptSide := []string{"./internal/worker", "./engine", "./bindings", "./internal/script/builtin"}
	protocolSide := []string{"./internal/protocol/streamhttp", "./internal/protocol/mcp", "./internal/protocol/jsonrpc"}
	forbidden := map[string][]string{
		"./stdio":                        slices.Concat(scriptSide, protocolSide, []string{"./internal/backend"}),
		"./internal/protocol/jsonrpc":    slices.Concat(scriptSide, protocolSide[:2], []string{"./internal/backend"}),
		"./internal/protocol/mcp":        slices.Concat(scriptSide[:3], protocolSide[:1]),
		"./internal/protocol/streamhttp": scriptSide[:3],
		"./internal/worker":              protocolSide,
		"./engine":                       slices.Concat(protocolSide, scriptSide[:1]),
		"./bindings":                     slices.Concat(protocolSide, scriptSide[:2]),
		"./cmd/mcpscript":                {"github.com/modelcontextprotocol/go-sdk", "./internal/testkit"},
	}
	deps := listPackages(t, "Deps")
	for pkg, trees := range forbidden {
		if _, ok := deps[pkg]; !ok {
			t.Errorf("the binary has no package %s", pkg)
		}
		for _, dep := range deps[pkg] {
			if within(dep, trees...) {
				t.Errorf("%s depends on %s", pkg, dep)
			}
		}
	}
}

func TestOnlyItsOwnPackageImportsAnInterpreter(t *testing.T) {
	homes := map[string]string{"go.starlark.net": "./engine/internal/star", "github.com/yuin/gopher-lua": "./engine/internal/lua"}
	for pkg, imports := range listPackages(t, "Imports") {
		for interpreter, home := range homes {
			if within(pkg, ".") && !within(pkg, home) && slices.ContainsFunc(imports, func(p string) bool { return within(p, interpreter) }) {
				t.Errorf("%s imports %s", pkg, interpreter)
			}
		}
	}
}

func TestStartUpStaysLight(t *testing.T) {
	deps := listPackages(t, "Deps")
	for _, dep := range deps["./internal/worker/spawn/early"] {
		if dep != "os" && !slices.Contains(deps["os"], dep) {
			t.Errorf("the early worker would wait for %s to be initialised", dep)
		}
	}
}

// What is exported is promised, so a change to it must be deliberate.
func TestExportedNames(t *testing.T) {
	var got strings.Builder
	for _, name := range []string{"stdio", "engine", "bindings", "scripts"} {
		fmt.Fprintf(&got, "package %s\n%s\n", name, exports(t, filepath.Join(testkit.Root(), name)))
	}
	golden := filepath.Join(testkit.Root(), "testdata", "exported.txt")
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); got.String() != string(want) {
		t.Errorf("the exported names differ from %s; if that is meant, run with -update\n%s", golden, &got)
	}
}

func exports(t *testing.T, dir string) string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	pkg, err := doc.NewFromFiles(positions, files, dir)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	show := func(node ast.Node) {
		if err := format.Node(&out, token.NewFileSet(), node); err != nil {
			t.Fatal(err)
		}
		out.WriteString("\n")
	}
	for _, typ := range append([]*doc.Type{{Consts: pkg.Consts, Vars: pkg.Vars, Funcs: pkg.Funcs}}, pkg.Types...) {
		if typ.Decl != nil {
			show(typ.Decl)
		}
		for _, v := range slices.Concat(typ.Consts, typ.Vars) {
			show(v.Decl)
		}
		for _, f := range slices.Concat(typ.Funcs, typ.Methods) {
			show(f.Decl)
		}
	}
	return out.String()
}
