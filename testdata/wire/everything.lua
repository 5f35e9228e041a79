--- Has one of everything.

mcp.server({name = "everything", version = "1.0"})

mcp.allow({write = mcp.args})

local TALLY = fs.join(mcp.args[1], "tally")

local NAME = {type = "object", properties = {name = {type = "string"}}, required = {"name"}}

--- Add two numbers.
---@param a integer
---@param b integer
local function add(a, b)
  return {sum = a + b}
end

local function media()
  return {
    mcp.image("GIF89a", {mime_type = "image/gif"}),
    mcp.audio("RIFF", {mime_type = "audio/wav"}),
    mcp.embed("note://a", "A", {mime_type = "text/plain"}),
    mcp.link("note://a", {name = "a"}),
  }
end

local function report()
  mcp.progress(1, {total = 2, message = "half"})
  log.warning("careful")
  error("no luck")
end

---@param what string
local function touch(what)
  mcp.changed(what)
end

local function interview()
  fs.append(TALLY, "|")
  local first = mcp.elicit("First name?", NAME)
  local last = mcp.elicit("Last name?", NAME, {key = "last"})
  return string.format("%s %s, interview %d", first.content.name, last.content.name, #fs.read(TALLY))
end

local function survey()
  return mcp.sample("Hello?", {max_tokens = 5}).text .. " in " .. mcp.roots()[1].uri
end

---@param id string
local function note(id)
  return "note " .. id
end

--- Greet someone.
---@param who string
local function greet(who)
  return {mcp.user("Hello, " .. who)}
end

mcp.tool(add, {title = "Add", read_only = true, output_schema = {type = "object"}})
mcp.tool(media)
mcp.tool(report)
mcp.tool(touch)
mcp.tool(interview)
mcp.tool(survey)
mcp.resource("note://a", "A", {name = "a", mime_type = "text/plain"})
mcp.resource("note://by-id/{id}", note, {name = "note", mime_type = "text/plain"})
mcp.prompt(greet, {complete = {who = function(prefix) return {prefix .. "da"} end}})
