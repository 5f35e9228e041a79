package lua

import (
	"context"
	"testing"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

const benchSource = `
function echo(text) return text end

function rows(n)
  local out = {}
  for i = 0, n - 1 do
    out[i + 1] = {id = i, name = "item " .. i, score = i + 0.5, tags = {"a", "b"}}
  end
  return {rows = out}
end

local ready = rows(1000)
function encode_only() return ready end

local text = json.encode(ready)
function decode() return #json.decode(text).rows end

function call_builtin() return json.encode(1) end
`

func BenchmarkCall(b *testing.B) {
	h := loaded(b, benchSource)
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	args := value.Dict{value.F("text", value.String("hello")), value.F("n", value.Int(1000))}
	for _, name := range []string{"echo", "call_builtin", "rows", "encode_only", "decode"} {
		b.Run(name, func(b *testing.B) {
			fn, request := h.function(name), &backend.Request{Name: name}
			var out []byte
			b.ReportAllocs()
			for b.Loop() {
				c, _ := builtin.Begin(ctx, h.script, request, nil)
				result, err := fn.CallNamed(c, args)
				if err == nil {
					out, err = value.AppendJSON(out[:0], result)
				}
				c.End()
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkGlobals(b *testing.B) {
	s, env := newHost(b, nil, backend.Grants{}).script, script.Environment{Modules: bindings.Modules()}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := newInterpreter(s, script.File{}, env); err != nil {
			b.Fatal(err)
		}
	}
}
