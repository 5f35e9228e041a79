package yaml

import (
	"fmt"
	"math"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestYAMLDecode(t *testing.T) {
	for text, want := range map[string]string{
		"%YAML 1.2\n%OTHER x\n---\n\"http:\\/\\/x\"": `"http://x"`,
		"[::1, ?x, ! 12]": `["::1","?x","12"]`,
		"a: |\n  x":       `{"a":"x"}`,
		"a: \"x\n%y\"":    `{"a":"x %y"}`,
		"|\n  a\n  ---\n": `"a\n---\n"`,
		"a: &a [-, \"it\\'s\"]# slips\nb: *a\nc: |\n x\nd: !!str 1": `{"a":["-","it's"],"b":["-","it's"],"c":"x\n","d":"1"}`,
		"# nothing":                                                          `null`,
		"---\na: 1\n---\n":                                                   `{"a":1}`,
		"z: |\r\n  x\r\n  caf\xe9\r\n1: ~\r\n":                               `{"z":"x\ncafé\n","1":null}`,
		"[no, on, 0755, 2024-03-01, 12:30, '1']":                             `["no","on","0755","2024-03-01","12:30","1"]`,
		"[True, -7, 0x1F, 0o17, 1e3, .5, 12e4567]":                           `[true,-7,31,15,1000.0,0.5,"12e4567"]`,
		"123456789012345678901234567890":                                     `123456789012345678901234567890`,
		"[!!str 1, !!float 1, !Ref name]":                                    `["1",1.0,{"!Ref":"name"}]`,
		"a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}\nc: {<<: [{x: 0}, *a], y: 4}": `{"a":{"x":1,"y":2},"b":{"y":3,"x":1},"c":{"x":0,"y":4}}`,
	} {
		Call(t, Module(), "decode", text).Is(want)
	}
	Call(t, Module(), "decode", "1\n---\n2", Option("all", true)).Is(`[1,2]`)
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
		Call(t, Module(), "decode", text).Fails(want)
	}
}

func TestYAMLEncode(t *testing.T) {
	v := value.JSON(`{"z":[{"a":"no","b":"1.0"},[],[1e30,null]],"text":"one\ntwo\n","url":"http://x/y","e":{}}`)
	Call(t, Module(), "encode", v).IsText(`z:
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
	Call(t, Module(), "encode", value.List{value.Float(math.Inf(-1)), value.Bytes("\xff")}).IsText("- -.inf\n- !!binary \"/w==\"\n")
}
