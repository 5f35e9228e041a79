"""Sets every optional field."""

ICONS = ["https://example.com/a.png", {"src": "dot.svg", "mimeType": "image/svg+xml", "sizes": ["any"], "theme": "dark"}]
META = {"com.example/tag": 1}
NOTES = {"audience": ["user"], "priority": 0, "lastModified": 1736694058}

mcp.server(
    name = "fields",
    version = "1.0",
    title = "Fields",
    description = "For people.",
    website_url = "https://example.com",
    icons = ICONS,
    meta = META,
    ttl = 30,
)

def blocks():
    return [
        mcp.text("t", annotations = NOTES, meta = META),
        mcp.image("GIF89a", annotations = NOTES, meta = META),
        mcp.audio("RIFF", mime_type = "audio/wav", annotations = NOTES, meta = META),
        mcp.embed("note://a", "A", annotations = NOTES, meta = META),
        mcp.link("note://a", title = "A", size = 1, icons = ICONS[:1], annotations = NOTES, meta = META),
    ]

def primes():
    return [2, 3]

def count():
    return mcp.result("two of them", structured = 2)

def sign_in():
    return mcp.elicit_url("Sign in.", "https://example.com/start")["action"]

def note(folder: str, id: int):
    return "note %d" % id

def notes():
    return ["note://in/x/1", {"folder": "a b", "id": 2}, mcp.link("note://in/x/3", name = "three", title = "Three", size = 6, annotations = NOTES)]

def greet(who: str, how: str = "Hello"):
    return how + ", " + who

mcp.tool(blocks, icons = ICONS[:1], meta = META)
mcp.tool(primes, output_schema = {"type": "array", "items": {"type": "integer"}}, view = "table", meta = {"ui": {"visibility": ["app"]}})
mcp.tool(count)
mcp.tool(sign_in)
mcp.resource("note://a", "A", name = "a", size = 1, ttl = 1.5, public = True, annotations = NOTES, icons = ICONS[:1], meta = META)
mcp.resource("note://in/{folder}/{id}", note, mime_type = "text/plain", list = notes, ttl = 60, annotations = {"audience": "assistant"}, icons = ICONS[:1], meta = META)
mcp.prompt(
    greet,
    params = {"who": {"title": "Who"}},
    complete = {"who": lambda prefix: [mcp.request()["context"].get("how", "nothing") + " " + prefix]},
    icons = ICONS[:1],
    meta = META,
)
