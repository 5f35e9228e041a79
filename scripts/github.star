"""Looks up public GitHub repositories. The URL of another server's API may follow the "--"."""
API = mcp.args[0] if mcp.args else "https://api.github.com"
mcp.allow(net=[http.parse_url(API).host])

@mcp.tool(read_only=True)
def repository(owner: str, name: str) -> dict:
    """Describe a repository: what it is for, its language, stars and open issues."""
    reply = http.get(f"{API}/repos/{http.quote(owner)}/{http.quote(name)}")
    repo = reply.json() if reply.ok else fail(f"GitHub answered {reply.status}: {reply.text:.200}")
    return {key: repo.get(key) for key in ["full_name", "description", "language", "stargazers_count", "open_issues_count"]}
