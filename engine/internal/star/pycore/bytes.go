package pycore

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func dataOf(a pyval.Args) string { return string(a.Self.(starlark.Bytes)) }

func bytesMethods() pyval.Defs {
	defs := pyval.Defs{
		"decode(encoding=, errors=)": func(a pyval.Args) starlark.Value { return Decode(dataOf(a), a.StrOr(0, "utf-8"), a.StrOr(1, "strict")) },
		"hex(sep=)": func(a pyval.Args) starlark.Value {
			var out []byte
			for i, c := range []byte(dataOf(a)) {
				if i > 0 {
					out = append(out, a.StrOr(0, "")...)
				}
				out = hex.AppendEncode(out, []byte{c})
			}
			return starlark.String(out)
		},
		"lower()": func(a pyval.Args) starlark.Value { return flipCase(dataOf(a), 'A') },
		"upper()": func(a pyval.Args) starlark.Value { return flipCase(dataOf(a), 'a') },
		"join(iterable)": func(a pyval.Args) starlark.Value {
			var pieces []string
			for item := range a.All(a.Iterable(0)) {
				piece, ok := item.(starlark.Bytes)
				if !ok {
					a.Raise(pyerr.TypeError, "in list, want bytes, got %s", item.Type())
				}
				pieces = append(pieces, string(piece))
			}
			return starlark.Bytes(strings.Join(pieces, dataOf(a)))
		},
	}
	for name := range strings.FieldsSeq(`count endswith find index isalnum isalpha isdigit isspace lstrip partition removeprefix
		removesuffix replace rfind rindex rpartition rsplit rstrip split splitlines startswith strip`) {
		defs[name+"(*args, **kwargs)"] = asForString
	}
	return defs
}

// flipCase changes the case of the ASCII letters from first on.
func flipCase(data string, first byte) starlark.Value {
	out := []byte(data)
	for i, c := range out {
		if c-first < 26 {
			out[i] ^= 'a' - 'A'
		}
	}
	return starlark.Bytes(out)
}

// asForString runs the method that a string has on bytes.
func asForString(a pyval.Args) starlark.Value {
	toString := func(v starlark.Value) starlark.Value {
		if _, isText := v.(starlark.String); isText {
			a.Raise(pyerr.TypeError, "got string, want bytes")
		} else if data, ok := v.(starlark.Bytes); ok {
			return starlark.String(data)
		}
		return v
	}
	named := make([]starlark.Tuple, len(a.Named))
	for i, pair := range a.Named {
		named[i] = starlark.Tuple{pair[0], mapItems(pair[1], toString)}
	}
	method := pyval.Must(GetAttr(starlark.String(dataOf(a)), a.Name())).(starlark.Callable)
	result := pyval.Must(method.CallInternal(a.T, mapItems(a.Positional, toString).(starlark.Tuple), named))
	return mapItems(result, func(v starlark.Value) starlark.Value {
		if text, ok := v.(starlark.String); ok {
			return starlark.Bytes(text)
		}
		return v
	})
}

// mapItems converts v, or what a list or tuple holds.
func mapItems(v starlark.Value, convert func(starlark.Value) starlark.Value) starlark.Value {
	switch v := v.(type) {
	case starlark.Tuple:
		items := make(starlark.Tuple, len(v))
		for i, item := range v {
			items[i] = mapItems(item, convert)
		}
		return items
	case *starlark.List:
		items := make([]starlark.Value, v.Len())
		for i := range items {
			items[i] = convert(v.Index(i))
		}
		return starlark.NewList(items)
	}
	return convert(v)
}

const byteOrderMark = "\ufeff"

// A codec is UTF-8, or an encoding whose bytes are the code points below its limit.
type codec struct {
	limit rune // 0 for UTF-8
	mark  bool
}

func findCodec(name string) codec {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)) {
	case "utf8":
		return codec{}
	case "utf8sig":
		return codec{mark: true}
	case "ascii", "usascii":
		return codec{limit: 0x80}
	case "latin1", "iso88591":
		return codec{limit: 0x100}
	}
	pyval.Raise(pyerr.LookupError, "unknown encoding %q\nthere are utf-8, utf-8-sig, ascii and latin-1; open() without an encoding also reads UTF-16 and Windows-1252", name)
	return codec{}
}

// substitute returns what stands for a character that an encoding lacks, and false if that is an error.
func substitute(errors, replacement string) (string, bool) {
	switch errors {
	case "ignore":
		return "", true
	case "replace":
		return replacement, true
	case "strict":
	default:
		pyval.Raise(pyerr.LookupError, `errors=%q is unknown; write "strict", "ignore" or "replace"`, errors)
	}
	return "", false
}

// Encode is str.encode.
func Encode(text, encoding, errors string) starlark.Bytes {
	c := findCodec(encoding)
	if c.mark {
		text = byteOrderMark + text
	}
	if c.limit == 0 {
		return starlark.Bytes(text)
	}
	var out []byte
	for i, r := range text {
		if r < c.limit {
			out = append(out, byte(r))
		} else if instead, ok := substitute(errors, "?"); ok {
			out = append(out, instead...)
		} else {
			pyval.Raise(pyerr.UnicodeEncodeError, "%s cannot encode the character %q at position %d", encoding, r, i)
		}
	}
	return starlark.Bytes(out)
}

// Decode is bytes.decode.
func Decode(data, encoding, errors string) starlark.String {
	c := findCodec(encoding)
	if c.mark {
		data = strings.TrimPrefix(data, byteOrderMark)
	}
	if c.limit == 0 && utf8.ValidString(data) {
		return starlark.String(data)
	}
	var out []byte
	for i, size := 0, 1; i < len(data); i += size {
		r := rune(data[i])
		valid := r < c.limit
		if c.limit == 0 {
			r, size = utf8.DecodeRuneInString(data[i:])
			valid = r != utf8.RuneError || size > 1
			for !valid && i+size < len(data) && !utf8.FullRuneInString(data[i:i+size+1]) {
				size++ // the start of a character is one error
			}
		}
		if valid {
			out = utf8.AppendRune(out, r)
		} else if instead, ok := substitute(errors, string(utf8.RuneError)); ok {
			out = append(out, instead...)
		} else {
			pyval.Raise(pyerr.UnicodeDecodeError, "%s cannot decode the byte %#x at position %d", encoding, data[i], i)
		}
	}
	return starlark.String(out)
}

func fromHex(a pyval.Args) starlark.Value {
	data, err := hex.DecodeString(strings.Join(strings.Fields(a.Str(0)), ""))
	if err != nil {
		a.Raise(pyerr.ValueError, "want pairs of hexadecimal digits")
	}
	return starlark.Bytes(data)
}
