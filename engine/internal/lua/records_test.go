package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func toolWith(t *testing.T, declarations, param, options string) (*registry.Tool, error) {
	h := newHost(t, map[string]string{"types.lua": "---@class geo.Point\n---@field x number\n"}, backend.Grants{})
	err := h.load("require 'types'\n" + declarations + "\n\n---@param p " + param + "\nlocal function f(p) end\nmcp.tool(f, {" + options + "})")
	if err != nil {
		return nil, err
	}
	return registry.Of(h.script).Tools[0], nil
}

const line = `
--- One line.
---@class (exact) Line
--- the article
---@field sku string
---@field public qty? integer # how many
---@field private cache table

---@class Gift: Line
---@field wrap string
---| "red"
---| "gold"
`

func TestRecordsMakeSchemas(t *testing.T) {
	const closed, fields = `"additionalProperties":false`, `"sku":{"type":"string","description":"the article"},"qty":{"type":"integer","description":"how many"}`
	for param, want := range map[string]string{
		"Line[]":                         `{"type":"array","items":{"type":"object","properties":{` + fields + `},"required":["sku"],` + closed + `,"description":"One line."}}`,
		"Gift":                           `{"type":"object","properties":{` + fields + `,"wrap":{"type":"string","enum":["red","gold"]}},"required":["sku","wrap"],` + closed + `}`,
		`{a: any, ["b c"]?: string[]} x`: `{"type":"object","properties":{"a":{},"b c":{"type":"array","items":{"type":"string"}}},"required":["a"],` + closed + `,"description":"x"}`,
		"{[string]: integer}":            `{"type":"object","properties":{},"additionalProperties":{"type":"integer"}}`,
		"geo.Point|nil":                  `{"type":"object","properties":{"x":{"type":"number"}},"required":["x"],` + closed + `}`,
	} {
		tool, err := toolWith(t, line, param, "")
		testkit.Must(t, err)
		testkit.Contains(t, string(tool.InputSchema), `"p":`+want+"}")
	}
}

func TestAWrongNestedValueIsNamedByItsPath(t *testing.T) {
	tool, err := toolWith(t, line+"\n---@class Receipt\n---@field lines Line[]", "{lines: Line[]}", `output_schema = "Receipt"`)
	testkit.Must(t, err)
	_, err = tool.Input.Arguments(value.JSON(`{"p":{"lines":[{"sku":"a"},{"sku":"b","qty":"many"}]}}`))
	testkit.Contains(t, fmt.Sprint(err), `p.lines[1].qty: want an integer, got "many"`)
	_, err = tool.Output.Result(value.JSON(`{"lines":[{"qty":1}]}`))
	testkit.Contains(t, fmt.Sprint(err), `lines[0].sku: missing`)
	_, err = tool.Output.Result(value.JSON(`{"lines":[{"sku":"a","qty":null}]}`))
	testkit.Must(t, err)
}

func doubling(first, next string, count int) string {
	for i := range count {
		first += fmt.Sprintf("\n---@alias T%d ", i+1) + strings.ReplaceAll(next, "T", fmt.Sprint("T", i))
	}
	return first
}

func TestRecordsThatCannotBeSchemas(t *testing.T) {
	for _, c := range []struct{ declarations, param, options, want string }{
		{line, "Lien", "", `unknown type "Lien"; did you mean "Line"?`},
		{line, "Line|Gift", "", "a parameter has one type"},
		{line, "{string}", "", `the type lacks a ":" here`},
		{line, "{a: string", "", `the type lacks a "}" here`},
		{line, "{a: string, [string]: any}", "", "cannot also have [string]"},
		{line, "string", `output_schema = "Gifts"`, `output_schema: there is no ---@class Gifts; did you mean "Gift"?`},
		{"---@alias Names string[]", "string", `output_schema = "Names"`, "Names is not a record"},
		{"---@class A\n---@field n int", "A", "", `main.lua:3:13: unknown type "int"`},
		{"---@class Node\n---@field children Node[]", "Node", "", "main.lua:3:20: the type Node contains itself"},
		{"---@class A: A", "A", "", "the type A contains itself"},
		{doubling("---@alias T0 string", "{a: T, b: T}", 80), "T80", "", "more than 10000 parts"},
	} {
		_, err := toolWith(t, c.declarations, c.param, c.options)
		testkit.Contains(t, fmt.Sprint(err), c.want)
	}
}

func TestAnAliasIsReadOnce(t *testing.T) {
	tool, err := toolWith(t, doubling(`---@alias T0 "a"|"b"`, "T|T", 200), "T200", "")
	testkit.Must(t, err)
	testkit.Contains(t, string(tool.InputSchema), `"enum":["a","b"]`)
}

func TestARecordsCommentIsNotTheServers(t *testing.T) {
	if doc := loaded(t, "-- Orders."+line).program.Doc; doc != "Orders." {
		t.Errorf("got %q", doc)
	}
}

func TestCheckGrowsInStepWithUndefinedNames(t *testing.T) {
	allocations := func(count int) float64 {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "print(missing_%d, {defined_%[1]d = 1})\n", i)
		}
		return testing.AllocsPerRun(1, func() {
			if found := check(script.File{Name: "t.lua", Text: text.String()}, bindings.Modules()); len(found) != count {
				t.Errorf("found %d of %d", len(found), count)
			}
		})
	}
	if few, many := allocations(300), allocations(3000); many > 15*few {
		t.Errorf("%.0f allocations, and %.0f for ten times as many names", few, many)
	}
}

func TestMakingALargeValueStopsWithItsCall(t *testing.T) {
	in, err := newInterpreter(nil, script.File{}, script.Environment{})
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := in.lua(ctx, value.JSON("["+strings.Repeat("1,", 5000)+"1]")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSparseTablesAndOwnFiles(t *testing.T) {
	runExamples(t, map[string]string{"bit.lua": "return 'mine'"}, backend.Grants{}, []example{
		{`return {[4000001] = true, [5000] = 1, a = 2}`, `{"5000":1,"4000001":true,"a":2}`},
		{`local t = {}; for i = 1, 3000 do t[i] = i end; t[5000] = 0; return #json.decode(json.encode(t))`, "5000"},
		{`return {require("bit"), bit.bor(1, 2)}`, `["mine",3]`},
	})
	runExamples(t, nil, backend.Grants{}, []example{{`return require("bit") == bit`, "true"}})
}
