package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const module = "github.com/mcpscript/mcpscript/"

// A packageList has one of go list's fields for each package. Ours start with "./".
type packageList map[string][]string

// listPackages lists the packages of the command and of the Go API.
func listPackages(t *testing.T, field string) packageList {
	cmd := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./cmd/mcpscript", ".", "./internal/testkit")
	cmd.Dir = testkit.Root()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := packageList{}
	for line := range strings.Lines(strings.NewReplacer(module, "./", strings.TrimSuffix(module, "/"), ".").Replace(string(out))) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
}

// of fails for a package that has moved, whose rule would otherwise check nothing.
func (l packageList) of(t *testing.T, pkg string) []string {
	t.Helper()
	list, ok := l[pkg]
	if !ok {
		t.Errorf("a rule names %s, and there is no such package", pkg)
	}
	return list
}

func within(path string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") })
}

func TestImportsRunOneWay(t *testing.T) {
	scriptSide := []string{"./internal/worker", "./engine", "./bindings", "./internal/script/builtin"}
	protocolSide := []string{"./internal/protocol/streamhttp", "./internal/protocol/mcp", "./internal/protocol/jsonrpc"}
	forbidden := map[string][]string{
		"./stdio":                        slices.Concat(scriptSide, protocolSide, []string{"./internal/backend"}),
		"./internal/protocol/jsonrpc":    slices.Concat(scriptSide, protocolSide[:2], []string{"./internal/backend", "./stdio"}),
		"./internal/protocol/mcp":        slices.Concat(scriptSide[:3], protocolSide[:1]),
		"./internal/protocol/streamhttp": scriptSide[:3],
		"./internal/worker":              protocolSide,
		"./engine":                       slices.Concat(protocolSide, scriptSide[:1]),
		"./bindings":                     slices.Concat(protocolSide, scriptSide[:2]),
		"./cmd/mcpscript":                {"github.com/modelcontextprotocol/go-sdk", "./internal/testkit"},
		".":                              {"github.com/modelcontextprotocol/go-sdk", "./internal/testkit", "./cmd/mcpscript/internal/headstart"},
	}
	deps := listPackages(t, "Deps")
	for pkg, trees := range forbidden {
		for _, tree := range trees {
			if within(tree, ".") {
				deps.of(t, tree)
			}
		}
		for _, dep := range deps.of(t, pkg) {
			if within(dep, trees...) {
				t.Errorf("%s depends on %s", pkg, dep)
			}
		}
	}
}

func TestOnlyItsOwnPackageImportsAnInterpreter(t *testing.T) {
	homes := map[string]string{"go.starlark.net": "./engine/internal/star", "github.com/yuin/gopher-lua": "./engine/internal/lua"}
	packages := listPackages(t, "Imports")
	for interpreter, home := range homes {
		isInterpreter := func(pkg string) bool { return within(pkg, interpreter) }
		if !slices.ContainsFunc(packages.of(t, home), isInterpreter) {
			t.Errorf("%s no longer imports %s", home, interpreter)
		}
		for pkg, imports := range packages {
			if within(pkg, ".") && !within(pkg, home) && slices.ContainsFunc(imports, isInterpreter) {
				t.Errorf("%s imports %s", pkg, interpreter)
			}
		}
	}
}

func TestStartUpStaysLight(t *testing.T) {
	deps := listPackages(t, "Deps")
	const early, stack = "./internal/worker/spawn/early", "./internal/sys/stack"
	for _, dep := range slices.Concat(deps.of(t, early), deps.of(t, "./cmd/mcpscript/internal/headstart")) {
		if dep != "os" && dep != early && dep != stack && !slices.Contains(deps["os"], dep) {
			t.Errorf("the early worker would wait for %s to be initialised", dep)
		}
	}
}
