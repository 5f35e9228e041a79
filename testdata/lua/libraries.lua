-- Uses Debian's Lua libraries. It must give the same text here and in lua5.1.

local out = {}
local inspect = require "inspect"
local function show(...)
  for i = 1, select("#", ...) do
    out[#out + 1] = inspect((select(i, ...)))
  end
end

local cycle = {1, "two", nested = {[3.5] = true}}
cycle.self = cycle
show(cycle, setmetatable({}, {__index = {}}))

local dkjson = require "dkjson"
show(dkjson.encode({b = {1, 2.5, dkjson.null}, a = "é\n"}, {keyorder = {"a", "b"}, indent = true}))
show(dkjson.decode('{"a": [1, {"b": "\\u00e9"}], "n": -1e3}').a[2].b, dkjson.decode("[1,"))

for name in ([[array2d class compat comprehension config data Date func input lapp lexer List luabalanced Map MultiMap
  operator OrderedMap permute pretty seq Set sip stringio stringx tablex template text types url utils xml]]):gmatch("%S+") do
  show(name, type(require("pl." .. name)))
end
local pl = setmetatable({}, {__index = function(_, name) return require("pl." .. name) end})
local function sorted(list) table.sort(list); return table.concat(list, " ") end

show(tostring(pl.List{3, 1, 2}:sort():map("_ * 2"):append(9)), sorted(pl.Set.values(pl.Set{"a", "b"} * pl.Set{"b", "c"})))
show(tostring(pl.OrderedMap{{z = 1}, {a = 2}}), pl.Map{a = 1}:get("a"))
show(pl.stringx.split("a, b", ", "):join("|"), pl.stringx.title("hello world"), pl.stringx.wrap("one two three four", 9):join("/"))
show(pl.tablex.deepcompare({1, {2}}, pl.tablex.deepcopy{1, {2}}), pl.tablex.reduce("+", pl.tablex.range(1, 10)))
show(pl.pretty.write({1, {a = "x"}}, ""), pl.pretty.read("{a = {1, 2}}"), ("strings work"):upper())
show(pl.seq.copy(pl.seq.map(function(n) return n * n end, pl.seq.range(1, 3))):join(","))
show((pl.template.substitute("# for i = 1, 2 do\n$(i) $(name)\n# end\n", {name = "x"})))
show(pl.comprehension.new()("x * x for x = 1, 3")(), pl.utils.string_lambda("|a, b| a + b")(1, 2))
show(pl.xml.tostring(pl.xml.basic_parse("<a b='1'><c>d &amp; e</c></a>", true)), pl.url.quote("a b/é"))
show(pl.config.read(pl.stringio.open("[db]\nport = 5432\n")).db.port, pl.array2d.column({{1, 2}, {3, 4}}, 2)[2])
show(pl.data.read(pl.stringio.open("x,y\n1,2\n3,4\n")):column_by_name("y")[2], pl.Date.Format("yyyy-mm-dd"):parse("2026-03-04"):yday())
for kind, text in pl.lexer.lua("x = 1 -- note") do show(kind, text) end

local Animal = pl.class()
function Animal:_init(name) self.name = name end
local Cat = pl.class(Animal)
function Cat:_init(name) self:super(name) end
show(Cat("Tom").name, Cat("Tom"):is_a(Animal), pl.types.is_callable(Cat))

local function failure(fn) return (tostring(select(2, pcall(fn))):gsub("^.-:(%d+): ", "%1: "):gsub("%(table: %w+%)", "")) end
local luassert, spy, stub = require "luassert", require "luassert.spy", require "luassert.stub"
luassert.are.same({1, {2}}, {1, {2}})
luassert.has_error(function() error("boom") end, "boom")
luassert.is_near(1, 1.05, 0.1)
show(failure(function() luassert.are.equal(1, 2) end), failure(function() luassert.are.same({a = 1}, {a = 2}) end))
local watched, object = spy.new(function() end), {method = function() end}
watched(1, "a")
luassert.spy(watched).was.called_with(1, require("luassert.match").is_string())
stub(object, "method", 7)
show(object.method(), failure(function() luassert.spy(watched).was_not.called() end))

local closed = require("pl.strict").module("closed", {known = 1})
show(closed.known, failure(function() local _ = closed.unknown end))

return table.concat(out, "\n")
