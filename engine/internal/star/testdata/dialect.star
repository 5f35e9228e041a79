load("expect.star", "eq", "fails")

total: int = 0
for i in range(4):
    if i != 2:
        total += i
while total < 10:
    total = total * 2

def test_top_level_control_and_reassignment():
    eq(total, 16)

def depth(n: int) -> int:
    return 0 if n == 0 else 1 + depth(n - 1)

def test_recursion():
    eq(depth(9990), 9990)

def test_sets():
    eq(sorted(set([3, 1, 3]) | set([2])), [1, 2, 3])

def test_annotations_are_not_checked_inside_a_script():
    def f(a: NoSuchType, *rest: int, b: list[int] | None = None, **more: dict[str, Any]) -> dict[
        str,  # the key
        int,
    ]:
        unset: int
        c: dict[
            str, int
        ] = {"a": a}
        return c

    eq(f("x"), {"a": "x"})

def test_sum():
    eq(sum([]), 0)
    eq(sum(range(101)), 5050)
    eq(sum([1 << 70, 1], start=1), (1 << 70) + 2)
    eq(sum([1, 2.5]), 3.5)
    eq(sum([0.1] * 10), 1.0)
    eq(sum([1e100, 1.0, -1e100]), 1.0)
    eq(sum([float("inf"), 1.0]), float("inf"))
    eq(sum([x > 1 for x in [1, 2, 3]]), 2)
    eq(sum([[1], [2]], []), [1, 2])
    fails(lambda: sum([(1,)]), "sum: cannot add tuple to int")
    fails(lambda: sum(["a"], ""), '"".join(items)')

def test_round():
    eq([round(x) for x in [0.5, 1.5, 2.5, -0.5, -2.6, 7]], [0, 2, 2, 0, -3, 7])
    eq(round(2.5), 2)
    eq(round(2.5, None), 2)
    eq(round(2.5, 0), 2.0)
    eq(round(2.675, ndigits=2), 2.67)
    eq(round(1e22), 10000000000000000000000)
    eq(round(1250, -2), 1200)
    eq(round(1250, -(1 << 60)), 0)
    eq(round(1.25, 1 << 60), 1.25)
    fails(lambda: round(float("nan")), "round: cannot convert float NaN to integer")
    fails(lambda: round("1"), "round: got string, want int or float")

def test_format():
    eq(format(3.14159, ".2f"), "3.14")
    eq(format(3, ".2f"), "3.00")
    eq(format(1234567, ","), "1,234,567")
    eq(format(1234567.0), "1234567.0")
    eq(format(0.256, ".1%"), "25.6%")
    eq(format(255, "#06x"), "0x00ff")
    eq(format(233, "c"), "é")
    eq(format("é", "*^5"), "**é**")
    eq([format(True), format(True, "d"), format(None), format([1])], ["True", "1", "None", "[1]"])
    fails(lambda: format(1.5, "%.2f"), '"%.2f" is not a format')
    fails(lambda: format("1.5", ".2f"), "float(x)")
    fails(lambda: format(None, ".2f"), "got NoneType, want int, float or string")
    fails(lambda: format(1, "99999999999999999999d"), "at most 10000")

def test_fail_gives_its_message_alone():
    eq(catch(fail, "no", 1, ["x"]), (None, 'no 1 ["x"]'))

def test_lines_end_as_in_python():
    eq("a\r\nb\rc\n\nd".splitlines(), ["a", "b", "c", "", "d"])
    eq("a\r\nb\n".splitlines(keepends = True), ["a\r\n", "b\n"])
    eq(["".splitlines(), "\r\n".splitlines()], [[], [""]])
    json = "a\r\n"  # not the module
    method = json.splitlines
    eq(method(), ["a"])
    fails(lambda: None.splitlines(), "NoneType has no .splitlines")

def test_large_floats_print_in_full():
    eq([str(1e6), repr(-1234567.5), str(1e16), str(1e-5)], ["1000000.0", "-1234567.5", "1e+16", "1e-05"])
    eq(str({"1e+06 \" 1e+06": [1e6, (2e6, True)]}), r'{"1e+06 \" 1e+06": [1000000.0, (2000000.0, True)]}')
    eq("{} {x!r} {}".format(1e6, "1e+06", x = [2e6]), "1000000.0 [2000000.0] 1e+06")
    eq("%s%% %d %e %r." % (1e6, 2e6, 3e6, [4e6]), "1000000.0% 2000000 3.000000e+06 [4000000.0].")
    eq("%(a)s %(a)d" % {"a": 1e6}, "1000000.0 1000000")
    eq(("%s" + "!") % 1e6, "1000000.0!")
    eq(catch(fail, 1e6), (None, "1000000.0"))
    fails(lambda: "%s %s" % 1e6, "not enough arguments")

def test_arguments_that_python_takes():
    eq([int(" 42\n"), int("ff\n", 16), float("1.5\r\n")], [42, 255, 1.5])
    eq(["a b c".split(maxsplit = 1), "a,b,c".rsplit(sep = ",", maxsplit = 1)], [["a", "b c"], ["a,b", "c"]])
    eq(enumerate(["a"], start = 1), [(1, "a")])
    eq([max([], default = 7), min([1, -2], key = abs, default = 7), max(1, 2)], [7, 1, 2])

def test_adding_none_gets_advice():
    fails(lambda: "a" + None, "one side is None")

# These are the differences that the manual lists.
def test_differences_from_python():
    eq([len("é"), len(list("é".codepoints()))], [2, 1])
    template = "%s"
    eq([template][0] % 1000000.0, "1e+06")
    eq(str(["a"]), '["a"]')
    eq(type(1), "int")
    eq(True == 1, False)
    eq(type({}.keys()), "list")
    eq(type(zip()), "list")
    eq(float("nan") == float("nan"), True)
    fails(lambda: {"a": 1, "a": 2}, "duplicate key")
