package star

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func TestTemplatesAgreeWithTheInterpreter(t *testing.T) {
	pieces := []string{"%d", "%s", "%d", "%s", "%%", "%", "%r", "%x", "%(k)s", "d", "s", " é"}
	operands := []starlark.Value{
		starlark.MakeInt(7), starlark.MakeInt64(-1 << 63), starlark.MakeUint64(1 << 63), starlark.String("%d"), starlark.String(""),
		starlark.Float(2.5), starlark.None, starlark.True, starlark.Bytes("b"), starlark.NewDict(0),
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		var format starlark.String
		for range random.IntN(4) {
			format += starlark.String(pieces[random.IntN(len(pieces))])
		}
		var values starlark.Tuple
		for range random.IntN(3) {
			values = append(values, operands[random.IntN(len(operands))])
		}
		var operand starlark.Value = values
		if len(values) == 1 && random.IntN(2) == 0 {
			operand = values[0]
		}
		got, want := fmt.Sprint(starlark.Binary(syntax.PERCENT, template{format}, operand)), fmt.Sprint(starlark.Binary(syntax.PERCENT, format, operand))
		if got != want {
			t.Fatalf("%s %% %s: got %s, want %s", format, operand, got, want)
		}
	}
}
