# Each tool has a schema that is sound here, and that made an official client throw as it was written.
def returns(name: str, result, field, **top) -> None:
    schema = dict(type="object", properties={"x": field}, **top)
    mcp.tool(lambda: {"x": result}, name=name, output_schema=schema)

mcp.tool(lambda: "ok", name="true_and_false", input_schema={"type": "object", "properties": {"a": True, "b": False}})
returns("true", 1, True)
returns("nullable", "a", {"nullable": True})
returns("not_nullable", None, {"type": ["string", "null"], "nullable": False})
returns("id", "a", {"type": "string", "id": "x"})
returns("empty_enum", [], {"type": "array", "items": {"enum": []}})
returns("format", "2026-01-02 10:00", {"type": "string", "format": "date-time"})
returns("tuple", ["a"], {"type": "array", "items": [{"type": "string"}]})
returns("closed_tuple", ["a"], {"type": "array", "prefixItems": [{"type": "string"}], "items": False})
returns("draft_4", "a", {"type": "string"}, **{"$schema": "http://json-schema.org/draft-04/schema#"})
returns("one_id", "a", {"type": "string"}, **{"$id": "urn:x:result"})
returns("same_id", 1, {"type": "integer"}, **{"$id": "urn:x:result"})
returns("keys", {"A": 1}, {"type": "object", "patternProperties": {"(?i)^a$": {}}, "additionalProperties": False})

PATTERNS = [
    (r"(?i)^abc$", "ABC"), (r"^\d{3}\-\d$", "555-1"), (r"\Aa\z", "a"), (r"^[[:alpha:]]+$", "ab"), (r"^(?P<n>a)$", "a"),
    (r"^\pL$", "é"), (r"^\p{Greek}$", "α"), (r"^{a}$", "{a}"), (r"^[\w-.]+$", "a-."), (r"(?m)^b$", "a\nb"),
    (r"(?s)^a.b$", "a\nb"), (r"^\Qa.b\E$", "a.b"), (r"^[^\_]\x{1F600}$", "a😀"), (r"^[]a]$", "]"), (r"^*a", "a"),
]
for i, (pattern, text) in enumerate(PATTERNS):
    returns("pattern_%d" % i, text, {"type": "string", "pattern": pattern})

@mcp.tool
def form() -> dict:
    return mcp.elicit("Well?", {"type": "object", "properties": {
        "day": {"type": "string", "format": "date", "title": "Day", "default": "2026-01-02"},
        "count": {"type": "integer", "enum": [1, 2], "default": 1},
        "some": {"type": "array", "items": {"type": "string", "enum": ["a"]}, "default": []},
        "titled": {"type": "array", "items": {"anyOf": [{"const": "a", "title": "A"}]}},
    }})
