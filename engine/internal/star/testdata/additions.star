# What Python alone cannot show: its forms beside mcpscript's own.
load("expect.star", "eq", "fails")

from pydantic import ValidationError

def test_except_sees_through_builtins():
    try:
        in_parallel(lambda key: {}[key], "k")
    except KeyError as e:
        eq(e.args, ("k",))
    try:
        fail("index out of range")
    except IndexError:
        fail("the text chose the class")
    except Exception as e:
        eq(str(e), "index out of range")

def refuse(n):
    raise ValueError(f"no {n}")

def test_catch_sees_a_raise():
    eq(catch(refuse, 1), (None, "no 1"))
    try:
        in_parallel(refuse, 2)
    except ValueError as e:
        eq(str(e), "no 2")

async def fetch(n):
    return n

def test_async_does_nothing():
    eq(await fetch(1) + 1, 2)

def test_with_needs_something_to_close():
    def use():
        with 1 as n:
            pass
    fails(use, "with takes something to close")

class Size(Enum):
    SMALL = "s"

class Item(BaseModel):
    name: str = Field(min_length=1)
    count: int = 1
    size: Size | None = None

class Order(BaseModel):
    items: list[Item]
    first: Item | None = None
    notes: list[str] = []
    child: "Order | None" = None

def test_a_model_checks_its_fields():
    order = Order(items=[{"name": "a", "count": "2", "size": "s"}, Item(name="b")], other=1, child={"items": []})
    eq([item.count for item in order.items], [2, 1])
    eq(order.items[0].size, Size.SMALL)
    eq(order.child.items, [])
    order.notes.append("mine")
    eq(Order(items=[]).notes, [])
    fails(lambda: Order(items=[{"name": "a"}, {"name": "b", "count": "x"}]), "Order: items[1].count: want an integer")
    fails(lambda: Order(items=[], first={}), "Order: first.name: is missing")
    fails(lambda: Item("a"), "takes its fields by name")
    try:
        Item(name="")
    except ValidationError as e:
        assert isinstance(e, ValueError)
    else:
        fail("an empty name passed")

def test_a_model_becomes_data():
    item = Item.model_validate_json('{"name": "a", "size": "s"}')
    eq(item.model_dump(mode="json"), {"name": "a", "count": 1, "size": "s"})
    eq(item.model_copy(update={"size": None}).model_dump(exclude_none=True), {"name": "a", "count": 1})
    eq(item.model_dump_json(), '{"name":"a","count":1,"size":"s"}')
    eq(json.encode({Size.SMALL: [item]}), '{"s":[{"name":"a","count":1,"size":"s"}]}')
    assert in_parallel(lambda x: x, item)[0] is item

def test_builtins_take_generators():
    eq(json.encode(n for n in [1, 2]), "[1,2]")
    fails(lambda: json.encode([(1 // n for n in [0])]), "division by zero")

ITEM = Order(items=[Item(name="a")])
LAZY = (n for n in [1])

def make_counter():
    count = 0
    def step():
        nonlocal count
        count += 1
    return step

STEP = make_counter()

try:
    BOXED = []
finally:
    pass

def test_new_kinds_of_value_freeze():
    def rename():
        ITEM.items[0].name = "b"
    fails(rename, "frozen Item")
    fails(lambda: ITEM.notes.append("x"), "frozen list")
    fails(lambda: BOXED.append(1), "frozen list")
    fails(STEP, "frozen variable count")
    fails(lambda: list(LAZY), "once the script has loaded")
