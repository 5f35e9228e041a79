package document_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/bindings/internal/csv"
	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/bindings/internal/json"
	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/bindings/internal/toml"
	"github.com/mcpscript/mcpscript/bindings/internal/yaml"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestPastedText(t *testing.T) {
	Call(t, json.Module(), "decode", "```json\n[1]\n```\n").Is(`[1]`)
	Call(t, json.Module(), "decode", "\n```json\n[1,]\n```").Fails("line 3, column 4")
	Call(t, yaml.Module(), "decode", "```yaml\r\na: |\r\n  ```\r\n```\r\n").Is("{\"a\":\"```\\n\"}")
	Call(t, toml.Module(), "decode", "```\n```").Is(`{}`)
	Call(t, csv.Module(), "decode", "```csv\nsep=:\na:b\n1:2\n```").Is(`[{"a":"1","b":"2"}]`)

	Call(t, json.Module(), "decode", "[1,\u00a02]").Fails("no-break space")
	Call(t, yaml.Module(), "decode", "a:\u00a01\nb: 2").Fails("line 1, column 3: a no-break space")
	Call(t, toml.Module(), "decode", "a =\u00a01").Fails("line 1, column 4: a no-break space")
}

func TestEncodersRefuseEndlessValues(t *testing.T) {
	v := value.List{value.String(strings.Repeat("x", 1<<16))}
	for range 60 {
		v = value.List{v, v}
	}
	for _, m := range []*builtin.Module{json.Module(), yaml.Module(), toml.Module(), csv.Module()} {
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
		for _, m := range []*builtin.Module{json.Module(), yaml.Module(), toml.Module()} {
			text := Call(t, m, "encode", want).Text()
			if got := Call(t, m, "decode", text); got.Err != nil || document.AsJSON(got.Value) != document.AsJSON(want) {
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
		for _, m := range []*builtin.Module{yaml.Module(), toml.Module(), csv.Module()} {
			if got := Call(t, m, "decode", text); got.Err == nil {
				Call(t, m, "encode", got.Value).Text()
			}
		}
		Call(t, json.Module(), "decode", text)
	})
}

func TestTooManyItemsAreRefusedBeforeParsing(t *testing.T) {
	flow := "[" + strings.Repeat("1,", 1_000_001) + "]"
	Call(t, yaml.Module(), "decode", flow).Fails("limit of 1000000 items")
	Call(t, yaml.Module(), "decode", strings.Repeat("-\n", 1_000_001)).Fails("limit of 1000000 items")
	Call(t, toml.Module(), "decode", "a = "+flow).Fails("limit of 1000000 items")
	Call(t, csv.Module(), "decode", "a,b"+strings.Repeat("\n", 10_000_001)).Fails("limit of 10000000 cells")
	Call(t, csv.Module(), "decode", "a,b\r\n \r\n\t\n\r1,2,3\n4,5\n6,7").Fails("line 5 has 3 cells")
}
