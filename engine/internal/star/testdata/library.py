# Both python3 and mcpscript run this file, with each case of library.txt as a lambda in CASES.
import base64, bisect, copy, functools, hashlib, heapq, itertools, json, math, operator, os, random, re
import statistics, string, sys, textwrap, time, uuid, zoneinfo
import urllib.parse
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from datetime import time as clock
from urllib.parse import parse_qs, parse_qsl, quote, quote_plus, unquote, unquote_plus, urlencode, urljoin
from urllib.parse import urlparse, urlsplit, urlunparse, urlunsplit

Point = namedtuple("Point", "x y z", defaults=[7])


@dataclass
class Bag:
    items: list


def show(v: object) -> object:
    """Makes JSON that tells types apart. A set has no order."""
    if isinstance(v, (bool, str)) or v is None:
        return v
    if isinstance(v, (int, float)):
        return ["number", repr(v).replace("+inf", "inf")]
    if isinstance(v, bytes):
        return ["bytes", v.hex()]
    if isinstance(v, dict):
        return ["dict"] + [[show(key), show(item)] for key, item in v.items()]
    if isinstance(v, (set, frozenset)):
        return ["set"] + sorted([json.dumps(show(item)) for item in v])
    if isinstance(v, (list, tuple, deque)):
        return [isinstance(v, list)] + [show(item) for item in v]
    return [type(v).__name__, str(v)]


def after(value: object, change: object) -> list:
    """Returns a change's result, and the value that it leaves."""
    return [change(value), value]


def near(x: float) -> str:
    """Leaves out the last bits, which C libraries differ in too."""
    return "%.11g" % x


def seeded(seed: object, draw: object) -> list:
    random.seed(seed)
    return [draw(), draw()]


def outcome(case: object) -> object:
    try:
        return show(case())
    except Exception as error:
        kinds = [KeyError, IndexError, ZeroDivisionError, OverflowError, ValueError, TypeError, StopIteration, re.error]
        return ["raises"] + [kind.__name__ for kind in kinds if isinstance(error, kind)]
