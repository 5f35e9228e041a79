package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// elsewherePart returns a path among the packages of testdata/elsewhere.
func elsewherePart(t *testing.T, path string) string {
	t.Helper()
	path = filepath.Join(testkit.Root(), "testdata", "elsewhere", "node_modules", filepath.FromSlash(path))
	if _, err := os.Stat(path); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/elsewhere")
	}
	return path
}

type listedTool struct {
	Name        string
	InputSchema map[string]any
}

func listAllTools(t *testing.T, s *testkit.Session) (tools []listedTool) {
	t.Helper()
	for params := "{}"; ; {
		var page struct {
			Tools      []listedTool
			NextCursor string
		}
		testkit.Must(t, json.Unmarshal(s.Request("tools/list", params).Result, &page))
		if tools = append(tools, page.Tools...); page.NextCursor == "" {
			return tools
		}
		params = fmt.Sprintf(`{"cursor":%q}`, page.NextCursor)
	}
}

func githubScript(t *testing.T, search string) string {
	document := elsewherePart(t, "@octokit/openapi/generated/api.github.com.json")
	return testkit.WriteFile(t, "github.star", fmt.Sprintf(`mcp.allow(net = ["api.github.com"], read = [%[1]q])
mcp.server(search = %[2]s)
mcp.openapi(%[1]q)
`, document, search))
}

func TestEveryOperationOfGitHubIsServed(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, githubScript(t, "False"), "--timeout", "5m")
	tools := listAllTools(t, s)
	s.AwaitStderr("some hosts refuse the tool name")
	if len(tools) != 1234 || strings.Count(s.Stderr(), "\n") != 1 { // no word of a skipped operation
		t.Errorf("got %d tools, and on stderr: %s", len(tools), s.Stderr())
	}
	for _, tool := range tools {
		checkSuitsHosts(t, tool)
	}
}

func checkSuitsHosts(t *testing.T, tool listedTool) {
	if len(tool.Name) > 64 || strings.Trim(strings.ToLower(tool.Name), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		t.Errorf("hosts refuse the name %q", tool.Name)
	}
	var check func(schema map[string]any)
	check = func(schema map[string]any) {
		for keyword, v := range schema {
			if _, isList := v.([]any); slices.Contains([]string{"$ref", "allOf", "anyOf", "oneOf", "nullable"}, keyword) || keyword == "type" && isList {
				t.Errorf("%s has %s: %v", tool.Name, keyword, v)
			}
			inner, _ := v.(map[string]any)
			if keyword != "properties" {
				check(inner)
				continue
			}
			for _, property := range inner {
				check(property.(map[string]any))
			}
		}
	}
	check(tool.InputSchema)
}

func TestSearchFindsGitHubsOperations(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, githubScript(t, "True"), "--timeout", "5m")
	// No tokenizer takes less than 2 bytes a token for such text.
	if list := s.Request("tools/list", ""); len(list.Result) > 2000 {
		t.Errorf("the list is %d bytes long", len(list.Result))
	}
	for file, least := range map[string]int{"requests.txt": 27, "requests-held-out.txt": 27} {
		asked, found := 0, 0
		for line := range strings.Lines(testkit.ReadFile(t, filepath.Join(testkit.Root(), "testdata", "elsewhere", file))) {
			query, want, ok := strings.Cut(strings.TrimSpace(line), " = ")
			if !ok {
				continue
			}
			var result struct{ Tools []struct{ Name string } }
			testkit.Must(t, json.Unmarshal([]byte(s.Call("search_tools", fmt.Sprintf(`{"query":%q}`, query)).Text), &result))
			if asked++; len(result.Tools) <= 5 && slices.Contains(result.Tools, struct{ Name string }{want}) {
				found++
			} else {
				t.Logf("%q: want %s, got %v", query, want, result.Tools)
			}
		}
		if t.Logf("%s: %d of %d", file, found, asked); found < least || asked != 30 {
			t.Errorf("want at least %d of 30", least)
		}
	}
}
