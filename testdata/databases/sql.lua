local expect = require("_expect")
local same, fails = expect.same, expect.fails

local function check_values(name)
  local db = sql.open(name)
  db:exec("CREATE TABLE t (z bigint, data bytea, a text)")
  same(db:exec("INSERT INTO t VALUES (?, ?, ?)", 2 ^ 53, "\0\255\\", nil).rows_affected, "1")
  same(db:query("SELECT z, a, z FROM t"), '[{"z":9007199254740992,"a":null,"z_2":9007199254740992}]')
  assert(db:query("SELECT data FROM t")[1].data == "\0\255\\")
  same(db:query("SELECT * FROM t WHERE z = ?", 0), "[]")
  fails("table.unpack", db.query, "SELECT * FROM t WHERE a = ?", {"x"})
  fails("have no names", db.query, "SELECT * FROM t WHERE a = :a", {a = "x"})
  fails("cannot hold the integer 9007199254740993", db.query, "SELECT z + 1 FROM t")
end

local function check_transactions(name)
  local db = sql.open(name)
  db:exec("CREATE TABLE t (n int)")
  local function add(n) db:exec("INSERT INTO t VALUES (?)", n) end
  same(db:transaction(function() parallel(add, {1, 2}) return "done" end), '"done"')
  fails("raised", db.transaction, function(tx) tx:exec("DELETE FROM t") error("raised") end)
  fails("returned", db.transaction, function() add(3) return nil, "returned" end)
  fails("ask first", db.transaction, function() add(5) mcp.elicit("Sure?", {type = "object"}) end)
  fails("yield", coroutine.wrap(function() db:transaction(function() add(4) coroutine.yield() end) end))
  same(db:query("SELECT n FROM t ORDER BY n"), '[{"n":1},{"n":2}]')
end

local function check_read_only_lasting(name)
  sql.open(name):exec("CREATE TABLE t (n int)")
  fails("read-only", sql.open(name, {read_only = true}).exec, "DROP TABLE t")
end

local function check_tables_as_parameters_postgres(name)
  same(sql.open(name):query("SELECT ?::int[] AS a, ?::int[] AS b, ?::jsonb AS c", {}, {1, 2}, {k = "v"}), '[{"a":[],"b":[1,2],"c":{"k":"v"}}]')
end

expect.offer({check_values, check_transactions, check_read_only_lasting, check_tables_as_parameters_postgres})
