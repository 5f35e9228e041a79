package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// guardStore calls BeforeStore for a slot, unless its key cannot land far past
// the end of an array. The call costs more than the store.
func (g *generator) guardStore(s slot, key expression) {
	if isNear(key) {
		return
	}
	base := g.push(&constant{g.operators[BeforeStore]})
	g.emit(lua.OP_MOVE, g.reserve(1), s.table, 0)
	if s.key >= constantBit {
		g.push(key)
	} else {
		g.emit(lua.OP_MOVE, g.reserve(1), s.key, 0)
	}
	g.emit(lua.OP_CALL, base, 3, 1)
	g.free = base
}

// isNear reports whether a key is no number, a small one, or one that took as
// much work to reach as the array before it takes to fill.
func isNear(key expression) bool {
	switch key := key.(type) {
	case *constant:
		n, _ := key.value.(lua.LNumber)
		return n <= limits.LuaArrayGap
	case *local:
		return key.counts
	case *operation:
		return key.operator == Length || key.operator == Concat
	case *arithmetic:
		return key.opcode == lua.OP_ADD && isNear(key.left) && isNear(key.right) ||
			key.opcode == lua.OP_SUB && isNear(key.left) && isSmall(key.right)
	}
	return false
}

func isSmall(e expression) bool {
	n, ok := numberOf(e)
	return ok && -limits.LuaArrayGap <= n && n <= limits.LuaArrayGap
}
