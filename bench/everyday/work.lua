-- Everyday work. lua5.1 and mcpscript run this same text; work.py is its twin.

local json = json or require("cjson")

local CITIES = {"Oslo", "Lima", "Pune", "Cork", "Kobe", "Graz", "Reno", "Nice", "Bern", "Baku", "Riga", "Doha", "Suva"}
local SYLLABLES = {"ka", "lo", "mi", "Ren", "to", "shi", "an", "ber", "Du", "el", "for"}
local LEVELS = {"INFO", "INFO", "WARN", "INFO", "ERROR"}

---@param n integer
---@return string
local function word(n)
  return SYLLABLES[n % 11 + 1] .. SYLLABLES[math.floor(n / 11) % 11 + 1] .. SYLLABLES[math.floor(n / 121) % 7 + 1]
end

local ROWS, text_lines, log_lines = {}, {}, {}
for i = 0, 1999 do
  ROWS[i + 1] = {id = i, name = word(i * 37), city = CITIES[i * 7 % 13 + 1], amount = i * 7919 % 1000 / 4, paid = i % 3 > 0}
  log_lines[i + 1] = string.format("2026-03-%02d 12:%02d:07 %s GET /api/%s took %dms",
    i % 28 + 1, i % 60, LEVELS[i % 5 + 1], word(i), i * 31 % 900)
end
for i = 0, 499 do
  local line = {}
  for j = 0, 9 do
    line[j + 1] = word((i * 10 + j) * (j + 1) % 997)
  end
  text_lines[i + 1] = table.concat(line, " ") .. "."
end
local TEXT, LOG = table.concat(text_lines, "\n"), table.concat(log_lines, "\n")

local jobs = {}

function jobs.group()
  local by_city = {}
  for _, row in ipairs(ROWS) do
    if row.paid then
      by_city[row.city] = by_city[row.city] or {}
      table.insert(by_city[row.city], row)
    end
  end
  local report = {}
  for city, rows in pairs(by_city) do
    local total = 0
    for _, row in ipairs(rows) do
      total = total + row.amount
    end
    report[#report + 1] = string.format("%s: %d orders, %.2f", city, #rows, total)
  end
  table.sort(report)
  return table.concat(report, "; ")
end

function jobs.words()
  local counts = {}
  for line in TEXT:gmatch("[^\n]+") do
    for w in line:gmatch("%a+") do
      w = w:lower()
      counts[w] = (counts[w] or 0) + 1
    end
  end
  local distinct, best = 0, 0
  for _, n in pairs(counts) do
    distinct, best = distinct + 1, math.max(best, n)
  end
  return distinct .. " words, the commonest " .. best .. " times"
end

---@param before fun(a: table, b: table): boolean
---@return table[]
local function sorted_rows(before)
  local rows = {}
  for i, row in ipairs(ROWS) do
    rows[i] = row
  end
  table.sort(rows, before)
  return rows
end

function jobs.sort()
  local by_amount = sorted_rows(function(a, b)
    if a.amount ~= b.amount then
      return a.amount > b.amount
    end
    return a.id < b.id
  end)
  local by_name = sorted_rows(function(a, b) return a.name < b.name end)
  return string.format("%d %d %s %s", by_amount[1].id, by_amount[#ROWS].id, by_name[1].name, by_name[#ROWS].name)
end

---@param n integer
---@param low integer
---@param high integer
---@return integer
local function clamp(n, low, high)
  if n < low then
    return low
  end
  if n > high then
    return high
  end
  return n
end

---@param weight integer
---@param express boolean
---@return integer
local function shipping(weight, express)
  local cost = 5 + clamp(weight, 1, 30) * 2
  return express and cost * 2 or cost
end

function jobs.calls()
  local total = 0
  for i = 0, 4999 do
    total = total + shipping(i % 40, i % 7 == 0)
  end
  return tostring(total)
end

function jobs.json()
  local rows = json.decode(json.encode(ROWS))
  return string.format("%d %s %.2f", #rows, rows[#rows].name, rows[#rows].amount)
end

function jobs.regex()
  local slow = {}
  for line in LOG:gmatch("[^\n]+") do
    local _, _, level, _, took = line:match("(%d+):(%d+):%d+ (%w+) %w+ (%S+) took (%d+)ms")
    if took and tonumber(took) > 300 then
      slow[level] = (slow[level] or 0) + 1
    end
  end
  return slow.INFO .. " " .. slow.WARN .. " " .. slow.ERROR
end

--- Do a job several times over, and return its answer.
---@param job string
---@param times integer
---@return string
local function run(job, times)
  local answer = ""
  for _ = 1, times do
    answer = jobs[job]()
  end
  return answer
end
