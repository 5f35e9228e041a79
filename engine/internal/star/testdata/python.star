"""This file is also Python, and python3 runs it too."""
from __future__ import annotations

import dataclasses
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, IntEnum, auto
from typing import Iterable, Mapping, NamedTuple, TypedDict

def raised(fn):
    try:
        fn()
    except Exception as e:
        return type(e).__name__

try:
    import no_such_module
    limit = 1
except ImportError:
    limit = 2

if __name__ == "not this":
    limit = 3

def test_top_level_try():
    assert limit == 2

def test_f_strings():
    name, price, width = "Ada", 1234.5, 8
    assert f"{name:*^7} {price:,.2f} {{x}} {width=}" == "**Ada** 1,234.50 {x} width=8"
    assert f"{price:{width}.1f}|{name!s:>4}|{ {'a': 1}['a'] }|{'x' if width != 8 else 'y'}" == "  1234.5| Ada|1|y"
    assert rf"\d{width}" f"""
{1e6}""" == "\\d8\n1000000.0"

def test_exception_classes():
    cases = {
        "KeyError": lambda: {}["k"], "IndexError": lambda: [][0], "ZeroDivisionError": lambda: 1 / 0,
        "ValueError": lambda: int("x"), "TypeError": lambda: 1 + "a", "AttributeError": lambda: None.x,
        "StopIteration": lambda: next(iter([])),
    }
    assert [raised(fn) for fn in cases.values()] == list(cases)

class Refused(ValueError):
    """Ours."""

def test_exception_values():
    try:
        try:
            {}["k"]
        except KeyError as e:
            assert (str(e), e.args) == ("'k'", ("k",))
            raise Refused("no", 7) from e
    except ValueError as e:
        assert isinstance(e, Refused) and e.args[1] == 7
    else:
        assert False

def test_an_error_in_a_generator_reaches_the_loop():
    seen = []
    try:
        for n in (6 // d for d in [3, 0, 1]):
            seen.append(n)
    except ZeroDivisionError:
        seen.append("caught")
    assert seen == [2, "caught"]

def test_generators_stop_early():
    assert next(n for n in range(1 << 60) if n > 2) == 3
    assert any(n > 2 for n in range(1 << 60)) and not all(n < 2 for n in range(1 << 60))

def test_long_generators():
    assert [f(n % 40001 for n in range(7, 50000)) for f in (sum, min, max)] == [850004980, 0, 40000]
    assert [sum(n % 40001 for n in range(7, 50000)), min(-n for n in range(50000)), max(-n for n in range(50000))] == [850004980, -49999, 0]
    rest = iter([1, 2, 3])
    assert any(n == 2 for n in rest) and list(rest) == [3]

def test_decorators_apply_from_the_inside():
    def tagged(tag):
        return lambda fn: lambda: tag + fn()

    @tagged("a")
    @tagged("b")
    def text():
        return "c"

    assert text() == "abc"

def test_nonlocal_and_del():
    def counter():
        count = 0
        def step():
            nonlocal count
            count += 1
            return count
        return step

    one, other = counter(), counter()
    assert [one(), one(), other()] == [1, 2, 1]
    x = 1
    del x
    assert raised(lambda: x) in ("NameError", "UnboundLocalError")

def test_loops_may_change_what_they_go_over():
    d, queue = {"a": 1, "b": 2}, [1]
    for key in d:
        d[key] *= 2
    for key in d.keys():
        d[key] += 1
    for n in queue:
        if n < 3:
            queue.append(n + 1)
    assert (d, queue) == ({"a": 3, "b": 5}, [1, 2, 3])

def test_a_dict_merges_in_place():
    found = False
    found = alias = {}
    found |= {"a": 1}
    assert alias == {"a": 1}

def test_strings_iterate():
    a, b = "Xé".lower()
    first, *rest = "abc"
    assert [a, b, first, rest, [c for c in "né"], [*"ab"]] == ["x", "é", "a", ["b", "c"], ["n", "é"], ["a", "b"]]

def test_types_compare():
    Number = int | float
    assert type(1) is int and type("") == str and type([]) in (list, tuple) and type(1.0) is not int
    assert isinstance(1.5, Number) and not isinstance("1", Number) and isinstance(None, int | None)

def test_bools_count():
    votes = [True, False, True]
    total = 0
    for n in range(3):
        total += n > 0
    def price(express: bool):
        heavy = total > 1
        heavy |= express
        return 5 * express + heavy

    assert [price(True), price(False)] == [6, 1]
    assert total + (1 < 2) == 3 and sum(votes) == 2

@dataclass
class Point:
    x: int
    y: int = 0
    tags: list[str] = field(default_factory=list)

@dataclasses.dataclass(frozen=True, order=True)
class Version:
    major: int
    minor: int = 0

@dataclass
class Marked(Point):
    at: Version | None = None

def test_dataclasses():
    p, q = Point(1), Point(x=1)
    assert p == q and p is not q and repr(p) == "Point(x=1, y=0, tags=[])"
    p.tags.append("t")
    p.y += 2
    assert (p.y, q.tags, replace(q, y=5).y) == (2, [], 5) and p != q
    marked = Marked(1, at=Version(2))
    assert isinstance(marked, Point) and not isinstance(p, Marked)
    assert asdict(marked) == {"x": 1, "y": 0, "tags": [], "at": {"major": 2, "minor": 0}}
    assert max({Version(1, 2), Version(1, 10), Version(1, 2)}) == Version(1, 10)
    assert [raised(Point), raised(lambda: Point(1, z=2)), raised(lambda: p.z), raised(lambda: p < q)] == ["TypeError", "TypeError", "AttributeError", "TypeError"]

class Movie(TypedDict, total=False):
    title: str

def test_typed_dicts():
    assert Movie(title="M") == {"title": "M"}

class Span(NamedTuple):
    start: int
    end: int = 9

def test_named_tuples():
    start, end = span = Span(1)
    assert (start, end, span[-1], span.start, len(span), span._asdict()) == (1, 9, 9, 1, 2, {"start": 1, "end": 9})
    assert min(span, span._replace(start=0)) == Span(0, 9) and isinstance(span, tuple) and span in {Span(1)}
    assert isinstance(span, Iterable) and not isinstance(span, Mapping) and isinstance({}, Mapping)

class Color(Enum):
    RED = auto()
    GREEN = auto()

class Unit(str, Enum):
    METRE = "m"
    FOOT = "ft"

class Level(IntEnum):
    LOW = 10
    HIGH = 20

def test_enums():
    assert Color(2) is Color.GREEN and Color["RED"].value == 1 and Color.RED != 1 and str(Color.RED) == "Color.RED"
    assert [c.name for c in Color] == ["RED", "GREEN"] and len(Color) == 2 and Color.RED in Color and {Color.RED: 1}[Color(1)] == 1
    assert Unit.FOOT == "ft" and Unit("m").name == "METRE" and [u.value for u in Unit] == ["m", "ft"] and isinstance(Unit.FOOT, Unit)
    assert Level.HIGH > Level.LOW + 1 and Level(20).name == "HIGH"
    assert [raised(lambda: Color(3)), raised(lambda: Color["BLUE"])] == ["ValueError", "KeyError"]

def test_variables_of_a_try_block():
    def run(given, step=1):
        for n in range(3):
            try:
                if n:
                    kept += step
                    given.append(kept)
                else:
                    kept = 10
            finally:
                pass
        try:
            step = step + 1
            own = [step]
            given += own
        except KeyError:
            pass
        try:
            late = 1
            raise KeyError
        except KeyError:
            return given + [late]

    assert run([]) == [11, 12, 2, 1]
