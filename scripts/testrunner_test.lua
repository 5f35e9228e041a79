mcp.allow({run = {"sh"}})

--- Serves a project whose tests are a shell script.
---@param script string
local function serve(script)
  local installed, why = pcall(exec.run, {"sh", "-c", "true"})
  if not installed then
    test.skip(why)
  end
  fs.write(fs.join(test.dir(), "check.sh"), script)
  test.serve({args = {test.dir(), "sh", "check.sh"}})
end

function test_lines_are_reported_as_progress()
  serve("echo first; echo second")
  local result = test.call("run_tests")
  test.equal(result.progress[1], {progress = 1, message = "first"})
  test.contains(result.text, "Passed")
  test.contains(result.text, "first\nsecond")
end

function test_a_failure_is_a_result()
  serve('echo "broken: $1" >&2; exit 2')
  local text = test.call("run_tests", {target = "./parser"}).text
  test.contains(text, "Failed with exit code 2")
  test.contains(text, "broken: ./parser")
end

function test_a_target_may_be_empty_or_have_accents()
  serve('echo "$# $1"')
  test.contains(test.call("run_tests", {target = ""}).text, "\n0 ")
  test.contains(test.call("run_tests", {target = "été/test_é.py::a[1-2]"}).text, "\n1 été/test_é.py::a[1-2]")
end

function test_a_target_cannot_leave_the_project_or_be_an_option()
  serve("true")
  test.contains(test.call("run_tests", {target = "./..."}).text, "Last 0 of 0 lines")
  for _, target in ipairs({"--exec=x", "/tmp/x", "../x", "a/../../x", "..", "A=1"}) do
    test.contains(test.fails("run_tests", {target = target}).text, "target must be")
  end
end
