package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func inCheckout(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(testkit.Root(), pattern))
		paths = append(paths, found...)
	}
	return paths
}

func readPage(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func forEachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	for _, path := range inCheckout("*.md", "docs/*.md", "testdata/*/*.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, readPage(t, path))
		})
	}
}

// A page's examples run in order in one folder. A python or lua block is a whole
// script, and an html block a page, saved under the name in its first comment. In a console block each "$"
// line is run, and the lines after it must be in its output.
func TestExamplesInTheDocs(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^```(python|lua|html|console)\n(.*?)^```$")
	named := regexp.MustCompile(`^(?:#|--|<!--) (\w+\.(?:star|lua|html))(?: -->)?\n`)
	forEachPage(t, func(t *testing.T, _, text string) {
		dir := t.TempDir()
		for i, block := range blocks.FindAllStringSubmatch(text, -1) {
			language, source := block[1], block[2]
			if language == "console" {
				replay(t, dir, source)
				continue
			}
			name := fmt.Sprint("example", i, ".", strings.Replace(language, "python", "star", 1))
			if match := named.FindStringSubmatch(source); match != nil {
				name = match[1]
			}
			if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644); err != nil {
				t.Fatal(err)
			}
			if language != "html" {
				shell(t, dir, "mcpscript check "+name)
			}
		}
	})
}

func replay(t *testing.T, dir, session string) {
	var command, output string
	for line := range strings.Lines(session) {
		if typed, ok := strings.CutPrefix(line, "$ "); ok {
			command, output = typed, "\n"+shell(t, dir, typed)+"\n"
		} else if !strings.Contains(output, "\n"+line) {
			t.Errorf("$ %sdid not print %q:%s", command, line, output)
		}
	}
}

func shell(t *testing.T, dir, command string) string {
	cmd := exec.Command(testkit.Program(t, "sh"), "-c", `PATH="$0:$PATH"; `+command, filepath.Dir(testkit.Binary(t)))
	cmd.Dir = dir
	// The examples install servers, and must never touch a real config.
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME=", "CODEX_HOME=", "CLAUDE_CONFIG_DIR=")
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(dir, "home"))
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("$ %s\n%s%v", command, out, err)
	}
	return string(out)
}

// A link leads to a file, and to a heading in it. A link to a limit has the
// limit's value as its text and its name as its title: [1 s](limits.md "StopWait").
func TestLinksInTheDocs(t *testing.T) {
	links := regexp.MustCompile(`\[([^\[\]]+)\]\(([\w./-]*)(?:#([\w-]+))?(?: "(\w+)")?\)`)
	constantName := regexp.MustCompile(`^[A-Z]\w*[A-Z]\w*$`)
	values := limitValues(t)
	forEachPage(t, func(t *testing.T, path, text string) {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			label, file, anchor, limit := link[1], cmp.Or(link[2], filepath.Base(path)), link[3], link[4]
			target := filepath.Join(filepath.Dir(path), file)
			_, err := os.Stat(target)
			switch {
			case err != nil:
				t.Errorf("%s: no such file", link[0])
			case anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor):
				t.Errorf("%s: no such heading", link[0])
			case limit != "" && values[limit] != label:
				t.Errorf("%s: docs/limits.md gives %s the value %q", link[0], limit, values[limit])
			case filepath.Base(file) == "limits.md" && constantName.MatchString(label):
				t.Errorf("%s: write the value, as in [%s](%s %q)", link[0], values[label], file, label)
			}
		}
	})
}

// limitValues returns each limit as docs/limits.md writes it, by its name.
func limitValues(t *testing.T) map[string]string {
	values := map[string]string{}
	page := readPage(t, filepath.Join(testkit.Root(), "docs", "limits.md"))
	for _, row := range regexp.MustCompile("(?m)^\\| ([^|]+) \\| .* \\| `(\\w+)` \\|$").FindAllStringSubmatch(page, -1) {
		values[row[2]] = row[1]
	}
	return values
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(text string) (names []string) {
	dropped := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := readPage(t, filepath.Join(testkit.Root(), "README.md"))
	_, table, _ := strings.Cut(readme, "## Manual")
	for _, path := range inCheckout("docs/*.md") {
		if link := "(docs/" + filepath.Base(path) + ")"; !strings.Contains(table, link) {
			t.Errorf("the README's table has no link to %s", link)
		}
	}
}

func TestTheCommandInTheREADMEServes(t *testing.T) {
	t.Parallel()
	readme := readPage(t, filepath.Join(testkit.Root(), "README.md"))
	args, _ := strings.CutPrefix(regexp.MustCompile(`go run \./cmd/mcpscript [^#]+`).FindString(readme), "go run ./cmd/mcpscript ")
	cmd := exec.Command(testkit.Binary(t), strings.Fields(args)...)
	cmd.Dir = testkit.Root()
	s := testkit.Start(t, cmd)
	defer s.Stop()
	if list := s.Request("tools/list", ""); !strings.Contains(string(list.Result), "get_current_time") {
		t.Errorf("got %s", list.Line)
	}
}

func TestTheCurlCommandInTheDocs(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "curl")
	dir := t.TempDir()
	shell(t, dir, "mcpscript init tools.star")
	_, endpoint := testkit.ServeHTTP(t, nil, filepath.Join(dir, "tools.star"))
	command := regexp.MustCompile("(?ms)^curl http://127.0.0.1:8080/mcp (.*?)^```").FindStringSubmatch(readPage(t, filepath.Join(testkit.Root(), "docs", "http.md")))
	if command == nil {
		t.Fatal("docs/http.md has no curl command")
	}
	if out := shell(t, dir, "curl --noproxy '*' "+endpoint.URL+" "+command[1]); !strings.Contains(out, `"name":"greet"`) {
		t.Errorf("got %s", out)
	}
}

func TestEveryShippedServerIsInTheDocs(t *testing.T) {
	table := readPage(t, filepath.Join(testkit.Root(), "docs", "servers.md"))
	for _, path := range inCheckout("scripts/*.star", "scripts/*.lua") {
		name, ext, _ := strings.Cut(filepath.Base(path), ".")
		if row := fmt.Sprintf("| `%s` | `.%s` |", name, ext); !strings.HasSuffix(name, "_test") && !strings.Contains(table, row) {
			t.Errorf("docs/servers.md has no row %s", row)
		}
	}
}

// With --help in front, an example's flags are parsed and nothing runs.
func TestEachCommandsHelpHasExamplesThatParse(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, list, _ := strings.Cut(shell(t, dir, "mcpscript --help"), "Available Commands:")
	commands := regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(list, -1)
	if len(commands) == 0 {
		t.Fatal("--help lists no commands")
	}
	for _, command := range commands {
		name := command[1]
		help := "mcpscript " + name + " --help "
		_, text, _ := strings.Cut(shell(t, dir, help), "Examples:")
		examples := regexp.MustCompile(`(?m)^  mcpscript `+name+`\b(.*)$`).FindAllStringSubmatch(text, -1)
		if len(examples) == 0 && name != "help" {
			t.Errorf("%shas no examples", help)
		}
		for _, example := range examples {
			arguments, _, _ := strings.Cut(example[1], ">")
			shell(t, dir, help+arguments)
		}
	}
}

func TestTheBuiltinInTheDocsCompiles(t *testing.T) {
	t.Parallel()
	_, code, _ := strings.Cut(readPage(t, filepath.Join(testkit.Root(), "CONTRIBUTING.md")), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	source := fmt.Sprintf("package example\nimport (%q; %q; %q; %q)\n%s", "fmt", "strings", module+"internal/script/builtin", module+"internal/script/value", code)
	// The overlay puts the file inside the module, where it may import internal packages.
	overlay := fmt.Sprintf(`{"Replace": {%q: %q}}`, filepath.Join(testkit.Root(), "bindings", "example", "example.go"), testkit.WriteFile(t, "example.go", source))
	cmd := exec.Command("go", "build", "-overlay", testkit.WriteFile(t, "overlay.json", overlay), "./bindings/example")
	cmd.Dir = testkit.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
