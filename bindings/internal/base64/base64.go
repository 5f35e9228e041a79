// Package base64 is the module base64.
package base64

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module base64.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "base64",
		Doc:  "Binary data as text.",
		Funcs: []*builtin.Func{
			builtin.Define("encode", "str", "Writes data as base64, on one line.", encode),
			builtin.Define("decode", "str | bytes",
				"Reads base64 in either alphabet, with or without padding and line breaks. The result is a string if it is UTF-8, and otherwise bytes.", decode),
		},
	}
}

type encodeArgs struct {
	Data builtin.Data `arg:"data" doc:"the data"`
	URL  bool         `arg:"url" default:"false" doc:"use - and _ and no padding, as URLs and JWTs do"`
}

func encode(_ *builtin.Call, args encodeArgs) (value.Value, error) {
	encoding := base64.StdEncoding
	if args.URL {
		encoding = base64.RawURLEncoding
	}
	if encoding.EncodedLen(len(args.Data)) > limits.BuiltTextBytes {
		return nil, builtin.TextTooLong()
	}
	return value.String(encoding.EncodeToString([]byte(args.Data))), nil
}

type decodeArgs struct {
	Text builtin.Data `arg:"text" doc:"the base64"`
}

func decode(_ *builtin.Call, args decodeArgs) (value.Value, error) {
	text, err := args.Text.Text(limits.DecodeBytes, "")
	if err != nil {
		return nil, err
	}
	// The decoder passes over line breaks, and still counts them in an error's offset.
	standard := strings.NewReplacer("-", "+", "_", "/", " ", "\n", "\t", "\n").Replace(text)
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(standard, "=\r\n"))
	if at, bad := errors.AsType[base64.CorruptInputError](err); bad {
		return nil, fmt.Errorf("the text is not base64, or is cut short, at byte %d: %.10q", int(at), text[at:])
	}
	if utf8.Valid(data) {
		return value.String(data), nil
	}
	return value.Bytes(data), nil
}
