package schema

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// withoutHostArguments removes the arguments that a host added for itself, which
// no model can leave out. One that is declared stays, and so does one that may
// be the misspelling of a declared argument that was not given. It changes given in place.
func withoutHostArguments(given value.Dict, declared []string) value.Dict {
	// n8n passes on the whole item that its agent works on.
	fromN8n := given.Get("toolCallId") != nil
	absent := slices.DeleteFunc(slices.Clone(declared), func(name string) bool { return given.Get(name) != nil })
	return slices.DeleteFunc(given, func(f value.Field) bool {
		switch {
		case slices.Contains(declared, f.Key):
			return false
		case f.Key == "toolCallId", f.Key == "_sessionID", f.Key == "wait_for_previous": // the last is Gemini CLI's
			return true
		case f.Key == "sessionId", f.Key == "chatInput", f.Key == "action", f.Key == "tool":
			return fromN8n
		}
		return strings.HasPrefix(f.Key, "_") && suggest.Nearest(f.Key, absent) == ""
	})
}

// ForwardedArguments is withoutHostArguments for a tool that another server
// checks. It returns sent itself unless that server would refuse something in it.
func ForwardedArguments(inputSchema, sent []byte) []byte {
	marks := []string{`"_`, `"toolCallId"`, `"wait_for_previous"`}
	if !slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(sent, []byte(mark)) }) {
		return sent
	}
	doc, _ := builtin.AsDict(value.JSON(inputSchema))
	given, err := builtin.AsDict(value.JSON(sent))
	if err != nil || doc.Get("additionalProperties") != value.Bool(false) {
		return sent
	}
	properties, _ := doc.Get("properties").(value.Dict)
	own := withoutHostArguments(slices.Clone(given), properties.Keys())
	encoded, err := value.AppendJSON(nil, own)
	if err != nil || len(own) == len(given) {
		return sent
	}
	return encoded
}

// ownArguments is withoutHostArguments for an object that takes nothing undeclared.
func (n *node) ownArguments(given value.Dict) value.Dict {
	if n.additional == nil || !n.additional.never || !slices.ContainsFunc(given, func(f value.Field) bool { return n.property(f.Key) == nil }) {
		return given
	}
	declared := make([]string, len(n.properties))
	for i, p := range n.properties {
		declared[i] = p.name
	}
	return withoutHostArguments(given, declared)
}

// meansNothing reports whether v is how hosts and models leave an optional value
// out: null, or a "" or "null" that the property cannot take.
func (n *node) meansNothing(v value.Value) bool {
	if v.Kind() == value.KindNull {
		return !slices.Contains(n.types, "null")
	}
	if text, ok := v.(value.String); !ok || text != "" && text != "null" {
		return false
	}
	if n = n.resolved(); n.enum != nil {
		return !slices.ContainsFunc(n.enum, func(option value.Value) bool { return value.Equal(option, v) })
	}
	return n.types != nil && !slices.Contains(n.types, "string") && (v == value.String("") || !slices.Contains(n.types, "null"))
}
