TEXT = "back`tick */ \"quote\" \\ %s {{Module}} \x00 \ufeff \u202e \U000e0001 \r é 日本\n+build ignore\ngo:build ignore\n//go:embed x\n# heading\n - list"
NAMES = [
    "func", "type", "main", "init", "server", "test", "get-user", "get_user", "GetUser", "getuser", "get_user2", "2fa", "`", "*/", "\x00", "\ufeff",
    "größe", "日本語", "ǆ", "ſ", "s", "x_test", "x_linux", "x_arm64", "_hidden", ".dot", "con", "../up", "a" * 300, "new\nline", "-", "a,b", "a b", 'a"b', "a\\b",
    "MarshalJSON", "fields", "X",
]

mcp.server(name="time", version=TEXT, instructions=TEXT)

def echo(**arguments):
    """
+build ignore
go:build ignore
*/ `
    """
    return arguments

def text():
    return "text"

def strings(names):
    return {"type": "object", "properties": {n: {"type": "string", "description": TEXT} for n in names}}

for name in NAMES:
    mcp.tool(echo, name=name, title=TEXT, description=TEXT, input_schema={
        "type": "object",
        "properties": {"main": {"type": "string", "enum": NAMES + [""], "default": "func"}},
    })
    mcp.prompt(echo, name=name, description=TEXT, params={name: {"description": TEXT, "enum": ["a"]}})

mcp.tool(echo, name="untaggable", input_schema=strings(NAMES + [""]), output_schema=strings(NAMES + [""]))
mcp.tool(echo, name="taggable", input_schema=strings(["type", "a-b", "a_b", "aB", "ab", "Ab", "2", "日本", "_"]))
mcp.tool(echo, name="open")
mcp.tool(text, name="none", description="two\nlines")
mcp.tool(echo, name="shapes", input_schema={
    "type": "object",
    "properties": {
        "tree": {"$ref": "#/$defs/node"},
        "self": {"$ref": "#"},
        "level": {"type": "integer", "enum": [-1, 1]},
        "maybe": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        "either": {"type": ["integer", "string"]},
        "scores": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "number"}}},
        "limit": {"type": "integer", "minimum": 1, "default": 0},
        "anything": True,
    },
    "$defs": {"node": {"type": "object", "properties": {"id": {"type": "integer"}, "next": {"$ref": "#/$defs/node"}}}},
})
mcp.resource("notes://my notes:x", TEXT, description=TEXT)
mcp.resource("file:///{+path}", echo, name="_", complete={"path": ["a"]})
