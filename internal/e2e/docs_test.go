package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func forEachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	top, _ := filepath.Glob(filepath.Join(testkit.Root(), "*.md"))
	manual, _ := filepath.Glob(filepath.Join(testkit.Root(), "docs", "*.md"))
	for _, path := range append(top, manual...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, string(text))
		})
	}
}

// A page's examples run in order in one folder. A python or lua block is a whole
// script, saved under the name in its first comment. In a console block each "$"
// line is run, and the lines after it must be in its output.
func TestExamplesInTheDocs(t *testing.T) {
	blocks := regexp.MustCompile("(?ms)^```(python|lua|console)\n(.*?)^```$")
	named := regexp.MustCompile(`^(?:#|--) (\w+\.(?:star|lua))\n`)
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
			shell(t, dir, "mcpscript check "+name)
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
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("$ %s\n%s%v", command, out, err)
	}
	return string(out)
}

func TestLinksInTheDocs(t *testing.T) {
	links := regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`)
	forEachPage(t, func(t *testing.T, path, text string) {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("broken link: %s", link[1])
			}
		}
	})
}

func TestTheCommandInTheREADMEServes(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile(filepath.Join(testkit.Root(), "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	args, _ := strings.CutPrefix(regexp.MustCompile(`go run \./cmd/mcpscript [^#]+`).FindString(string(readme)), "go run ./cmd/mcpscript ")
	cmd := exec.Command(testkit.Binary(t), strings.Fields(args)...)
	cmd.Dir = testkit.Root()
	s := testkit.Start(t, cmd)
	defer s.Stop()
	if list := s.Request("tools/list", ""); !strings.Contains(string(list.Result), "get_current_time") {
		t.Errorf("got %s", list.Line)
	}
}
