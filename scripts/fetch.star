"""Fetches web pages as Markdown."""

# mcpscript serve fetch.star -- [--ignore-robots-txt] [--user-agent=TEXT]
# It reaches only public addresses. Name any other with --allow-net HOST, before the "--".

mcp.allow(net=["*"])

OPTIONS = {}
WORDS = list(mcp.args)
while WORDS:
    word = WORDS.pop(0)
    if word == "--user-agent" and WORDS:
        word += "=" + WORDS.pop(0)
    option, _, setting = word.partition("=")
    if word != "--ignore-robots-txt" and not (option == "--user-agent" and setting):
        fail("unknown option %s\nfetch takes --ignore-robots-txt and --user-agent=TEXT; for a proxy, set HTTPS_PROXY" % option)
    OPTIONS[option] = setting

def agent(mode: str) -> str:
    return OPTIONS.get("--user-agent", "ModelContextProtocol/1.0 (%s; mcpscript)" % mode)

def plain(path: str) -> str:
    """Spells a path one way, whichever of its characters were escaped."""
    return http.parse_url("//host/" + path.replace("?", "%3F")).path[1:]

def robots_allow(robots: str, product: str, path: str) -> bool:
    """Applies RFC 9309: the product's own rules replace those for *, and the longest match decides."""
    rules, group, naming = {}, [], False
    for field, text in re.findall(r"(?im)^[ \t]*(user-agent|allow|disallow)[ \t]*:[ \t]*([^\s#]*)", robots):
        was_naming, naming = naming, field.lower() == "user-agent"
        if naming:
            group = (group if was_naming else []) + [rules.setdefault(text.lower().split("/")[0], [])]
        elif text and re.match(re.sub(r"\\\$$", "$", re.escape(plain(text)).replace(r"\*", ".*")), path):
            for matches in group:
                matches.append((len(text), field.lower() == "allow"))
    return max(rules.get(product.lower(), rules.get("*", [])) + [(0, True)])[1]

def check_robots(url: str, user_agent: str):
    parts = http.parse_url(url) if "://" in url else fail("The URL must start with https:// or http://")
    path = (parts.path or "/") + plain(parts.query and "?" + parts.query)
    robots = http.get(parts.origin + "/robots.txt", headers={"User-Agent": user_agent}, timeout=20)
    if robots.status in [401, 403] or robots.ok and not robots_allow(robots.text, user_agent.split("/")[0], path):
        fail("%s/robots.txt does not let a model fetch this page. The user can, with the fetch prompt." % parts.origin)

def download(url: str, user_agent: str, raw: bool = False) -> str:
    page = http.get(url, headers={"User-Agent": user_agent}, timeout=30)
    if not page.ok:
        fail("Failed to fetch %s - status code %d" % (url, page.status))
    kind = page.headers.get("content-type", "").lower()
    if "\x00" in page.text or page.text.startswith("%PDF-"):
        fail("%s is not text, but %s" % (url, kind or "binary data"))
    if not raw and ("html" in kind or "<html" in page.text[:100].lower()):
        return html.markdown(page.text, base=page.url, readable=True) or "<error>The page has no text. It may need JavaScript.</error>"
    return page.text

def fetch(url: str, max_length: int = 5000, start_index: int = 0, raw: bool = False):
    """Fetch a URL from the internet, and give its content as Markdown.

    Args:
        url: starts with https:// or http://
        max_length: the most characters to return
        start_index: the character to start at, to go on after a truncated result
        raw: give the page's HTML as it is
    """
    if "--ignore-robots-txt" not in OPTIONS:
        check_robots(url, agent("Autonomous"))
    text, end = download(url, agent("Autonomous"), raw), start_index + max_length
    part = strings.slice(text, start_index, end) or "<error>No more content available.</error>"
    if strings.slice(text, end, end + 1):
        part += "\n\n<error>Content truncated. Call the fetch tool with a start_index of %d to get more content.</error>" % end
    return "Contents of %s:\n%s" % (url, part)

def fetch_for_user(url: str):
    """Fetch a URL, and give its content as Markdown."""
    return download(url, agent("User-Specified"))

mcp.tool(fetch, params={"max_length": {"minimum": 1, "maximum": 999999}, "start_index": {"minimum": 0}}, read_only=True, open_world=True)
mcp.prompt(fetch_for_user, name="fetch")
