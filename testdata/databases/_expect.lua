local expect = {}

function expect.same(got, want)
  assert(json.encode(got) == want, ("got %s\nwant %s"):format(json.encode(got), want))
end

function expect.fails(part, fn, ...)
  local ok, err = pcall(fn, ...)
  assert(not ok and tostring(err):find(part, 1, true), ("got %s\nwant an error with %s"):format(tostring(err), part))
end

function expect.offer(checks)
  mcp.allow({net = {"127.0.0.1"}})
  for _, check in ipairs(checks) do
    mcp.tool(check)
  end
end

return expect
