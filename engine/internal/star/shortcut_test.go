package star

import (
	"fmt"
	"strings"
	"testing"
)

// TestShortcutsChangeNothing runs each expression in a loop, where it has a shortcut, and
// as its plain twin in a lambda at the top level, where it has none.
func TestShortcutsChangeNothing(t *testing.T) {
	expressions := []string{
		"x.append(y)", "x.append(1)", "x.add(y)", "x.get(y)", "x.get(y, 7)", "x.get(y, y)", `x.get("a")`, "x.get(y, {})",
		"x.setdefault(y, [])", "x.setdefault(y, 1)",
		"x.strip(y)", "x.lstrip(y)", "x.rstrip(y)", "x.startswith(y)", "x.endswith(y)", `x.replace(y, "-")`, `x.replace("a", y)`,
		"x.split(y)", "x.split(y, 1)", "x.join(y)", "x.format(y, 1)", "x.search(y)", "x.group(y)", `x.sub("-", y)`,
		"min(x, y)", "max(x, y, 1)", "round(x, y)", "int(x, y)", "isinstance(x, y)",
		"x.lower()", "x.upper()", "x.strip()", "x.lstrip()", "x.rstrip()", "x.isdigit()", "x.isalpha()", "x.isspace()", "x.split()",
		"x.popleft()", "x.groups()", "len(x)", "int(x)", "float(x)", "str(x)", "abs(x)", "min(x)",
		"x < 1", "x <= 1", "x == 1", "x != 1.0", "x > 0.5", "x >= 9007199254740992", "x == 9007199254740993",
	}
	projections := []string{
		"x", `x["a"]`, "x[0]", "x[1][0]", "-x", "(len(x), -x[0])", "x.lower()", `x.get("a", 2)`, `x.replace("a", 1)`, "x.add(1)",
		"x + 1", "2 - x", "x * x", "1 / x", "x // 2", "x % 2", "x == 1", `x < "b"`, "x >= 0.75", "x in x",
	}
	var script strings.Builder
	script.WriteString(`
import copy, re
from collections import Counter, deque
CONTAINERS = [[], ["a", "b"], {}, {"a": 1}, {"a"}, Counter("aa"), deque([1])]
ARGUMENTS = ["", "a", None, 1, ("a", "b"), ["a"], str]
OTHERS = [" a É\t", "12", "\u00a0", "a{}a", b"a ", True, 0, 2, 1.0, 0.75, float("nan"), 2**53, 2**53 + 1, 2**70, re.compile("a"), re.match("(a)", "a"), json]
def outcome(fn, x, y, thaws):
    x = copy.copy(x) if thaws else x
    value, error = catch(fn, x, y)
    return repr((value, error and re.sub(r"^t.star:\d+:\d+", "", error), x))
def differences(text, plain, quick):
    receivers = [(x, True) for x in CONTAINERS] + [(x, False) for x in CONTAINERS + ARGUMENTS + OTHERS]
    outcomes = [(outcome(plain, x, y, thaws), outcome(quick, x, y, thaws)) for x, thaws in receivers for y in (ARGUMENTS if "y" in text else [0])]
    return [f"{text}: want {want}, got {got}" for want, got in outcomes if want != got][:1]
CASES = []
`)
	for _, x := range expressions {
		fmt.Fprintf(&script, "def quick(x, y):\n    return [%s for _ in [0]][0]\nCASES = CASES + [(%q, lambda x, y: %[1]s, quick)]\n", x, x)
	}
	for _, x := range projections {
		for _, use := range []string{"list({%s for x in [x]})", "next((1 for x in [x] if %s), 0)", "sorted([x, x], key=lambda x: %s)"} {
			// An or keeps it from being a projection.
			fmt.Fprintf(&script, "CASES = CASES + [(%q, lambda x, y: %s, lambda x, y: %s)]\n", x, fmt.Sprintf(use, "(0 or "+x+")"), fmt.Sprintf(use, x))
		}
	}
	script.WriteString("def main():\n    return [line for case in CASES for line in differences(*case)]\n")
	h := newHost(t)
	if got, err := h.call(t.Context(), h.function(script.String())); got != "[]" || err != nil {
		t.Errorf("%s %s", got, describe(err))
	}
}
