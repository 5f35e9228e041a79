package pytext

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
)

type jsonWriter struct {
	a                                      pyval.Args
	out                                    []byte
	indent, comma, colon                   string
	indented, sorted, asciiOnly, allowsNaN bool
	fallback                               starlark.Value
	pace                                   pyval.Pace
}

// dumps finds its options from the parameter at first on.
func dumps(a pyval.Args, first int) starlark.Value {
	w := jsonWriter{
		a: a, out: make([]byte, 0, 256), comma: ", ", colon: ": ", indented: a.Given(first) != nil,
		sorted: a.Flag(first+2, false), asciiOnly: a.Flag(first+3, true), fallback: a.Given(first + 4), allowsNaN: a.Flag(first+5, true),
	}
	if text, ok := a.Get(first).(starlark.String); ok {
		w.indent, w.comma = string(text), ","
	} else if w.indented {
		pyval.CheckSize(a.Int(first))
		w.indent, w.comma = strings.Repeat(" ", max(0, a.Int(first))), ","
	}
	if a.Given(first+1) != nil {
		pair := a.Items(first + 1)
		if len(pair) != 2 {
			a.Raise(pyerr.ValueError, `separators must be a pair, such as (",", ":")`)
		}
		w.comma, w.colon = pyval.Str(pair[0]), pyval.Str(pair[1])
	}
	w.value(a.Get(0), 0)
	return starlark.String(w.out)
}

func (w *jsonWriter) value(v starlark.Value, depth int) {
	pyval.Check(w.pace.Step(w.a.T))
	if pyval.CheckSize(len(w.out)); depth > limits.NestingDepth {
		w.a.Raise(pyerr.ValueError, "the value holds itself, or is nested more than %d deep", limits.NestingDepth)
	}
	switch v := v.(type) {
	case starlark.String:
		w.text(string(v))
	case starlark.Int, starlark.Float, starlark.Bool, starlark.NoneType:
		w.scalar(v)
	case *starlark.Dict:
		w.dict(v, depth)
	case *starlark.List, starlark.Tuple:
		items := v.(starlark.Indexable)
		w.out = append(w.out, '[')
		for i := range items.Len() {
			w.separate(i, depth+1)
			w.value(items.Index(i), depth+1)
		}
		w.close(']', items.Len(), depth)
	case pyval.Variant:
		w.value(v.Plain(), depth)
	default:
		if w.fallback == nil {
			pyval.Raise(pyerr.TypeError, "Object of type %s is not JSON serializable", v.Type())
		}
		w.value(w.a.Call(w.fallback, v), depth+1)
	}
}

func (w *jsonWriter) scalar(v starlark.Value) {
	switch v := v.(type) {
	case starlark.Int:
		if n, fits := v.Int64(); fits {
			w.out = strconv.AppendInt(w.out, n, 10)
		} else {
			w.out = append(w.out, v.String()...)
		}
	case starlark.Float:
		w.float(float64(v))
	case starlark.Bool:
		w.out = strconv.AppendBool(w.out, bool(v))
	case starlark.NoneType:
		w.out = append(w.out, "null"...)
	default:
		w.a.Raise(pyerr.TypeError, "a key must be a string or a number, not a %s", v.Type())
	}
}

func (w *jsonWriter) float(f float64) {
	switch size := math.Abs(f); {
	case size >= 1e-4 && size < 1e16 || size == 0:
		if w.out = strconv.AppendFloat(w.out, f, 'f', -1, 64); f == math.Trunc(f) {
			w.out = append(w.out, ".0"...)
		}
	case size <= math.MaxFloat64:
		w.out = strconv.AppendFloat(w.out, f, 'e', -1, 64)
	case !w.allowsNaN:
		w.a.Raise(pyerr.ValueError, "%v cannot be written as JSON", f)
	default:
		w.out = append(w.out, strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(f))...)
	}
}

func (w *jsonWriter) dict(d *starlark.Dict, depth int) {
	w.out = append(w.out, '{')
	i := 0
	entry := func(key, item starlark.Value) {
		w.separate(i, depth+1)
		if text, ok := key.(starlark.String); ok {
			w.text(string(text))
		} else {
			w.out = append(w.out, '"')
			w.scalar(key)
			w.out = append(w.out, '"')
		}
		w.out = append(w.out, w.colon...)
		w.value(item, depth+1)
		i++
	}
	if w.sorted {
		for _, key := range pyval.Sort(w.a.T, d.Keys(), nil, false) {
			entry(key, pycore.GetItem(d, key))
		}
	} else {
		for key, item := range d.Entries() {
			entry(key, item)
		}
	}
	w.close('}', i, depth)
}

func (w *jsonWriter) separate(i, depth int) {
	if i > 0 {
		w.out = append(w.out, w.comma...)
	}
	if w.indented {
		w.out = append(w.out, '\n')
		for range depth {
			w.out = append(w.out, w.indent...)
		}
	}
}

func (w *jsonWriter) close(bracket byte, items, depth int) {
	if items > 0 {
		w.separate(0, depth)
	}
	w.out = append(w.out, bracket)
}

func (w *jsonWriter) text(text string) {
	if cap(w.out)-len(w.out) < len(text)+2 { // append alone would grow a long text by only a quarter
		w.out = slices.Grow(w.out, len(w.out)+len(text)+2)
	}
	out, done := append(w.out, '"'), 0
	for i, r := range text {
		if r >= ' ' && r != '"' && r != '\\' && (r < 0x7f || !w.asciiOnly) {
			continue
		}
		out, done = append(out, text[done:i]...), i+1
		if short := strings.IndexRune("\"\\\b\f\n\r\t", r); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		done = i + size
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
			out = hex.AppendEncode(append(out, `\u`...), []byte{byte(unit >> 8), byte(unit)})
		}
	}
	w.out = append(append(out, text[done:]...), '"')
}
