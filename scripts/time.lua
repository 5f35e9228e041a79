--- Tells the time, and converts times between time zones.

-- mcpscript serve time.lua [-- --local-timezone Europe/Paris]
local chosen = table.concat(mcp.args, " "):match("%-%-local%-timezone[= ](%S+)")
local zone_param = {
  description = "an IANA time zone such as Europe/London; the user's own is " .. time.zone(chosen).name,
}

local DAY = 24 * 3600

-- convert_time's parameter `time` hides the module.
local now, format, parse, zone = time.now, time.format, time.parse, time.zone

---@class Moment
---@field timezone string
---@field datetime string
---@field day_of_week string
---@field is_dst boolean

---@class Conversion
---@field source Moment
---@field target Moment
---@field time_difference string
---@field note? string

---@param t number
---@param timezone string
---@return Moment
local function describe(t, timezone)
  return {
    timezone = timezone,
    datetime = format(t, "%FT%T%:z", timezone),
    day_of_week = format(t, "%A", timezone),
    is_dst = zone(timezone, t).is_dst,
  }
end

--- Get the current time in a time zone.
---@param timezone string
local function get_current_time(timezone)
  return describe(now(), timezone)
end

--- Convert a time of today from one time zone to another.
---@param source_timezone string
---@param time string the time on a 24-hour clock, as HH:MM
---@param target_timezone string
local function convert_time(source_timezone, time, target_timezone)
  local today = format(now(), "%F ", source_timezone)
  local ok, t = pcall(parse, today .. time, "%F %H:%M", source_timezone)
  if not ok then
    return nil, ("%q is not a time: write HH:MM, from 00:00 to 23:59"):format(time)
  end
  local offset = zone(source_timezone, t).offset
  if t + offset ~= parse(today .. time, "%F %H:%M", "UTC") then
    return nil, ("There is no %s today in %s: the clocks skip it"):format(time, source_timezone)
  end
  local set_back = offset - zone(source_timezone, t + DAY).offset
  local repeats = set_back > 0 and zone(source_timezone, t + set_back).offset ~= offset
  local hours = (zone(target_timezone, t).offset - offset) / 3600
  return {
    source = describe(t, source_timezone),
    target = describe(t, target_timezone),
    time_difference = (hours % 0.5 == 0 and "%+.1fh" or "%+.2fh"):format(hours),
    note = repeats and ("The clocks go back today, so %s comes twice. This is the first."):format(time) or nil,
  }
end

mcp.tool(get_current_time, { read_only = true, open_world = false, output_schema = "Moment", params = { timezone = zone_param } })
mcp.tool(convert_time, {
  read_only = true,
  open_world = false,
  output_schema = "Conversion",
  params = { source_timezone = zone_param, target_timezone = zone_param },
})
