package star

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// adviceForName says what to write for an undefined name that Python has, or is empty.
func adviceForName(name string) string {
	switch name {
	case "true", "false":
		return "write True or False"
	case "null", "nil", "none":
		return "write None"
	case "input":
		return "take a parameter, or ask the person with mcp.elicit(message, schema)"
	case "eval", "compile", "globals", "locals":
		return "Starlark runs no code from strings: parse data with json.decode(text), int(text) or float(text), or look a function up in a dict"
	case "exit", "quit":
		return `to stop with an error, write raise ValueError("what went wrong")`
	case "self", "super", "property", "staticmethod", "classmethod":
		return "Starlark has no methods: write a function that takes the record"
	case "__file__":
		return "relative paths already start at the script's folder"
	case "ToolError":
		return `write raise ValueError("why"): the client gets that message`
	case "FastMCP":
		return "remove this line: the script is the server, and @mcp.tool declares a tool"
	}
	if _, isModule := lower.PythonMembers(name); isModule {
		return "add import " + name
	}
	for _, module := range [...]string{"typing", "collections", "dataclasses", "functools", "enum", "datetime", "pydantic"} {
		if members, _ := lower.PythonMembers(module); slices.Contains(members, name) {
			return "add from " + module + " import " + name
		}
	}
	return pylib.ImportAdvice(name)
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
	{[]string{"unknown conversion %"}, `write the values as a tuple, as in template % (x,), or use an f-string`},
	{[]string{"string value is not iterable", "got string, want iterable", "got string in sequence assignment"}, "write list(s) for a string's characters"},
	{[]string{" during iteration"}, "loop over a copy, as in for x in list(items)"},
	{[]string{"op: string + int", "op: string + float", "op: int + string", "op: float + string"}, "convert one side with str(x), int(x) or float(x)"},
	{[]string{" + NoneType", "op: NoneType + "}, `one side is None, as from env.get or d.get when there is no such name: give a default, as in (x or "")`},
	{[]string{"op: int + bool", "op: bool + "}, "a bool is not a number: write int(x)"},
	{[]string{"index operation re.Match"}, "write m.group(1)"},
	{[]string{`sql.Result has no member "last`}, `add "returning id" to the statement, and run it with db.query`},
	{[]string{"list has no .join "}, `write ", ".join(items)`},
	{[]string{"dict has no ."}, `read a key with d["key"] or d.get("key")`},
	{[]string{"field of dict"}, `set a key with d["key"] = value`},
}
