local count = 0

--- Greet someone.
---@param name string
---@param times? integer
local function greet(name, times)
  return ("hello " .. name):rep(times or 1)
end

local function visit()
  count = count + 1
  return count
end

mcp.tool(greet)
mcp.tool(visit)
