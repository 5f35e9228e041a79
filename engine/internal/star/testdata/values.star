load("expect.star", "eq", "fails")

def test_json_comes_back_the_same():
    text = '{"z":[1,-2.5,1.0,null,true,[],{}],"a":{"":"é","ab":1,"aab":2,"acb":3},"big":123456789012345678901234567890}'
    eq(json.encode(json.decode(text)), text)
    eq(json.encode(test.copy(json.decode(text))), text)
    eq(json.decode(text)["big"], 123456789012345678901234567890)
    fails(lambda: json.decode("[1,"), "json.decode: ")

def test_everything_with_items_is_a_list():
    eq(json.encode([(1, b"a"), set([2]), range(2), "hé".codepoints()]), '[[1,"YQ=="],[2],[0,1],["h","é"]]')
    fails(lambda: json.encode(range(1 << 60)), "too large")

def test_keys_become_strings():
    eq(json.encode({1: 0, 2.5: 0, True: 0, None: 0}), '{"1":0,"2.5":0,"true":0,"null":0}')
    fails(lambda: json.encode({1: 0, "1": 0}), 'the keys 1 and "1" would become the same string')
    fails(lambda: json.encode({"a": {(1, 2): 0}}), "a: a key must be a string or a number, not a tuple")

def test_what_is_not_data_has_a_path():
    fails(lambda: json.encode({"a": [0, len]}), "a[1]: a function cannot")
    fails(lambda: json.encode({"a": (json,)}), "a[0]: a module cannot")
    fails(lambda: json.encode([set([float("nan")])]), "[0][0]: NaN")

def test_cycles():
    items, twice = [], [1]
    items.append({"up": (items,)})
    fails(lambda: json.encode(items), "[0].up[0]: a cycle")
    items[0]["after"] = "a failed walk leaves it changeable"
    eq(json.encode([twice, twice]), "[[1],[1]]")

def test_depth():
    for wrap in [lambda x: [x], lambda x: (x,), lambda x: {"k": x}]:
        deep = None
        for _ in range(1000):
            deep = wrap(deep)
        fails(lambda: json.encode(deep), "nested deeper than")

def test_a_value_keeps_its_identity_through_a_builtin():
    items = []
    back, _ = catch(lambda x: x, items)
    back.append(1)
    test.box(items).pair(0)["mine"].append(2)
    eq(items, [1, 2])
    box = test.box(1)
    for v in [(1, 2), set([1]), range(3), b"a", 1 << 80, len, eq, json, json.encode, box]:
        eq(catch(lambda x: x, v), (v, None))
    eq(test.copy([eq, box, json]), [eq, box, json])

def test_objects_and_modules():
    box = test.box(value=1)
    eq([box.content, type(box), dir(box), str(json)], [1, "test.Box", ["content", "pair"], "<module json>"])
    eq([hasattr(box, "nope"), getattr(json, "nope", 1)], [False, 1])
    eq(json.encode(box), '{"content":1}')
    fails(lambda: box.contnet, 'test.Box has no member "contnet"; did you mean "content"?')
    fails(lambda: box.pair(), "test.Box.pair: missing the argument value")
    test.args.append("b")
    eq(test.args, ["a"])

def test_branches_share_a_closure():
    seen = []
    eq(in_parallel(lambda n: seen.append(n) or n * 2, 1, 2, 3), [2, 4, 6])
    eq(sorted(seen), [1, 2, 3])
    fails(lambda: in_parallel(fail, "why"), "why")
