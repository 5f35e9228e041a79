// Package record holds Starlark's types: annotations, the classes that a script
// may declare, and the modules that Python keeps them in.
package record

import (
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Source is an annotation as it is written.
type Source struct {
	pyval.Immutable
	Pos     syntax.Position
	Imports map[string]string // the dotted name that each imported name stands for
	Expr    syntax.Expr
	Holes   []*Hole
}

// A Hole is a part of an annotation that only the running script can compute.
type Hole struct {
	*syntax.Ident // where it is, and what to call it in a message
	X             syntax.Expr
	index         int
}

// AddHole returns what stands for x in s.Expr.
func (s *Source) AddHole(x syntax.Expr) syntax.Expr {
	hole := &Hole{&syntax.Ident{NamePos: syntax.Start(x), Name: dotted(x, nil)}, x, len(s.Holes)}
	s.Holes = append(s.Holes, hole)
	return hole
}

func (s *Source) Name() string          { return "type" }
func (s *Source) String() string        { return "<type>" }
func (s *Source) Type() string          { return "type" }
func (s *Source) Hash() (uint32, error) { return 0, nil }

// CallInternal makes a Type, given a tuple with a function for each hole.
func (s *Source) CallInternal(_ *starlark.Thread, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return &Type{Source: s, fillers: args[0].(starlark.Tuple)}, nil
}

// A Type is an annotation that can be read: a field's, a parameter's or an alias.
type Type struct {
	pyval.Immutable
	Source  *Source
	fillers starlark.Tuple
}

func (t *Type) String() string         { return "<type>" }
func (t *Type) Type() string           { return "type" }
func (t *Type) Hash() (uint32, error)  { return 0, nil }
func (t *Type) Held() []starlark.Value { return t.fillers }

// HasInstance lets isinstance take an alias such as int | float.
func (t *Type) HasInstance(v starlark.Value) bool { return t.admits(t.Source.Expr, v) }

func (t *Type) admits(x syntax.Expr, v starlark.Value) bool {
	if union, ok := x.(*syntax.BinaryExpr); ok {
		return t.admits(union.X, v) || t.admits(union.Y, v)
	}
	name := NameOf(x, t.Source.Imports)
	class, isBuiltin := pylib.Builtin(name).(pyval.InstanceChecker)
	if !isBuiltin && name != "None" {
		pyval.Raise(pyerr.TypeError, "isinstance cannot test for this type\ngive it a tuple of classes")
	}
	return isBuiltin && class.HasInstance(v) || name == "None" && v == starlark.None
}

// NameOf returns the name that x is, after imports and without its module if that is a home of types.
func NameOf(x syntax.Expr, imports map[string]string) string {
	name := dotted(x, imports)
	for _, module := range [...]string{"typing.", "typing_extensions.", "collections.abc.", "pydantic."} {
		name = strings.TrimPrefix(name, module)
	}
	return name
}

func dotted(x syntax.Expr, imports map[string]string) string {
	switch x := x.(type) {
	case *syntax.Ident:
		if meaning := imports[x.Name]; meaning != "" {
			return meaning
		}
		return x.Name
	case *syntax.DotExpr:
		return dotted(x.X, imports) + "." + x.Name.Name
	}
	return ""
}

// Arguments returns what is between the brackets of x.
func Arguments(x *syntax.IndexExpr) []syntax.Expr {
	if tuple, ok := x.Y.(*syntax.TupleExpr); ok {
		return tuple.List
	}
	return []syntax.Expr{x.Y}
}

// containerOf returns the builtin that a type of that name is, or "".
func containerOf(name string) string {
	switch name {
	case "list", "List", "Sequence", "Iterable":
		return "list"
	case "dict", "Dict", "Mapping":
		return "dict"
	case "set", "Set":
		return "set"
	case "tuple", "Tuple":
		return "tuple"
	}
	return ""
}

// TakesArguments reports whether name[…] is a type.
func TakesArguments(name string) bool {
	switch name {
	case "Literal", "Optional", "Union", "Annotated", "Required", "NotRequired", "Callable":
		return true
	}
	return containerOf(name) != ""
}

// IsBasicType reports whether name is a type in an annotation, whatever else a script uses it for.
func IsBasicType(name string) bool {
	return scalarOf(name) != "" || name == "list" || name == "dict" || name == "None" || name == "Any"
}

// scalarOf returns the JSON Schema type for a name, or "".
func scalarOf(name string) string {
	switch name {
	case "str":
		return "string"
	case "int":
		return "integer"
	case "float":
		return "number"
	case "bool":
		return "boolean"
	}
	return ""
}
