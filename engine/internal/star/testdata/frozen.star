load("expect.star", "eq", "fails")

_items = [{"inner": set()}]
count = 0
pair = ([], 1)
add = [].append
box = test.box([])

def counter():
    seen = []

    def again(n):  # it refers to itself, which the interpreter cannot freeze
        return again(n - 1) if n else seen

    return again

direct = counter()
nested = {"f": [(counter(),)]}

def with_default(items=[]):
    items.append(1)

def test_all_that_calls_share_is_frozen():
    for change in [
        lambda: _items.append(1),
        lambda: _items[0].clear(),
        lambda: _items[0]["inner"].add(1),
        lambda: pair[0].append(1),
        lambda: add(1),
        lambda: box.content.append(1),
        lambda: direct(3).append(1),
        lambda: nested["f"][0][0](3).append(1),
        with_default,
    ]:
        fails(change, "store.open()")

def test_assigning_to_a_global_points_to_store():
    def bump():
        count += 1

    fails(bump, "store.open()")

def test_what_a_call_makes_is_not_frozen():
    again = counter()
    again(1).append(1)
    eq(again(1), [1])
