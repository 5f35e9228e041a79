# Run these with: mcpscript test
# See what a test can do with: mcpscript doc test

def test_add():
    test.equal(test.call("add", {"a": 1, "b": 2}).text, "3")

def test_greet():
    test.equal(test.call("greet", {"name": "Ada"}).text, "Hello, Ada!")

def test_greet_needs_a_name():
    test.contains(test.fails("greet", {"name": ""}).text, "name is empty")
