package lua51

import (
	"fmt"
	"runtime/metrics"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
)

// baseLoad is 5.3's load, which also covers 5.1's load and loadstring.
func baseLoad(l *lua.LState) int {
	source, isText := asString(l.Get(1))
	name := "=(load)"
	if isText {
		name = source
	} else {
		source = readPieces(l, checkFunction(l, 1))
	}
	chunk, err := compile.Compile(source, chunkName(optString(l, 2, name)), operators(), threadOf(l).checkCancelled)
	if err != nil {
		return push(l, lua.LNil, lua.LString(err.Error()))
	}
	fn := l.NewFunctionFromProto(chunk.Proto)
	if l.Get(4) != lua.LNil {
		fn.Env = checkTable(l, 4)
	}
	return push(l, fn)
}

func readPieces(l *lua.LState, reader lua.LValue) string {
	var source boundedText
	for {
		threadOf(l).checkCancelled()
		piece := call1(l, reader)
		text, ok := asString(piece)
		if !ok && piece != lua.LNil {
			fail(l, "reader function must return a string")
		}
		if text == "" {
			return source.String()
		}
		source.add(text)
	}
}

func chunkName(name string) string {
	const longest = 43 // as in Lua
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return name[1:]
	}
	line, _, cut := strings.Cut(name, "\n")
	if cut || len(line) > longest {
		line = line[:min(len(line), longest)] + "..."
	}
	return `[string "` + line + `"]`
}

// functionAt reads the function, or the level of one, that getfenv and setfenv take.
func functionAt(l *lua.LState) *lua.LFunction {
	if fn, ok := l.Get(1).(*lua.LFunction); ok {
		return fn
	}
	f, found := threadOf(l).frameAt(optInt(l, 1, 1))
	if !found {
		badArgument(l, 1, "invalid level")
	}
	return f.fn
}

func baseGetfenv(l *lua.LState) int {
	if fn := functionAt(l); !fn.IsG {
		return push(l, fn.Env)
	}
	return push(l, l.G.Global)
}

func baseSetfenv(l *lua.LState) int {
	env, fn := checkTable(l, 2), functionAt(l)
	if fn.IsG {
		fail(l, "'setfenv' cannot change environment of given object")
	}
	fn.Env = env
	return push(l, fn)
}

// baseCollectGarbage only counts: Go's collector serves the whole process.
func baseCollectGarbage(l *lua.LState) int {
	switch option := optString(l, 1, "collect"); option {
	case "count":
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(heap)
		return pushNumber(l, float64(heap[0].Value.Uint64())/1024)
	case "step", "isrunning":
		return push(l, lua.LTrue)
	case "collect", "stop", "restart", "setpause", "setstepmul", "incremental", "generational":
	default:
		badArgument(l, 1, fmt.Sprintf("invalid option '%s'", option))
	}
	return pushInt(l, 0)
}
