--- Runs a project's tests, and reports progress while they run.

-- mcpscript serve testrunner.lua -- FOLDER COMMAND...
-- For example: mcpscript serve testrunner.lua -- ~/src/app pytest -v

local KEPT_LINES = 100

local folder, command = mcp.args[1] and fs.join(fs.cwd(), mcp.args[1]), {unpack(mcp.args, 2)}
if command[1] then
  if fs.basename(command[1]) ~= command[1] then
    command[1] = fs.join(folder, command[1]) -- such as ./gradlew
  end
  mcp.allow({run = {command[1]}})
end

--- Run the tests, and give the end of their output.
---@param target? string a test's name, file or package, added to the command
local function run_tests(target)
  assert(command[1], "No test command is set. Start the server with: -- FOLDER COMMAND...")
  target = target ~= "" and target or nil
  local plain = not target or target:match("^[%w_.\128-\255][%w_./:%[%]\128-\255-]*$") and fs.inside(fs.join(folder, target), folder)
  assert(plain, "target must be a plain name, or a relative path inside the project")
  local argv = {unpack(command)}
  argv[#argv + 1] = target

  local lines, count, started = {}, 0, time.now()
  local function on_line(line)
    count = count + 1
    lines[count], lines[count - KEPT_LINES] = strings.slice(line, 0, 500), nil
    mcp.progress(count, {message = lines[count]})
  end
  local code = exec.run(argv, {cwd = folder, on_line = on_line}).code

  local verdict = code == 0 and "Passed" or "Failed with exit code " .. code
  local first = math.max(1, count - KEPT_LINES + 1)
  local heading = string.format("%s in %.1f s. Last %d of %d lines:\n", verdict, time.now() - started, count - first + 1, count)
  return heading .. table.concat(lines, "\n", first, count)
end

mcp.tool(run_tests, {timeout = 1800, destructive = false})
