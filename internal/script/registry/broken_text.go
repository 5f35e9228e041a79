package registry

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// warnOfBrokenText tells the author when encoding put U+FFFD in place of bytes
// that are not UTF-8. Only a result that has that character is searched.
func warnOfBrokenText(c *builtin.Call, returned value.Value, encoded []byte) {
	if !bytes.Contains(encoded, []byte("\ufffd")) {
		return
	}
	if plain, err := value.Plain(value.Until(c, returned)); err == nil && hasBrokenText(plain) {
		c.Write("warning: the result has bytes that are not UTF-8, and U+FFFD was sent in their place; " +
			"an index or a slice counts bytes and can split a character, so cut text with strings.slice\n")
	}
}

// hasBrokenText searches a plain value.
func hasBrokenText(v value.Value) bool {
	switch v := v.(type) {
	case value.String:
		return !utf8.ValidString(string(v))
	case value.List:
		return slices.ContainsFunc(v, hasBrokenText)
	case value.Dict:
		return slices.ContainsFunc(v, func(f value.Field) bool { return !utf8.ValidString(f.Key) || hasBrokenText(f.Value) })
	case *builtin.Object:
		switch held := v.Receiver.(type) {
		case content.Block:
			return isBroken(held)
		case content.Message:
			return slices.ContainsFunc(held.Blocks, isBroken)
		case content.Result:
			return slices.ContainsFunc(held.Blocks, isBroken) || hasBrokenText(held.Structured)
		}
	}
	return false
}

func isBroken(b content.Block) bool { return !b.Binary && !utf8.ValidString(b.Data) }
