package yaml

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A yamlReader turns nodes into values, which the library would do without
// their order and with large integers rounded.
type yamlReader struct {
	trail    value.Trail
	alias    *yaml.Node // the outermost one that is being expanded
	expanded int        // about how many bytes aliases have added
}

func (r *yamlReader) read(n *yaml.Node) (value.Value, error) {
	if err := r.charge(n); err != nil {
		return nil, err
	}
	if n.Kind == yaml.AliasNode {
		if r.alias == nil {
			r.alias = n
			defer func() { r.alias = nil }()
		}
		return r.read(n.Alias)
	}
	v, err := r.untagged(n)
	if len(n.Tag) > 1 && !strings.HasPrefix(n.Tag, "!!") { // such as CloudFormation's !Ref
		return value.Dict{value.F(n.Tag, v)}, err
	}
	return v, err
}

func (r *yamlReader) charge(n *yaml.Node) error {
	const perNode = 32
	if r.alias == nil {
		return nil
	}
	if r.expanded += perNode + len(n.Value) + len(n.Tag); r.expanded > limits.AliasBytes {
		return yamlError(r.alias, "aliases expand to more than the limit of %d MiB", limits.AliasBytes>>20)
	}
	return nil
}

func (r *yamlReader) untagged(n *yaml.Node) (v value.Value, err error) {
	if n.Kind == yaml.ScalarNode {
		if v, err = yamlScalar(n); err != nil {
			return nil, yamlError(n, "%v", err)
		}
		return v, nil
	}
	if err := r.trail.Enter(n); err != nil {
		return nil, yamlError(n, "%v", err)
	}
	defer r.trail.Leave()
	if n.Kind == yaml.MappingNode {
		return r.mapping(n)
	}
	list := make(value.List, len(n.Content))
	for i, item := range n.Content {
		if list[i], err = r.read(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (r *yamlReader) mapping(n *yaml.Node) (value.Value, error) {
	var fields document.Fields
	lines := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := cmp.Or(pair[0].Alias, pair[0])
		if key.Kind != yaml.ScalarNode {
			return nil, yamlError(pair[0], "a key must be text, not a list or a mapping\nif this is a template such as {{ x }}, put it in quotes")
		}
		if line, seen := lines[key.Value]; seen && key.Tag != "!!merge" {
			return nil, yamlError(pair[0], "the key %.60q is already on line %d", key.Value, line)
		}
		lines[key.Value] = pair[0].Line
		v, err := r.read(pair[1])
		if err = cmp.Or(err, r.charge(key)); err != nil {
			return nil, err
		}
		if key.Tag != "!!merge" {
			fields.Set(key.Value, v)
		} else if !merge(&fields, v) {
			return nil, yamlError(key, "<< takes a mapping or a list of mappings")
		}
	}
	return fields.Dict, nil
}

// merge adds the members of from that fields does not have yet.
func merge(fields *document.Fields, from value.Value) bool {
	sources, isList := from.(value.List)
	if !isList {
		sources = value.List{from}
	}
	for _, source := range sources {
		dict, ok := source.(value.Dict)
		if !ok {
			return false
		}
		for _, f := range dict {
			if fields.Get(f.Key) == nil {
				fields.Set(f.Key, f.Value)
			}
		}
	}
	return true
}
