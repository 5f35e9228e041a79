--- Tools for views.test.mjs.

---@param case string
local function rows(case)
  if case == "none" then
    return {}
  end
  return { { month = "Jan", online = 1200 }, { month = "Feb", online = 1870 } }
end

mcp.tool(rows, { name = "table", view = "table", view_options = { columns = { "month", "online" } } })
mcp.tool(rows, { name = "chart", view = "chart" })
mcp.tool(rows, { name = "page", view = "views.html" })
