package limits

const (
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
