package lua

import (
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
)

func TestCheck(t *testing.T) {
	for source, want := range map[string][]string{
		"local x = = 1":                                         {"c.lua:1:11: "},
		"prnt(1)\nlocal total = 1; return totl":                 {`c.lua:1:1: undefined: prnt; did you mean "print"?`, `c.lua:2:25: undefined: totl; did you mean "total"?`},
		"return 'é', True, None, zzzzzz":                        {`c.lua:1:13: undefined: True; did you mean "true"?`, `"nil"`, "undefined: zzzzzz"},
		"local function a() b() end\nlocal function b() end":    {"declared local on line 2"},
		"return json.encod(1), table.foo":                       {`c.lua:1:13: json has no member "encod"; did you mean "encode"?`, `table has no member "foo"`},
		"local j = require('json'); return zzzzzz":              {"undefined: zzzzzz"},
		"require('lib'); from_lib(); prnt()":                    {"undefined: prnt"},
		"local verbose = 1; if verbos then end":                 {`did you mean "verbose"?`},
		"http.get(select(1, 2), {query = {a = 1}, timout = 1})": {`http.get: unknown option "timout"; did you mean "timeout"?`},

		"json.encode({a = 1}); json.encode({a = 1}, {indent = 2}); http.get('u', assert{a = 1})": nil,
		"function f() return count end\ncount = 1":                                               nil,
		"local json = {}; json.anything()":                                                       nil,
		"function string.shout() end; string.shout(); os.x = 1":                                  nil,
		"if jit then jit.off() end; local m = table.zzz or unpack":                               nil,
		"return mcp.args, json.null, io.stdout, _G.x, mcp.args.foo":                              nil,
		"-- prnt(1)\nreturn 'prnt(1)', {prnt = 1}":                                               nil,
	} {
		got := Language().Check(script.File{Name: "c.lua", Text: source}, bindings.Modules())
		matches := len(got) == len(want)
		for i := 0; matches && i < len(got); i++ {
			matches = strings.Contains(got[i].Error(), want[i])
		}
		if !matches {
			t.Errorf("%s\n got %v\nwant %q", source, got, want)
		}
	}
}
