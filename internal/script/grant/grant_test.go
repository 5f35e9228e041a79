package grant

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestARefusalNamesTheGrant(t *testing.T) {
	for want, config := range map[string]Config{
		`add mcp.allow(net=["api.example.com"]) to the script, or pass --allow-net api.example.com`:     {},
		`add mcp.allow({net = {"api.example.com"}}) to the script, or pass --allow-net api.example.com`: {Lua: true},
		`pass --allow-net api.example.com (--sandbox ignores mcp.allow)`:                                {Sandbox: true},
	} {
		err := granted(t, config, backend.Grants{}).CheckHost("API.example.com", 443)
		if want = "api.example.com is not allowed\n" + want; err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
	root := tree(t)
	s := granted(t, Config{Dir: root}, backend.Grants{})
	refused(t, "write", write(s, "data/x"), "writing data/x is not allowed", `mcp.allow(write=["data/x"])`, "--allow-write "+shellWord(filepath.Join(root, "data", "x")))
	_, err := s.Program("git")
	refused(t, "run", err, `mcp.allow(run=["git"])`, "--allow-run git")
	_, _, err = s.LookupEnv("$(id)'\n")
	if onWindows {
		refused(t, "env", err, `--allow-env '$(id)''\n'`)
	} else {
		refused(t, "env", err, `--allow-env '$(id)'\''\n'`)
	}
	if lines := strings.Count(err.Error(), "\n") + 1; lines != 2 {
		t.Errorf("a name made the refusal %d lines long", lines)
	}
}

func TestFlagsStartAtTheWorkingDirectoryAndAloneCountInASandbox(t *testing.T) {
	root := tree(t, "app/data/a", "data/b")
	t.Chdir(root)
	s := granted(t, Config{Dir: filepath.Join(root, "app"), Flags: backend.Grants{Read: []string{"data"}}, Sandbox: true}, backend.Grants{Read: []string{"data"}})
	_, err := readAll(s, "../data/b")
	testkit.Must(t, err)
	_, err = readAll(s, "data/a")
	refused(t, "the script's grant", err)
	if got := s.List().Read; !slices.Equal(got, []string{filepath.Join(root, "data")}) {
		t.Errorf("List().Read = %q", got)
	}
}

func TestMalformedGrants(t *testing.T) {
	for want, grants := range map[string]backend.Grants{
		`write "api.example.com"`:  {Net: []string{"https://api.example.com/v1"}},
		"*.domain":                 {Net: []string{"api.*.com"}},
		"not a port":               {Net: []string{"example.com:https"}},
		"not a host's name":        {Net: []string{"10.0.0.0/8"}},
		"cannot be empty":          {Read: []string{""}},
		"cannot have a wildcard":   {Write: []string{"data/*"}},
		"without arguments":        {Run: []string{"git status"}},
		"TOKEN=… has a value":      {Env: []string{"TOKEN=hunter2"}},
		"is not a variable's name": {Env: []string{"A,B"}},
	} {
		for _, sandbox := range []bool{false, true} {
			if err := granted(t, Config{Dir: tree(t), Sandbox: sandbox}, backend.Grants{}).Allow(grants); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want %q", grants, err, want)
			}
		}
		if _, err := New(Config{Flags: grants}); err == nil || !strings.HasPrefix(err.Error(), "--allow-") {
			t.Errorf("%v as flags: %v", grants, err)
		}
	}
}

func TestVariables(t *testing.T) {
	for _, name := range []string{"TOKEN", "TOKEN_2", "APP_KEY", "MCPSCRIPT_STATE_KEY"} {
		t.Setenv(name, "x")
	}
	s := granted(t, Config{}, backend.Grants{Env: []string{"TOKEN", "APP_*", "MCP*"}})
	env := s.Environ()
	for name, want := range map[string]bool{"TOKEN": true, "APP_KEY": true, "TOKEN_2": false, "MCPSCRIPT_STATE_KEY": false} {
		if _, found, _ := s.LookupEnv(name); found != want || slices.Contains(env, name+"=x") != want {
			t.Errorf("%s: found %v, want %v; Environ has %q", name, found, want, env)
		}
	}
}

func TestAProgramsNameDoesNotCoverAPathToAnother(t *testing.T) {
	root := tree(t, "git", "bin/tool")
	s := granted(t, Config{Dir: root}, backend.Grants{Run: []string{"git", "bin/tool"}})
	for _, name := range []string{"./git", filepath.Join(root, "git"), "tool", "bin/../git"} {
		_, err := s.Program(name)
		refused(t, name, err)
	}
}
