package record

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Shape is a type that has been read. It makes the script's value of an argument.
type Shape struct {
	builtin.Annotation
	fallback    *Field // the default
	mayBeAbsent bool   // from its TypedDict
	isItem      bool
	isUnknown   bool // it names nothing at all, which is a slip even in a result

	item    *Shape
	becomes string // "set", "tuple", "date", "datetime" or "UUID"
	class   *Class
	fields  []*Shape
}

// annotation spells a Field's lengths as the type needs them.
func (s *Shape) annotation() *builtin.Annotation {
	a := s.Annotation
	if unit := map[string]string{"array": "Items", "object": "Properties"}[a.JSON]; unit != "" {
		a.Keywords = slices.Clone(a.Keywords)
		for i, keyword := range a.Keywords {
			a.Keywords[i].Key = strings.Replace(keyword.Key, "Length", unit, 1)
		}
	}
	return &a
}

// IsPlain reports whether an argument can be passed as it came, and a default as it is.
func (s *Shape) IsPlain() bool {
	return s.class == nil && s.becomes == "" && (s.item == nil || s.item.IsPlain()) && (s.fallback == nil || !s.fallback.declared)
}

// Make turns a value that fits the schema into what the type names. For nil it returns the default, or None.
func (s *Shape) Make(t *starlark.Thread, v starlark.Value) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	return s.make(t, v), nil
}

func (s *Shape) make(t *starlark.Thread, v starlark.Value) starlark.Value {
	switch given := v.(type) {
	case nil:
		if s.fallback == nil {
			return starlark.None
		}
		return s.fallback.make(t)
	case *starlark.Dict:
		if s.checksItself() && s.Fields == nil { // it was not written out
			return s.class.build(t, v, 0)
		}
		if s.Fields != nil {
			return s.record(t, given)
		}
		if s.item != nil && !s.item.IsPlain() {
			made := starlark.NewDict(given.Len())
			for key, item := range given.Entries() {
				pyval.Check(made.SetKey(key, s.item.makeAt(t, item, pyval.Str(key))))
			}
			return made
		}
	case *starlark.List:
		return s.items(t, given)
	case starlark.String:
		if s.becomes == "UUID" {
			class := pyval.Must(pyval.Must(pylib.Import(t, "uuid")).(starlark.HasAttrs).Attr(s.becomes))
			return pyval.Must(starlark.Call(t, class, starlark.Tuple{v}, nil))
		}
		if strings.HasPrefix(s.becomes, "date") {
			class := pyval.Must(pyval.Must(pylib.Import(t, "datetime")).(starlark.HasAttrs).Attr(s.becomes))
			return pyval.Must(starlark.Call(t, pyval.Must(class.(starlark.HasAttrs).Attr("fromisoformat")), starlark.Tuple{v}, nil))
		}
	}
	if s.class != nil && s.class.kind == enum && v != starlark.None {
		return s.class.memberFor(v)
	}
	return v
}

func (s *Shape) makeAt(t *starlark.Thread, v starlark.Value, key string) starlark.Value {
	made, err := s.Make(t, v)
	if err != nil {
		pyval.Check(value.AtKey(err, key))
	}
	return made
}

func (s *Shape) items(t *starlark.Thread, list *starlark.List) starlark.Value {
	if s.IsPlain() {
		return list
	}
	items := pyval.Must(pyval.Items(t, list))
	for i := 0; s.item != nil && i < len(items); i++ {
		var err error
		if items[i], err = s.item.Make(t, items[i]); err != nil {
			pyval.Check(value.AtIndex(err, i))
		}
	}
	return s.collect(t, items)
}

func (s *Shape) collect(t *starlark.Thread, items []starlark.Value) starlark.Value {
	if s.becomes != "set" && s.becomes != "tuple" {
		return starlark.NewList(items)
	}
	return pyval.Must(starlark.Call(t, pylib.Builtin(s.becomes), starlark.Tuple{starlark.Tuple(items)}, nil))
}

func (s *Shape) record(t *starlark.Thread, given *starlark.Dict) starlark.Value {
	values := make([]starlark.Value, len(s.fields))
	for i, shape := range s.fields {
		name := s.class.fields[i].name
		if v, found, _ := given.Get(starlark.String(name)); found || !shape.mayBeAbsent {
			if !found {
				v = nil
			}
			values[i] = shape.makeAt(t, v, name)
		}
	}
	return s.class.instanceFrom(given, values)
}

// Held returns the script's values that s uses.
func (s *Shape) Held() (held []starlark.Value) {
	if s.class != nil {
		held = append(held, s.class)
	}
	if s.fallback != nil {
		held = append(held, s.fallback)
	}
	for _, part := range s.fields {
		held = append(held, part.Held()...)
	}
	if s.item != nil {
		held = append(held, s.item.Held()...)
	}
	return held
}
