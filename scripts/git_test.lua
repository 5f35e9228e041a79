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

local function git(...)
  local result = exec.run({"git", ...}, {cwd = test.dir()})
  test.equal(result.code, 0)
  return result.stdout
end

function test_checkout_says_where_head_is()
  serve()
  git("tag", "v1")
  test.equal(call("git_checkout", {branch_name = "main"}), "Already on branch 'main'")
  test.contains(call("git_checkout", {branch_name = "v1"}), "HEAD is now detached at v1")
  test.equal(call("git_checkout", {branch_name = "@{-1}"}), "Switched to branch 'main'")
end

function test_checkout_keeps_an_ignored_file()
  serve()
  git("checkout", "-b", "bare")
  git("rm", "a.txt")
  git("commit", "-m", "Remove")
  fs.write(fs.join(test.dir(), ".gitignore"), "a.txt\n")
  fs.write(fs.join(test.dir(), "a.txt"), "mine\n")
  test.contains(test.fails("git_checkout", {repo_path = ".", branch_name = "main"}).text, "a.txt")
  test.equal(fs.read(fs.join(test.dir(), "a.txt")), "mine\n")
end

function test_staging_says_when_nothing_changed()
  serve()
  test.contains(call("git_add", {files = {"."}}), "Nothing was staged")
  test.contains(call("git_reset", {}), "Nothing was reset")
  for _, text in ipairs({"two", "three"}) do
    fs.write(fs.join(test.dir(), "a.txt"), text)
    test.equal(call("git_add", {files = {"."}}), "Files staged successfully")
  end
  test.equal(call("git_reset", {}), "All staged changes reset")
  test.equal(git("status", "--porcelain"), " M a.txt\n")
end

function test_reset_keeps_a_merge_in_progress()
  serve()
  git("checkout", "-b", "topic")
  fs.write(fs.join(test.dir(), "a.txt"), "two\n")
  git("commit", "-am", "Second")
  git("checkout", "main")
  git("merge", "--no-ff", "--no-commit", "topic")
  call("git_reset", {})
  test.equal(git("rev-parse", "MERGE_HEAD"), git("rev-parse", "topic"))
end

function test_the_log_says_how_it_read_a_time()
  serve()
  test.contains(call("git_log", {start_timestamp = "15 June 2001"}), "Only commits since 2001-06-1")
end
