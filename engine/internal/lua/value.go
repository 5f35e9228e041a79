package lua

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// value presents a Lua value to Go. A table is not copied.
func (in *interpreter) value(v lua.LValue) value.Value {
	switch v := v.(type) {
	case lua.LString:
		return value.String(v)
	case lua.LNumber:
		return number(float64(v))
	case lua.LBool:
		return value.Bool(v)
	case *lua.LNilType:
		return value.Null{}
	case *lua.LTable:
		return table{in, v}
	case *lua.LFunction:
		return function{in, v}
	case *lua.LUserData:
		if held, ok := v.Value.(value.Value); ok {
			return held
		}
	}
	return opaque{v}
}

// number makes an integer of a whole number, up to the size at which JSON
// writers change to an exponent.
func number(f float64) value.Value {
	if n, ok := integer(f); ok {
		return value.Int(n)
	}
	if size := math.Abs(f); size >= 1<<63 && size < 1e21 {
		return value.BigInt(strconv.FormatFloat(f, 'f', 0, 64))
	}
	return value.Float(f)
}

func integer(f float64) (int64, bool) {
	n := int64(f)
	return n, float64(n) == f && f < 1<<63
}

// An opaque is a coroutine or a file: Go can only hand it back.
type opaque struct{ lua.LValue }

func (o opaque) Kind() value.Kind        { return value.KindHandle }
func (o opaque) Walk(s value.Sink) error { return s.Handle(o) }

func (o opaque) TypeName() string {
	if o.Type() == lua.LTThread {
		return "coroutine"
	}
	return o.Type().String()
}
