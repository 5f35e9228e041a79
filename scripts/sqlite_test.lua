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
