--- Sets every optional field.

local ICON = { "https://example.com/a.png" }
local META = { ["com.example/tag"] = 1 }
local NOTES = { audience = { "user" }, priority = 0, lastModified = "2025-01-12T15:00:58Z" }

mcp.server({
  name = "fields",
  version = "1.0",
  title = "Fields",
  description = "For people.",
  website_url = "https://example.com",
  icons = { ICON[1], { src = "dot.svg", mimeType = "image/svg+xml", sizes = { "any" }, theme = "dark" } },
  meta = META,
  ttl = 30,
})

local function blocks()
  return {
    mcp.text("t", { annotations = NOTES, meta = META }),
    mcp.image("GIF89a", { annotations = NOTES, meta = META }),
    mcp.audio("RIFF", { mime_type = "audio/wav", annotations = NOTES, meta = META }),
    mcp.embed("note://a", "A", { annotations = NOTES, meta = META }),
    mcp.link("note://a", { title = "A", size = 1, icons = ICON, annotations = NOTES, meta = META }),
  }
end

local function primes()
  return { 2, 3 }
end

local function count()
  return mcp.result("two of them", { structured = 2 })
end

local function sign_in()
  return mcp.elicit_url("Sign in.", "https://example.com/start").action
end

---@param folder string
---@param id integer
local function note(folder, id)
  return "note " .. id
end

local function notes()
  return {
    "note://in/x/1",
    { folder = "a b", id = 2 },
    mcp.link("note://in/x/3", { name = "three", title = "Three", size = 6, annotations = NOTES }),
  }
end

---@param who string
---@param how? string
local function greet(who, how)
  return (how or "Hello") .. ", " .. who
end

mcp.tool(blocks, { icons = ICON, meta = META })
mcp.tool(primes, { output_schema = { type = "array", items = { type = "integer" } }, view = "table", meta = { ui = { visibility = { "app" } } } })
mcp.tool(count)
mcp.tool(sign_in)
mcp.resource("note://a", "A", { name = "a", size = 1, ttl = 1.5, public = true, annotations = NOTES, icons = ICON, meta = META })
mcp.resource("note://in/{folder}/{id}", note, {
  mime_type = "text/plain", list = notes, ttl = 60, annotations = { audience = "assistant" }, icons = ICON, meta = META,
})
mcp.prompt(greet, {
  params = { who = { title = "Who" } },
  complete = { who = function(prefix) return { (mcp.request().context.how or "nothing") .. " " .. prefix } end },
  icons = ICON,
  meta = META,
})
