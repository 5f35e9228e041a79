// Package pycore holds the part of the Python library that needs no import:
// builtins, the methods of the basic types, operators and formatting.
package pycore

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Formatter reads its own format specifications, as a date does.
type Formatter interface {
	FormatAs(spec string) (string, error)
}

// Format is format(v, spec), after the conversion 'r', 's' or 'a', or 0 for none.
func Format(v starlark.Value, conversion byte, spec string) (string, error) {
	if conversion != 0 {
		v = starlark.String(convert(v, conversion))
	}
	if spec == "" {
		return pyval.Str(v), nil
	}
	if own, ok := v.(Formatter); ok {
		return own.FormatAs(spec)
	}
	parsed, err := pyfmt.Parse(spec)
	if err != nil {
		return "", pyerr.ValueError.Errorf("format: %v", err)
	}
	return formatWith(parsed, pyval.Number(v))
}

func formatWith(spec pyfmt.Spec, v starlark.Value) (text string, err error) {
	switch v := v.(type) {
	case starlark.String:
		text, err = spec.String(string(v))
	case starlark.Int:
		text, err = spec.Int(v.BigInt())
	case starlark.Float:
		text, err = spec.Float(float64(v))
	default:
		return "", pyerr.TypeError.Errorf("format: got %s, want int, float or string", v.Type())
	}
	if err != nil {
		return "", pyerr.ValueError.Errorf("format: %v", err)
	}
	return text, nil
}

func convert(v starlark.Value, conversion byte) string {
	switch conversion {
	case 's':
		return pyval.Str(v)
	case 'r':
		return pyval.Repr(v)
	}
	var out []byte
	for _, r := range pyval.Repr(v) {
		switch {
		case r < utf8.RuneSelf:
			out = append(out, byte(r))
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(out)
}

// fields fills in the braces of str.format and str.format_map.
type fields struct {
	pyval.Args
	mapping starlark.Mapping
	next    int // of the positional arguments, for {}
	manual  bool
}

func (f *fields) fill(text string, nested bool) string {
	var out strings.Builder
	out.Grow(len(text) + 16)
	for {
		i := strings.IndexAny(text, "{}")
		if i < 0 {
			out.WriteString(text)
			return out.String()
		}
		out.WriteString(text[:i])
		brace := text[i]
		if text = text[i+1:]; text != "" && text[0] == brace {
			out.WriteByte(brace)
			text = text[1:]
			continue
		}
		if brace == '}' {
			f.Raise(pyerr.ValueError, "single '}' in format")
		}
		end := closingBrace(text)
		if end < 0 {
			f.Raise(pyerr.ValueError, "unmatched '{' in format")
		}
		out.WriteString(f.field(text[:end], nested))
		text = text[end+1:]
	}
}

func closingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

func (f *fields) field(text string, nested bool) string {
	name, spec, _ := strings.Cut(text, ":")
	name, conversion, converts := strings.Cut(name, "!")
	v := f.lookUp(name)
	if converts {
		if len(conversion) != 1 || !strings.Contains("rsa", conversion) {
			f.Raise(pyerr.ValueError, "unknown conversion %q", conversion)
		}
		v = starlark.String(convert(v, conversion[0]))
	}
	if strings.Contains(spec, "{") {
		if nested {
			f.Raise(pyerr.ValueError, "fields nest only once")
		}
		spec = f.fill(spec, true)
	}
	return pyval.Must(Format(v, 0, spec))
}

// lookUp finds a field's value, as in 0, name, user.name or row[id].
func (f *fields) lookUp(path string) starlark.Value {
	end := strings.IndexAny(path, ".[")
	if end < 0 || f.named(path) != nil {
		return f.argument(path)
	}
	v := f.argument(path[:end])
	for path = path[end:]; path != ""; path = path[end:] {
		if end = strings.IndexByte(path, ']') + 1; path[0] == '[' && end > 0 {
			var key starlark.Value = starlark.String(path[1 : end-1])
			if n, err := strconv.ParseUint(path[1:end-1], 10, 63); err == nil {
				key = starlark.MakeUint64(n)
			}
			v = GetItem(v, key)
			continue
		} else if path[0] != '.' {
			f.Raise(pyerr.ValueError, "cannot read %q in a field", path)
		}
		if end = strings.IndexAny(path[1:], ".[") + 1; end == 0 {
			end = len(path)
		}
		v = pyval.Must(GetAttr(v, path[1:end]))
	}
	return v
}

func (f *fields) argument(name string) starlark.Value {
	i := f.next
	switch {
	case name == "":
		if f.next++; f.manual {
			f.Raise(pyerr.ValueError, "cannot switch from manual field specification to automatic field numbering")
		}
	case strings.Trim(name, "0123456789") == "":
		if f.manual = true; f.next > 0 {
			f.Raise(pyerr.ValueError, "cannot switch from automatic field numbering to manual field specification")
		}
		i, _ = strconv.Atoi(name) // too large a number becomes the largest
	default:
		v := f.named(name)
		if v == nil {
			pyval.Check(keyError(starlark.String(name), "format: keyword %s not found", name))
		}
		return v
	}
	if i >= len(f.Positional) || f.mapping != nil {
		f.Raise(pyerr.IndexError, "tuple index out of range")
	}
	return f.Positional[i]
}

func (f *fields) named(name string) starlark.Value {
	if f.mapping != nil {
		v, found, err := f.mapping.Get(starlark.String(name))
		if pyval.Check(err); found {
			return v
		}
		return nil
	}
	for _, pair := range f.Named {
		if string(pair[0].(starlark.String)) == name {
			return pair[1]
		}
	}
	return nil
}

func keyError(key starlark.Value, format string, args ...any) error {
	return &pyerr.Error{Class: pyerr.KeyError, Args: starlark.Tuple{key}, Cause: fmt.Errorf(format, args...)}
}
