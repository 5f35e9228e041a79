package limits

const (
	// LuaCallDepth is how deep Lua functions may call each other. Past it the
	// call ends in a recursion error.
	LuaCallDepth = 16_000

	// LuaCoroutineCallDepth is how deep Lua functions may call each other inside
	// a coroutine. Past it the call ends in a recursion error.
	LuaCoroutineCallDepth = 4_000

	// LuaNesting is how many pcalls, coroutines and callbacks from builtins may
	// run inside one another. Past it the call ends in a recursion error.
	LuaNesting = 200

	// LuaStackValues is how many arguments, results and locals a Lua call may
	// hold at once. Past it the call ends in a recursion error.
	LuaStackValues = 1 << 20

	// LuaStringBytes is the longest string that Lua's operators and libraries
	// build. Past it the call ends in a memory error.
	LuaStringBytes = 128 << 20

	// LuaArrayItems is the first index that a Lua table keeps in its hash part.
	// Items from there on still work, but cost more.
	LuaArrayItems = 1 << 22

	// LuaArrayGap is how far past its highest index a Lua table may get a key and
	// still take room for every index between. Further keys cost only themselves.
	LuaArrayGap = 1_024

	// LuaRemovedKeys is how many removed keys keep their place in a Lua table's
	// order. Past it, one that is set again may come last.
	LuaRemovedKeys = 64

	// LuaTypeParts is how many types and fields one Lua annotation may have once
	// its aliases and classes are written out. Past it the script does not load.
	LuaTypeParts = 10_000

	// LuaHintComparisons is how many pairs of names check compares in one Lua file
	// to suggest spellings. Past it, undefined names are reported without one.
	LuaHintComparisons = 200_000

	// LuaSyntaxDepth is how deep Lua blocks and expressions may nest. Past it the
	// script does not load.
	LuaSyntaxDepth = 200

	// LuaChain is how many operators, fields and calls one Lua expression may
	// chain. Past it the script does not load.
	LuaChain = 5_000

	// LuaLocals is how many locals a Lua function may have in scope, and how many
	// it may use from outer functions. Past it the script does not load.
	LuaLocals = 200

	// LuaGlobalNames is how many different globals one Lua function may name.
	// Past it the script does not load.
	LuaGlobalNames = 10_000

	// LuaPatternDepth is how many repeats and captures of a Lua pattern may be
	// open at once. Past it the match is an error.
	LuaPatternDepth = 5_000

	// LuaPatternCaptures is how many captures a Lua pattern may have. Past it the
	// match is an error.
	LuaPatternCaptures = 32

	// LuaOpenFiles is how many files one Lua script may hold open with io.open
	// and io.lines. Opening another is an error.
	LuaOpenFiles = 512

	// LuaReadBytes is the most that one read of a Lua file returns, as a line or
	// as the rest of the file. More is an error.
	LuaReadBytes = FileReadBytes

	// LuaErrorTableBytes is the most JSON that a table given to Lua's error
	// becomes. For a larger one, only its message field is shown.
	LuaErrorTableBytes = 64 << 10
)
