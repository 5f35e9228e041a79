package mcp

import (
	"strconv"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// object is a JSON object being written: everything but its closing brace.
type object []byte

func (o object) key(name string) object {
	separator := byte(',')
	if len(o) == 0 {
		separator = '{'
	}
	return append(rawjson.AppendString(append(o, separator), name), ':')
}

// raw adds a member whose value is JSON already, unless that is empty.
func (o object) raw(name string, value []byte) object {
	if len(value) == 0 {
		return o
	}
	return append(o.key(name), value...)
}

func (o object) text(name, value string) object { return rawjson.AppendString(o.key(name), value) }

// textIf adds a string unless it is empty or not wanted.
func (o object) textIf(wanted bool, name, value string) object {
	if !wanted || value == "" {
		return o
	}
	return o.text(name, value)
}

func (o object) optional(name, value string) object { return o.textIf(true, name, value) }

// flag adds a boolean unless it is nil.
func (o object) flag(name string, value *bool) object {
	if value == nil {
		return o
	}
	return strconv.AppendBool(o.key(name), *value)
}

func (o object) number(name string, value float64) object {
	return strconv.AppendFloat(o.key(name), value, 'f', -1, 64)
}

func (o object) strings(name string, values []string) object {
	var list array
	for _, value := range values {
		list = list.add(rawjson.AppendString(nil, value))
	}
	return o.raw(name, list.end())
}

func (o object) end() []byte {
	if len(o) == 0 {
		return []byte("{}")
	}
	return append(o, '}')
}

// array is a JSON array being written: everything but its closing bracket.
type array []byte

func (a array) add(item []byte) array {
	separator := byte(',')
	if len(a) == 0 {
		separator = '['
	}
	return append(append(a, separator), item...)
}

func (a array) end() []byte {
	if len(a) == 0 {
		return []byte("[]")
	}
	return append(a, ']')
}
