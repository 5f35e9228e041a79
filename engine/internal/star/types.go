package star

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const typeAdvice = `a parameter's type is str, int, float, bool, list[T], dict[str, T], Literal["a", "b"] or T | None`

// parseType reads a parameter's annotation.
func (f *file) parseType(a pysrc.Annotation) (_ *builtin.Annotation, optional bool, err error) {
	// A bracket in place of the colon keeps the columns, and allows line breaks.
	expr, err := dialect().ParseExpr(f.Name, syntax.FilePortion{
		Content: []byte("(" + a.Text + ")"), FirstLine: int32(a.Colon.Line), FirstCol: int32(a.Colon.Col),
	}, 0)
	if err != nil {
		return nil, false, f.errorAt(a.Colon, fmt.Sprintf("%s is not a type", strings.Join(strings.Fields(a.Text), " ")), typeAdvice)
	}
	choices := alternatives(expr)
	types := slices.DeleteFunc(slices.Clone(choices), func(e syntax.Expr) bool { return nameOf(e) == "None" })
	optional = len(types) < len(choices)
	if types = mergeNumbers(types); len(types) != 1 {
		return nil, false, f.typeError(choices[len(choices)-1], "a parameter has one type, because some hosts refuse a choice",
			"choose one, or give mcp.tool an input_schema")
	}
	t, err := f.oneType(types[0])
	return t, optional, err
}

// mergeNumbers reads int | float as float, which takes any number.
func mergeNumbers(types []syntax.Expr) []syntax.Expr {
	if !slices.ContainsFunc(types, func(e syntax.Expr) bool { return nameOf(e) == "float" }) {
		return types
	}
	return slices.DeleteFunc(types, func(e syntax.Expr) bool { return nameOf(e) == "int" })
}

func (f *file) typeError(at syntax.Expr, cause, advice string) error {
	return f.errorAt(posOf(syntax.Start(at)), cause, advice)
}

// alternatives flattens A | B, Union[A, B] and Optional[A].
func alternatives(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return alternatives(e.X)
	case *syntax.BinaryExpr:
		if e.Op == syntax.PIPE {
			return append(alternatives(e.X), alternatives(e.Y)...)
		}
	}
	name, args := splitType(e)
	if len(args) == 0 || name != "Optional" && name != "Union" {
		return []syntax.Expr{e}
	}
	var all []syntax.Expr
	if name == "Optional" {
		all = append(all, &syntax.Ident{Name: "None", NamePos: syntax.Start(e)})
	}
	for _, arg := range args {
		all = append(all, alternatives(arg)...)
	}
	return all
}

// nameOf returns the name in Name or typing.Name, or "".
func nameOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Ident:
		return e.Name
	case *syntax.DotExpr:
		return strings.TrimPrefix(nameOf(e.X)+"."+e.Name.Name, "typing.")
	}
	return ""
}

// splitType takes Name[args] apart.
func splitType(e syntax.Expr) (name string, args []syntax.Expr) {
	index, ok := e.(*syntax.IndexExpr)
	if !ok {
		return nameOf(e), nil
	}
	if tuple, ok := index.Y.(*syntax.TupleExpr); ok {
		return nameOf(index.X), tuple.List
	}
	return nameOf(index.X), []syntax.Expr{index.Y}
}

func (f *file) oneType(e syntax.Expr) (*builtin.Annotation, error) {
	name, args := splitType(e)
	scalars := map[string]string{"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
	switch name {
	case "list", "List":
		if len(args) > 1 {
			return nil, f.typeError(e, "a list has one type of item", "write list[str], or just list")
		}
		return f.containerType("array", args)
	case "dict", "Dict":
		if len(args) > 0 && (len(args) != 2 || nameOf(args[0]) != "str") {
			return nil, f.typeError(e, "a dict's keys are strings in JSON", "write dict[str, T], or just dict")
		}
		return f.containerType("object", args)
	case "Literal":
		return f.enumType(e, args)
	}
	switch {
	case scalars[name] != "" && args == nil:
		return &builtin.Annotation{JSON: scalars[name]}, nil
	case scalars[name] != "" || name == "":
		return nil, f.typeError(e, "this is not a type", typeAdvice)
	}
	return nil, f.typeError(e, fmt.Sprintf("unknown type %q%s", name, typeHint(name)), typeAdvice)
}

func typeHint(name string) string {
	switch strings.ToLower(name) {
	case "string", "text", "bytes", "path":
		name = "str"
	case "integer":
		name = "int"
	case "number", "double":
		name = "float"
	case "boolean":
		name = "bool"
	case "array", "tuple", "set", "sequence", "iterable":
		name = "list"
	case "object", "map", "mapping", "table":
		name = "dict"
	case "optional", "union":
		return ""
	}
	// The names are so short that Point is near int: keep to the first letter.
	known := []string{"str", "int", "float", "bool", "list", "dict", "Literal", "Optional"}
	return suggest.Hint(name, slices.DeleteFunc(known, func(k string) bool { return !strings.EqualFold(k[:1], name[:1]) }))
}

// containerType makes an array or object whose items have the type of the last of args.
func (f *file) containerType(json string, args []syntax.Expr) (_ *builtin.Annotation, err error) {
	t := &builtin.Annotation{JSON: json}
	if len(args) == 0 || nameOf(args[len(args)-1]) == "Any" {
		return t, nil
	}
	item := mergeNumbers(alternatives(args[len(args)-1]))
	if len(item) > 1 {
		return nil, f.typeError(args[len(args)-1], "items have one type, because some hosts refuse a choice",
			"write just list or dict to take items of any type")
	}
	if t.Elem, err = f.oneType(item[0]); err != nil {
		return nil, err
	}
	return t, nil
}

func (f *file) enumType(e syntax.Expr, args []syntax.Expr) (*builtin.Annotation, error) {
	const advice = `write Literal["a", "b"] or Literal[1, 2]`
	if len(args) == 0 {
		return nil, f.typeError(e, "Literal needs its values", advice)
	}
	t := new(builtin.Annotation)
	for _, arg := range args {
		v, json := constant(arg)
		if v == nil || t.JSON != "" && t.JSON != json {
			return nil, f.typeError(arg, "the values of a Literal are constants of one type", advice)
		}
		if t.JSON = json; !slices.Contains(t.Enum, v) {
			t.Enum = append(t.Enum, v)
		}
	}
	return t, nil
}

// constant returns the value of a literal and its JSON type, or nil.
func constant(e syntax.Expr) (value.Value, string) {
	if name := nameOf(e); name == "True" || name == "False" {
		return value.Bool(name == "True"), "boolean"
	}
	sign := int64(1)
	if minus, ok := e.(*syntax.UnaryExpr); ok && minus.Op == syntax.MINUS {
		sign, e = -1, minus.X
	}
	literal, ok := e.(*syntax.Literal)
	if !ok {
		return nil, ""
	}
	switch v := literal.Value.(type) {
	case int64:
		return value.Int(sign * v), "integer"
	case *big.Int:
		return value.BigInt(v.Mul(v, big.NewInt(sign)).String()), "integer"
	case float64:
		return value.Float(float64(sign) * v), "number"
	case string:
		if literal.Token == syntax.STRING && sign > 0 {
			return value.String(v), "string"
		}
	}
	return nil, ""
}
