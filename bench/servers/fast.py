"""The benchmark's tools on FastMCP."""
import asyncio

from fastmcp import FastMCP

mcp = FastMCP("fast")


@mcp.tool(output_schema=None)
async def echo(text: str) -> str:
    """Echo text."""
    return text


@mcp.tool
async def rows(n: int) -> dict:
    """Return n rows."""
    return {"rows": [{"id": i, "name": f"item {i}", "score": i + 0.5, "tags": ["a", "b"]} for i in range(n)]}


@mcp.tool(output_schema=None)
async def wait(n: int) -> str:
    """Wait n ms."""
    await asyncio.sleep(n / 1000)
    return "done"


@mcp.tool(output_schema=None)
async def compute(n: int) -> str:
    """Add up n terms."""
    total = 0
    for i in range(n):
        total = (total + i * i) % 1000003
    return f"total {total}"


mcp.run(show_banner=False, log_level="ERROR")
