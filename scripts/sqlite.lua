--- Queries and changes an SQLite database, and keeps a memo of what was found in it.

-- mcpscript serve sqlite.lua -- FILE
-- The file is created if it is missing. --db-path FILE means the same.

local MEMO = "memo://insights"
local kept = store.open()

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

--- Returns SQL in upper case and without comments or strings, to tell its kind by.
---@param query string
local function words(query)
  return re.sub([[(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/]], " ", query):upper()
end

-- Lua cannot tell a blob from text, or hold every integer, so SQLite writes each value as JSON.
local AS_JSON = [[CASE typeof(c) WHEN 'blob' THEN json_object('blob', hex(c)) WHEN 'text' THEN json_quote(c || '')
  WHEN 'null' THEN 'null' ELSE quote(c) END]]

--- Returns the rows of the temporary view mcpscript_result as JSON.
---@param db sql.Database
local function rows_as_json(db)
  local keys, aliases, cells, seen = {}, {}, {}, {}
  for i, column in ipairs(db:query("SELECT name FROM pragma_table_info('mcpscript_result', 'temp')")) do
    local first, repeats = column.name:match("^(.*):(%d+)$") -- how a view renames a repeated column
    keys[i] = json.encode(seen[first] and first .. "_" .. repeats + 1 or column.name) .. ":"
    seen[column.name], aliases[i] = true, "c" .. i
    cells[i] = AS_JSON:gsub("%f[%w]c%f[%W]", aliases[i]) .. " AS " .. aliases[i]
  end
  -- The OFFSET has each value computed once.
  local rows = db:query(("WITH mcpscript_rows(%s) AS (SELECT * FROM temp.mcpscript_result LIMIT -1 OFFSET 0) SELECT %s FROM mcpscript_rows")
    :format(table.concat(aliases, ", "), table.concat(cells, ", ")))
  for n, row in ipairs(rows) do
    for i, alias in ipairs(aliases) do
      if not utf8.len(row[alias]) then
        error(("Row %d has text that is not UTF-8 in column %d. Select it as CAST(x AS BLOB)"):format(n, i), 0)
      end
      cells[i] = keys[i] .. row[alias]
    end
    rows[n] = "{" .. table.concat(cells, ",") .. "}"
  end
  return "[" .. table.concat(rows, ",") .. "]"
end

--- Run one SELECT, and return its rows. A blob is given as {"blob": "its bytes in hex"}.
---@param query string SQL, in SQLite's dialect
local function read_query(query)
  return reader():transaction(function(db)
    if pcall(db.query, db, "CREATE TEMP VIEW mcpscript_result AS " .. query) then
      return rows_as_json(db)
    end
    return db:query(query) -- a PRAGMA or an EXPLAIN, or else this says what is wrong
  end)
end

--- Run an INSERT, UPDATE, DELETE or other change. Several statements succeed or fail together, unless one is a VACUUM,
--- a PRAGMA, an ATTACH or a BEGIN.
---@param query string SQL, in SQLite's dialect
local function write_query(query)
  assert(not words(query):match("^%s*SELECT"), "Use read_query for a SELECT")
  local db = writer()
  local function run() return {affected_rows = db:exec(query).rows_affected} end
  if re.search([[(^|;)\s*(VACUUM|PRAGMA|ATTACH|DETACH|BEGIN)\b]], words(query)) then
    return run() -- in a transaction these fail, or do nothing
  end
  return db:transaction(run)
end

--- Create a table.
---@param query string one CREATE TABLE statement
local function create_table(query)
  assert(words(query):match("^%s*CREATE%s+TABLE"), "Only CREATE TABLE is allowed here")
  return writer():transaction(function(db)
    local function version() return db:query("PRAGMA schema_version")[1].schema_version end
    local before = version()
    db:query(query) -- unlike exec, this refuses a second statement
    return version() == before and "The table exists already, and was left as it is" or "Table created successfully"
  end)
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
  kept:update("memo", function(text) return (text == "" and "" or text .. "\n") .. "- " .. insight end, "")
  mcp.changed(MEMO)
  return "Insight added to memo"
end

--- What has been found in the data so far.
local function memo()
  return kept:get("memo") or "No insights yet."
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
