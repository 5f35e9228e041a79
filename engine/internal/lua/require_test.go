package lua

import (
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
)

func TestRequire(t *testing.T) {
	runExamples(t, map[string]string{
		"counted.lua":   `runs = (runs or 0) + 1; return {name = ...}`,
		"silent.lua":    `runs = (runs or 0) + 1`,
		"json.lua":      `return "own"`,
		"pair.lua":      `return x, 2`,
		"a/init.lua":    `return require("util") .. require("b.util")`,
		"a/util.lua":    `return "a"`,
		"b/init.lua":    `return require("util") .. ""`,
		"b/util.lua":    `return "b"`,
		"c/init.lua":    `return require("util")`,
		"c/util.lua":    `return "c"`,
		"ping.lua":      `require("pong")`,
		"pong.lua":      `require("ping")`,
		"fan.lua":       `parallel(function() require("fan") end, {1})`,
		"malformed.lua": "\nlocal = 1",
		"failing.lua":   "tries = (tries or 0) + 1\nif tries == 1 then error({code = 1}) end\nreturn tries",
		"wrong.lua":     "\n\nlocal x = {} + 1",
	}, backend.Grants{}, []example{
		{`return {require("counted") == require("counted"), package.loaded.counted, runs}`, `[true,{"name":"counted"},1]`},
		{`require("counted"); package.loaded.counted = nil; require("counted"); return runs`, `2`},
		{`return {require("silent"), require("silent"), runs}`, `[true,true,1]`},
		{`return {require("a.util"), require("a/util"), require("./a/util.lua")}`, `["a","a","a"]`},
		{`return {require("a"), require("b"), require("c")}`, `["ab","b","c"]`},
		{`package.path = package.path .. ";./b/?.lua"; return require("util")`, `"b"`},
		{`package.preload.made = function(name) return name end; return require("made")`, `"made"`},
		{`return {require("json") == json, require("string") == string, require("./json")}`, `[true,true,"own"]`},
		{`require("cjson")`, `!module "cjson" not found; did you mean "json"?…cjson.lua, cjson/init.lua`},
		{`require("ping")`, `!pong.lua:1:1: require: ping: a cycle`},
		{`require("fan")`, `!require: fan: a cycle`},
		{`require("malformed")`, `!malformed.lua:2:7: `},
		{`require("wrong")`, `!wrong.lua:3:`},
		{`local _, e = pcall(require, "failing"); return {e, require("failing")}`, `[{"code":1},2]`},
		{`x = 1; return {dofile("pair.lua")}`, `[1,2]`},
		{`return {loadfile("pair.lua", "t", {x = 5})()}`, `[5,2]`},
		{`return loadfile("malformed.lua")`, `!malformed.lua:2`},
		{`dofile("none.lua")`, `!dofile: …none.lua`},
	})
}
