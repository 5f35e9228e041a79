--- Queries and changes an SQLite database, and keeps a memo of what was found in it.

-- mcpscript serve sqlite.lua -- FILE
-- The file is created if it is missing. --db-path FILE means the same.

local MEMO = "memo://insights"
local insights = {}

local file = mcp.args[#mcp.args]
if file then
  file = fs.join(fs.cwd(), (file:gsub("^%-%-db%-path=", "")))
  mcp.allow({write = {file}})
end

local function writer()
  return sql.open((assert(file, "There is no database. Start the server with its file after --")))
end

local function reader()
  if not (file and fs.exists(file)) then
    writer()
  end
  return sql.open(file, {read_only = true})
end

--- Returns SQL in upper case and without comments, to tell its kind by.
---@param query string
local function words(query)
  return re.sub([[(?s)--[^\n]*|/\*.*?\*/]], " ", query):upper()
end

--- Run one SELECT, and return its rows. Select a blob as hex(x), and an integer above 2^53 as CAST(x AS TEXT).
---@param query string SQL, in SQLite's dialect
local function read_query(query)
  return reader():query(query)
end

--- Run an INSERT, UPDATE or DELETE.
---@param query string SQL, in SQLite's dialect
local function write_query(query)
  assert(not words(query):match("^%s*SELECT"), "Use read_query for a SELECT")
  local db = writer()
  return {affected_rows = db:transaction(function() return db:exec(query).rows_affected end)}
end

--- Create a table.
---@param query string one CREATE TABLE statement
local function create_table(query)
  assert(words(query):match("^%s*CREATE%s+TABLE"), "Only CREATE TABLE is allowed here")
  writer():query(query) -- unlike exec, this refuses a second statement
  return "Table created successfully"
end

--- List the tables.
local function list_tables()
  return reader():query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name")
end

--- List the columns of a table, with their types.
---@param table_name string
local function describe_table(table_name)
  local columns = reader():query("SELECT * FROM pragma_table_info(?)", table_name)
  assert(columns[1], "There is no table named " .. table_name .. ". list_tables shows those there are")
  return columns
end

--- Add a finding to the memo, which lasts until the server stops.
---@param insight string what the data shows
local function append_insight(insight)
  table.insert(insights, "- " .. insight)
  mcp.changed(MEMO)
  return "Insight added to memo"
end

--- What has been found in the data so far.
local function memo()
  return insights[1] and table.concat(insights, "\n") or "No insights yet."
end

--- Try the server on made-up data.
---@param topic string what the data is about
local function demo(topic)
  return ("Create a few tables about %s and fill them with sample rows. Then ask me what to explore, "
    .. "answer with queries, and note each finding with append_insight."):format(topic)
end

for _, tool in ipairs({read_query, list_tables, describe_table}) do
  mcp.tool(tool, {read_only = true, open_world = false})
end
mcp.tool(write_query, {destructive = true, open_world = false})
mcp.tool(create_table, {destructive = false, open_world = false})
mcp.tool(append_insight, {destructive = false, open_world = false})
mcp.resource(MEMO, memo, {name = "Insights memo", mime_type = "text/plain"})
mcp.prompt(demo, {name = "mcp-demo"})
