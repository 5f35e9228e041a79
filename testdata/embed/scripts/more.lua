local triple = require("lib.triple")

--- Calls Go.
---@param x integer
local function in_lua(x)
  return triple(native.add(x))
end

--- Catches Go's error.
local function caught()
  local _, why = pcall(native.misbehave, "error")
  return "caught " .. tostring(why)
end

mcp.tool(in_lua)
mcp.tool(caught)
