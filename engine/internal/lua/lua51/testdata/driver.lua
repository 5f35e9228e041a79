-- Runs one generated program and returns a record of all that it did. Both
-- interpreters run this same file.
local function show(value, depth)
  local kind = type(value)
  if kind == "number" then
    if value ~= value then return "nan" end
    return value == 0 and "0" or string.format("%.17g", value)
  elseif kind == "string" then
    return '"' .. value:gsub("[^ -~]", function(c) return "\\" .. c:byte() end) .. '"'
  elseif kind == "table" and depth < 3 then
    local entries = {}
    for key, item in next, value do
      entries[#entries + 1] = show(key, depth + 1) .. "=" .. show(item, depth + 1)
    end
    table.sort(entries)
    return "{" .. table.concat(entries, ",") .. "}"
  elseif kind == "nil" or kind == "boolean" then
    return tostring(value)
  end
  return kind
end

return function(source)
  local record = {}
  local function out(...)
    local values = {...}
    for i = 1, select("#", ...) do values[i] = show(values[i], 0) end
    record[#record + 1] = table.concat(values, " ")
  end
  local program = assert(loadstring(source, "=program"))
  out(pcall(setfenv(program, setmetatable({out = out}, {__index = _G}))))
  return table.concat(record, "\n")
end
