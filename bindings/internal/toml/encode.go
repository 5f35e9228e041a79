package toml

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// writeTOML writes directly, since the library sorts a map's keys.
func writeTOML(out *document.Output, v value.Value) error {
	table, err := builtin.AsDict(document.AsData(v))
	if err != nil {
		return err
	}
	return writeTable(out, "", table)
}

// writeTable writes the members of the table whose header starts with prefix.
func writeTable(out *document.Output, prefix string, table value.Dict) error {
	// Nothing can follow a [section] in its parent, so to keep the order only
	// the tables at the end become sections.
	inline := len(table)
	for inline > 0 && sectionsOf(table[inline-1].Value) != nil {
		inline--
	}
	for _, f := range table[:inline] {
		if err := writePair(out, f); err != nil {
			return err
		}
		out.Write("\n")
	}
	for _, f := range table[inline:] {
		if err := writeSections(out, prefix+tomlKey(f.Key), f.Value); err != nil {
			return value.AtKey(err, f.Key)
		}
	}
	return nil
}

// sectionsOf returns v's tables if it is a table or a list of only tables.
func sectionsOf(v value.Value) []value.Value {
	if document.AsData(v).Kind() == value.KindDict {
		return []value.Value{v}
	}
	list, _ := v.(value.List)
	if len(list) == 0 || slices.ContainsFunc(list, func(item value.Value) bool { return document.AsData(item).Kind() != value.KindDict }) {
		return nil
	}
	return list
}

func writeSections(out *document.Output, name string, v value.Value) error {
	if out.Full() {
		return document.ErrTooLong
	}
	for i, section := range sectionsOf(v) {
		if out.Len() > 0 {
			out.Write("\n")
		}
		table := document.AsData(section).(value.Dict)
		if v.Kind() != value.KindList {
			out.Write("[", name, "]\n")
			return writeTable(out, name+".", table)
		}
		out.Write("[[", name, "]]\n")
		if err := writeTable(out, name+".", table); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

func writePair(out *document.Output, f value.Field) error {
	out.Write(tomlKey(f.Key), " = ")
	if err := writeInline(out, f.Value); err != nil {
		return value.AtKey(err, f.Key)
	}
	return nil
}

func writeInline(out *document.Output, v value.Value) error {
	comma := ""
	switch v := document.AsData(v).(type) {
	case value.Null:
		return errors.New("TOML has no null; leave it out")
	case value.BigInt:
		return errors.New("TOML's integers have 64 bits; write this one as a string")
	case value.String:
		out.Write(document.Quoted(string(v)))
	case value.Float:
		out.Write(document.FloatText(v, ""))
	case value.List:
		out.Write("[")
		for i, item := range v {
			out.Write(comma)
			if err := writeInline(out, item); err != nil {
				return value.AtIndex(err, i)
			}
			comma = ", "
		}
		out.Write("]")
	case value.Dict:
		out.Write("{")
		for _, f := range v {
			out.Write(comma)
			if err := writePair(out, f); err != nil {
				return err
			}
			comma = ", "
		}
		out.Write("}")
	default:
		out.Write(document.AsJSON(v))
	}
	return nil
}

func tomlKey(key string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if key != "" && strings.Trim(key, bare) == "" {
		return key
	}
	return document.Quoted(key)
}
