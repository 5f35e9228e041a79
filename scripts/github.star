"""Looks up public GitHub repositories. The URL of another server's API may follow the "--"."""
API = mcp.args[0] if mcp.args else "https://api.github.com"
mcp.allow(net=[http.parse_url(API).host])

def repository(owner: str, name: str):
    """Describe a repository: what it is for, its language, stars and open issues."""
    r = http.get("%s/repos/%s/%s" % (API, http.quote(owner), http.quote(name)))
    repo = r.json() if r.ok else fail("GitHub answered %d: %s" % (r.status, r.text[:200]))
    return {key: repo.get(key) for key in ["full_name", "description", "language", "stargazers_count", "open_issues_count"]}
mcp.tool(repository, read_only=True)
