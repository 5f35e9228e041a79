"""Sells things."""

mcp.server(name="shop", version="1.2.3")

def add(a: int, b: int = 10):
    """Add two numbers.

    Args:
        a: the first number
    """
    return a + b

def order(item: dict, size: Literal["small", "large"] = "small", note: str | None = None):
    """Order an item."""
    if item["count"] > 5:
        fail("too many")
    return {"id": item["id"], "size": size, "note": note or "none", "ticket": crypto.uuid()}

def work():
    mcp.progress(1, total=2, message="half")
    log.debug("too quiet")
    log.warning("careful")
    mcp.changed("shop://hours")
    return "worked"

def wait():
    mcp.progress(1)
    time.sleep(3600)

def ask():
    name = mcp.elicit("Who?", {"type": "object", "properties": {"name": {"type": "string"}}})["content"]["name"]
    return [name, mcp.sample("Greet " + name), mcp.roots()]

def save(path: str):
    fs.write(path, " ".join(mcp.args))
    return fs.read(path)

def item(name: str):
    return "about " + name

def pitch(tone: Literal["calm", "loud"]):
    """Sell it."""
    return "Be " + tone

ITEM = {"type": "object", "properties": {"id": {"type": "integer"}, "count": {"type": "integer", "default": 1}}, "required": ["id"]}
ORDER = {
    "type": "object",
    "properties": {"id": {"type": "integer"}, "size": {"type": "string"}, "note": {"type": "string"}, "ticket": {"type": "string"}},
    "required": ["id", "size", "note", "ticket"],
}

mcp.tool(add, title="Sum", read_only=True, idempotent=True, open_world=False)
mcp.tool(order, params={"item": ITEM}, output_schema=ORDER, destructive=False)
mcp.tool(work, read_only=False)
mcp.tool(wait)
mcp.tool(ask)
mcp.tool(save, description="Saves " + " ".join(mcp.args))
mcp.resource("shop://hours", "9 to 5")
mcp.resource("shop://items/{name}", item, complete={"name": ["hat", "hose", "map"]})
mcp.prompt(pitch)
