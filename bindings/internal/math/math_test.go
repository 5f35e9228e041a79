package math

import (
	"math"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestResults(t *testing.T) {
	Call(t, Module(), "floor", -1.5).Is("-2")
	Call(t, Module(), "floor", 1<<60+1).Is("1152921504606846977")
	Call(t, Module(), "ceil", 1e20).Is("100000000000000000000")
	Call(t, Module(), "sqrt", value.BigInt("100000000000000000000")).Is("10000000000.0")
	Call(t, Module(), "log", 8, 2).Is("3.0")
	Call(t, Module(), "log10", 1e15).Is("15.0")
	Call(t, Module(), "degrees", math.Pi).Is("180.0")
	Call(t, Module(), "gcd", -12, 18).Is("6")
	Call(t, Module(), "isinf", math.Inf(-1)).Is("true")
	Call(t, Module(), "random", 7, 7).Is("7")
	Call(t, Module(), "random", 1).Is("1")
}

func TestErrors(t *testing.T) {
	Call(t, Module(), "sqrt", -1).Fails("-1 is undefined")
	Call(t, Module(), "pow", 10, 400).Fails("too large")
	Call(t, Module(), "log", 2, 0).Fails("undefined")
	Call(t, Module(), "floor", math.NaN()).Fails("NaN")
	Call(t, Module(), "floor", "1").Fails("want a number")
	Call(t, Module(), "random", 0).Fails("empty")
}
