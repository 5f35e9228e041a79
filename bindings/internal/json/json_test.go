package json

import (
	"math"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestJSONDecode(t *testing.T) {
	const exact = `{"z":123456789012345678901234567890,"a":[1.0,null,{},[]]}`
	Call(t, Module(), "decode", exact).Is(exact)
	Call(t, Module(), "decode", value.Bytes("\xff\xfe[\x001\x00]\x00")).Is(`[1]`)
	for text, want := range map[string]string{
		"{\r\n \"é\": 1,\r\n}":       "line 3, column 1",
		`[1,]`:                       "remove the comma",
		"// note\n{}":                "no comments",
		"{}\n{}":                     "JSON Lines",
		"{'a': 1}":                   "double quotes",
		" ":                          "empty",
		"<html>":                     "HTML",
		strings.Repeat("[", 1000000): "512",
	} {
		Call(t, Module(), "decode", text).Fails(want)
	}
}

func TestJSONEncode(t *testing.T) {
	v := value.JSON(`{"b":[1],"a":{}}`)
	Call(t, Module(), "encode", v).IsText(`{"b":[1],"a":{}}`)
	Call(t, Module(), "encode", v, Option("indent", 1)).IsText("{\n \"b\": [\n  1\n ],\n \"a\": {}\n}")
	Call(t, Module(), "encode", value.JSON(`[1]`), "\t").IsText("[\n\t1\n]")
	Call(t, Module(), "encode", v, -1).Fails("indent")
	Call(t, Module(), "encode", value.List{value.Float(math.NaN())}).Fails("[0]", "NaN")
}
