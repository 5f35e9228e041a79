package builtin

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Data is a parameter that takes a string or bytes.
type Data string

// A Param is one parameter of a builtin.
type Param struct {
	Name, Doc string
	Type      string // in Starlark's notation
	Default   string // JSON, or "" for none
	Optional  bool
	Rest      bool
	// ByPosition is set when a Lua table in this place is the argument itself,
	// not the table of options.
	ByPosition bool

	field []int
}

// Params returns f's parameters in order. They are worked out on first use,
// which keeps reflection out of start-up.
func (f *Func) Params() []Param {
	f.once.Do(func() {
		for _, field := range reflect.VisibleFields(f.args) {
			tag, ok := field.Tag.Lookup("arg")
			if !ok {
				continue
			}
			name, mode, _ := strings.Cut(tag, ",")
			def := field.Tag.Get("default")
			f.params = append(f.params, Param{
				Name: name, Doc: field.Tag.Get("doc"), Default: def,
				Type:     cmp.Or(field.Tag.Get("type"), typeName(field.Type)),
				Optional: mode == "optional" || mode == "positional" || def != "", Rest: mode == "rest",
				ByPosition: mode == "positional" || name == "default",
				field:      field.Index,
			})
		}
	})
	return f.params
}

func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch reflect.New(t).Interface().(type) {
	case *string:
		return "str"
	case *Data:
		return "str | bytes"
	case *bool:
		return "bool"
	case *int:
		return "int"
	case *float64:
		return "float"
	case *[]string:
		return "list[str]"
	case *[]value.Value:
		return "list"
	case *value.Dict:
		return "dict"
	case *Function:
		return "function"
	case *value.Value:
		return "any"
	}
	panic("builtin: no parameter can have the type " + t.String())
}

// store converts v to the type of field and sets it.
func store(field reflect.Value, v value.Value) (err error) {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch to := field.Addr().Interface().(type) {
	case *value.Value:
		*to = v
	case *string:
		*to, err = AsString(v)
	case *Data:
		*to, err = AsData(v)
	case *bool:
		var b value.Bool
		b, err = plain[value.Bool](v, value.KindBool, "a boolean")
		*to = bool(b)
	case *int:
		*to, err = asInt(v)
	case *float64:
		*to, err = AsFloat(v)
	case *[]string:
		*to, err = AsStrings(v)
	case *[]value.Value:
		*to, err = AsList(v)
	case *value.Dict:
		*to, err = AsDict(v)
	case *Function:
		*to, err = AsFunction(v)
	}
	return err
}
