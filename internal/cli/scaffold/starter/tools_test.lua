-- Run these with: mcpscript test
-- See what a test can do with: mcpscript doc test

function test_add()
  test.equal(test.call("add", { a = 1, b = 2 }).text, "3")
end

function test_greet()
  test.equal(test.call("greet", { name = "Ada" }).text, "Hello, Ada!")
end

function test_greet_needs_a_name()
  test.contains(test.fails("greet", { name = "" }).text, "name is empty")
end
