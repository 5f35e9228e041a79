def test_add():
    test.equal(test.call("add", {"a": 1}).text, "11")
    test.call("add", {"a": "9007199254740993", "b": 2.0})
    test.contains(test.fails("add", {"a": "x"}).text, "integer")

def test_order():
    test.equal(test.call("order", {"item": {"id": 9007199254740993}, "note": None}).structured["size"], "small")
    test.fails("order", {"item": {"id": 1, "count": 6}})

def test_save():
    test.serve(args=["a", "b"])
    test.equal(test.call("save", {"path": fs.join(test.dir(), "args")}).text, "a b")
    test.contains(json.encode(test.request("tools/list")), "Saves a b")

def test_the_rest():
    test.equal(test.read("shop://hours")["text"], "9 to 5")
    test.equal(test.read("shop://items/hat")["text"], "about hat")
    test.prompt("pitch", {"tone": "calm"})
    test.request("completion/complete", {"ref": {"type": "ref/prompt", "name": "pitch"}, "argument": {"name": "tone", "value": "l"}})
