package record

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Field is a default, with any keywords for its schema.
type Field struct {
	pyval.Immutable
	value, factory starlark.Value // either may be nil
	keywords       []starlark.Tuple
	declared       bool // by Field(…) or field(…)
}

func (f *Field) String() string        { return "Field(...)" }
func (f *Field) Type() string          { return "Field" }
func (f *Field) Hash() (uint32, error) { return pyval.Unhashable(f) }

func (f *Field) Held() []starlark.Value {
	held := []starlark.Value{f.value, f.factory}
	for _, keyword := range f.keywords {
		held = append(held, keyword)
	}
	return held
}

// make returns the default, or nil. A list or a dict is copied, so that each record has its own.
func (f *Field) make(t *starlark.Thread) starlark.Value {
	if f.factory != nil {
		return pyval.Must(starlark.Call(t, f.factory, nil, nil))
	}
	return rebuild(f.value, func(v starlark.Value) starlark.Value { return v })
}

const fieldSignature = "Field(default=, *, default_factory=, description=, title=, examples=, " +
	"ge=, gt=, le=, lt=, multiple_of=, min_length=, max_length=, pattern=)"

func newField(a pyval.Args) starlark.Value {
	f := newDefault(a)
	// In the order of fieldSignature.
	for i, keyword := range [...]starlark.String{
		"description", "title", "examples",
		"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
	} {
		if v := a.Given(i + 2); v != nil {
			f.keywords = append(f.keywords, starlark.Tuple{keyword, v})
		}
	}
	return f
}

func newDefault(a pyval.Args) *Field {
	f := &Field{value: a.Get(0), factory: a.Given(1), declared: true}
	if f.value == Ellipsis {
		f.value = nil
	}
	if f.value != nil && f.factory != nil {
		a.Raise(pyerr.ValueError, "give default or default_factory, not both")
	}
	return f
}
