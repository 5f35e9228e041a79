package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// recipes returns the scripts of docs/recipes.md, by the name in their first line.
func recipes(t testing.TB) map[string]string {
	t.Helper()
	page := readPage(t, filepath.Join(testkit.Root(), "docs", "recipes.md"))
	named := regexp.MustCompile(`^(?:#|--) (\w+\.(?:star|lua))\n`)
	found := map[string]string{}
	for _, block := range regexp.MustCompile("(?ms)^```(?:python|lua)\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		name := named.FindStringSubmatch(block[1])
		if name == nil || found[name[1]] != "" {
			t.Fatalf("a recipe starts with a comment that gives it a name of its own:\n%s", block[1])
		}
		found[name[1]] = block[1]
	}
	return found
}

// recipe saves a recipe in a new folder, and returns its path. swaps are pairs:
// a host or path on the page, and the test's own to put in its place.
func recipe(t testing.TB, name string, swaps ...string) string {
	t.Helper()
	source, ok := recipes(t)[name]
	if !ok {
		t.Fatalf("docs/recipes.md has no recipe %s", name)
	}
	for i := 0; i < len(swaps); i += 2 {
		if !strings.Contains(source, swaps[i]) {
			t.Fatalf("%s does not hold %q", name, swaps[i])
		}
	}
	return testkit.WriteFile(t, name, strings.NewReplacer(swaps...).Replace(source))
}

func TestEveryRecipeIsShortAndTested(t *testing.T) {
	const mostLines, widest = 15, 125
	var tests strings.Builder
	for _, path := range inCheckout("internal/e2e/*_test.go") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		tests.Write(text)
	}
	for name, source := range recipes(t) {
		if lines := strings.Count(source, "\n"); lines > mostLines {
			t.Errorf("%s has %d lines, and a recipe has at most %d", name, lines, mostLines)
		}
		for line := range strings.Lines(source) {
			if len(line) > widest+1 {
				t.Errorf("%s has a line of more than %d characters: %s", name, widest, line)
			}
		}
		if !strings.Contains(tests.String(), `"`+name+`"`) {
			t.Errorf("no test runs %s", name)
		}
	}
}
