# Twenty small tools in everyday Python. Both python3 and mcpscript run main, and must agree.
import base64
import hashlib
import json
import math
import re
import statistics
import string
import textwrap
import urllib.parse
from collections import Counter, defaultdict, deque
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from itertools import groupby
from zoneinfo import ZoneInfo


def top_words(text: str, n: int = 3) -> dict:
    return dict(Counter(re.findall(r"[\w']+", text.lower())).most_common(n))


def slugify(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.casefold()).strip("-")


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def human_size(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if abs(size) < 1024:
            return f"{size:,.1f} {unit}"
        size /= 1024
    return f"{size:.1f} TB"


def convert_time(when: str, source: str, target: str) -> str:
    local = datetime.strptime(when, "%Y-%m-%d %H:%M").replace(tzinfo=ZoneInfo(source))
    return f"{local.astimezone(ZoneInfo(target)):%a %d %b %H:%M %Z}"


def working_days(start: str, end: str) -> int:
    first, last = map(date.fromisoformat, (start, end))
    return sum((first + timedelta(days=i)).weekday() < 5 for i in range((last - first).days + 1))


def describe(values: list[float]) -> dict:
    return {"mean": round(statistics.mean(values), 2), "median": statistics.median(values), "stdev": round(statistics.stdev(values), 3)}


def payment(principal: float, rate: float, years: int) -> str:
    monthly, months = rate / 1200, years * 12
    return "${:,.2f}".format(principal * monthly / (1 - (1 + monthly) ** -months))


def distance(a: tuple, b: tuple) -> float:
    lat1, lon1, lat2, lon2 = map(math.radians, [*a, *b])
    h = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return round(2 * 6371 * math.asin(math.sqrt(h)), 1)


def token_claims(token: str) -> dict:
    _, payload, *_ = token.split(".")
    claims = json.loads(base64.urlsafe_b64decode(payload + "=" * (-len(payload) % 4)))
    return {**claims, "expires": datetime.fromtimestamp(claims["exp"], tz=timezone.utc).isoformat()}


def checksum(text: str, algorithm: str = "sha256") -> str:
    return getattr(hashlib, algorithm)(text.encode("utf-8")).hexdigest()[:12]


def without_tracking(url: str) -> str:
    parts = urllib.parse.urlparse(url)
    kept = [(key, value) for key, value in urllib.parse.parse_qsl(parts.query) if not key.startswith("utm_")]
    return parts._replace(query=urllib.parse.urlencode(kept)).geturl()


def check_json(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, sort_keys=True)
    except json.JSONDecodeError as error:
        return f"invalid on line {error.lineno}"


def flatten(data: dict, prefix: str = "") -> dict:
    flat = {}
    for key, value in data.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def log_levels(log: str) -> dict:
    levels = defaultdict(list)
    for number, line in enumerate(log.splitlines(), start=1):
        if m := re.match(r"(?P<level>[A-Z]+): (.*)", line):
            levels[m["level"]].append((number, m.group(2)))
    return levels


def table(rows: list[dict]) -> str:
    widths = {key: max(len(str(row[key])) for row in rows) for key in rows[0]}
    return "\n".join(" | ".join(f"{row[key]!s:<{width}}" for key, width in widths.items()) for row in rows)


def password_score(password: str) -> int:
    kinds = [string.ascii_lowercase, string.ascii_uppercase, string.digits, string.punctuation]
    score = sum(any(c in kind for c in password) for kind in kinds)
    score += len(password) >= 12
    return score


def route(links: dict, start: str, goal: str) -> list | None:
    queue, seen = deque([[start]]), {start}
    while queue:
        path = queue.popleft()
        if path[-1] == goal:
            return path
        for place in sorted(set(links.get(path[-1], ())) - seen):
            seen.add(place)
            queue.append(path + [place])


def edit_distance(a: str, b: str) -> int:
    @lru_cache(maxsize=None)
    def cost(i: int, j: int) -> int:
        if not i or not j:
            return i + j
        return min(cost(i - 1, j) + 1, cost(i, j - 1) + 1, cost(i - 1, j - 1) + (a[i - 1] != b[j - 1]))

    return cost(len(a), len(b))


def digest(notes: list[dict]) -> list[str]:
    by_tag = groupby(sorted(notes, key=lambda note: note["tag"]), key=lambda note: note["tag"])
    return [f"{tag.title()}: " + textwrap.shorten("; ".join(n["text"] for n in group), 24, placeholder="…") for tag, group in by_tag]


def main() -> list[str]:
    notes = [{"tag": "work", "text": "call the bank"}, {"tag": "home", "text": "milk"}, {"tag": "work", "text": "send the long report"}]
    return [json.dumps(result) for result in [
        top_words("The cat and the hat, and the café"), slugify(" Hello, World! 2 "), snake_case("parseHttpReply"),
        human_size(1234567), convert_time("2024-03-10 09:00", "America/New_York", "Asia/Tokyo"),
        working_days("2024-02-26", "2024-03-12"), describe([1, 2.5, 4, 8]), payment(250000, 4.5, 30),
        distance((59.9, 10.7), (41.9, 12.5)), token_claims("e30.eyJleHAiOjE3MDAwMDAwMDB9.x"), checksum("é", "md5"),
        without_tracking("https://example.com/a?utm_source=x&q=a+b#top"), [check_json('{"b":1,"a":[]}'), check_json("{\n,}")],
        flatten({"a": {"b": 1, "c": {"d": None}}}), log_levels("INFO: up\n\nERROR: down\nINFO: up"), table(notes),
        password_score("Tr0ub4dor&3xx"), route({"a": ["b", "c"], "c": ["d"]}, "a", "d"), edit_distance("kitten", "sitting"), digest(notes),
    ]]
