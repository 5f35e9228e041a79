load("lib/double.star", "double")

mcp.allow(read=["."], net=["pets.example"])

def in_starlark(x: int):
    """Calls Go."""
    return double(native.add(x, y=1))

def wrong_argument():
    """Gives Go a string."""
    return native.add("one")

def note():
    """Reads a file beside the executable."""
    return fs.read("note.txt")

mcp.tool(in_starlark)
mcp.tool(wrong_argument)
mcp.tool(note)

mcp.tool(lambda: 1, name = "shown", view = "page.html")
mcp.openapi("openapi.yaml")
