package dev

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// A syntax writes source code in Starlark or in Lua.
type syntax struct{ lua bool }

func (s syntax) either(starlark, lua string) string {
	if s.lua {
		return lua
	}
	return starlark
}

func (s syntax) function(name string, lines []string) string {
	indent := s.either("\n    ", "\n  ")
	return fmt.Sprintf(s.either("def %s():%s\n", "function %s()%s\nend\n"), name, indent+strings.Join(lines, indent))
}

func (s syntax) variable(name, value string) string {
	return s.either("", "local ") + name + " = " + value
}

// literal rewrites checked JSON, in its order and with its numbers as they are.
func (s syntax) literal(raw json.RawMessage) string {
	var parts []string
	scanner := rawjson.Scan(raw)
	member := func(key string) error {
		item, err := scanner.Skip()
		parts = append(parts, key+s.literal(item))
		return err
	}
	switch raw[0] {
	case '{':
		_ = scanner.Object(func(name []byte) error {
			return member(fmt.Sprintf(s.either("%s: ", "[%s] = "), s.quote(string(name))))
		})
		if s.lua && parts == nil {
			return `json.decode("{}")` // an empty table would be sent as a list
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case '[':
		_ = scanner.Array(func() error { return member("") })
		return fmt.Sprintf(s.either("[%s]", "{%s}"), strings.Join(parts, ", "))
	case '"':
		text, _ := scanner.String()
		return s.quote(text)
	case 'n':
		return s.either("None", "json.null")
	case 't':
		return s.either("True", "true")
	case 'f':
		return s.either("False", "false")
	}
	return string(raw)
}

func (s syntax) quote(text string) string {
	if !s.lua {
		return strconv.Quote(text)
	}
	var quoted strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			quoted.Write([]byte{'\\', b})
		case b == '\n':
			quoted.WriteString(`\n`)
		case b < ' ' || b == 0x7f:
			fmt.Fprintf(&quoted, `\%03d`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

func isNameCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
