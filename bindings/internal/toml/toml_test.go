package toml

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestTOMLDecode(t *testing.T) {
	const text = "z = 1_000\r\ny.b = 0xff\r\ny.a = 2024-03-01T12:00:00Z\r\ns = \"\"\"\r\ncaf\xe9\r\n\"\"\"\r\n" +
		"[[p]]\r\nn = 9223372036854775807\r\n[p.q]\r\nf = [1e3, {k = true}]\r\n[[p]]\r\n"
	Call(t, Module(), "decode", text).
		Is(`{"z":1000,"y":{"b":255,"a":"2024-03-01T12:00:00Z"},"s":"café\n","p":[{"n":9223372036854775807,"q":{"f":[1000.0,{"k":true}]}},{}]}`)
	for text, want := range map[string]string{
		"a = 1\na = 2":                         "line 2",
		"a = 1\n[a]":                           "line 2",
		"a = 1\nb = hello":                     "line 2, column 5",
		"a = 9223372036854775808":              "64",
		"a = 2024-02-30":                       "line 1",
		strings.Repeat("a.", 1e5) + "a = 1":    "512",
		"[" + strings.Repeat("a.", 1e5) + "a]": "512",
		"a = " + strings.Repeat("[", 600) + strings.Repeat("]", 600): "512",
		"a = " + strings.Repeat("[", 1e6):                            "nested",
	} {
		Call(t, Module(), "decode", text).Fails(want)
	}
}

func TestTOMLKeyLimit(t *testing.T) {
	var keys strings.Builder
	for i := range limits.TOMLKeys + 1 {
		fmt.Fprintf(&keys, "k%d = 1\n", i)
	}
	Call(t, Module(), "decode", keys.String()).Fails("line 25001", "limit of 25000 keys")
	// A lock file has more keys than that, in an array of tables.
	if got := Call(t, Module(), "decode", strings.Repeat("[[p]]\na = 1\nb = 2\n", limits.TOMLKeys)); got.Err != nil {
		t.Error(got.Err)
	}
}

func TestTOMLEncode(t *testing.T) {
	Call(t, Module(), "encode", value.JSON(`{"first":{"x":1},"a b":"\u007f","t":{"u":[{"v":1.5},{}]}}`)).
		IsText("first = {x = 1}\n\"a b\" = \"\\u007F\"\n\n[t]\n\n[[t.u]]\nv = 1.5\n\n[[t.u]]\n")
	Call(t, Module(), "encode", value.JSON(`{"a":{"b":[null]}}`)).Fails("a.b[0]: TOML has no null")
	Call(t, Module(), "encode", value.JSON(`{"a":18446744073709551616}`)).Fails("64 bits")
	Call(t, Module(), "encode", value.JSON(`[1]`)).Fails("want a dict")
}
