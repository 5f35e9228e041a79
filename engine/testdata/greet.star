def greet(name: str):
    """Greet someone."""
    log.info("greeting " + name)
    return "Hello, " + name

mcp.tool(greet)
