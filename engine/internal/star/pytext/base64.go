package pytext

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Base64 returns the module base64.
func Base64() *pyval.Module {
	decode := func(a pyval.Args, read func(string) ([]byte, error), text string) starlark.Value {
		data, err := read(text)
		if err != nil {
			a.Raise(pyerr.ValueError, "%v\ncheck the padding: the text may lack its final =", err)
		}
		return starlark.Bytes(data)
	}
	encode := func(write func([]byte) string) pyval.Native {
		return func(a pyval.Args) starlark.Value { return starlark.Bytes(write([]byte(a.Data(0)))) }
	}
	return pyval.NewModule("base64", nil, pyval.Defs{
		"b64encode(s)":         encode(base64.StdEncoding.EncodeToString),
		"urlsafe_b64encode(s)": encode(base64.URLEncoding.EncodeToString),
		"b32encode(s)":         encode(base32.StdEncoding.EncodeToString),
		"b16encode(s)":         encode(func(data []byte) string { return strings.ToUpper(hex.EncodeToString(data)) }),
		"b32decode(s)":         func(a pyval.Args) starlark.Value { return decode(a, base32.StdEncoding.DecodeString, a.Data(0)) },
		"b16decode(s)":         func(a pyval.Args) starlark.Value { return decode(a, hex.DecodeString, a.Data(0)) },
		"b64decode(s, *, validate=)": func(a pyval.Args) starlark.Value {
			if a.Flag(1, false) {
				return decode(a, base64.StdEncoding.DecodeString, a.Data(0))
			}
			return decode(a, decodeLoosely, a.Data(0))
		},
		"urlsafe_b64decode(s)": func(a pyval.Args) starlark.Value {
			return decode(a, decodeLoosely, strings.NewReplacer("-", "+", "_", "/").Replace(a.Data(0)))
		},
	})
}

// decodeLoosely skips what is not base64, and any padding that is left over.
func decodeLoosely(text string) ([]byte, error) {
	text = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && strings.IndexByte(letters+digits+"+/=", byte(r)) >= 0 {
			return r
		}
		return -1
	}, text)
	whole := (len(strings.TrimRight(text, "=")) + 3) / 4 * 4
	return base64.StdEncoding.DecodeString(text[:min(len(text), whole)])
}
