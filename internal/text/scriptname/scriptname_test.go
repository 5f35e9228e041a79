package scriptname

import "testing"

func TestWhatANameSays(t *testing.T) {
	type facts struct {
		extension, stem string
		test, server    bool
	}
	for name, want := range map[string]facts{
		"tools.star":      {Starlark, "tools", false, true},
		"TOOLS.LUA":       {Lua, "TOOLS", false, true},
		"tools_test.lua":  {Lua, "tools_test", true, false},
		"tools_test.STAR": {Starlark, "tools_test", true, false},
		"latest.star":     {Starlark, "latest", false, true},
		"_lib.star":       {Starlark, "_lib", false, false},
		".#tools.lua":     {Lua, ".#tools", false, false},
		"tools_test.py":   {"", "tools_test.py", false, false},
		"tools_test":      {"", "tools_test", false, false},
	} {
		if got := (facts{Extension(name), Stem(name), IsTest(name), IsServer(name)}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
