package pyos

import (
	"math"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Sys returns the module sys.
func Sys() *pyval.Module {
	// Both streams are where print goes, since stdout belongs to the protocol.
	log := pyval.NewModule("sys.stderr", nil, pyval.Defs{
		"write(text)": func(a pyval.Args) starlark.Value {
			pyval.HostOf(a.T).Running().Write(a.Str(0))
			return starlark.MakeInt(utf8.RuneCountInString(a.Str(0)))
		},
		"flush()": func(pyval.Args) starlark.Value { return nil }, // each line goes out as it ends
	})
	return pyval.NewModule("sys", starlark.StringDict{"maxsize": starlark.MakeInt64(math.MaxInt64), "stdout": log, "stderr": log})
}
