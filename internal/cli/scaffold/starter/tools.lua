-- Example tools. A model reads this text to learn what the server is for.

--- Add two numbers.
---@param a integer the first number
---@param b? integer the second number
local function add(a, b)
  return a + (b or 0)
end

--- Greet someone.
---@param name string who to greet
local function greet(name)
  if name == "" then
    error("name is empty")
  end
  return "Hello, " .. name .. "!"
end

mcp.tool(add, { read_only = true })
mcp.tool(greet, { read_only = true })

-- A script reaches no host, file, program or variable until it is granted:
-- mcp.allow({ net = { "api.example.com" }, read = { "." }, env = { "API_TOKEN" } })
