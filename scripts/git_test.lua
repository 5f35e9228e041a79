mcp.allow({run = {"git"}})

local function call(tool, args)
  args.repo_path = test.dir()
  return test.call(tool, args).text
end

--- Serves a new repository that has one commit.
local function serve()
  local installed, why = pcall(exec.run, {"git", "init", "--quiet", "--initial-branch=main", test.dir()})
  if not installed then
    test.skip(why)
  end
  fs.append(fs.join(test.dir(), ".git", "config"), "[user]\nname = Ada\nemail = ada@example.com\n[commit]\ngpgsign = false\n")
  fs.write(fs.join(test.dir(), "a.txt"), "one\n")
  test.serve({args = {test.dir()}})
  call("git_add", {files = {"a.txt"}})
  call("git_commit", {message = "First"})
end

function test_commit_and_log()
  serve()
  test.contains(call("git_log", {}), "Message: First")
  test.contains(call("git_show", {revision = "HEAD"}), "+one")
end

function test_a_date_is_the_whole_day()
  serve()
  for _, clock in ipairs({"00:00:00", "23:59:59"}) do
    exec.run({"git", "commit", "--allow-empty", "-m", "At " .. clock}, {cwd = test.dir(), env = {GIT_COMMITTER_DATE = "2024-01-15 " .. clock}})
  end
  for _, day in ipairs({"2024-01-15", "Jan 15 2024"}) do
    local log = call("git_log", {start_timestamp = day, end_timestamp = day})
    test.contains(log, "At 00:00:00")
    test.contains(log, "At 23:59:59")
  end
end

function test_an_empty_option_is_left_out()
  serve()
  call("git_create_branch", {branch_name = "topic", base_branch = ""})
  test.contains(call("git_branch", {branch_type = "local", contains = "", not_contains = ""}), "topic")
end

function test_branch_and_diff()
  serve()
  call("git_create_branch", {branch_name = "topic"})
  call("git_checkout", {branch_name = "topic"})
  fs.append(fs.join(test.dir(), "a.txt"), "two\n")
  test.equal(call("git_branch", {branch_type = "local"}), "  main\n* topic\n")
  test.contains(call("git_diff", {target = "main"}), "+two")
end

function test_an_argument_is_never_an_option()
  serve()
  test.contains(test.fails("git_diff", {repo_path = test.dir(), target = "--output=leak"}).text, "start with -")
  test.equal(fs.exists(fs.join(test.dir(), "leak")), false)
end

function test_only_the_allowed_folders()
  serve()
  test.contains(test.fails("git_status", {repo_path = ".."}).text, "outside the allowed folders")
end
