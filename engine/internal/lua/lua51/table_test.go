package lua51

import (
	"runtime"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func TestFarKeysTakeLittleRoom(t *testing.T) {
	for _, fill := range []string{
		`t = {[4000001] = true}`,
		`t[4000001] = true`,
		`local id = 4000000 + n; t[id], t.x = true, 1`,
		`for id = 4000000, 4000005 do t[id] = true end`,
		`for id = 1, 4000000, 500000 do t[id] = true end`,
		`for i = 1, 21 do t[2 ^ i] = true end`,
		`t[4000001] = nil`,
		`rawset(t, 4000001, true)`,
		`table.insert(t, 4000001, true)`,
		`table.move({true}, 1, 1, 4000001, t)`,
		`t[4000001] = true; t[#t + 1] = true; table.insert(t, true); setmetatable(t, nil)`,
	} {
		s := newState(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		evaluate(t, s, `for n = 1, 3 do local t = {}; `+fill+` end`)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4<<20 {
			t.Errorf("%s took %d bytes", fill, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// The model is a table with string keys, which is never sparse.
func TestSparseTablesBehaveLikeOthers(t *testing.T) {
	checkExamples(t, []example{{`
		math.randomseed(7)
		for round = 1, 40 do
			local t, model, range = {}, {}, ({50, 3000, 20000, 4000000})[round % 4 + 1]
			local used = {1}
			for step = 1, 400 do
				local k = math.random(3) == 1 and used[math.random(#used)] or math.random(range)
				local v = math.random(4) > 1 and step or nil
				used[#used + 1] = k
				if step % 2 == 0 then t[k] = v else rawset(t, k, v) end
				model["k" .. k] = v
				assert(t[k] == v and rawget(t, k) == v and getmetatable(t) == nil and debug.getmetatable(t) == nil)
				if step % 50 == 0 then
					local last, left = 0, 0
					for _ in pairs(model) do left = left + 1 end
					for key, value in pairs(t) do
						assert(key > last and model["k" .. key] == value)
						last, left = key, left - 1
					end
					assert(left == 0 and #t == last and table.maxn(t) == last)
				end
			end
			if range < 1e6 then
				setmetatable(t, {})
				for _, k in ipairs(used) do assert(t[k] == model["k" .. k]) end
			end
		end
		return "same"`, "same"},
		{`local t = {}; for i = 5000, 1, -1 do t[i] = i end; return #t, table.concat(t, "", 4999), select("#", unpack(t))`, "5000, 49995000, 5000"},
		{`local t = {[9000] = 1, [5000] = 2}; t.a = 3; local out = ""; for k in pairs(t) do out = out .. k .. " "; t[k] = nil end; return out, next(t)`, "5000 9000 a , nil"},
		{`local t = {[9000] = 1}; return pcall(function() t[nil] = 1 end)`, "false, t.lua:1: table index is nil"},
	})
}

func TestRemovedKeysAreNotWalkedAgain(t *testing.T) {
	for _, source := range []string{
		`t = {}; for i = 1, 5000 do t["k" .. i] = i; for k in pairs(t) do t[k] = nil end end`,
		`t = {kept = 1}; for i = 1, 5000 do t["k" .. i] = i; for k in pairs(t) do if k ~= "kept" then t[k] = nil end end end`,
		`t = {}; for i = 1, 5000 do t[{}] = i; t[next(t)] = nil end`,
		`t = {}; for i = 1, 5000 do t[i] = i; for k in pairs(t) do t[k] = nil end end`,
		`t = {}; for i = 1, 5000 do t["k" .. i] = i end; for i = 1, 2000 do t[next(t)] = nil end`,
	} {
		s := newState(t)
		evaluate(t, s, source)
		p := PartsOf(s.L.GetGlobal("t").(*lua.LTable))
		walked := len(p.keys) + len(p.Array)
		if h := p.history(); h != nil {
			walked -= h.first
		}
		if walked > len(p.Named)+2*limits.LuaRemovedKeys {
			t.Errorf("%s\nleaves %d places to walk for %d keys", source, walked, len(p.Named))
		}
	}
}

func TestATraversalSurvivesTheRemovalOfItsKeys(t *testing.T) {
	checkExamples(t, []example{{`
		for _, keepEvery in ipairs{1e9, 2, 7, 300} do
			local t, seen = {}, 0
			for i = 1, 1000 do t["k" .. i] = i end
			for k, v in pairs(t) do
				seen = seen + 1
				assert(v == seen)
				if v % keepEvery ~= 0 then t[k] = nil end
				next(t)
			end
			assert(seen == 1000)
			t.k1 = 1001
			local last, count = 0, 0
			for _, v in pairs(t) do assert(v > last); last, count = v, count + 1 end
			assert(count == 1 + 1000 // keepEvery)
		end
		local t, seen = {}, 0
		for i = 1, 5000 do t[i] = i end
		for k in pairs(t) do seen = seen + 1; assert(k == seen); t[k] = nil; next(t) end
		return seen`, "5000"},
		{`local t = {a = 1, b = 2}; t.a = nil; next(t); t.a = 3; return next(t)`, "a, 3"},
	})
}
