-- The benchmark's tools in Lua.

--- Echo text.
---@param text string
local function echo(text)
  return text
end

--- Return n rows.
---@param n integer
local function rows(n)
  local out = {}
  for i = 0, n - 1 do
    out[i + 1] = {id = i, name = "item " .. i, score = i + 0.5, tags = {"a", "b"}}
  end
  return {rows = out}
end

--- Wait n ms.
---@param n integer
local function wait(n)
  time.sleep(n / 1000)
  return "done"
end

--- Add up n terms.
---@param n integer
local function compute(n)
  local total = 0
  for i = 0, n - 1 do
    total = (total + i * i) % 1000003
  end
  return "total " .. total
end

mcp.tool(echo)
mcp.tool(rows)
mcp.tool(wait)
mcp.tool(compute)

for i = 1, tonumber(mcp.args[1]) or 0 do
  mcp.tool(echo, {name = "echo_" .. i})
end
