package luadoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

func show(a *builtin.Annotation) string {
	switch {
	case a == nil:
		return "any"
	case a.Enum != nil:
		return fmt.Sprint(a.JSON, a.Enum)
	case a.Elem != nil:
		return a.JSON + "<" + show(a.Elem) + ">"
	}
	return a.JSON
}

// signature describes the function on the last line of text.
func signature(text string, params ...string) builtin.Signature {
	last := strings.Count(text, "\n") + 1
	return Scan("t.lua", text).Signature(Function{First: last, Last: last, Params: params})
}

func TestParamTypes(t *testing.T) {
	const aliases = "---@alias Unit 'c'|'f'\n---@alias Mode\n---| 'r' # read\n---| 'w'\n---@alias Loop Loop[]\n\n"
	for annotation, want := range map[string]string{
		`x string the text`:                   `string "the text"`,
		`x? integer # how many`:               `integer? "how many"`,
		`x number? - a size`:                  `number? "a size"`,
		`x boolean|nil`:                       `boolean? ""`,
		`x nil | string the | text`:           `string? "the | text"`,
		`x string [optional] text`:            `string "[optional] text"`,
		`x integer|number`:                    `number ""`,
		`x "a"|"b c" | 'd' pick`:              `string[a b c d] "pick"`,
		`x '"a"'|'"b"'`:                       `string[a b] ""`,
		`x "a"|string`:                        `string ""`,
		`x 1|2|-3`:                            `integer[1 2 -3] ""`,
		`x string[][]?`:                       `array<array<string>>? ""`,
		`x ("a"|"b")[] some`:                  `array<string[a b]> "some"`,
		`x any[]`:                             `array ""`,
		`x table`:                             `object ""`,
		`x table<string, integer[]> by name`:  `object<array<integer>> "by name"`,
		`x any thing`:                         `any "thing"`,
		`x`:                                   `any ""`,
		`x Unit the unit`:                     `string[c f] "the unit"`,
		`x Mode[]`:                            `array<string[r w]> ""`,
		"x string one\n---   two":             `string "one two"`,
		"x string how\n---| 'a' # y\n---|'b'": `string[a b] "how"`,

		`x str`:                  `t.lua:7:13: unknown type "str"; did you mean "string"?`,
		`x integr[]`:             `t.lua:7:13: unknown type "integr"; did you mean "integer"?`,
		`x the text`:             `t.lua:7:13: unknown type "the"`,
		`x string|integer`:       `t.lua:7:20: a parameter has one type, since some hosts refuse a choice of several`,
		`x table<string`:         `t.lua:7:25: the type lacks a "," here`,
		`x "a`:                   `t.lua:7:13: the quote is not closed`,
		`x Loop`:                 `t.lua:5:16: the type Loop contains itself`,
		`x table<integer, any>`:  `t.lua:7:19: the keys of a JSON object are strings; write table<string, T>, or T[] for a list`,
		`contu integer how many`: `t.lua:7:11: @param "contu" names no parameter of the function; did you mean "count"?`,
	} {
		p := signature(aliases+"---@param "+annotation+"\nfunction f(x, count) end", "x", "count").Params[0]
		got := fmt.Sprintf("%s%s %q", show(p.Type), map[bool]string{true: "?"}[p.Optional], p.Doc)
		if p.Err != nil {
			got, _, _ = strings.Cut(p.Err.Error(), "\n")
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", annotation, got, want)
		}
	}
}

func TestStrayParamOfAFunctionWithNone(t *testing.T) {
	if params := signature("---@param x string\nfunction f() end").Params; len(params) != 1 || params[0].Err == nil {
		t.Errorf("got %+v", params)
	}
}

func TestAParamTagMakesAnyCommentADoc(t *testing.T) {
	for _, comment := range []string{"-- Doc.\n-- @param a integer", "--[[ Doc.\n@param a integer\n]]"} {
		sig := signature(comment+"\nfunction f(a) end", "a")
		if sig.Doc != "Doc." || sig.Params[0].Type == nil || sig.Params[0].Type.JSON != "integer" {
			t.Errorf("%q: got %+v", comment, sig)
		}
	}
}

func TestSelfIsNoArgument(t *testing.T) {
	if sig := signature("function M:f(a) end", "self", "a"); sig.Params[0].Err == nil {
		t.Errorf("got %+v", sig)
	}
}

func TestNamesAndDocs(t *testing.T) {
	for text, want := range map[string]string{
		"--- Doc.\nlocal function f() end":                          "f: Doc.",
		"---Doc.\nfunction f() end":                                 "f: Doc.",
		"--- Doc.\nfunction M.sub.f() end":                          "f: Doc.",
		"--- Doc.\nfunction M:f() end":                              "f: Doc.",
		"--- Doc.\nlocal f = function() end":                        "f: Doc.",
		"--- Doc.\nM.f =\nfunction() end":                           "f: Doc.",
		"local M = {a = 1,\n--- Doc.\nf = function() end}":          "f: Doc.",
		"local f, g = function() end, 1":                            ": ",
		"--- Doc.\nmcp.tool(function() end)":                        ": Doc.",
		"--- Doc.\nmcp.resource(uri('x'),\n  function() end)":       ": Doc.",
		"mcp.tool(\n--- Doc.\nfunction() end)":                      ": Doc.",
		"--- One\n---   two\n---\n--- Three\nfunction f() end":      "f: One\n  two\n\nThree",
		"-- A note.\n--- One\n-- two\nfunction f() end":             "f: One\ntwo",
		"--- Doc.\n---@return string\n--- more\nfunction f() end":   "f: Doc.",
		"----------\n-- Section\n----------\nfunction f() end":      "f: ",
		"--- Far.\n\nfunction f() end":                              "f: ",
		"x = 1 --- Of x.\nfunction f() end":                         "f: ",
		"x = [[\n--- function g()]]\nfunction f() end":              "f: ",
		"--- Of g.\nfunction g() end\nfunction f() end":             "f: ",
		"--[==[ function ]] ]==]\n--- Doc.\nlocal function f() end": "f: Doc.",
	} {
		if sig := signature(text); sig.Name+": "+sig.Doc != want {
			t.Errorf("%q: got %q and %q, want %q", text, sig.Name, sig.Doc, want)
		}
	}
}

func TestFileDoc(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "",
		"-- One\n-- two\n\n-- Other\nx = 1": "One\ntwo",
		"\n-- After a shebang.\nx = 1":      "After a shebang.",
		"--- Tools.\n\n--- Doc.\nfunction f() end":   "Tools.",
		"--- Tools.\nmcp.allow({})":                  "Tools.",
		"--- Doc.\nlocal function f() end":           "",
		"--- Doc.\nmcp.tool(\nfunction() end)":       "",
		"-- Tools.\n--- Doc.\nfunction f() end":      "Tools.",
		"--[[\n  One\n    two\n--]]\nx = 1":          "One\n  two",
		"------\n-- Tools.\n------\n---@meta\nx = 1": "Tools.",
		"x = 1\n-- Late.":                            "",
	} {
		if got := Scan("t.lua", text).Doc(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzSource holds that any text can be read, and that errors point into it.
func FuzzSource(f *testing.F) {
	for _, seed := range []string{
		"--- Doc\n---@param x? table<string, ('a'|1)[]> text\nlocal function f(x) end",
		"--[[", "--[=[ a ]=]\nfunction", "---@alias A A|A\n---@param x A\nmcp.tool(function(x) 'a\\", "---@param\n(function",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, lines := Scan("t.lua", text), strings.Split(text, "\n")
		s.Doc()
		s.Names()
		for line := 1; line <= len(lines); line++ {
			s.Use("x", line, s.Column(line, "x"))
			if err, ok := s.Signature(Function{First: line, Params: []string{"x"}}).Params[0].Err.(*builtin.Error); ok {
				if err.At.Line < 1 || err.At.Line > len(lines) || err.At.Col > len(lines[err.At.Line-1])+1 {
					t.Errorf("%v is outside the text", err)
				}
			}
		}
	})
}
