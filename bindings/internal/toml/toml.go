// Package toml holds the module toml.
package toml

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module toml.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "toml",
		Doc:  "Reads and writes TOML. Keys keep their order.",
		Funcs: []*builtin.Func{
			builtin.Define("encode", "str", "Writes a dict as TOML. TOML has no null, so None is an error.",
				func(c *builtin.Call, args document.EncodeArgs) (value.Value, error) {
					return document.Encode(c, args.Value, writeTOML)
				}),
			builtin.Define("decode", "dict", "Reads TOML. Dates and times stay strings, which `time.parse` reads.", decodeTOML),
		},
	}
}

func decodeTOML(c *builtin.Call, args document.DecodeArgs) (value.Value, error) {
	return document.Decode(c, args.Text, func() (value.Value, error) { return parse(args) })
}

// parse reads the text twice: the library's parser keeps the order, and its
// decoder knows the rules.
func parse(args document.DecodeArgs) (value.Value, error) {
	text, err := args.Read(limits.DocumentBytes, "")
	if err = cmp.Or(err, document.CheckNodes(text, ",", "=", "\n[")); err != nil {
		return nil, err
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	data := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	root, err := readTOML(data)
	if err != nil {
		return nil, err
	}
	err = toml.Unmarshal(data, new(map[string]any))
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, document.WithSpaceHint(text, fmt.Errorf("line %d, column %d: %.300s", line, column, strings.TrimPrefix(err.Error(), "toml: ")))
	}
	return root, err
}

// A tomlTable is a dict that later lines may add to.
type tomlTable struct {
	document.Fields
	depth int
	keys  *int // counted so far; each entry of an array of tables counts on from its parent by itself
}

func (t *tomlTable) Kind() value.Kind        { return value.KindDict }
func (t *tomlTable) Walk(s value.Sink) error { return t.Dict.Walk(s) }

// readTOML builds the tables of a valid text, and refuses only what passes a limit.
func readTOML(data []byte) (*tomlTable, error) {
	root := &tomlTable{depth: 1, keys: new(0)}
	section := root
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression(); {
		var ok bool
		n := parser.Expression()
		if n.Kind == unstable.KeyValue {
			ok = section.assign(n)
		} else {
			section, ok = root.section(n)
		}
		if !ok {
			return nil, errorAtKey(data, n, fmt.Sprintf("nested deeper than %d levels", limits.NestingDepth))
		}
		if *section.keys > limits.TOMLKeys {
			return nil, errorAtKey(data, n, fmt.Sprintf("more than the limit of %d keys", limits.TOMLKeys))
		}
	}
	return root, nil
}

func errorAtKey(data []byte, n *unstable.Node, reason string) error {
	key := n.Key()
	key.Next()
	return document.ErrorAt(string(data), int(key.Node().Raw.Offset), reason)
}

func (t *tomlTable) add(key string, v value.Value) {
	if t.Get(key) == nil {
		*t.keys++
	}
	t.Set(key, v)
}

// parent follows n's dotted key up to its last part. It returns nil if that goes too deep.
func (t *tomlTable) parent(n *unstable.Node) (_ *tomlTable, last string) {
	for key := n.Key(); key.Next() && t.depth < limits.NestingDepth; t = t.child(last) {
		if last = string(key.Node().Data); key.IsLast() {
			return t, last
		}
	}
	return nil, ""
}

// child returns the table at key, or the latest in an array of tables there.
func (t *tomlTable) child(key string) *tomlTable {
	v := t.Get(key)
	if list, _ := v.(value.List); len(list) > 0 {
		v = list[len(list)-1]
	}
	child, ok := v.(*tomlTable)
	if !ok {
		child = &tomlTable{depth: t.depth + 1, keys: t.keys}
		t.add(key, child)
	}
	return child
}

func (t *tomlTable) section(header *unstable.Node) (*tomlTable, bool) {
	parent, key := t.parent(header)
	if parent == nil {
		return nil, false
	}
	if header.Kind == unstable.ArrayTable {
		list, _ := parent.Get(key).(value.List)
		parent.add(key, append(list, &tomlTable{depth: parent.depth + 2, keys: new(*parent.keys)}))
	}
	return parent.child(key), true
}

func (t *tomlTable) assign(pair *unstable.Node) bool {
	parent, key := t.parent(pair)
	if parent == nil {
		return false
	}
	v, ok := parent.read(pair.Value(), parent.depth+1)
	parent.add(key, v)
	return ok
}

func (t *tomlTable) read(n *unstable.Node, depth int) (value.Value, bool) {
	ok := depth <= limits.NestingDepth
	switch n.Kind {
	case unstable.Array:
		var list value.List
		for items := n.Children(); ok && items.Next(); {
			var item value.Value
			item, ok = t.read(items.Node(), depth+1)
			list = append(list, item)
		}
		return list, ok
	case unstable.InlineTable:
		table := &tomlTable{depth: depth, keys: t.keys}
		for pairs := n.Children(); ok && pairs.Next(); {
			ok = table.assign(pairs.Node())
		}
		return table, ok
	}
	return tomlScalar(n.Kind, string(n.Data)), true
}

func tomlScalar(kind unstable.Kind, text string) value.Value {
	switch kind {
	case unstable.Bool:
		return value.Bool(text == "true")
	case unstable.Integer:
		n, _ := strconv.ParseInt(text, 0, 64)
		return value.Int(n)
	case unstable.Float:
		if strings.HasSuffix(text, "nan") {
			return value.Float(math.NaN())
		}
		f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return value.Float(f)
	}
	return value.String(text)
}
