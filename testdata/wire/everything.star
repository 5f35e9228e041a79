"""Has one of everything."""

mcp.server(name = "everything", version = "1.0")

mcp.allow(write = mcp.args)

TALLY = fs.join(mcp.args[0], "tally")

NAME = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}

def add(a: int, b: int):
    """Add two numbers."""
    return {"sum": a + b}

def media():
    return [
        mcp.image("GIF89a", mime_type = "image/gif"),
        mcp.audio("RIFF", mime_type = "audio/wav"),
        mcp.embed("note://a", "A", mime_type = "text/plain"),
        mcp.link("note://a", name = "a"),
    ]

def report():
    mcp.progress(1, total = 2, message = "half")
    log.warning("careful")
    fail("no luck")

def touch(what: str):
    mcp.changed(what)

def interview():
    fs.append(TALLY, "|")
    first = mcp.elicit("First name?", NAME)
    last = mcp.elicit("Last name?", NAME, key = "last")
    return "%s %s, interview %d" % (first["content"]["name"], last["content"]["name"], len(fs.read(TALLY)))

def survey():
    return mcp.sample("Hello?", max_tokens = 5)["text"] + " in " + mcp.roots()[0]["uri"]

def note(id: str):
    return "note " + id

def greet(who: str):
    """Greet someone."""
    return [mcp.user("Hello, " + who)]

mcp.tool(add, title = "Add", read_only = True, output_schema = {"type": "object"})
mcp.tool(media)
mcp.tool(report)
mcp.tool(touch)
mcp.tool(interview)
mcp.tool(survey)
mcp.resource("note://a", "A", name = "a", mime_type = "text/plain")
mcp.resource("note://by-id/{id}", note, name = "note", mime_type = "text/plain")
mcp.prompt(greet, complete = {"who": lambda prefix: [prefix + "da"]})
