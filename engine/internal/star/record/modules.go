package record

import (
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A marker is a name that means something only where it is read, as Any does in an annotation.
type marker string

func (m marker) String() string        { return string(m) }
func (m marker) Type() string          { return "type" }
func (m marker) Freeze()               {}
func (m marker) Truth() starlark.Bool  { return true }
func (m marker) Hash() (uint32, error) { return starlark.String(m).Hash() }

// HasInstance lets isinstance take the abstract containers.
func (m marker) HasInstance(v starlark.Value) (is bool) {
	switch v = pyval.Plain(v); m {
	case "Mapping", "MutableMapping", "Dict":
		_, is = v.(starlark.IterableMapping)
	case "Sequence":
		_, is = v.(starlark.Indexable)
	case "Iterable":
		_, is = pyval.Iterable(v).(starlark.Iterable)
	case "Callable":
		_, is = v.(starlark.Callable)
	case "List":
		_, is = v.(*starlark.List)
	default:
		pyval.Raise(pyerr.TypeError, "isinstance cannot test for %s", m)
	}
	return is
}

// Ellipsis is the value of ...
const Ellipsis = marker("Ellipsis")

const automatic = marker("auto()")

// homeOf names the module of each name that needs no import.
func homeOf(name string) string {
	switch name {
	case "TypedDict":
		return "typing"
	case "dataclass":
		return "dataclasses"
	case "BaseModel", "Field":
		return "pydantic"
	case "Enum", "StrEnum", "IntEnum":
		return "enum"
	}
	return ""
}

// Builtin returns a name that needs no import, or nil.
func Builtin(name string) starlark.Value {
	if m := Module(homeOf(name)); m != nil {
		return m.Members[name]
	}
	return nil
}

var modules pyval.Lazy[map[string]*pyval.Module]

// Module returns one of Python's modules about types, or nil.
func Module(name string) *pyval.Module {
	switch name {
	case "typing_extensions", "collections.abc":
		name = "typing"
	case "typing", "dataclasses", "pydantic", "enum", "__future__":
	default:
		return nil
	}
	return modules.Get(newModules)[name]
}

func newModules() map[string]*pyval.Module {
	typing := starlark.StringDict{
		"TypedDict": &Class{name: "TypedDict", kind: typedDict}, "NamedTuple": &Class{name: "NamedTuple", kind: tuple, frozen: true},
		"TYPE_CHECKING": starlark.False,
	}
	for name := range strings.FieldsSeq(`Annotated Any Awaitable Callable Collection DefaultDict Deque Dict Final FrozenSet
		Generator Hashable Iterable Iterator List Literal Mapping MutableMapping NoReturn NotRequired Optional Required
		Sequence Set Tuple Type TypeAlias Union`) {
		typing[name] = marker(name)
	}
	record := func(a pyval.Args) *Instance { return pyval.As[*Instance](a, 0, "a dataclass's instance") }
	return map[string]*pyval.Module{
		"__future__": pyval.NewModule("__future__", starlark.StringDict{"annotations": marker("annotations")}),
		"typing": pyval.NewModule("typing", typing, pyval.Defs{
			"cast(type, value)":                 func(a pyval.Args) starlark.Value { return a.Get(1) },
			"TypeVar(name, *types, **variance)": func(pyval.Args) starlark.Value { return marker("Any") },
		}),
		"dataclasses": pyval.NewModule("dataclasses", nil, pyval.Defs{
			"dataclass(cls=, *, frozen=, order=, slots=, kw_only=)": declareDataclass,
			"field(*, default=, default_factory=)":                  func(a pyval.Args) starlark.Value { return newDefault(a) },
			"asdict(record)":                                        func(a pyval.Args) starlark.Value { return asDicts(record(a)) },
			"replace(record, **changes)":                            func(a pyval.Args) starlark.Value { return record(a).with(a.Named) },
		}),
		"pydantic": pyval.NewModule("pydantic",
			starlark.StringDict{"BaseModel": &Class{name: "BaseModel", kind: model}, "ValidationError": invalid(), "ConfigDict": starlark.Universe["dict"]},
			pyval.Defs{fieldSignature: newField}),
		"enum": pyval.NewModule("enum", starlark.StringDict{
			"Enum":    &Class{name: "Enum", kind: enum},
			"StrEnum": &Class{name: "StrEnum", kind: enum, bare: "str"},
			"IntEnum": &Class{name: "IntEnum", kind: enum, bare: "int"},
		}, pyval.Defs{"auto()": func(pyval.Args) starlark.Value { return automatic }}),
	}
}

func declareDataclass(a pyval.Args) starlark.Value {
	frozen, ordered := a.Flag(1, false), a.Flag(2, false)
	declare := func(a pyval.Args) starlark.Value {
		c, ok := a.Get(0).(*Class)
		if !ok || c.kind != plainClass && c.kind != dataclass {
			a.Raise(pyerr.TypeError, "%s cannot be a dataclass as well\nremove @dataclass", a.Get(0))
		}
		// A copy, since calls may be reading the class.
		return &Class{
			name: c.name, doc: c.doc, kind: dataclass, bases: c.bases, fields: c.fields, constants: c.constants,
			frozen: frozen, ordered: ordered,
		}
	}
	if a.Get(0) == nil {
		return pyval.NewFunc("dataclass(cls)", declare)
	}
	return declare(a)
}
