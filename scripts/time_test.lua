-- These zones have no summer time, so the answers hold on any day.

local function convert(from, clock, to)
  return test.call("convert_time", { source_timezone = from, time = clock, target_timezone = to }).structured
end

function test_current_time()
  local before = math.floor(time.now())
  local tokyo = test.call("get_current_time", { timezone = "Asia/Tokyo" }).structured
  local t = time.parse(tokyo.datetime)
  test.ok(before <= t and t <= time.now(), tokyo.datetime .. " is not now")
  test.contains(tokyo.datetime, "+09:00")
  test.equal(tokyo.is_dst, false)
end

function test_convert_across_midnight()
  local result = convert("Asia/Tokyo", "7:30", "UTC")
  test.contains(result.source.datetime, "T07:30:00+09:00")
  test.contains(result.target.datetime, "T22:30:00+00:00")
  test.ok(result.source.day_of_week ~= result.target.day_of_week, "it is the day before in UTC")
  test.equal(result.time_difference, "-9.0h")
end

function test_fractions_of_an_hour()
  test.equal(convert("UTC", "12:00", "Asia/Kolkata").time_difference, "+5.5h")
  test.equal(convert("UTC", "12:00", "Asia/Kathmandu").time_difference, "+5.75h")
end

function test_mistakes()
  test.contains(test.fails("get_current_time", { timezone = "Nowhere/Land" }).text, "Nowhere/Land")
  test.contains(test.fails("convert_time", { source_timezone = "UTC", time = "25:00", target_timezone = "UTC" }).text, "HH:MM")
end

function test_local_timezone()
  test.serve({ args = { "--local-timezone=Africa/Nairobi" } })
  test.contains(json.encode(test.request("tools/list")), "own is Africa/Nairobi")
end
