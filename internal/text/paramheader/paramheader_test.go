package paramheader

import (
	"fmt"
	"strings"
	"testing"
)

func TestParams(t *testing.T) {
	const marked = `{"type":"string","x-mcp-header":"A"}`
	for schema, want := range map[string]string{
		`{"properties":{"a":{"type":"string"}}}`:                                        "[]",
		`{"properties":{"a":` + marked + `}}`:                                           "[{[a] A}]",
		`{"properties":{"o":{"properties":{"default":` + marked + `}}}}`:                "[{[o default] A}]",
		`{"properties":{"x-mcp-header":{"default":{"x-mcp-header":1}}}}`:                "[]",
		`{"properties":{"a":{"items":` + marked + `}}}`:                                 `arguments.a: it belongs on a parameter`,
		`{"anyOf":[{"properties":{"a":` + marked + `}}]}`:                               `arguments.a: it belongs on a parameter`,
		`{"$defs":{"a":` + marked + `}}`:                                                `it belongs on a parameter`,
		marked:                                                                          `arguments: it belongs on a parameter`,
		`{"properties":{"a":{"type":"number","x-mcp-header":"A"}}}`:                     "only a string",
		`{"properties":{"a":{"type":"string","x-mcp-header":""}}}`:                      "a header's name",
		`{"properties":{"a":{"type":"string","x-mcp-header":"A\r\nB: c"}}}`:             "a header's name",
		`{"properties":{"a":` + marked + `,"b":{"type":"boolean","x-mcp-header":"a"}}}`: `arguments.b: another parameter`,
	} {
		params, err := Params([]byte(schema))
		if got := fmt.Sprint(params); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, got %s (error: %v)", schema, want, got, err)
		}
	}
}
