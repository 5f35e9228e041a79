"""Everyday work. CPython and Starlark run this same text; work.lua is its twin."""

import json
import re
from collections import Counter

CITIES = ["Oslo", "Lima", "Pune", "Cork", "Kobe", "Graz", "Reno", "Nice", "Bern", "Baku", "Riga", "Doha", "Suva"]
SYLLABLES = ["ka", "lo", "mi", "Ren", "to", "shi", "an", "ber", "Du", "el", "for"]
LEVELS = ["INFO", "INFO", "WARN", "INFO", "ERROR"]


def word(n: int) -> str:
    return SYLLABLES[n % 11] + SYLLABLES[n // 11 % 11] + SYLLABLES[n // 121 % 7]


ROWS = [
    {"id": i, "name": word(i * 37), "city": CITIES[i * 7 % 13], "amount": i * 7919 % 1000 / 4, "paid": i % 3 > 0}
    for i in range(2000)
]
TEXT = "\n".join(" ".join(word((i * 10 + j) * (j + 1) % 997) for j in range(10)) + "." for i in range(500))
LOG = "\n".join(
    f"2026-03-{i % 28 + 1:02d} 12:{i % 60:02d}:07 {LEVELS[i % 5]} GET /api/{word(i)} took {i * 31 % 900}ms" for i in range(2000)
)


def group() -> str:
    by_city = {}
    for row in ROWS:
        if row["paid"]:
            by_city.setdefault(row["city"], []).append(row)
    report = []
    for city, rows in by_city.items():
        total = sum(row["amount"] for row in rows)
        report.append(f"{city}: {len(rows)} orders, {total:.2f}")
    return "; ".join(sorted(report))


def words() -> str:
    counts = {}
    for line in TEXT.splitlines():
        for w in line.split():
            w = w.strip(".,").lower()
            counts[w] = counts.get(w, 0) + 1
    best = max(counts.values())
    return f"{len(counts)} words, the commonest {best} times"


def sort() -> str:
    by_amount = sorted(ROWS, key=lambda row: (-row["amount"], row["id"]))
    by_name = sorted(ROWS, key=lambda row: row["name"])
    return f"{by_amount[0]['id']} {by_amount[-1]['id']} {by_name[0]['name']} {by_name[-1]['name']}"


def clamp(n: int, low: int, high: int) -> int:
    if n < low:
        return low
    if n > high:
        return high
    return n


def shipping(weight: int, express: bool) -> int:
    cost = 5 + clamp(weight, 1, 30) * 2
    return cost * 2 if express else cost


def calls() -> str:
    total = 0
    for i in range(5000):
        total += shipping(i % 40, i % 7 == 0)
    return str(total)


def round_trip() -> str:
    rows = json.loads(json.dumps(ROWS))
    return f"{len(rows)} {rows[-1]['name']} {rows[-1]['amount']:.2f}"


def regex() -> str:
    pattern = re.compile(r"(\d+):(\d+):\d+ (\w+) \w+ (\S+) took (\d+)ms")
    slow = Counter()
    for line in LOG.splitlines():
        m = pattern.search(line)
        if m and int(m.group(5)) > 300:
            slow[m.group(3)] += 1
    return f"{slow['INFO']} {slow['WARN']} {slow['ERROR']}"


JOBS = {"group": group, "words": words, "sort": sort, "calls": calls, "json": round_trip, "regex": regex}


def run(job: str, times: int) -> str:
    """Do a job several times over, and return its answer."""
    answer = ""
    for _ in range(times):
        answer = JOBS[job]()
    return answer
