package lua

import (
	"flag"
	"strconv"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestValuesLeavingLua(t *testing.T) {
	runExamples(t, nil, backend.Grants{}, []example{
		{`return`, `null`},
		{`return {1, 2.5, 3.0, -0.0, "a", true, 2^53, 2^64, 1e30}`, `[1,2.5,3,0,"a",true,9007199254740992,18446744073709551616,1e+30]`},
		{`return {z = 1, a = 2, m = {y = 1, b = 2}}`, `{"z":1,"a":2,"m":{"y":1,"b":2}}`},
		{`local t = {z = 1, a = 2}; t.z = nil; t.b = 3; return t`, `{"a":2,"b":3}`},
		{`return {{}, json.object(), json.decode("{}"), json.decode("[]")}`, `[[],{},{},[]]`},
		{`local t = {1, 2, 3}; t[3] = nil; return t`, `[1,2]`},
		{`return {1, nil, 3}`, `[1,null,3]`},
		{`return {json.null, a = nil}`, `[null]`},
		{`return {a = json.null}`, `{"a":null}`},
		{`return {[200] = 3, [404] = 1}`, `{"200":3,"404":1}`},
		{`return {[0] = "a", "b"}`, `{"1":"b","0":"a"}`},
		{`return {[1.5] = 1, [20261225] = 2}`, `{"1.5":1,"20261225":2}`},
		{`return {"a", n = 1}`, `{"1":"a","n":1}`},
		{`return {x = {"a", ["1"] = "b"}}`, `!x: the keys 1 and "1"`},
		{`return {x = {{[true] = 1}}}`, `!x[1]: a key is a boolean`},
		{`return {rows = {1, {f = print}}}`, `!rows[2].f: a function cannot`},
		{`return {coroutine.create(function() end)}`, `![1]: a coroutine cannot`},
		{`return {x = 0/0}`, `!x: NaN`},
		{`return {x = -1/0}`, `!x: infinity`},
		{`local t = {}; t.me = {t}; return t`, `!me[1]: a cycle`},
		{`local s = {1}; return {s, s}`, `[[1],[1]]`},
		{`local t = {}; for i = 1, 100000 do t = {t} end; return t`, `!nested deeper`},
		{`return t.box()`, `{"size":0}`},
		{`return ("a b"):gsub(" ", "-")`, `"a-b"`},
	})
}

func TestValuesEnteringLua(t *testing.T) {
	const row = `local r = json.decode('{"a":null,"b":1,"c":null,"d":[null,2]}'); `
	runExamples(t, nil, backend.Grants{}, []example{
		{row + `return r`, `{"a":null,"b":1,"c":null,"d":[null,2]}`},
		{row + `return {r.a == nil, r.d[1] == json.null, #r.d, tostring(json.null)}`, `[true,true,2,"null"]`},
		{row + `local n = 0; for _ in pairs(r) do n = n + 1 end; return n`, `2`},
		{row + `r.e = 5; r.c = 3; r.b = nil; return r`, `{"a":null,"c":3,"d":[null,2],"e":5}`},
		{`return json.decode('[{"a":null,"b":1},{"a":1,"b":null},{"a":null,"b":2}]')`, `[{"a":null,"b":1},{"a":1,"b":null},{"a":null,"b":2}]`},
		{`return json.decode('{"a":1,"a":null}')`, `{"a":null}`},
		{`local o = json.decode('{"a":1}'); o.a = nil; return o`, `{}`},
		{`return json.decode("null") == nil`, `true`},
		{`return json.decode("[9007199254740992,-9223372036854775808,18446744073709551616]")`, `[9007199254740992,-9223372036854775808,18446744073709551616]`},
		{`return json.decode('{"id":9007199254740993}')`, `!json.decode: id: …cannot hold the integer 9007199254740993`},
		{`return json.decode("9223372036854775807")`, `!cannot hold`},
		{`return json.decode("18446744073709551617")`, `!cannot hold`},
		{`local own, co = {}, coroutine.create(function() end)
		  local list = t.list(own, print, co, io.stdout)
		  return {list[1] == own, list[2] == print, list[3] == co, list[4] == io.stdout, t.tuple(own) == own}`, `[true,true,true,true,true]`},
		{`return {select("#", t.tuple(1, nil, 3)), t.list(1, nil, 3)}`, `[3,[1,null,3]]`},
	})
}

// Tables from one constructor, or from one list of JSON objects, share their keys.
func TestRecordsChangeIndependently(t *testing.T) {
	const change = `
		a.y = 5; a.z = 6; a.x = nil; b.w = 7; b.x = 8; b[true] = 1; b[true] = nil
		for k, v in pairs(c) do c[k] = v + 1 end
		local function keys(t) local all = ""; for k in pairs(t) do all = all .. k end; return all end
		return {json.encode({a, b, c, d}) == json.encode({a, b, c, d}), keys(a), keys(b), keys(d), a, b, c, d}`
	const want = `[true,"yz","xyw","xy",{"y":5,"z":6},{"x":8,"y":2,"w":7},{"x":2,"y":3},{"x":1,"y":2}]`
	runExamples(t, nil, backend.Grants{}, []example{
		{`local function new() return {x = 1, y = 2} end; local a, b, c, d = new(), new(), new(), new()` + change, want},
		{`local a, b, c, d = unpack(json.decode("[" .. ('{"x":1,"y":2}'):rep(4, ",") .. "]"))` + change, want},
		{`local r = {x = 1, y = 2}; r.x = 3; return r`, `{"x":3,"y":2}`},
		{`return {{a = 1, a = 2}, {a = nil}, {a = nil, b = t.tuple(1, 2)}}`, `[{"a":2},[],{"b":1}]`},
		{`return json.decode('[{"a":1,"b":2,"a":3},{"a":1,"b":2},{"a":1,"b":2,"a":3}]')`, `[{"a":3,"b":2},{"a":1,"b":2},{"a":3,"b":2}]`},
	})
}

func TestArgumentsGoByName(t *testing.T) {
	h := loaded(t, `function f(a, b, c) return {a = a, b = b, c = c} end`)
	got, err := h.call(t.Context(), "f", value.F("c", value.JSON(`{"x":[1]}`)), value.F("other", value.Int(1)), value.F("a", value.Int(2)))
	if want := `{"a":2,"c":{"x":[1]}}`; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err = h.call(t.Context(), "f", value.F("b", value.Int(1<<53+1))); err == nil || !containsAll(err.Error(), "b: …9007199254740993") {
		t.Errorf("an inexact integer gave %v", err)
	}
}

func TestVeryLongListStaysAList(t *testing.T) {
	in := loaded(t, `function f() end`).function("f").(function).in
	const length = limits.LuaArrayItems + 2
	list := in.main.CreateTable(limits.LuaArrayItems, 0)
	for i := range length {
		list.RawSetInt(i+1, lua.LTrue)
	}
	if kind, items := in.classify(list); kind != value.KindList || len(items) != length {
		t.Errorf("got kind %d with %d items", kind, len(items))
	}
}

func anyData(t *rapid.T, depth int) value.Value {
	size := rapid.IntRange(0, 4).Draw(t, "size")
	switch rapid.IntRange(0, 4+2*min(depth, 1)).Draw(t, "kind") {
	case 0:
		return value.Null{}
	case 1:
		return value.Bool(size%2 == 0)
	case 2:
		return value.Int(rapid.Int64Range(-1<<53, 1<<53).Draw(t, "int"))
	case 3:
		return value.Float(float64(rapid.Int32().Draw(t, "float")) + 0.25)
	case 4:
		return value.String(rapid.String().Draw(t, "string"))
	case 5:
		list := value.List{}
		for range size {
			list = append(list, anyData(t, depth-1))
		}
		return list
	}
	dict := value.Dict{}
	for range size {
		dict.Set(strconv.Itoa(rapid.IntRange(0, 5).Draw(t, "key")), anyData(t, depth-1))
	}
	return dict
}

func TestDataComesBackTheSame(t *testing.T) {
	h := loaded(t, `function same(x) return x end`)
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		testkit.Must(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		data := anyData(t, 4)
		want, _ := value.AppendJSON(nil, data)
		for _, form := range []value.Value{data, value.JSON(want)} {
			if got, err := h.call(t.Context(), "same", value.F("x", form)); got != string(want) || err != nil {
				t.Fatalf("got %s, %v; want %s", got, err, want)
			}
		}
	})
}
