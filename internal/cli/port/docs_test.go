package port_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func page(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheWalkthrough(t *testing.T) {
	t.Parallel()
	blocks := regexp.MustCompile("(?ms)^```\\w+\n(.*?)^```$").FindAllStringSubmatch(page(t, "porting.md"), -1)
	script, tests, code, verdicts := blocks[0][1], blocks[1][1], blocks[3][1], blocks[4][1]
	p := project{t, t.TempDir()}
	p.write("calc.star", script)
	p.write("calc_test.star", tests)
	p.mcpscript(0, "port", "calc.star", "--out", "server")
	testkit.Contains(t, p.read("server/add_tool.go"), code)
	p.fill("server/add_tool.go", "return nil, in.A + in.B, nil")
	testkit.Contains(t, p.run(0, "server", "go", "test", "-ldflags=-s -w"), verdicts)
}

func TestEveryModuleHasAGoCounterpart(t *testing.T) {
	_, table, _ := strings.Cut(page(t, "porting.md"), "## Each module in Go")
	for _, heading := range regexp.MustCompile(`(?m)^## (\w+)$`).FindAllStringSubmatch(page(t, "reference.md"), -1) {
		if module := heading[1]; module != "globals" && module != "test" && !regexp.MustCompile("(?m)^\\| `"+module+"[.`]").MatchString(table) {
			t.Errorf("docs/porting.md has no row for %s", module)
		}
	}
}
