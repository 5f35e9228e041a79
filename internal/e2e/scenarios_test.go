package e2e

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// TestScenarios runs testdata/scenarios, whose README lists the commands.
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testkit.Root(), "testdata", "scenarios", "*.txtar"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	binary := testkit.Binary(t)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		extensions := []string{"star"}
		if bytes.Contains(text, []byte("$EXT")) || bytes.Contains(text, []byte("${EXT}")) {
			extensions = append(extensions, "lua")
		}
		for _, ext := range extensions {
			t.Run(filepath.Base(file)+"."+ext, func(t *testing.T) {
				t.Parallel()
				s := &scenario{binary: binary}
				testscript.Run(t, testscript.Params{
					Files: []string{file}, Cmds: s.commands(), UpdateScripts: *update, RequireExplicitExec: true,
					Condition: func(name string) (bool, error) {
						if name == "wine" {
							return runtime.GOOS == "windows" && os.Getenv("WINEPREFIX") != "", nil
						}
						if name != "star" && name != "lua" {
							return false, fmt.Errorf("unknown condition %q", name)
						}
						return name == ext, nil
					},
					Setup: func(env *testscript.Env) error {
						env.Setenv("EXT", ext)
						env.Setenv("ROOT", testkit.Root())
						env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
						s.env = env
						return nil
					},
				})
			})
		}
	}
}

type scenario struct {
	binary       string
	env          *testscript.Env
	session      *testkit.Session
	result, text string
}

func (s *scenario) commands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"serve": s.serve, "call": s.call, "request": s.request, "exits": s.exits,
		"result": func(ts *testscript.TestScript, neg bool, args []string) { expect(ts, s.result, only(ts, neg, args)) },
		"text":   func(ts *testscript.TestScript, neg bool, args []string) { expect(ts, s.text, only(ts, neg, args)) },
		"logged": func(ts *testscript.TestScript, neg bool, args []string) { s.session.AwaitStderr(only(ts, neg, args)) },
		"sent": func(ts *testscript.TestScript, neg bool, args []string) {
			wanted := regexp.MustCompile(only(ts, neg, args))
			s.session.Await(func(m testkit.Message) bool { return wanted.MatchString(m.Line) })
		},
	}
}

func only(ts *testscript.TestScript, neg bool, args []string) string {
	if neg || len(args) != 1 {
		ts.Fatalf("this command takes one argument, and no !")
	}
	return args[0]
}

func expect(ts *testscript.TestScript, got, want string) {
	if got != want {
		ts.Fatalf("\n got %s\nwant %s", got, want)
	}
}

func (s *scenario) serve(ts *testscript.TestScript, _ bool, args []string) {
	if s.session != nil {
		s.session.Close()
	}
	cmd := exec.Command(s.binary, append([]string{"serve"}, args...)...)
	cmd.Dir = ts.MkAbs(".")
	// testscript does not list its variables, so pass those that the scenario names.
	cmd.Env = s.env.Vars
	for _, name := range s.setByScript(ts) {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	s.session = testkit.Start(ts, cmd)
	ts.Defer(s.session.Stop)
}

func (s *scenario) setByScript(ts *testscript.TestScript) (names []string) {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "scenarios", ts.Name()+".txtar"))
	ts.Check(err)
	for _, match := range regexp.MustCompile(`(?m)^env '?(\w+)=`).FindAllSubmatch(text, -1) {
		if name := string(match[1]); ts.Getenv(name) != "" {
			names = append(names, name)
		}
	}
	return names
}

func (s *scenario) call(ts *testscript.TestScript, neg bool, args []string) {
	result := s.session.Call(args[0], append(args, "")[1])
	s.result, s.text = result.JSON, result.Text
	_, _ = fmt.Fprintln(ts.Stdout(), result.Text)
	if result.IsError != neg {
		ts.Fatalf("isError is %v: %s\nstderr:\n%s", result.IsError, result.JSON, s.session.Stderr())
	}
}

func (s *scenario) request(ts *testscript.TestScript, neg bool, args []string) {
	answer := s.session.Request(args[0], append(args, "")[1])
	if s.result = string(answer.Result); answer.Error != nil {
		s.result = fmt.Sprintf("%d %s", answer.Error.Code, answer.Error.Message)
	}
	_, _ = fmt.Fprintln(ts.Stdout(), s.result)
	if (answer.Error != nil) != neg {
		ts.Fatalf("unexpected answer: %s", answer.Line)
	}
}

func (s *scenario) exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(s.binary, args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	if ts.Check(err); got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
