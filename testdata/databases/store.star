load("_expect.star", "fails", "offer", "same")

def check_values(name: str):
    s = store.open(name)
    for v in [
        None, True, 0, -(1 << 63), 1 << 200, -(1 << 70), 1.0, -0.0, 1e300, float("inf"), float("nan"),
        "", "é\0;]", "é"[:1], b"", b"\0\xff", [], {}, {"z": [[], {}], "a": None, "": {"b": b"1"}},
    ]:
        s.set("key", v)
        same(s.get("key", "missing"), v)
    same([s.delete("key"), s.delete("key"), s.get("key"), s.get("key", default=[1])], [True, False, None, [1]])

def check_what_cannot_be_stored(name: str):
    s = store.open(name)
    loop, bomb = [], ["x" * 1000]
    loop.append(loop)
    for _ in range(60):
        bomb = [bomb, bomb]
    fails("value.f: a function cannot be stored", s.set, "k", {"f": len})
    fails("not a string", s.set, "k", {1: 2})
    fails("cycle", s.set, "k", loop)
    fails("limit of 16 MiB", s.set, "k", bomb)
    fails("limit of 1024 bytes", s.set, "k" * 1025, 1)
    fails("more than 0 seconds", s.set, "k", 1, 0)
    same(s.keys(), [])

def check_keys(name: str):
    s = store.open(name)
    keys = ["", "%", "%a", "A", "_", "a", "a\0", "a%", "a_b", "axb", "b\\", "é", "é\U0010ffff", "ê"]
    for key in reversed(keys):
        s.set(key, 1)
    for prefix in keys + ["a_", "none"]:
        same(s.keys(prefix=prefix), [key for key in keys if key.startswith(prefix)])

def check_expiry(name: str):
    s = store.open(name)
    s.set("long", 1, ttl=3600)
    s.set("renewed", 1, ttl=0.05)
    s.set("renewed", 2)
    s.update("short", lambda _: 1, ttl=3600)
    s.update("short", lambda _: 2, ttl=0.05)
    s.update("both", lambda _: [s.set("kept", 1, ttl=0.05), s.update("kept", lambda n: n + 1)], ttl=0.05)
    time.sleep(0.1)
    same([s.get("short", "gone"), s.get("kept", "gone"), s.keys()], ["gone", "gone", ["long", "renewed"]])
    same([s.delete("short"), s.update("short", lambda n: n + 1, default=10), s.get("short")], [False, 11, 11])

EMPTY = []

def check_update(name: str):
    s, runs = store.open(name), []

    def push(items):
        runs.append(1)
        items.append(len(items))
        return items

    same([s.update("list", push, default=EMPTY), s.update("list", push, default=EMPTY), runs], [[0], [0, 1], [1, 1]])
    fails("returned nothing", s.update, "list", lambda items: items.append(2))
    fails("no", s.update, "list", lambda _: [s.set("other", 1), fail("no")])
    same([s.get("list"), s.get("other")], [[0, 1], None])

def check_calls_inside_update(name: str):
    s = store.open(name)
    add = lambda key: s.update(key, lambda n: n + 1, default=0)
    same(s.update("a", lambda _: [s.set("b", 5), add("b"), s.keys(), sorted(parallel(add, ["c"] * 3))]), [None, 6, ["b"], [1, 2, 3]])
    for inner in [lambda _: s.set("a", 1), lambda _: s.delete("a"), lambda _: add("a"), lambda _: parallel(add, ["a"])]:
        fails("being updated by this call", s.update, "a", inner)
    for asks in [lambda _: mcp.roots(), lambda _: parallel(mcp.sample, ["hello"])]:
        fails("ask first", s.update, "a", asks)
    fails("lacks the roots capability", mcp.roots)

def check_opening_again_inside_update_lasting(name: str):
    same(store.open(name).update("a", lambda _: store.open(name).update("b", lambda _: 7)), 7)

def check_a_read_does_not_wait_for_an_update(name: str):
    s, seen = store.open(name), []
    s.set("k", "old")

    def until(n: int):
        while len(seen) < n:
            time.sleep(0.001)

    def slow(_):
        seen.append("started")
        until(2)
        return "new"

    parallel(lambda step: step(), [lambda: s.update("k", slow), lambda: [until(1), seen.append(s.get("k"))]])
    same(seen + [s.get("k")], ["started", "old", "new"])

offer(check_values, check_what_cannot_be_stored, check_keys, check_expiry, check_update, check_calls_inside_update,
      check_opening_again_inside_update_lasting, check_a_read_does_not_wait_for_an_update)
