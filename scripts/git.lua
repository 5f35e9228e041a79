--- Reads and changes Git repositories.

-- mcpscript serve git.lua -- FOLDER...
-- A tool's repo_path is one of those folders, or a repository below one.

mcp.allow({run = {"git"}, env = {"GIT_AUTHOR_*", "GIT_COMMITTER_*", "GIT_CONFIG_*", "XDG_CONFIG_HOME", "SSH_AUTH_SOCK"}})

local folders = {}
for _, word in ipairs(mcp.args) do
  if word ~= "--repository" and word ~= "-r" then
    local folder = fs.join(fs.cwd(), (word:gsub("^%-%-repository=", "")))
    mcp.allow({read = {folder}})
    table.insert(folders, fs.resolve(folder))
  end
end

---@alias Git fun(args: string[], input?: string): string

--- Returns a function that runs git in an allowed repository, and gives its output.
---@param repo_path string
---@return Git
local function open(repo_path)
  assert(folders[1], "No repository is allowed. Start the server with its folders after --")
  local granted, repo = pcall(fs.resolve, fs.join(folders[1], repo_path))
  local ceiling -- keeps git from finding a repository above the allowed folder
  for _, folder in ipairs(folders) do
    if granted and fs.inside(repo, folder) then
      ceiling = fs.dirname(folder)
    end
  end
  assert(ceiling, repo_path .. " is outside the allowed folders: " .. table.concat(folders, ", "))
  local function git(args, input)
    local argv = {"git", "--no-optional-locks", "-c", "color.ui=false", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false"}
    for _, arg in ipairs(args) do
      table.insert(argv, arg)
    end
    local result = exec.run(argv, {cwd = repo, input = input, env = {GIT_CEILING_DIRECTORIES = ceiling}})
    assert(result.code == 0, strings.trim(result.stderr .. result.stdout))
    return result.stdout
  end
  git({"rev-parse", "--git-dir"})
  return git
end

--- Returns a model's text if git cannot take it for an option.
---@param text string
local function word(text)
  assert(text:match("^[^-]"), "A revision or branch cannot be empty or start with -: " .. text)
  return text
end

--- Returns a model's text if it is a revision, so that git cannot take it for a path either.
---@param git Git
---@param text string
local function known(git, text)
  git({"rev-parse", word(text), "--"})
  return text
end

--- Returns an option with its value, or nil. Models send "" for what they leave out.
---@param name string
---@param text? string
local function option(name, text)
  return text and text ~= "" and name .. "=" .. text or nil
end

--- Adds a time to a bare date, for which git would take the present time of day.
---@param timestamp? string
---@param clock string
local function whole_day(timestamp, clock)
  local is_date = timestamp and (timestamp:match("^%d%d%d%d%-%d+%-%d+$") or timestamp:match("^%w+ %w+,? %d%d%d%d$"))
  return is_date and timestamp .. " " .. clock or timestamp
end

--- Lists what is staged, exactly enough to tell whether a command changed it.
---@param git Git
local function staged(git)
  return git({"diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"})
end

--- Returns the checked-out branch, or "" if HEAD is detached.
---@param git Git
local function current_branch(git)
  return strings.trim(git({"branch", "--show-current"}))
end

---@param git Git
---@param context_lines integer
---@param what? string
local function diff(git, context_lines, what)
  return git({"diff", "--no-ext-diff", "--unified=" .. context_lines, what or "--no-color", "--"})
end

--- Show the status of the working tree.
---@param repo_path string
local function git_status(repo_path)
  return "Repository status:\n" .. open(repo_path)({"status"})
end

--- Show the changes that are not yet staged.
---@param repo_path string
---@param context_lines? integer unchanged lines to show around each change
local function git_diff_unstaged(repo_path, context_lines)
  return "Unstaged changes:\n" .. diff(open(repo_path), context_lines)
end

--- Show the changes that are staged for commit.
---@param repo_path string
---@param context_lines? integer unchanged lines to show around each change
local function git_diff_staged(repo_path, context_lines)
  return "Staged changes:\n" .. diff(open(repo_path), context_lines, "--cached")
end

--- Compare the working tree with a branch or commit.
---@param repo_path string
---@param target string a branch, a commit, or a range such as main..topic
---@param context_lines? integer unchanged lines to show around each change
local function git_diff(repo_path, target, context_lines)
  local git = open(repo_path)
  return "Diff with " .. target .. ":\n" .. diff(git, context_lines, known(git, target))
end

--- Commit the staged changes.
---@param repo_path string
---@param message string
local function git_commit(repo_path, message)
  local git = open(repo_path)
  git({"commit", "--file=-"}, message)
  return "Changes committed successfully with hash " .. strings.trim(git({"rev-parse", "HEAD"}))
end

--- Stage files for the next commit.
---@param repo_path string
---@param files string[] paths in the repository; "." is all of them
local function git_add(repo_path, files)
  local git = open(repo_path)
  local before = staged(git)
  git({"add", "--pathspec-from-file=-", "--pathspec-file-nul"}, table.concat(files, "\0"))
  return staged(git) == before and "Nothing was staged: those files have no unstaged changes" or "Files staged successfully"
end

--- Unstage all changes. The files stay as they are.
---@param repo_path string
local function git_reset(repo_path)
  local git = open(repo_path)
  if staged(git) == "" then
    return "Nothing was reset: no changes are staged"
  end
  git({"reset", "--quiet", "--", ":/"}) -- with no path, git would also forget a merge in progress
  return "All staged changes reset"
end

--- Show the latest commits.
---@param repo_path string
---@param max_count? integer
---@param start_timestamp? string such as 2024-01-15T14:30:25, Jan 15 2024 or 2 weeks ago
---@param end_timestamp? string in the same forms
local function git_log(repo_path, max_count, start_timestamp, end_timestamp)
  local args = {"log", "--max-count=" .. max_count, "--format=Commit: %H%nAuthor: %an <%ae>%nDate: %aI%nMessage: %B"}
  local git, notes = open(repo_path), ""
  for _, bound in ipairs({{"since", whole_day(start_timestamp, "00:00:00")}, {"until", whole_day(end_timestamp, "23:59:59")}}) do
    local limit = option("--" .. bound[1], bound[2])
    if limit then -- git takes what it cannot read for the present time, so say what it took
      args[#args + 1] = strings.trim(git({"rev-parse", limit}))
      notes = notes .. ("Only commits %s %s were searched.\n"):format(bound[1], time.format(tonumber(args[#args]:match("%d+"))))
    end
  end
  return "Commit history:\n" .. git(args) .. notes
end

--- Create a branch, without switching to it.
---@param repo_path string
---@param branch_name string
---@param base_branch? string by default the current branch
local function git_create_branch(repo_path, branch_name, base_branch)
  local git = open(repo_path)
  local base = base_branch ~= "" and base_branch or strings.trim(git({"rev-parse", "--abbrev-ref", "HEAD"}))
  git({"branch", "--", word(branch_name), word(base)})
  return string.format("Created branch '%s' from '%s'", branch_name, base)
end

--- Switch to a branch. A tag or a commit detaches HEAD.
---@param repo_path string
---@param branch_name string
local function git_checkout(repo_path, branch_name)
  local git = open(repo_path)
  local before = current_branch(git)
  git({"checkout", "--no-overwrite-ignore", word(branch_name), "--"})
  local branch = current_branch(git)
  if branch == "" then
    local commit = strings.trim(git({"rev-parse", "--short", "HEAD"}))
    return ("HEAD is now detached at %s (%s). New commits will be on no branch until you create one"):format(branch_name, commit)
  end
  return (branch == before and "Already on branch '%s'" or "Switched to branch '%s'"):format(branch)
end

--- Show a commit with its changes.
---@param repo_path string
---@param revision string a hash, branch or tag; HEAD:path shows a file
local function git_show(repo_path, revision)
  return open(repo_path)({"show", "--no-ext-diff", word(revision), "--"})
end

--- List branches.
---@param repo_path string
---@param branch_type "local"|"remote"|"all"
---@param contains? string only branches that have this commit
---@param not_contains? string only branches that lack this commit
local function git_branch(repo_path, branch_type, contains, not_contains)
  local args = {"branch", "--list"}
  args[#args + 1] = ({remote = "--remotes", all = "--all"})[branch_type]
  args[#args + 1] = option("--contains", contains)
  args[#args + 1] = option("--no-contains", not_contains)
  return open(repo_path)(args)
end

local context = {context_lines = {default = 3, minimum = 0}}

mcp.tool(git_status, {read_only = true})
mcp.tool(git_diff_unstaged, {read_only = true, params = context})
mcp.tool(git_diff_staged, {read_only = true, params = context})
mcp.tool(git_diff, {read_only = true, params = context})
mcp.tool(git_commit, {destructive = false})
mcp.tool(git_add, {destructive = false, idempotent = true, params = {files = {minItems = 1, items = {type = "string", minLength = 1}}}})
mcp.tool(git_reset, {destructive = true, idempotent = true})
mcp.tool(git_log, {read_only = true, params = {max_count = {default = 10, minimum = 1}}})
mcp.tool(git_create_branch, {destructive = false})
mcp.tool(git_checkout, {destructive = false})
mcp.tool(git_show, {read_only = true})
mcp.tool(git_branch, {read_only = true})
