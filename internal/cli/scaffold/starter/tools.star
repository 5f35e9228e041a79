"""Example tools. A model reads this text to learn what the server is for."""

# A script reaches no host, file, program or variable until it is granted:
# mcp.allow(net=["api.example.com"], read=["."], env=["API_TOKEN"])

@mcp.tool(read_only=True)
def add(a: int, b: int = 0) -> int:
    """Add two numbers.

    Args:
        a: the first number
        b: the second number
    """
    return a + b

@mcp.tool(read_only=True)
def greet(name: str) -> str:
    """Greet someone.

    Args:
        name: who to greet
    """
    if not name:
        raise ValueError("name is empty")
    return f"Hello, {name}!"
