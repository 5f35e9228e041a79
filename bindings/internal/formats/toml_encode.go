package formats

import (
	"errors"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// writeTOML writes directly, since the library sorts a map's keys.
func writeTOML(out *output, v value.Value) error {
	table, err := builtin.AsDict(asData(v))
	if err != nil {
		return err
	}
	return writeTable(out, "", table)
}

// writeTable writes the members of the table whose header starts with prefix.
func writeTable(out *output, prefix string, table value.Dict) error {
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
		out.write("\n")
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
	if asData(v).Kind() == value.KindDict {
		return []value.Value{v}
	}
	list, _ := v.(value.List)
	if len(list) == 0 || slices.ContainsFunc(list, func(item value.Value) bool { return asData(item).Kind() != value.KindDict }) {
		return nil
	}
	return list
}

func writeSections(out *output, name string, v value.Value) error {
	if out.full {
		return errTooLong
	}
	for i, section := range sectionsOf(v) {
		if out.text.Len() > 0 {
			out.write("\n")
		}
		table := asData(section).(value.Dict)
		if v.Kind() != value.KindList {
			out.write("[", name, "]\n")
			return writeTable(out, name+".", table)
		}
		out.write("[[", name, "]]\n")
		if err := writeTable(out, name+".", table); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

func writePair(out *output, f value.Field) error {
	out.write(tomlKey(f.Key), " = ")
	if err := writeInline(out, f.Value); err != nil {
		return value.AtKey(err, f.Key)
	}
	return nil
}

func writeInline(out *output, v value.Value) error {
	comma := ""
	switch v := asData(v).(type) {
	case value.Null:
		return errors.New("TOML has no null; leave it out")
	case value.BigInt:
		return errors.New("TOML's integers have 64 bits; write this one as a string")
	case value.String:
		out.write(quoted(string(v)))
	case value.Float:
		out.write(floatText(v, ""))
	case value.List:
		out.write("[")
		for i, item := range v {
			out.write(comma)
			if err := writeInline(out, item); err != nil {
				return value.AtIndex(err, i)
			}
			comma = ", "
		}
		out.write("]")
	case value.Dict:
		out.write("{")
		for _, f := range v {
			out.write(comma)
			if err := writePair(out, f); err != nil {
				return err
			}
			comma = ", "
		}
		out.write("}")
	default:
		out.write(asJSON(v))
	}
	return nil
}

func tomlKey(key string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if key != "" && strings.Trim(key, bare) == "" {
		return key
	}
	return quoted(key)
}
