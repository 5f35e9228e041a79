package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlFormat struct{}

func (tomlFormat) decode(text string) (map[string]any, error) {
	var config map[string]any
	err := toml.Unmarshal([]byte(text), &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, &placeError{line, column, strings.TrimPrefix(syntax.Error(), "toml: ")}
	}
	return config, err
}

// A definition is a [header] or a key = value, and where it lies in the text.
type definition struct {
	path   []string // from the root
	base   int      // how much of path a key written next to it leaves out
	kind   unstable.Kind
	inline bool // it is inside { }

	start, value int
	end          int // of the value; for a header, of the last value under it
}

func (d definition) isHeader() bool { return d.kind == unstable.Table || d.kind == unstable.ArrayTable }

func definitions(text string) ([]definition, error) {
	var (
		parser unstable.Parser
		all    []definition
		table  []string
		header = -1
	)
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			pair := keyValue(text, node, table, false)
			if header >= 0 {
				all[header].end = pair[0].end
			}
			all = append(all, pair...)
			continue
		}
		var start, end int
		table, start, end = keyOf(node)
		header = len(all)
		all = append(all, definition{path: table, base: len(table), kind: node.Kind,
			start: skipBack(text, start, blanks+"["), end: skip(text, end, blanks+"]")})
		all[header].start = skip(text, all[header].start, blanks)
	}
	return all, parser.Error()
}

func keyOf(node *unstable.Node) (key []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		if key == nil {
			start = int(part.Raw.Offset)
		}
		key, end = append(key, string(part.Data)), int(part.Raw.Offset+part.Raw.Length)
	}
	return key, start, end
}

// keyValue returns the definition that node is, and then those inside it.
func keyValue(text string, node *unstable.Node, table []string, inline bool) []definition {
	key, start, keyEnd := keyOf(node)
	d := definition{path: slices.Concat(table, key), base: len(table), kind: node.Value().Kind, inline: inline,
		start: start, value: skip(text, keyEnd, blanks+"="), end: int(node.Raw.Offset + node.Raw.Length)}
	all := []definition{d}
	if d.kind == unstable.InlineTable {
		for children := node.Value().Children(); children.Next(); {
			all = append(all, keyValue(text, children.Node(), d.path, true)...)
		}
	}
	return all
}

func commonPrefix(a, b []string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// serverDepth is the length of a server's path: the host's key, and its name.
const serverDepth = 2

func (tomlFormat) set(text string, path []string, value any) (string, error) {
	all, err := definitions(text)
	if err != nil {
		return "", err
	}
	// A new key goes after its closest relative, in whatever style that has.
	var near definition
	shared := 0
	for _, d := range all {
		n := commonPrefix(d.path, path)
		switch {
		case n == len(path) && n == len(d.path) && !d.isHeader():
			return text[:d.value] + inlineTOML(value) + text[d.end:], nil
		case n == len(d.path) && d.kind != unstable.Table && d.kind != unstable.InlineTable:
			return "", errorAt(text, d.start, fmt.Sprintf("%s must be a table", dottedKey(d.path)))
		case n > 0 && n >= shared && n >= d.base:
			near, shared = d, n
		}
	}
	switch {
	case near.kind == unstable.InlineTable && shared == len(near.path):
		return text[:near.value+1] + " " + pairTOML(path[shared:], value) + " " + text[near.value+1:], nil
	case near.inline:
		return text[:near.end] + ", " + pairTOML(path[near.base:], value) + text[near.end:], nil
	case shared < serverDepth:
		return appendTable(text, path, value), nil
	}
	at := lineEnd(text, near.end)
	return text[:at] + newline(text) + indentAt(text, near.start) + pairTOML(path[near.base:], value) + text[at:], nil
}

// appendTable adds a table at the end of text, after an empty line.
func appendTable(text string, path []string, value any) string {
	fields, ok := value.(object)
	if !ok {
		path, fields = path[:len(path)-1], object{{path[len(path)-1], value}}
	}
	nl := newline(text)
	table := "[" + dottedKey(path) + "]"
	for _, f := range fields {
		table += nl + pairTOML([]string{f.key}, f.value)
	}
	switch {
	case text == "":
		return table + nl
	case strings.HasSuffix(text, "\n"):
		return text + nl + table + nl
	}
	return text + nl + nl + table
}

func (tomlFormat) remove(text string, path []string) (string, error) {
	all, err := definitions(text)
	i := slices.IndexFunc(all, func(d definition) bool { return commonPrefix(d.path, path) == len(path) })
	if err != nil || i < 0 {
		return text, err
	}
	d := all[i]
	if d.inline {
		if next := skip(text, d.end, spaces); text[next] == ',' {
			return cut(text, d.start, next+1), nil
		}
		if before := skipBack(text, d.start, blanks); text[before-1] == ',' {
			return text[:before-1] + text[d.end:], nil
		}
		return cut(text, d.start, d.end), nil
	}
	start, end := lineStart(text, d.start), lineEnd(text, d.end)
	if above := beforeBreak(text, start); d.isHeader() && start > 0 && lineStart(text, above) == above {
		start = above // the empty line that set the table apart
	}
	if end == len(text) {
		return text[:beforeBreak(text, start)], nil
	}
	return text[:start] + text[afterBreak(text, end):], nil
}

func dottedKey(path []string) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !allPlain(part) {
			parts[i] = quote(part)
		}
	}
	return strings.Join(parts, ".")
}

func pairTOML(key []string, value any) string { return dottedKey(key) + " = " + inlineTOML(value) }

func inlineTOML(value any) string {
	fields, ok := value.(object)
	if !ok {
		return quoteLeaf(value)
	}
	pairs := make([]string, len(fields))
	for i, f := range fields {
		pairs[i] = pairTOML([]string{f.key}, f.value)
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}
