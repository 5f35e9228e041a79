package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

const luaHeader = `---@meta
---@diagnostic disable: duplicate-doc-field
-- mcpscript's builtins, for the Lua language server. To refresh this file:
--   mcpscript doc --stubs lua > _mcpscript.d.lua
`

// luaStub declares the builtins in LuaCATS.
func (api API) luaStub() string {
	var b strings.Builder
	b.WriteString(luaHeader)
	for _, s := range api.sections() {
		table := s.name
		switch {
		case s.name == "":
		case s.isType:
			table = strings.ReplaceAll(s.name, ".", "_")
			b.WriteString(s.luaClass(s.name) + "local " + table + " = {}\n")
		default:
			// Named so, the class of a module that Lua has too adds to Lua's own.
			b.WriteString(s.luaClass(s.name+"lib") + table + " = {}\n")
		}
		for _, m := range s.members {
			if m.fn != nil {
				b.WriteString(m.luaFunction(table, s.isType))
			}
		}
	}
	return b.String()
}

func (s section) luaClass(name string) string {
	text := "\n" + prefixLines("--- ", s.doc) + "---@class " + name + "\n"
	for _, m := range s.members {
		if m.fn == nil {
			text += fmt.Sprintf("---@field %s %s # %s\n", luaFieldName(m.name), luaType(m.typ), oneLine(m.doc))
		}
	}
	return text
}

// A luaParam is a parameter as LuaCATS writes it; an optional one ends in "?".
type luaParam struct{ name, typ, doc string }

// luaForms returns the ways to call m, the usual one first. Each takes one more
// optional argument by position, and the others in a table.
func (m member) luaForms(optionsType string) [][]luaParam {
	var forms [][]luaParam
	var positional []luaParam
	for i, p := range m.params() {
		if p.Rest {
			return append(forms, append(positional, luaParam{"...", "any", p.Doc}))
		}
		if m.fn.TakesOptionsAt(i) {
			forms = append(forms, append(slices.Clone(positional), luaParam{"options?", optionsType, ""}))
			if isTable(p) {
				return forms
			}
		}
		name := p.Name
		if isLuaKeyword(name) {
			name += "_"
		}
		if p.Optional && !m.fn.TakesOptionsAt(i) {
			name += "?"
		}
		positional = append(positional, luaParam{name, luaType(p.Type), paramDoc(p)})
	}
	return append(forms, positional)
}

func isTable(p builtin.Param) bool {
	return !slices.ContainsFunc(parseType(p.Type), func(t typeTerm) bool { return t.name != "list" && t.name != "dict" })
}

func (m member) luaFunction(table string, isMethod bool) string {
	var b strings.Builder
	optionsType := m.fullName() + ".options"
	forms := m.luaForms(optionsType)
	if slices.ContainsFunc(forms[0], func(p luaParam) bool { return p.typ == optionsType }) {
		b.WriteString("\n---@class " + optionsType + "\n")
		for _, p := range m.params() {
			if p.Optional {
				fmt.Fprintf(&b, "---@field %s? %s # %s\n", luaFieldName(p.Name), luaType(p.Type), oneLine(paramDoc(p)))
			}
		}
	}
	b.WriteString("\n" + prefixLines("--- ", m.fullDoc()))
	var names []string
	for _, p := range forms[0] {
		names = append(names, strings.TrimSuffix(p.name, "?"))
		b.WriteString(strings.TrimSuffix(fmt.Sprintf("---@param %s %s # %s", p.name, p.typ, oneLine(p.doc)), " # ") + "\n")
	}
	if m.typ != "None" {
		b.WriteString("---@return " + luaResults(m.typ) + "\n")
	}
	for i, form := range forms {
		if isMethod { // which can be called with a dot or a colon
			b.WriteString(m.luaOverload(form))
			form = append([]luaParam{{name: "self", typ: m.owner}}, form...)
		}
		if i > 0 {
			b.WriteString(m.luaOverload(form))
		}
	}
	return b.String() + m.luaDefinition(table, isMethod, names)
}

func (m member) luaDefinition(table string, isMethod bool, params []string) string {
	head := "function " + m.fullName()
	switch {
	case isLuaKeyword(m.name):
		head = fmt.Sprintf("%s[%q] = function", table, m.name)
		if isMethod {
			params = append([]string{"self"}, params...)
		}
	case isMethod:
		head = "function " + table + ":" + m.name
	}
	return head + "(" + strings.Join(params, ", ") + ") end\n"
}

// isLuaKeyword reports whether name is reserved in Lua but not in Starlark.
func isLuaKeyword(name string) bool {
	return slices.Contains([]string{"do", "elseif", "end", "false", "function", "local", "nil", "repeat", "then", "true", "until"}, name)
}

func (m member) luaOverload(form []luaParam) string {
	params := make([]string, len(form))
	for i, p := range form {
		params[i] = p.name + ": " + p.typ
	}
	return "---@overload fun(" + strings.Join(params, ", ") + "): " + strings.Replace(luaResults(m.typ), "any ...", "...", 1) + "\n"
}

// luaResults is luaType, except that a tuple is several results.
func luaResults(text string) string {
	if text == "tuple" {
		return "any ..."
	}
	if terms := parseType(text); len(terms) == 1 && terms[0].name == "tuple" && terms[0].args != nil {
		return strings.Join(mapped(terms[0].args, luaType), ", ")
	}
	return luaType(text)
}

func luaType(text string) string {
	var terms []string
	for _, t := range parseType(text) {
		if term := luaTerm(t); !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return strings.Join(terms, "|")
}

func luaTerm(t typeTerm) string {
	switch t.name {
	case "str", "bytes":
		return "string"
	case "int":
		return "integer"
	case "float":
		return "number"
	case "bool":
		return "boolean"
	case "None":
		return "nil"
	case "Literal":
		return strings.Join(t.args, "|")
	case "Iterator":
		return "fun(): " + luaType(t.args[0])
	case "list", "tuple":
		if len(t.args) != 1 {
			return "any[]"
		}
		item := luaType(t.args[0])
		if strings.Contains(item, "|") {
			item = "(" + item + ")"
		}
		return item + "[]"
	case "dict":
		if t.args == nil {
			return "table"
		}
		return "table<" + strings.Join(mapped(t.args, luaType), ", ") + ">"
	}
	return t.name
}

// luaFieldName puts a scope before a name that @field would take for one.
func luaFieldName(name string) string {
	if slices.Contains([]string{"public", "protected", "private", "package"}, name) {
		return "public " + name
	}
	return name
}
