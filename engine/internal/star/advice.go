package star

import (
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// adviceForName says what to write for a name that Python has, or is empty.
func adviceForName(name string) string {
	switch name {
	case "isinstance":
		return `write type(x) == "string"; other types are "int", "float", "bool", "list" and "dict"`
	case "true", "false":
		return "write True or False"
	case "null", "nil", "none":
		return "write None"
	case "open":
		return "write fs.read(path) or fs.write(path, data)"
	case "input":
		return "take a parameter, or ask the person with mcp.elicit(message, schema)"
	case "map", "filter":
		return "write a comprehension, as in [f(x) for x in items if x]"
	case "next", "iter":
		return "index a list, as in items[0], or write a for loop"
	case "pow":
		return "write math.pow(x, y)"
	case "divmod":
		return "write a // b, a % b"
	case "hex", "oct", "bin":
		return `write format(n, "#` + strings.Replace(name[:1], "h", "x", 1) + `")`
	case "frozenset":
		return "write set(items)"
	case "callable":
		return `write type(x) == "function"`
	case "assert", "exit", "Exception", "ValueError", "TypeError", "KeyError", "RuntimeError":
		return `to stop with an error, write fail("what went wrong")`
	case "__name__":
		return "remove the test of __name__: mcpscript serve runs the script"
	case "__file__":
		return "relative paths already start at the script's folder"
	case "Literal", "Optional", "Union", "List", "Dict", "Any":
		return "write the type in the annotation itself: there are no type aliases"
	case "Field":
		return `describe a parameter under Args: in the docstring, and limit it with mcp.tool(fn, params={"n": {"minimum": 1}})`
	case "Counter", "defaultdict", "OrderedDict":
		return "a dict keeps its order; write d[key] = d.get(key, 0) + 1, or d.setdefault(key, []).append(x)"
	}
	return pysrc.ModuleAdvice(name)
}

// adviceForMessage says what to write, given an error of the interpreter's.
func adviceForMessage(message string) string {
	for _, rule := range messageAdvice {
		for _, symptom := range rule.symptoms {
			if strings.Contains(message, symptom) {
				return rule.advice
			}
		}
	}
	return ""
}

var messageAdvice = [...]struct {
	symptoms []string
	advice   string
}{
	{[]string{" frozen list", " frozen hash table"}, pysrc.StoreAdvice},
	{[]string{"unknown conversion %"}, `% takes no width or precision: write format(x, ".2f") or format(x, "5d")`},
	{[]string{"format spec features not supported"}, `{} takes no format: write "{}".format(format(x, ".2f"))`},
	{[]string{"supported in replacement fields"}, `pass the value itself, as in "{}".format(user["name"])`},
	{
		[]string{"string value is not iterable", "got string, want iterable", "string is not iterable", "got string in sequence assignment"},
		"write s.codepoints() for a string's characters, or s.split() for its words",
	},
	{[]string{" during iteration"}, "loop over a copy, as in for x in list(items)"},
	{[]string{"does not associate with"}, "comparisons do not chain: write a < b and b < c"},
	{[]string{"can't assign to slice"}, "build a new list, as in items = items[:i] + new + items[j:]"},
	{[]string{"got '=', want newline"}, "assign one variable at a time"},
	{[]string{"invalid escape sequence"}, `double the backslash, or write a raw string, as in r"\d+"`},
	{[]string{"non-ASCII hex escape"}, `write a character as "\u00e9", or bytes as b"\xe9"`},
	{[]string{"op: string + int", "op: string + float", "op: int + string", "op: float + string"}, "convert one side with str(x), int(x) or float(x)"},
	{[]string{" + NoneType", "op: NoneType + "}, `one side is None, as from env.get or d.get when there is no such name: give a default, as in (x or "")`},
	{[]string{"op: int + bool", "op: bool + "}, "a bool is not a number: write int(x)"},
	{[]string{"list has no .sort "}, "write items = sorted(items, key=fn)"},
	{[]string{"list has no .reverse "}, "write items = reversed(items)"},
	{[]string{"list has no .count "}, "write len([x for x in items if x == wanted])"},
	{[]string{"list has no .join "}, `write ", ".join(items)`},
	{[]string{"list has no .copy ", "dict has no .copy ", "set has no .copy "}, "write list(x), dict(x) or set(x)"},
	{[]string{"dict has no ."}, `read a key with d["key"] or d.get("key")`},
	{[]string{"field of dict"}, `set a key with d["key"] = value`},
	{[]string{"string has no .encode "}, "write bytes(s)"},
	{[]string{"bytes has no .decode "}, "write str(b)"},
	{[]string{"string has no .ljust ", "string has no .rjust ", "string has no .center ", "string has no .zfill "}, `write format(s, "<10"), with < > or ^, or format(n, "05d")`},
	{[]string{"got indent"}, "this line is indented more than the one before it"},
	{[]string{"want indent"}, "indent the block under the colon, or write pass"},
}
