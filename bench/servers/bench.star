"""The benchmark's tools in Starlark."""

def echo(text: str):
    """Echo text."""
    return text

def rows(n: int):
    """Return n rows."""
    return {"rows": [{"id": i, "name": "item %d" % i, "score": i + 0.5, "tags": ["a", "b"]} for i in range(n)]}

def wait(n: int):
    """Wait n ms."""
    time.sleep(n / 1000)
    return "done"

def compute(n: int):
    """Add up n terms."""
    total = 0
    for i in range(n):
        total = (total + i * i) % 1000003
    return "total %d" % total

mcp.tool(echo)
mcp.tool(rows)
mcp.tool(wait)
mcp.tool(compute)

for i in range(int(mcp.args[0]) if mcp.args else 0):
    mcp.tool(echo, name = "echo_%d" % i)
