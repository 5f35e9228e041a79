package lua

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// parts is the layout of a lua.LTable, for reading only. The public way through
// a table in order, Next, hashes every key twice and allocates for every index.
// A test fails if the two layouts differ.
type parts struct {
	_     lua.LValue
	array []lua.LValue
	other map[lua.LValue]lua.LValue
	named map[string]lua.LValue
	keys  []lua.LValue // of other and named, in order, with those since removed
	_     map[lua.LValue]int
}

func partsOf(t *lua.LTable) *parts { return (*parts)(unsafe.Pointer(t)) }
