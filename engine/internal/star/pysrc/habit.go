package pysrc

import (
	"fmt"
	"slices"
	"strings"
)

// A Habit is syntax from Python that Starlark lacks.
type Habit struct {
	Pos     Pos
	Problem string
	Instead string // what to write
}

// FindHabit returns the first habit in src that starts no later than line,
// where the parser gave up. The source must be free of annotations.
func FindHabit(src string, line int) (Habit, bool) {
	ts := tokenize(src)
	for i, t := range ts {
		if t.pos.Line > line {
			break
		}
		if lacks, instead := ts.habit(i); lacks != "" {
			return Habit{t.pos, "Starlark has no " + lacks, instead}, true
		}
		if ts.misusesKeyword(i) {
			return Habit{t.pos, t.text + " is a reserved word", reservedAdvice(ts.at(i-1), t)}, true
		}
	}
	return Habit{}, false
}

func (ts tokens) misusesKeyword(i int) bool {
	t, before, after := ts[i], ts.at(i-1).text, ts.at(i+1).text
	if t.kind != word || t.isName() {
		return false
	}
	isArgument := (before == "(" || before == ",") && (after == "," || after == ")")
	return before == "." || before == "def" || after == "=" || isArgument
}

func reservedAdvice(before, t token) string {
	if before.text == "." && t.text == "load" {
		return "to parse a file, write json.decode(fs.read(path))"
	}
	return fmt.Sprintf("choose another name, such as %s_", t.text)
}

func (ts tokens) habit(i int) (lacks, instead string) {
	switch ts[i].kind {
	case word:
		if ts.misusesKeyword(i) {
			return "", ""
		}
		if lacks, instead = ts.statementHabit(i); lacks != "" && ts.startsStatement(i) {
			return lacks, instead
		}
		return ts.keywordHabit(i)
	case quoted:
		return ts.stringHabit(i)
	case number:
		if plain := strings.ReplaceAll(ts[i].text, "_", ""); plain != ts[i].text {
			return "underscores in numbers", "write " + plain
		}
	case mark:
		return ts.markHabit(i)
	}
	return "", ""
}

func (ts tokens) statementHabit(i int) (lacks, instead string) {
	next := ts.at(i + 1)
	switch ts[i].text {
	case "import", "from":
		return "import", importAdvice(next.text)
	case "try", "except", "finally":
		return "try and except", "write value, err = catch(fn, arg), then test err; with no catch, an error becomes the tool's error result"
	case "raise":
		return "raise", `write fail("what went wrong")`
	case "class":
		return "classes", `keep data in a dict, as in {"name": name}, and write functions that take it`
	case "with":
		return "with statement", "nothing needs closing: write fs.read(path) or fs.write(path, data)"
	case "global", "nonlocal":
		return ts[i].text + " statement", StoreAdvice
	case "del":
		return "del", "write d.pop(key) or items.pop(index)"
	case "assert":
		if next.kind != mark && next.kind != newline {
			return "assert statement", `write if not condition: fail("what went wrong")`
		}
	case "match":
		if next.kind != mark && ts[ts.statementEnd(i)].text == ":" {
			return "match statement", "write if, elif and else"
		}
	case "else":
		if next.text == "if" {
			return "else if", "write elif"
		}
		if ts.followsLoop(i) {
			return "else after a loop", "set a variable before break, and test it after the loop"
		}
	}
	return "", ""
}

// StoreAdvice says how to keep what a global cannot.
const StoreAdvice = "globals are frozen once the script has loaded, so that calls can run at once; " +
	`keep state in a store: db = store.open() at the top, then db.set("key", value) and db.get("key")`

// followsLoop reports whether the block before the else at i is a loop.
func (ts tokens) followsLoop(i int) bool {
	for j := i - 1; j >= 0; j-- {
		if t := ts[j]; ts.startsLine(j) && t.kind != newline && t.pos.Col <= ts[i].pos.Col {
			return t.pos.Col == ts[i].pos.Col && (t.text == "for" || t.text == "while")
		}
	}
	return false
}

func importAdvice(module string) string {
	if advice := ModuleAdvice(module); advice != "" {
		return "remove this line: " + advice
	}
	return `remove this line: built-in modules such as json, re, http and time need no import; ` +
		`for a file of your own, write load("lib.star", "name")`
}

// ModuleAdvice says what stands in for a module of Python's, or is empty.
func ModuleAdvice(module string) string {
	switch module {
	case "typing":
		return "annotations such as Literal and Optional need no import"
	case "requests", "httpx", "urllib", "aiohttp":
		return "write http.get(url)"
	case "os", "pathlib", "shutil", "glob":
		return "files are in fs, as in fs.read(path), and variables in env.get(name)"
	case "subprocess":
		return `write exec.run(["program", "argument"])`
	case "datetime", "zoneinfo":
		return "write time.now(), time.format(t) and time.parse(text)"
	case "sqlite3", "psycopg", "psycopg2":
		return "write sql.open(file_or_url)"
	case "hashlib", "hmac", "uuid":
		return "write crypto.sha256, crypto.hmac or crypto.uuid"
	case "logging":
		return "write log.info(message)"
	case "sys", "argparse":
		return "the command line's words are in mcp.args"
	case "asyncio", "threading":
		return "calls already run at once; within one, write parallel(fn, items)"
	case "mcp", "fastmcp", "FastMCP":
		return "the script is the server: declare a tool with mcp.tool(fn)"
	}
	return ""
}

func (ts tokens) keywordHabit(i int) (lacks, instead string) {
	switch ts[i].text {
	case "is":
		if ts.at(i+1).text == "not" {
			return `"is not" operator`, "write != instead, as in x != None"
		}
		return `"is" operator`, "write == instead, as in x == None"
	case "async", "await":
		return ts[i].text, "remove it: calls already run at once, and a builtin such as http.get just waits"
	case "yield":
		return "yield", "append to a list and return it"
	case "for":
		if ts.at(ts.opener(i)).text == "(" {
			return "generator expressions", "add square brackets, as in sum([x for x in items])"
		}
	}
	return "", ""
}

// opener returns the index of the innermost bracket around ts[i], or -1.
func (ts tokens) opener(i int) int {
	depth := ts[i].depth
	if depth == 0 {
		return -1
	}
	for ts[i].depth >= depth {
		i--
	}
	return i
}

func (ts tokens) stringHabit(i int) (lacks, instead string) {
	text := ts[i].text
	prefix := text[:strings.IndexAny(text, `"'`)]
	switch {
	case strings.ContainsAny(prefix, "fF"):
		return "f-strings", "write " + formatCall(strings.Trim(prefix, "fF")+text[len(prefix):])
	case !slices.Contains([]string{"", "r", "b", "rb"}, prefix):
		return "string prefix " + prefix, "the prefixes are r, b and rb"
	case ts.at(i-1).kind == quoted:
		return "joining of adjacent strings", "put + between them, or the comma that is missing"
	}
	return "", ""
}

// formatCall rewrites the literal of an f-string as a call of str.format.
func formatCall(literal string) string {
	const example = `"Hello, {}".format(name)`
	var out strings.Builder
	var args []string
	for {
		before, rest, found := strings.Cut(literal, "{")
		out.WriteString(before)
		if !found {
			break
		}
		if after, escaped := strings.CutPrefix(rest, "{"); escaped {
			out.WriteString("{{")
			literal = after
			continue
		}
		field, after, closed := strings.Cut(rest, "}")
		if !closed || strings.ContainsAny(field, "{!=") {
			return example
		}
		if colon := strings.LastIndexByte(field, ':'); colon >= 0 && !strings.ContainsAny(field[colon:], `])'"`) {
			field = fmt.Sprintf("format(%s, %q)", field[:colon], field[colon+1:])
		}
		args = append(args, field)
		out.WriteString("{}")
		literal = after
	}
	if len(args) == 0 || out.Len() > 200 || strings.ContainsAny(out.String(), "\r\n") {
		return example
	}
	return out.String() + ".format(" + strings.Join(args, ", ") + ")"
}

func (ts tokens) markHabit(i int) (lacks, instead string) {
	before, after := ts.at(i-1), ts.at(i+1)
	afterOperand := before.isName() || before.kind == number || before.kind == quoted || before.closes()
	switch ts[i].text {
	case "@":
		if ts.startsLine(i) {
			return "decorators", ts.decoratorAdvice(i)
		}
	case "**":
		if afterOperand {
			return "** operator", "write math.pow(x, y), or x * x, or 1 << n for a power of two"
		}
		if ts.at(ts.opener(i)).text == "{" {
			return "** in a dict", "merge dicts with a | b"
		}
	case "*":
		unpacks := before.text == "," || before.text == "[" || ts.startsLine(i)
		if unpacks && after.kind == word && ts.at(ts.opener(i)).text != "(" && !ts.inLambda(i) {
			return "* in a list or an assignment", "join lists with a + b, and split one with first, rest = items[0], items[1:]"
		}
	case ":=":
		return ":= operator", "assign on a line of its own"
	case "...":
		return "ellipsis", "write pass"
	case "&&", "||", "!":
		return ts[i].text + " operator", "write and, or, not"
	case "{":
		if ts.isSetLiteral(i) {
			return "set literals", "write set([1, 2]), or set([x for x in items])"
		}
	}
	return "", ""
}

func (ts tokens) inLambda(i int) bool {
	for ; i >= 0 && ts[i].text != ":" && ts[i].kind != newline; i-- {
		if ts[i].text == "lambda" {
			return true
		}
	}
	return false
}

func (ts tokens) isSetLiteral(open int) bool {
	end := ts.closer(open)
	isEntry := func(t token) bool { return t.depth == ts[open].depth+1 && (t.text == ":" || t.text == "**") }
	return end > open+1 && end < len(ts) && !slices.ContainsFunc(ts[open+1:end], isEntry)
}

func (ts tokens) decoratorAdvice(at int) string {
	name := "fn"
	if def := slices.IndexFunc(ts[at:], func(t token) bool { return t.text == "def" }); def >= 0 {
		name = ts.at(at + def + 1).text
	}
	call := fmt.Sprintf("%s = %s(%s)", name, ts.at(at+1).text, name)
	switch what := ts.at(at + 3).text; what {
	case "tool", "prompt":
		call = fmt.Sprintf("mcp.%s(%s)", what, name)
	case "resource":
		call = fmt.Sprintf("mcp.resource(uri, %s)", name)
	}
	return "remove this line, and write " + call + " after the function"
}
