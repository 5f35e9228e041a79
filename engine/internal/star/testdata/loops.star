"""What lowering does to loops, and the sort by ranks."""

import functools
import random
from collections import defaultdict

load("expect.star", "eq", "fails")

def test_a_site_survives_recursion():
    def walk(tree):
        out = []
        for node in tree:
            out.append(walk(node) if isinstance(node, list) else str(node).upper())
        return out
    eq(walk(["a", ["b", ["c"]], "d"]), ["A", ["B", ["C"]], "D"])

def test_a_site_survives_an_error_among_its_arguments():
    d, out = {1: "one"}, []
    for n in [0, 1, 0, 1]:
        try:
            out.append(d.get(n, 1 // n))
        except ZeroDivisionError:
            out.append(None)
    eq(out, [None, "one", None, "one"])

def test_a_missing_method_fails_before_its_arguments():
    seen = []
    def run():
        for x in [None]:
            x.append(seen.append(1))
    fails(run, "NoneType has no .append field or method")
    eq(seen, [])

def test_a_lambda_of_a_loop_runs_on_any_thread():
    for suffix in ["!"]:
        eq(in_parallel(lambda words: [w.upper() + suffix for w in words], ["a"], ["b", "c"]), [["A!"], ["B!", "C!"]])

def test_a_try_inside_a_repeated_try():
    out = []
    for n in range(3):
        try:
            try:
                out.append(6 // n)
            except ZeroDivisionError:
                try:
                    raise
                finally:
                    out.append("inner")
        except ZeroDivisionError:
            out.append("outer")
    eq(out, ["inner", "outer", 6, 3])

def test_a_loop_takes_a_string_apart():
    out = []
    for a, b in ["xy", ("p", "q"), "éa"]:
        out.append(b + a)
    eq(out, ["yx", "qp", "aé"])
    eq({a: b for a, b in "k1 m2".split()}, {"k": "1", "m": "2"})
    eq(list(map(str, (b for a, b in ["xy"]))), ["y"])
    fails(lambda: [a for a, b in ["xyz"]], "too many values to unpack")

def test_a_list_takes_a_strings_characters():
    items = ["a"]
    alias = items
    items += "xé"
    eq(alias, ["a", "x", "é"])
    items = "no list"
    items += " now"
    eq(items, "no list now")

def test_long_f_strings():
    long = "x" * 300
    eq(f"<{1}|{long}|{2 ** 70}|{long}>", "<1|" + long + "|" + str(2 ** 70) + "|" + long + ">")
    eq(f"{(1, 2)}", "(1, 2)")

def test_sorting_agrees_with_comparing():
    random.seed(1)
    def number():
        return random.choice([random.randint(-3, 3), random.randint(-300, 300) / 4, -0.0, random.randint(0, 2 ** 40), float("inf")])
    def text():
        return random.choice(["", "prefix:", "x" * 300]) + "".join(random.choices(["a", "b", "\0", "é"], k=random.randint(0, 9)))
    makers = [
        number, text, lambda: 2 ** 53 + random.randint(-2, 2), lambda: (random.randint(0, 2), text(), number()),
        lambda: tuple([random.randint(0, 1) for _ in range(random.randint(0, 2))]), lambda: (0,) * 12 + (number(),),
        lambda: (text()[:2], (number(),)),
    ]
    by_comparing = functools.cmp_to_key(lambda a, b: (a > b) - (a < b))
    for make in makers:
        for size in [2, 30, 300]:
            keys = [make() for _ in range(size)]
            for reverse in [False, True]:
                eq(sorted(range(size), key=lambda i: keys[i], reverse=reverse), sorted(range(size), key=lambda i: by_comparing(keys[i]), reverse=reverse))
    fails(lambda: sorted([(1, "a"), (1, 2)]), "not implemented")
    eq(sorted([(2, "a"), (1, 2)]), [(1, 2), (2, "a")])

def test_branches_share_a_defaultdict():
    totals = defaultdict(lambda: [0])
    def count(n):
        for i in range(200):
            totals[i][0] += n
    in_parallel(count, 1, 2, 3, 4)
    eq(list(totals.values()), [[10]] * 200)

def test_a_sum_of_many_items_some_of_them_unusual():
    rows = [{"n": 1}] * 20000 + [defaultdict(lambda: 5)] + [{"n": 2}] * 20000
    eq(sum(row["n"] for row in rows), 60005)
    eq(max(row["n"] for row in rows if row["n"] < 5), 2)
    fails(lambda: sum(row["n"] for row in [{"n": "a"}] + rows), "cannot add string")
    fails(lambda: sum(row["n"] for row in rows + [{}]), 'key "n" not in dict')

def test_each_default_is_a_new_one():
    groups = {}
    for n in range(4):
        groups.setdefault(n % 2, []).append(n)
        groups.setdefault("by n", {}).setdefault(n, {})[n] = 1
    eq(groups, {0: [0, 2], 1: [1, 3], "by n": {n: {n: 1} for n in range(4)}})

def test_a_loop_over_nothing_still_computes_what_it_goes_over():
    out = []
    for word in [w.strip() for w in [" "] if w.strip()]:
        out.append(word)
    for n in []:
        out.append(n)
    else:
        out.append("done")
    eq(out, ["done"])
    def over_none():
        for x in None:
            out.append(x)
    fails(over_none, "NoneType value is not iterable")

def test_branches_share_a_defaultdict_whose_function_waits_and_fails():
    def outer(_):
        def make():
            in_parallel(lambda n: n, 1, 2)
            return 1 // 0
        totals = defaultdict(make)
        def read(key):
            for i in range(20):
                fails(lambda: totals[key, i], "division by zero")
        in_parallel(read, *range(8))
    in_parallel(outer, 0, 1)
