package formats

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestYAMLDecode(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                                                          `null`,
		"---\na: 1\n---\n":                                                   `{"a":1}`,
		"z: |\r\n  x\r\n  caf\xe9\r\n1: ~\r\n":                               `{"z":"x\ncafé\n","1":null}`,
		"[no, on, 0755, 2024-03-01, 12:30, '1']":                             `["no","on","0755","2024-03-01","12:30","1"]`,
		"[True, -7, 0x1F, 0o17, 1e3, .5, 12e4567]":                           `[true,-7,31,15,1000.0,0.5,"12e4567"]`,
		"123456789012345678901234567890":                                     `123456789012345678901234567890`,
		"[!!str 1, !!float 1, !Ref name]":                                    `["1",1.0,{"!Ref":"name"}]`,
		"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: {<<: [{x: 0}, *a], y: 4}": `{"a":{"x":1,"y":2},"b":{"y":3,"x":1},"c":{"x":0,"y":4}}`,
	} {
		Call(t, YAMLModule(), "decode", text).Is(want)
	}
	Call(t, YAMLModule(), "decode", "1\n---\n2", Option("all", true)).Is(`[1,2]`)
}

func TestYAMLErrors(t *testing.T) {
	bomb := "a0: &a0 [x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		bomb:               "aliases expand",
		"&a [*a]":          "contains itself",
		"a: 1\nb: 2\na: 3": `line 3, column 1: the key "a" is already on line 1`,
		"a: 1\n---\nb: 2":  "line 2, column 1: a second document",
		"a:\n\tb: 1":       "not tabs",
		"a: b: c":          "line 1",
		"a: 1\nb: \x01":    "line 2, column 4",
		"a: {{ x }}":       "template",
		"a: !!int x":       "not a valid !!int",
		strings.Repeat("[", 600) + strings.Repeat("]", 600): "512",
		strings.Repeat("[", 1e6):                            "512",
		strings.Repeat("- ", 1e6):                           "512",
	} {
		Call(t, YAMLModule(), "decode", text).Fails(want)
	}
}

func TestYAMLEncode(t *testing.T) {
	v := value.JSON(`{"z":[{"a":"no","b":"1.0"},[],[1e30,null]],"text":"one\ntwo\n","url":"http://x/y","e":{}}`)
	Call(t, YAMLModule(), "encode", v).IsText(`z:
  - a: "no"
    b: "1.0"
  - []
  - - 1.0e+30
    - null
text: |
  one
  two
url: http://x/y
e: {}
`)
	Call(t, YAMLModule(), "encode", value.List{value.Float(math.Inf(-1)), value.Bytes("\xff")}).IsText("- -.inf\n- !!binary \"/w==\"\n")
}

func TestTOMLDecode(t *testing.T) {
	const text = "z = 1_000\r\ny.b = 0xff\r\ny.a = 2024-03-01T12:00:00Z\r\ns = \"\"\"\r\ncaf\xe9\r\n\"\"\"\r\n" +
		"[[p]]\r\nn = 9223372036854775807\r\n[p.q]\r\nf = [1e3, {k = true}]\r\n[[p]]\r\n"
	Call(t, TOMLModule(), "decode", text).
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
		Call(t, TOMLModule(), "decode", text).Fails(want)
	}
}

func TestTOMLKeyLimit(t *testing.T) {
	var keys strings.Builder
	for i := range limits.TOMLKeys + 1 {
		fmt.Fprintf(&keys, "k%d = 1\n", i)
	}
	Call(t, TOMLModule(), "decode", keys.String()).Fails("line 25001", "limit of 25000 keys")
	// A lock file has more keys than that, in an array of tables.
	if got := Call(t, TOMLModule(), "decode", strings.Repeat("[[p]]\na = 1\nb = 2\n", limits.TOMLKeys)); got.Err != nil {
		t.Error(got.Err)
	}
}

func TestTOMLEncode(t *testing.T) {
	Call(t, TOMLModule(), "encode", value.JSON(`{"first":{"x":1},"a b":"\u007f","t":{"u":[{"v":1.5},{}]}}`)).
		IsText("first = {x = 1}\n\"a b\" = \"\\u007F\"\n\n[t]\n\n[[t.u]]\nv = 1.5\n\n[[t.u]]\n")
	Call(t, TOMLModule(), "encode", value.JSON(`{"a":{"b":[null]}}`)).Fails("a.b[0]: TOML has no null")
	Call(t, TOMLModule(), "encode", value.JSON(`{"a":18446744073709551616}`)).Fails("64 bits")
	Call(t, TOMLModule(), "encode", value.JSON(`[1]`)).Fails("want a dict")
}

func TestPastedText(t *testing.T) {
	Call(t, JSONModule(), "decode", "```json\n[1]\n```\n").Is(`[1]`)
	Call(t, JSONModule(), "decode", "\n```json\n[1,]\n```").Fails("line 3, column 4")
	Call(t, YAMLModule(), "decode", "```yaml\r\na: |\r\n  ```\r\n```\r\n").Is("{\"a\":\"```\\n\"}")
	Call(t, TOMLModule(), "decode", "```\n```").Is(`{}`)
	Call(t, CSVModule(), "decode", "```csv\nsep=:\na:b\n1:2\n```").Is(`[{"a":"1","b":"2"}]`)

	Call(t, JSONModule(), "decode", "[1,\u00a02]").Fails("no-break space")
	Call(t, YAMLModule(), "decode", "a:\u00a01\nb: 2").Fails("line 1, column 3: a no-break space")
	Call(t, TOMLModule(), "decode", "a =\u00a01").Fails("line 1, column 4: a no-break space")
}

func TestEncodersRefuseEndlessValues(t *testing.T) {
	v := value.List{value.String(strings.Repeat("x", 1<<16))}
	for range 60 {
		v = value.List{v, v}
	}
	for _, m := range []*builtin.Module{JSONModule(), YAMLModule(), TOMLModule(), CSVModule()} {
		Call(t, m, "encode", v).Fails("limit of 64 MiB")
	}
}

func drawText(r *rapid.T) string {
	return rapid.OneOf(rapid.String(), rapid.StringMatching(`[a1 :#\n\t"'.<-]{0,6}`), rapid.Just(strings.Repeat("k", 1100))).Draw(r, "text")
}

func drawDict(r *rapid.T, depth int) value.Dict {
	dict := value.Dict{}
	for range rapid.IntRange(0, 3).Draw(r, "members") {
		dict.Set(drawText(r), drawValue(r, depth))
	}
	return dict
}

func drawValue(r *rapid.T, depth int) value.Value {
	switch rapid.IntRange(0, 2+2*min(depth, 1)).Draw(r, "kind") {
	case 0:
		return value.String(drawText(r))
	case 1:
		return value.Int(rapid.Int64().Draw(r, "int"))
	case 2:
		return value.Float(rapid.Float64().Draw(r, "float"))
	case 3:
		return drawDict(r, depth-1)
	}
	list := make(value.List, rapid.IntRange(0, 3).Draw(r, "items"))
	for i := range list {
		list[i] = drawValue(r, depth-1)
	}
	return list
}

func TestDocumentsRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := drawDict(r, 3)
		for _, m := range []*builtin.Module{JSONModule(), YAMLModule(), TOMLModule()} {
			text := Call(t, m, "encode", want).Text()
			if got := Call(t, m, "decode", text); got.Err != nil || asJSON(got.Value) != asJSON(want) {
				r.Fatalf("%s: %q reads as %v, %v", m.Name, text, got.Value, got.Err)
			}
		}
	})
}

// Whatever is read can be written, and nothing panics.
func FuzzDecoders(f *testing.F) {
	for _, seed := range []string{"a = [1, {b = 2}]\n[[c]]", "a: &x [1]\n<<: {b: *x}", "t\na;\"b\"\n1;2", `{"a":[1]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range []*builtin.Module{YAMLModule(), TOMLModule(), CSVModule()} {
			if got := Call(t, m, "decode", text); got.Err == nil {
				Call(t, m, "encode", got.Value).Text()
			}
		}
		Call(t, JSONModule(), "decode", text)
	})
}

func TestTooManyItemsAreRefusedBeforeParsing(t *testing.T) {
	flow := "[" + strings.Repeat("1,", 1_000_001) + "]"
	Call(t, YAMLModule(), "decode", flow).Fails("limit of 1000000 items")
	Call(t, YAMLModule(), "decode", strings.Repeat("-\n", 1_000_001)).Fails("limit of 1000000 items")
	Call(t, TOMLModule(), "decode", "a = "+flow).Fails("limit of 1000000 items")
	Call(t, CSVModule(), "decode", "a,b"+strings.Repeat("\n", 10_000_001)).Fails("limit of 10000000 cells")
	Call(t, CSVModule(), "decode", "a,b\r\n \r\n\t\n\r1,2,3\n4,5\n6,7").Fails("line 5 has 3 cells")
}
