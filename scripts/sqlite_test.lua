local function run(tool, query)
  return test.call(tool, {query = query}).text
end

local function refusal(tool, query)
  return test.fails(tool, {query = query}).text
end

local function serve()
  test.serve({args = {"--db-path", fs.join(test.dir(), "shop.db")}})
  test.equal(test.call("list_tables").text, "[]")
  run("create_table", "CREATE TABLE items (name TEXT UNIQUE, price REAL)")
end

function test_write_and_read()
  serve()
  test.equal(run("write_query", "INSERT INTO items VALUES ('tea', 2.5), ('cup', NULL)"), '{"affected_rows":2}')
  test.equal(run("read_query", "SELECT price, name FROM items"), '[{"price":2.5,"name":"tea"},{"price":null,"name":"cup"}]')
end

function test_every_value_is_read_faithfully()
  serve()
  test.equal(run("read_query", [[SELECT x'00ff' AS a, x'6869' AS b, 'hi' AS c, 9007199254740993 AS d, 2.0 AS e, json('[1]') AS a; -- all]]),
    '[{"a":{"blob":"00FF"},"b":{"blob":"6869"},"c":"hi","d":9007199254740993,"e":2.0,"a_2":"[1]"}]')
  test.equal(json.decode(run("read_query", "SELECT 0.1 + 0.2 AS n"))[1].n, 0.1 + 0.2)
  test.equal(run("read_query", "SELECT value FROM json_each('[1, 3, 2]') ORDER BY 1 DESC"), '[{"value":3},{"value":2},{"value":1}]')
  test.contains(refusal("read_query", "SELECT CAST(x'e9' AS TEXT)"), "CAST(x AS BLOB)")
  test.contains(refusal("read_query", "SELECT nothing_here FROM items"), "no such column: nothing_here")
  test.contains(refusal("read_query", "SELECT * FROM absent"), "no such table")
  test.equal(run("read_query", "PRAGMA user_version"), '[{"user_version":0}]')
end

function test_what_cannot_run_in_a_transaction()
  serve()
  test.equal(run("write_query", "VACUUM"), '{"affected_rows":0}')
  test.equal(run("write_query", "BEGIN; INSERT INTO items VALUES ('tea', 1); COMMIT; VACUUM"), '{"affected_rows":1}')
  run("write_query", "PRAGMA journal_mode = wal")
  test.equal(run("read_query", "SELECT * FROM pragma_journal_mode"), '[{"journal_mode":"wal"}]')
  refusal("write_query", "INSERT INTO items VALUES ('; vacuum', 1); INSERT INTO items VALUES ('tea', 2)")
  test.equal(run("read_query", "SELECT name FROM items"), '[{"name":"tea"}]')
end

function test_a_table_that_exists_is_not_reported_as_created()
  serve()
  test.contains(run("create_table", "CREATE TABLE IF NOT EXISTS items (other)"), "exists already")
end

function test_tables()
  serve()
  test.equal(test.call("list_tables").text, '[{"name":"items"}]')
  test.equal(json.decode(test.call("describe_table", {table_name = "items"}).text)[2].type, "REAL")
  test.contains(test.fails("describe_table", {table_name = "items); DROP TABLE items; --"}).text, "no table named")
end

function test_each_tool_does_only_its_job()
  serve()
  test.contains(refusal("read_query", "WITH x AS (SELECT 1) DELETE FROM items"), "read-only")
  test.contains(refusal("create_table", "CREATE TABLE b (x); DROP TABLE items"), "more than one statement")
  test.contains(refusal("write_query", "select 1"), "read_query")
  test.contains(refusal("write_query", ("ATTACH '%s' AS other"):format(fs.join(test.dir(), "..", "other.db"))), "other.db is not allowed")
  test.equal(test.call("list_tables").text, '[{"name":"items"}]')
end

function test_a_comment_may_come_first()
  serve()
  test.call("create_table", {query = "-- people\n/* and\npets */ CREATE TABLE b (x)"})
  test.contains(refusal("write_query", "-- all\nSELECT 1"), "read_query")
end

function test_a_failed_write_changes_nothing()
  serve()
  test.contains(refusal("write_query", "INSERT INTO items VALUES ('tea', 1); INSERT INTO items VALUES ('tea', 2)"), "UNIQUE")
  test.equal(run("read_query", "SELECT * FROM items"), "[]")
end

function test_memo()
  test.call("append_insight", {insight = "Tea sells"})
  test.equal(test.read("memo://insights").text, "- Tea sells")
  test.contains(test.prompt("mcp-demo", {topic = "tea"})[1].content.text, "about tea")
end

function test_no_database()
  test.contains(test.fails("list_tables").text, "after --")
end
