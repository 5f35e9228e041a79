package lua51

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

// maxExact is the size up to which a number holds every integer.
const maxExact = 1 << 53

// ToString is Lua's tostring. Use it in place of LValue.String, which writes
// numbers as Go does.
func ToString(l *lua.LState, value lua.LValue) string {
	if text, ok := asString(value); ok {
		return text
	}
	method := l.GetMetaField(value, "__tostring")
	if method == lua.LNil {
		return value.String()
	}
	text, ok := asString(call1(l, method, value))
	if !ok {
		fail(l, "'__tostring' must return a string")
	}
	return text
}

func asString(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		var buffer [32]byte
		return string(appendNumber(buffer[:0], float64(value))), true
	}
	return "", false
}

func asNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		return lexical.ParseNumber(string(value))
	}
	return 0, false
}

func asInteger(n float64) (int64, bool) {
	if n >= -(1<<63) && n < 1<<63 && n == math.Trunc(n) {
		return int64(n), true
	}
	return 0, false
}

// appendNumber writes the fewest digits that read back as the same number.
func appendNumber(to []byte, n float64) []byte {
	if integer, ok := asInteger(n); ok {
		return strconv.AppendInt(to, integer, 10)
	}
	switch size := math.Abs(n); {
	case math.IsNaN(n):
		return append(to, "nan"...)
	case math.IsInf(n, 1):
		return append(to, "inf"...)
	case math.IsInf(n, -1):
		return append(to, "-inf"...)
	case size >= 1e-4 && size < maxExact:
		return strconv.AppendFloat(to, n, 'f', -1, 64)
	}
	return strconv.AppendFloat(to, n, 'e', -1, 64)
}
