package port_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A project is a folder with scripts in scripts/ and their port in out/.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, scripts string) project {
	p := project{t, t.TempDir()}
	if err := os.CopyFS(p.path("scripts"), os.DirFS(scripts)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.path(dir), append(os.Environ(), "MCPSCRIPT="+testkit.Binary(p), "GOWORK=off")
	return cmd
}

// run returns a command's output, which must have exited with code.
func (p project) run(code int, dir, program string, args ...string) string {
	p.Helper()
	cmd := p.command(dir, program, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		p.Fatalf("%s: %v, want exit code %d\n%s", cmd, err, code, out)
	}
	return filepath.ToSlash(string(out))
}

func (p project) mcpscript(code int, args ...string) string {
	p.Helper()
	return p.run(code, ".", testkit.Binary(p), args...)
}

// build vets and builds the port, and returns the program.
func (p project) build() string {
	p.Helper()
	p.run(0, "out", "go", "vet", "./...")
	program := p.path("bin/server.exe")
	race := fmt.Sprint("-race=", os.Getenv("MCPSCRIPT_TEST_RACE") != "")
	p.run(0, "out", "go", "build", race, "-ldflags=-s -w", "-o", program)
	return program
}

// start starts a server in a folder that has nothing to do with it.
func (p project) start(program string, env ...string) *testkit.Session {
	cmd := p.command(".", program)
	cmd.Dir, cmd.Env = p.TempDir(), append(cmd.Env, env...)
	s := testkit.Start(p, cmd)
	p.Cleanup(func() { s.Close(); s.Stop() })
	return s
}

func handshake(s *testkit.Session) *testkit.Session {
	s.Others = append(s.Others, s.Request("initialize",
		`{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{},"sampling":{},"roots":{}},"clientInfo":{"name":"t","version":"1"}}`))
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (p project) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	if err != nil {
		p.Fatal(err)
	}
	return string(data)
}

func (p project) write(name, text string) {
	p.Helper()
	if err := os.WriteFile(p.path(name), []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p project) replace(name, old, replacement string) {
	p.Helper()
	testkit.Contains(p.T, p.read(name), old)
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

// fill ports a file as its README says, with a body for each handler in it.
func (p project) fill(name string, bodies ...string) {
	text := regexp.MustCompile(`(?m)^\tserver\.Forward\(.*\n`).ReplaceAllString(p.read(name), "")
	p.write(name, regexp.MustCompile(`return .*bridge\.ErrNotWritten`).ReplaceAllStringFunc(text, func(string) string {
		body := bodies[0]
		bodies = bodies[1:]
		return body
	}))
}

func (p project) addImports(name string, paths ...string) {
	p.replace(name, `"context"`, `"context"; "`+strings.Join(paths, `"; "`)+`"`)
}

func parse(text []byte) (v map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	_ = decoder.Decode(&v)
	return v
}

// declarations returns all that a server says of itself after a handshake.
func declarations(s *testkit.Session) map[string]any {
	hello := parse(handshake(s).Others[0].Result)
	all := map[string]any{"serverInfo": hello["serverInfo"], "instructions": hello["instructions"]}
	for method, key := range map[string]string{
		"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
	} {
		items, _ := parse(s.Request(method, "{}").Result)[key].([]any)
		for _, item := range items {
			item := item.(map[string]any)
			arguments, _ := item["arguments"].([]any)
			for _, argument := range arguments {
				if argument := argument.(map[string]any); argument["required"] == false {
					delete(argument, "required") // the SDK leaves out this default
				}
			}
			all[key+" "+item["name"].(string)] = item
		}
	}
	return all
}

// declaresAsScript compares a port's declarations with those of `mcpscript serve args…`.
func (p project) declaresAsScript(program string, args ...string) {
	p.Helper()
	script := testkit.Start(p, p.command(".", testkit.Binary(p), slices.Concat([]string{"serve"}, args)...))
	defer script.Stop()
	want := declarations(script)
	if len(want) <= 2 {
		p.Fatalf("the script declares nothing: %v", want)
	}
	if diff := cmp.Diff(want, declarations(p.start(program, "MCPSCRIPT=absent"))); diff != "" {
		p.Errorf("the declarations differ (-script +Go):\n%s", diff)
	}
}
