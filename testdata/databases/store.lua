local expect = require("_expect")
local same, fails = expect.same, expect.fails

local function check_values(name)
  local s = store.open(name)
  local text = '{"z":[],"a":{},"n":null,"list":[1,null,2.5],"big":9007199254740992}'
  s:set("key", json.decode(text))
  same(s:get("key"), text)
  s:set("key", "\0\255")
  assert(s:get("key") == "\0\255")
  s:set("key", false)
  same({s:get("key", true), s:delete("key"), s:get("key", {a = 1})}, '[false,true,{"a":1}]')
  fails("not a string", s.set, "key", {[10] = "sparse"})
  fails("not a string", s.set, "key", {"first", name = "mixed"})
end

local function check_keys_and_expiry(name)
  local s = store.open(name)
  s:set("a%", 1, {ttl = 3600})
  s:set("a%gone", 1, {ttl = 0.01})
  s:set("ab", 1)
  time.sleep(0.05)
  same(s:keys({prefix = "a%"}), '["a%"]')
end

local function check_update(name)
  local s = store.open(name)
  local function push(items)
    table.insert(items, s:update("count", function(n) return n + 1 end, 0))
    return items
  end
  parallel(function() s:update("list", push, {}) end, {1, 2, 3})
  fails("why", s.update, "list", function(items) push(items) return nil, "why" end)
  fails("being updated", s.update, "list", function() s:set("list", 1) end)
  same({s:get("list"), s:get("count")}, "[[1,2,3],3]")
end

expect.offer({check_values, check_keys_and_expiry, check_update})
