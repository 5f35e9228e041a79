package shortcut

import (
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Text is an f-string. It takes its one value, or a tuple of several.
type Text struct {
	unseen
	Around []string // what stands before each value, and after the last
}

func (t *Text) Get(x starlark.Value) (starlark.Value, bool, error) {
	values := starlark.Tuple{x}
	if len(t.Around) > 2 {
		values = x.(starlark.Tuple)
	}
	out := make([]byte, 0, 256)
	for i, v := range values {
		out = append(out, t.Around[i]...)
		if n, isInt := v.(starlark.Int); isInt {
			if small, fits := n.Int64(); fits {
				out = strconv.AppendInt(out, small, 10)
				continue
			}
		}
		text := pyval.Str(v)
		if len(text) > cap(out)-len(out) {
			return t.finishLong(string(out), text, values[i+1:]), true, nil
		}
		out = append(out, text...)
	}
	return starlark.String(append(out, t.Around[len(values)]...)), true, nil
}

// finishLong copies each piece only once.
func (t *Text) finishLong(done, next string, rest starlark.Tuple) starlark.Value {
	around := t.Around[len(t.Around)-len(rest)-1:]
	pieces := append(make([]string, 0, 16), done, next, around[0])
	for i, v := range rest {
		pieces = append(pieces, pyval.Str(v), around[i+1])
	}
	return starlark.String(strings.Join(pieces, ""))
}

// A Field is a value of an f-string that has a conversion or a constant specification.
type Field struct {
	unseen
	Conversion byte
	Spec       string
}

func (f *Field) Get(x starlark.Value) (starlark.Value, bool, error) {
	text, err := pycore.Format(x, f.Conversion, f.Spec)
	return starlark.String(text), true, err
}
