package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Arguments checks what a client sent, which may be empty. It converts values
// where nothing is lost, and fills in defaults. The error names each wrong
// argument on a line of its own.
func (s *Schema) Arguments(sent value.Value) (value.Dict, error) {
	if raw, ok := sent.(value.JSON); ok && len(raw) == 0 || sent.Kind() == value.KindNull {
		sent = value.Dict{}
	}
	checked, err := s.check(sent, checker{lenient: true})
	args, _ := checked.(value.Dict)
	return args, err
}

// Result checks what a script returned. It only settles what Lua's empty tables stand for.
func (s *Schema) Result(returned value.Value) (value.Value, error) {
	return s.check(returned, checker{})
}

func (s *Schema) check(v value.Value, c checker) (value.Value, error) {
	v, err := value.Plain(v)
	if err != nil {
		return nil, err
	}
	if v, err = c.value(s.root, v); err != nil {
		return nil, err
	}
	if s.library != nil {
		err = s.library.check(v)
	}
	return v, err
}

// A checker walks a plain value of its own, changing it in place.
type checker struct {
	lenient bool
	nested  bool
}

func (c checker) value(n *node, v value.Value) (_ value.Value, err error) {
	if record, ok := v.(value.Record); ok {
		if data, ok := record.Data(); ok {
			if v, err = value.Plain(data); err != nil {
				return nil, err
			}
		}
	}
	for ; n != nil && err == nil; n = n.ref {
		v, err = c.against(n, v)
	}
	return v, err
}

func (c checker) against(n *node, v value.Value) (value.Value, error) {
	if n.never {
		return nil, errors.New("no value is allowed here")
	}
	typed, ok := convert(v, n.types, c.lenient)
	if n.takesAny && v.Kind() != value.KindNull {
		typed, ok = v, true
	}
	if !ok || n.enum != nil && !slices.ContainsFunc(n.enum, func(option value.Value) bool { return value.Equal(option, typed) }) {
		return nil, fmt.Errorf("want %s, got %s", n.expected(), show(v))
	}
	for _, b := range n.bounds {
		if err := b.check(typed); err != nil {
			return nil, err
		}
	}
	switch typed := typed.(type) {
	case value.String:
		if n.pattern != nil && !n.pattern.MatchString(string(typed)) {
			return nil, fmt.Errorf("want a string that matches %s, got %s", n.pattern, show(typed))
		}
	case value.List:
		return typed, c.list(n, typed)
	case value.Dict:
		return c.object(n, typed)
	}
	return typed, nil
}

func (c checker) list(n *node, list value.List) (err error) {
	c.nested = true
	for i, item := range list {
		if list[i], err = c.value(n.items, item); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

func (c checker) object(n *node, given value.Dict) (value.Value, error) {
	// A model can mend several arguments in one go, but a long list helps nobody.
	most := 10
	if c.nested {
		most = 1
	}
	if c.lenient && !c.nested {
		given = n.ownArguments(given)
	}
	c.nested = true
	var problems []error
	out := given[:0]
	for _, f := range given {
		v, keep, err := c.member(n, f)
		if err != nil && len(problems) < most {
			problems = append(problems, value.AtKey(err, f.Key))
		}
		if keep {
			out = append(out, value.F(f.Key, v))
		}
	}
	for _, p := range n.properties {
		if c.lenient && p.def != nil && p.def.Kind() != value.KindNull && out.Get(p.name) == nil {
			out = append(out, value.F(p.name, p.defaultValue()))
		}
	}
	for _, name := range n.required {
		if out.Get(name) == nil && len(problems) < most {
			problems = append(problems, value.AtKey(fmt.Errorf("missing; want %s", n.property(name).expected()), name))
		}
	}
	if len(problems) == 1 {
		return nil, problems[0]
	}
	return out, errors.Join(problems...)
}

func (c checker) member(object *node, f value.Field) (v value.Value, keep bool, err error) {
	n := object.property(f.Key)
	switch {
	case n == nil && object.additional != nil && object.additional.never:
		return nil, false, object.unknown(f.Key)
	case n == nil:
		n = object.additional
	case n.keepsNull && f.Value.Kind() == value.KindNull:
		return f.Value, true, nil
	case c.lenient && n.meansNothing(f.Value) && !slices.Contains(object.required, f.Key):
		return nil, false, nil
	}
	if v, err = c.value(n, f.Value); err != nil {
		v = f.Value // kept, so that it is not also reported as missing
	}
	return v, true, err
}

func (n *node) property(name string) *node {
	for _, p := range n.properties {
		if p.name == name {
			return p.node
		}
	}
	return nil
}

// defaultValue returns a copy, since checking changes values in place.
func (n *node) defaultValue() value.Value {
	def, _ := value.Plain(n.def) // a plain value walks without error
	if typed, ok := convert(def, n.types, true); ok {
		return typed
	}
	return def
}

func (n *node) unknown(name string) error {
	if len(n.properties) == 0 {
		return errors.New("unknown; none is expected")
	}
	known := make([]string, len(n.properties))
	for i, p := range n.properties {
		known[i] = p.name
	}
	return fmt.Errorf("unknown (want only %s)%s", strings.Join(known, ", "), suggest.Hint(name, known))
}

// expected describes the values that n allows.
func (n *node) expected() string {
	switch {
	case n == nil:
		return "a value"
	case n.enum != nil:
		options := make([]string, len(n.enum))
		for i, option := range n.enum {
			options[i] = show(option)
		}
		return "one of " + strings.Join(options, ", ")
	case n.types == nil:
		return n.ref.expected()
	}
	phrases := make([]string, len(n.types))
	for i, name := range n.types {
		switch name {
		case "null":
			phrases[i] = name
		case "integer", "array", "object":
			phrases[i] = "an " + name
		default:
			phrases[i] = "a " + name
		}
	}
	return strings.Join(phrases, " or ")
}

// show quotes a value in a message, briefly.
func show(v value.Value) string {
	const most = 80
	if s, ok := v.(value.String); ok && len(s) > most {
		return show(value.String(textfile.Prefix(string(s), most))) + "…"
	}
	text, err := value.Format{MaxBytes: 8 * most}.Append(nil, v)
	if err != nil {
		return value.Describe(v)
	}
	return string(text)
}
