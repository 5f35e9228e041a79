package gofunc

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

type kind uint8

const (
	anything kind = iota // an empty interface
	ownJSON              // it has MarshalJSON or UnmarshalJSON
	ownText              // it has MarshalText or UnmarshalText, and any MarshalJSON gives a string, as with time.Time
	boolean
	integer
	number
	text
	data
	list
	dict
	record
	pointer
)

// A shape is how values of one Go type look to scripts and clients.
type shape struct {
	kind   kind
	elem   *shape  // of a list, a dict or a pointer
	fields []field // of a record
	// onlyReadsText marks an ownText that is not a string in a result.
	onlyReadsText bool
}

// A field is a member of a struct, named as encoding/json would name it.
type field struct {
	*shape
	name, doc string
	index     []int
	def       value.JSON // nil for none
	omitEmpty bool
	omitZero  bool
}

func (f field) optional() bool {
	return f.def != nil || f.omitEmpty || f.omitZero || f.kind == pointer
}

// shapes remembers the types that it has met, since a type may contain itself.
type shapes map[reflect.Type]*shape

func (known shapes) of(t reflect.Type) (s *shape, err error) {
	if s, ok := known[t]; ok {
		return s, nil
	}
	s = &shape{}
	known[t] = s
	if s.kind, err = kindOf(t); err != nil {
		return nil, err
	}
	switch s.kind {
	case list, dict, pointer:
		s.elem, err = known.of(t.Elem())
	case record:
		s.fields, err = known.fields(t, nil)
	case ownText:
		s.onlyReadsText = writesNoString(t)
	}
	return s, err
}

func kindOf(t reflect.Type) (kind, error) {
	zero, address := reflect.Zero(t), reflect.PointerTo(t)
	switch k := t.Kind(); {
	case k == reflect.Pointer:
		return pointer, nil
	case k == reflect.Interface && t.NumMethod() == 0:
		return anything, nil
	case address.Implements(reflect.TypeFor[encoding.TextMarshaler]()), address.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		if address.Implements(reflect.TypeFor[json.Marshaler]()) && writesNoString(t) { // as with big.Int
			return ownJSON, nil
		}
		return ownText, nil
	case address.Implements(reflect.TypeFor[json.Marshaler]()), address.Implements(reflect.TypeFor[json.Unmarshaler]()), t == reflect.TypeFor[json.Number]():
		return ownJSON, nil
	case k == reflect.Bool:
		return boolean, nil
	case zero.CanInt(), zero.CanUint():
		return integer, nil
	case zero.CanFloat():
		return number, nil
	case k == reflect.String:
		return text, nil
	case k == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return data, nil
	case k == reflect.Slice, k == reflect.Array:
		return list, nil
	case k == reflect.Map && t.Key().Kind() == reflect.String:
		return dict, nil
	case k == reflect.Struct:
		return record, nil
	}
	return 0, fmt.Errorf("scripts have nothing like the type %s\nuse a string, number, bool, slice, struct or map with string keys, or tag the field `json:\"-\"`", t)
}

// writesNoString tries the zero value of t, and is false if that cannot be written.
func writesNoString(t reflect.Type) bool {
	defer func() { _ = recover() }()
	encoded, err := json.Marshal(reflect.New(t).Interface())
	return err == nil && encoded[0] != '"'
}

// fields lists the members of t. Those of an embedded struct count as its own.
func (known shapes) fields(t reflect.Type, within []int) (all []field, err error) {
	for member := range t.Fields() {
		tag := member.Tag.Get("json")
		index := slices.Concat(within, member.Index)
		var found []field
		switch {
		case tag == "-":
		case member.Anonymous && tag == "" && member.Type.Kind() == reflect.Struct:
			found, err = known.fields(member.Type, index)
		case member.Anonymous && tag == "" && member.Type.Kind() == reflect.Pointer:
			err = fmt.Errorf("an embedded pointer has no name\nembed %s itself, or give it a json tag", member.Type.Elem())
		case member.IsExported():
			found = make([]field, 1)
			found[0], err = known.field(member, index)
		}
		if err != nil {
			return nil, fmt.Errorf("the field %s: %w", member.Name, err)
		}
		for _, f := range found {
			if slices.ContainsFunc(all, func(other field) bool { return other.name == f.name }) {
				return nil, fmt.Errorf("%s has two fields named %q\nrename one in its json tag", t, f.name)
			}
			all = append(all, f)
		}
	}
	return all, nil
}

func (known shapes) field(member reflect.StructField, index []int) (f field, err error) {
	words := strings.Split(member.Tag.Get("json"), ",")
	f = field{
		name: cmp.Or(words[0], member.Name), doc: member.Tag.Get("doc"), index: index,
		omitEmpty: slices.Contains(words[1:], "omitempty"), omitZero: slices.Contains(words[1:], "omitzero"),
	}
	if slices.Contains(words[1:], "string") {
		return f, fmt.Errorf("the json option %q is not supported\nmake the field a string", "string")
	}
	if f.shape, err = known.of(member.Type); err != nil {
		return f, err
	}
	def, ok := member.Tag.Lookup("default")
	if !ok {
		return f, nil
	}
	f.def = value.JSON(def)
	if k := f.pointee().kind; k == text || k == ownText || k == ownJSON && f.checkDefault(member.Type) != nil {
		f.def, _ = value.AppendJSON(nil, value.String(def)) // every string encodes
	}
	if err := f.checkDefault(member.Type); err != nil {
		return f, fmt.Errorf("the default %q: %w", def, err)
	}
	return f, nil
}

func (f field) checkDefault(t reflect.Type) error {
	plain, err := value.Plain(f.def)
	if err != nil {
		return err
	}
	return fromClient.decode(f.shape, plain, reflect.New(t).Elem())
}

// pointee returns the shape behind any pointers.
func (s *shape) pointee() *shape {
	for s.kind == pointer && s.elem != nil && s.elem != s {
		s = s.elem
	}
	return s
}
