package lua51

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func BenchmarkNewState(b *testing.B) {
	for b.Loop() {
		NewState()
	}
}

// BenchmarkScripts runs each script here and on gopher-lua as it comes.
func BenchmarkScripts(b *testing.B) {
	for _, script := range []struct{ name, source string }{
		{"call", `return 1`},
		{"fibonacci", `local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) end return f(15)`},
		{"concat", `local s; for i = 1, 1000 do s = "item " .. i .. ": " .. i / 4 end`},
		{"append", `local t = {}; for i = 1, 1000 do t[#t + 1] = i end; for _, v in ipairs(t) do end`},
		{"objects", `for i = 1, 1000 do local t = {}; t.x = i end`},
		{"pcall", `for i = 1, 1000 do pcall(type, i) end`},
		{"error", `local function f() error("x") end for i = 1, 1000 do pcall(f) end`},
		{"yield", `for i in coroutine.wrap(function() for i = 1, 1000 do coroutine.yield(i) end end) do end`},
		{"gsub", `("word "):rep(1000):gsub("%s", "_")`},
	} {
		b.Run(script.name+"/ours", func(b *testing.B) {
			s := newState(b)
			fn := load(b, s, script.source)
			for b.Loop() {
				if _, err := s.Call(b.Context(), fn); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(script.name+"/stock", func(b *testing.B) {
			l := lua.NewState()
			l.SetContext(b.Context())
			fn, err := l.LoadString(script.source)
			for err == nil && b.Loop() {
				err = l.CallByParam(lua.P{Fn: fn, Protect: true})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
