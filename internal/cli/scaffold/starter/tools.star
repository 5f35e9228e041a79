"""Example tools. A model reads this text to learn what the server is for."""

# A script reaches no host, file, program or variable until it is granted:
# mcp.allow(net=["api.example.com"], read=["."], env=["API_TOKEN"])

def add(a: int, b: int = 0):
    """Add two numbers.

    Args:
        a: the first number
        b: the second number
    """
    return a + b

def greet(name: str):
    """Greet someone.

    Args:
        name: who to greet
    """
    if not name:
        fail("name is empty")
    return "Hello, {}!".format(name)

mcp.tool(add, read_only=True)
mcp.tool(greet, read_only=True)
