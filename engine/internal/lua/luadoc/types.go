package luadoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const typeHelp = `write ---@param name type text, where type is string, integer, number, boolean, table, any, T[], table<string, T>, {name: T}, a ---@class or "a"|"b"`

// A luaType is a type in the notation of the Lua language server.
type luaType struct {
	annotation *builtin.Annotation // nil for any and for nil
	optional   bool
	any        bool
	parts      int // how many types and fields are inside it, written out
}

// A typeReader reads a type from the start of a comment line. It keeps the
// first error.
type typeReader struct {
	source *Source
	rest   commentLine
	spaced bool // a space came before rest
	depth  int
	err    *builtin.Error
}

func (r *typeReader) fail(at commentLine, format string, args ...any) luaType {
	return r.failWith(at, typeHelp, format, args...)
}

func (r *typeReader) failWith(at commentLine, wayOut, format string, args ...any) luaType {
	if r.err == nil {
		r.err = r.source.errorAt(at, fmt.Sprintf(format, args...)+"\n"+wayOut)
	}
	return luaType{}
}

func (r *typeReader) tooDeep() luaType {
	return r.fail(r.rest, "the type is nested deeper than %d levels", limits.NestingDepth)
}

func (r *typeReader) advance(n int) {
	next := r.rest.skip(n)
	r.rest, r.spaced = next, next.offset > r.rest.offset+n
}

func (r *typeReader) take(text string) bool {
	if !strings.HasPrefix(r.rest.text, text) {
		return false
	}
	r.advance(len(text))
	return true
}

func (r *typeReader) expect(text string) {
	if !r.take(text) {
		r.fail(r.rest, "the type lacks a %q here", text)
	}
}

var docMarks = [...]string{"#", "--", "- ", "@"}

func (r *typeReader) atDoc() bool {
	return slices.ContainsFunc(docMarks[:], func(mark string) bool { return strings.HasPrefix(r.rest.text, mark) })
}

// doc returns the text after the type.
func (r *typeReader) doc() string {
	for _, mark := range docMarks {
		if r.take(mark) {
			break
		}
	}
	return r.rest.text
}

func (r *typeReader) union() luaType {
	if r.depth++; r.depth > limits.NestingDepth {
		return r.tooDeep()
	}
	defer func() { r.depth-- }()
	t := r.suffixed()
	for r.err == nil && r.take("|") {
		at := r.rest
		t = r.merge(at, t, r.suffixed())
	}
	return t
}

// choiceLine adds a line of the form `| "a" # text` to t.
func (r *typeReader) choiceLine(t luaType, line commentLine) luaType {
	r.rest = line.skip(1)
	_ = r.take(">") || r.take("+") // these mark a default for the editor
	if t.annotation != nil && t.annotation.Enum == nil {
		t.annotation = nil // `string` followed by its choices
	}
	at := r.rest
	return r.merge(at, t, r.union())
}

// merge is the union of two types, which must fit one JSON type.
func (r *typeReader) merge(at commentLine, a, b luaType) luaType {
	both := luaType{optional: a.optional || b.optional, any: a.any || b.any, parts: max(a.parts, b.parts)}
	x, y := a.annotation, b.annotation
	switch {
	case both.any:
	case x == nil:
		both.annotation = y
	case y == nil || x == y:
		both.annotation = x
	case isNumeric(x) && isNumeric(y) && x.JSON != y.JSON:
		both.annotation = &builtin.Annotation{JSON: "number", Enum: choices(x, y)}
	case x.JSON == y.JSON && x.Elem == nil && y.Elem == nil && x.Fields == nil && y.Fields == nil:
		both.annotation = &builtin.Annotation{JSON: x.JSON, Enum: choices(x, y)}
	default:
		return r.fail(at, "a parameter has one type, since some hosts refuse a choice of several")
	}
	return both
}

func isNumeric(a *builtin.Annotation) bool { return a.JSON == "integer" || a.JSON == "number" }

func choices(a, b *builtin.Annotation) []value.Value {
	if a.Enum == nil || b.Enum == nil {
		return nil
	}
	all := slices.Clip(a.Enum)
	for _, choice := range b.Enum {
		if !slices.Contains(a.Enum, choice) {
			all = append(all, choice)
		}
	}
	return all
}

func (r *typeReader) suffixed() luaType {
	t := r.single()
	for depth := r.depth; !r.spaced && r.err == nil; depth++ {
		switch {
		case depth > limits.NestingDepth:
			return r.tooDeep()
		case r.take("[]"):
			t = luaType{annotation: &builtin.Annotation{JSON: "array", Elem: t.annotation}, parts: 1 + t.parts}
		case r.take("?"):
			t.optional = true
		default:
			return t
		}
	}
	return t
}

func (r *typeReader) single() luaType {
	at, text := r.rest, r.rest.text
	switch {
	case r.take("("):
		t := r.union()
		r.expect(")")
		return t
	case text == "":
		return r.fail(r.rest, "a type is missing here")
	case text[0] == '"' || text[0] == '\'':
		return r.stringChoice()
	case text[0] == '-' || '0' <= text[0] && text[0] <= '9':
		return r.numberChoice()
	case r.take("{"):
		return r.inline(at)
	}
	return r.named()
}

func choice(jsonType string, v value.Value) luaType {
	return luaType{annotation: &builtin.Annotation{JSON: jsonType, Enum: []value.Value{v}}}
}

func (r *typeReader) stringChoice() luaType {
	quoted := r.rest.text[:quotedLength(r.rest.text)]
	if len(quoted) < 2 || quoted[len(quoted)-1] != quoted[0] {
		return r.fail(r.rest, "the quote is not closed")
	}
	r.advance(len(quoted))
	text := quoted[1 : len(quoted)-1]
	// Older files write '"a"' for "a".
	for _, spelling := range []string{text, `"` + text + `"`} {
		if plain, err := strconv.Unquote(spelling); err == nil && spelling[0] == '"' {
			return choice("string", value.String(plain))
		}
	}
	return choice("string", value.String(text))
}

func (r *typeReader) numberChoice() luaType {
	at := r.rest
	digits := at.text[:len(at.text)-len(strings.TrimLeft(at.text[1:], "0123456789."))]
	r.advance(len(digits))
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return choice("integer", value.Int(n))
	}
	if f, err := strconv.ParseFloat(digits, 64); err == nil {
		return choice("number", value.Float(f))
	}
	return r.fail(at, "unknown type %q", digits)
}

func (r *typeReader) named() luaType {
	at := r.rest
	name := at.text[:wordLength(at.text)]
	if dotted := at.text[:nameLength(at.text)]; dotted != name && r.source.find(dotted) != nil {
		name = dotted
	}
	r.advance(len(name))
	switch name {
	case "string", "integer", "number", "boolean":
		return luaType{annotation: &builtin.Annotation{JSON: name}}
	case "true", "false":
		return choice("boolean", value.Bool(name == "true"))
	case "nil":
		return luaType{optional: true}
	case "any":
		return luaType{any: true}
	case "table":
		return r.table()
	}
	if d := r.source.find(name); d != nil {
		return r.declared(at, name, d)
	}
	return r.fail(at, "unknown type %q%s", strings.Fields(name + " " + at.text)[0], r.typeHint(name))
}

func (r *typeReader) typeHint(name string) string {
	habits := map[string]string{
		"str": "string", "int": "integer", "float": "number", "double": "number", "bool": "boolean",
		"list": "any[]", "array": "any[]", "dict": "table", "object": "table", "map": "table",
	}
	if meant, ok := habits[strings.ToLower(name)]; ok {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return suggest.Hint(name, append([]string{"string", "integer", "number", "boolean", "table", "any"}, r.source.typeNames()...))
}

func (r *typeReader) table() luaType {
	var elem luaType
	if !r.spaced && r.take("<") {
		at := r.rest
		key := r.union()
		r.expect(",")
		elem = r.union()
		r.expect(">")
		if key.annotation != nil && key.annotation.JSON != "string" {
			return r.fail(at, "the keys of a JSON object are strings; write table<string, T>, or T[] for a list")
		}
	}
	return luaType{annotation: &builtin.Annotation{JSON: "object", Elem: elem.annotation}, parts: 1 + elem.parts}
}
