"""Serves the OpenAPI document that the first argument names, with FastMCP."""

import json
import sys

import httpx
from fastmcp import FastMCP

with open(sys.argv[1], encoding="utf-8") as file:
    document: dict[str, object] = json.load(file)

FastMCP.from_openapi(document, client=httpx.AsyncClient(base_url="https://api.github.com")).run(show_banner=False)
