"""A small shop: look at the stock, and take orders."""

mcp.server(name = "shop", version = "1.2.0")
mcp.allow(net = ["api.example.com"])
TOKEN = mcp.setting("SHOP_TOKEN", description = "The supplier's key", secret = True)

STOCK = [
    {"sku": "TEA-01", "name": "Assam, 250 g", "price": 7.5, "in_stock": 42},
    {"sku": "TEA-02", "name": "Sencha, 100 g", "price": 9.25, "in_stock": 18},
    {"sku": "POT-07", "name": "Cast iron pot", "price": 48.5, "in_stock": 3},
    {"sku": "CUP-12", "name": "Stoneware cup", "price": 11.75, "in_stock": 120},
]

class Line(TypedDict):
    sku: str
    qty: int

class Address(TypedDict):
    city: str

@mcp.tool(read_only = True)
def stock(text: str = "", most: int = 20):
    """List the articles whose name holds some text.

    Args:
        text: part of a name
        most: how many to return
    """
    return [row for row in STOCK if text.lower() in row["name"].lower()][:most]

@mcp.tool(destructive = False)
def order(lines: list[Line], shipping: Literal["post", "courier"] = "post", gift: bool = False, to: Address | None = None):
    """Take an order, and return its receipt."""
    rows = []
    for line in lines:
        found = [row for row in STOCK if row["sku"] == line["sku"]]
        if not found:
            fail("there is no article " + line["sku"])
        rows.append({"article": found[0]["name"], "qty": line["qty"], "amount": found[0]["price"] * line["qty"]})
    print("reserved", len(rows), "articles")
    log.info("shipping by " + shipping)
    return {"total": sum(row["amount"] for row in rows), "shipping": shipping, "gift": gift, "lines": rows}

@mcp.tool(destructive = True)
def refund():
    """Refund an order, after asking how much."""
    answer = mcp.elicit("How much should be refunded?", {"type": "object", "required": ["amount"], "properties": {
        "amount": {"type": "integer", "minimum": 1},
        "notify": {"type": "boolean", "default": True, "description": "Tell the customer"},
    }})
    if answer["action"] != "accept":
        return answer["action"]
    return "refunded %d: %s" % (answer["content"]["amount"], mcp.sample("Write an apology")["text"])

@mcp.tool
def recount():
    """Count every shelf, which takes a while."""
    print("opening the store room")
    mcp.progress(1, total = 4, message = "shelf A")
    for _ in range(600):
        time.sleep(1)

@mcp.tool(view = "chart", view_options = {"x": "sku", "y": "in_stock"})
def levels():
    """Chart what is in stock."""
    return STOCK

@mcp.tool(view = "till.html")
def till():
    """Open the till."""
    return {"open": True}

@mcp.tool
def logo():
    """The shop's logo."""
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="96"><circle cx="48" cy="48" r="44" fill="teal"/></svg>'
    return mcp.image(bytes(svg), "image/svg+xml")

@mcp.tool(task = True)
def report():
    """Write the monthly report, as a task."""
    return "all is well"

@mcp.tool
def echo(value):
    """Repeat a value, even <img src=x>."""
    print(value)
    return value

@mcp.tool
def supplier():
    print("using", TOKEN)
    return "the key is " + TOKEN

mcp.resource("shop://article/{sku}", lambda sku: "all about " + sku, description = "One article.", complete = {"sku": [row["sku"] for row in STOCK]})

@mcp.prompt
def advert(article: str):
    """Write an advertisement."""
    return "Praise " + article
