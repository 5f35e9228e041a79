"""Tools for views.test.mjs."""

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
MARKUP = "<img src=x onerror=\"document.title='ran'\"></script><b>&amp;</b>"

def rows(case: str):
    if case == "sales":
        return [{"month": m, "online": 1200 + 260 * i + 410 * (i % 2), "stores": 2100 - 140 * i} for i, m in enumerate(MONTHS)]
    if case == "none":
        return []
    if case == "many":
        return [{"name": "item %d" % i, "score": (i * 37) % 1000 - 200 + i // 10} for i in range(10000)]
    if case == "markup":
        return [{MARKUP: MARKUP, "n": 1}, {MARKUP: "plain", "n": 2}]
    if case == "awkward":
        return {"truncated": True, "rows": [
            {"code": "007", "2024": "10.5", "id": 9007199254740993},
            {"code": "10", "2024": None, "id": 2},
            {"code": "9", "2024": "9", "id": 3, "tags": ["a"]},
        ]}
    if case == "long":
        return [{"text": "word " * 400 + "needle"}, {"text": "short"}]
    if case == "counts":
        return {"pears": 3, "apples": 5}
    fail("no such case")

mcp.tool(rows, name = "table", view = "table")
mcp.tool(rows, name = "chart", view = "chart")
mcp.tool(rows, name = "narrow", view = "table", view_options = {"columns": ["stores", "month"]})
mcp.tool(rows, name = "line", view = "chart", view_options = {"x": "online", "y": "stores", "kind": "line"})
mcp.tool(rows, name = "page", view = "views.html")
