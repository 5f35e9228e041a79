"""Fetches web pages as Markdown."""

# mcpscript serve fetch.star -- [--ignore-robots-txt] [--user-agent=TEXT]
# It reaches only public addresses. Name any other with --allow-net HOST, before the "--".

from urllib.parse import unquote, urljoin

mcp.allow(net=["*"])

MAX_REDIRECTS = 10
OBEY_ROBOTS, USER_AGENT, words = True, "", iter(mcp.args)
for word in words:
    option, joined, setting = word.partition("=")
    if word == "--ignore-robots-txt":
        OBEY_ROBOTS = False
    elif option != "--user-agent" or not (USER_AGENT := setting if joined else next(words, "")):
        raise ValueError(f"unknown option {option}\nfetch takes --ignore-robots-txt and --user-agent=TEXT; for a proxy, set HTTPS_PROXY")

def robots_allow(robots: str, product: str, path: str) -> bool:
    """Applies RFC 9309: the product's own rules replace those for *, and the longest match decides."""
    rules, group, naming = {}, [], False
    for field, text in re.findall(r"(?im)^[ \t]*(user-agent|allow|disallow)[ \t]*:[ \t]*([^\s#]*)", robots):
        was_naming, naming = naming, field.lower() == "user-agent"
        if naming:
            group = (group if was_naming else []) + [rules.setdefault(text.lower().split("/")[0], [])]
        elif text and re.match(re.sub(r"\\\$$", "$", re.escape(unquote(text)).replace(r"\*", ".*")), path):
            for matches in group:
                matches.append((len(text), field.lower() == "allow"))
    return max(rules.get(product.lower(), rules.get("*", [])), default=(0, True))[1]

def check_robots(url: str, agent: str) -> None:
    parts = http.parse_url(url)
    path = (parts.path or "/") + unquote(parts.query and "?" + parts.query)
    robots = http.get(f"{parts.origin}/robots.txt", headers={"User-Agent": agent}, timeout=20)
    if robots.status >= 500:
        raise ConnectionError(f"{parts.origin}/robots.txt answered {robots.status}, so the site is closed to a model for now. "
            "Try later, or the user can use the fetch prompt.")
    if robots.status in (401, 403) or robots.ok and not robots_allow(robots.text, agent.split("/")[0], path):
        raise PermissionError(f"{parts.origin}/robots.txt does not let a model fetch {url}. The user can, with the fetch prompt.")

def download(url: str, by_model: bool) -> tuple[http.Response, str]:
    """Gives a page and the URL that had it. Redirects are followed one by one, since robots.txt may close any of them."""
    if "://" not in url:
        raise ValueError("The URL must start with https:// or http://")
    agent = USER_AGENT or f"ModelContextProtocol/1.0 ({'Autonomous' if by_model else 'User-Specified'}; mcpscript)"
    for _ in range(MAX_REDIRECTS + 1):
        if by_model and OBEY_ROBOTS:
            check_robots(url, agent)
        page = http.get(url, headers={"User-Agent": agent}, timeout=30, redirects=False)
        if page.ok:
            return page, url
        if page.status not in (301, 302, 303, 307, 308) or "location" not in page.headers:
            raise ConnectionError(f"Failed to fetch {url} - status code {page.status}")
        url = urljoin(url, page.headers["location"])
    raise ConnectionError(f"Failed to fetch {url} - more than {MAX_REDIRECTS} redirects")

def text_of(page: http.Response, raw: bool = False) -> str:
    kind = page.headers.get("content-type", "").lower()
    if "\0" in page.text or page.text.startswith("%PDF-"):
        raise ValueError(f"{page.url} is not text, but {kind or 'binary data'}")
    if not raw and ("html" in kind or "<html" in page.text[:100].lower()):
        return html.markdown(page.text, base=page.url, readable=True) or "<error>The page has no text. It may need JavaScript.</error>"
    return page.text

@mcp.tool(read_only=True, open_world=True)
def fetch(url: str, max_length: int = Field(5000, ge=1, le=999999), start_index: int = Field(0, ge=0), raw: bool = False) -> str:
    """Fetch a URL from the internet, and give its content as Markdown.

    Args:
        url: starts with https:// or http://
        max_length: the most characters to return
        start_index: the character to start at, to go on after a truncated result
        raw: give the page's HTML as it is
    """
    page, source = download(url, by_model=True)
    text, end = text_of(page, raw), start_index + max_length
    part = strings.slice(text, start_index, end) or "<error>No more content available.</error>"
    if strings.slice(text, end, end + 1):
        part += f"\n\n<error>Content truncated. Call the fetch tool with a start_index of {end} to get more content.</error>"
    return f"Contents of {source}:\n{part}"

@mcp.prompt(name="fetch")
def fetch_for_user(url: str) -> str:
    """Fetch a URL, and give its content as Markdown."""
    page, _ = download(url, by_model=False)
    return text_of(page)
