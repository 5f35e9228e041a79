package record

import (
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func (r *Reader) literal(s *Shape, t term) error {
	const advice = `write Literal["a", "b"] or Literal[1, 2]`
	if len(t.args) == 0 {
		return t.fail("Literal needs its values", advice)
	}
	for _, arg := range t.args {
		v, err := r.constant(t, arg)
		switch {
		case err != nil:
			return err
		case v == starlark.None && len(t.args) > 1:
			s.Nullable = true
		case !r.allow(s, v):
			return term{x: arg}.fail("the values of a Literal are constants of one type", advice)
		}
	}
	return nil
}

// allow adds v to the values that s may have, if it is of their type.
func (r *Reader) allow(s *Shape, v starlark.Value) bool {
	json := jsonTypeOf(v)
	if json == "" || s.JSON != "" && s.JSON != json {
		return false
	}
	if s.JSON = json; !slices.Contains(s.Enum, r.Export(v)) {
		s.Enum = append(s.Enum, r.Export(v))
	}
	return true
}

// jsonTypeOf returns the JSON Schema type of a scalar, or "".
func jsonTypeOf(v starlark.Value) string {
	switch v.(type) {
	case starlark.String:
		return "string"
	case starlark.Int:
		return "integer"
	case starlark.Float:
		return "number"
	case starlark.Bool:
		return "boolean"
	}
	return ""
}

// constant returns the value of a literal or a hole in t, or nil for anything else.
func (r *Reader) constant(t term, x syntax.Expr) (starlark.Value, error) {
	switch x := x.(type) {
	case *Hole:
		return r.fill(t, x)
	case *syntax.ParenExpr:
		return r.constant(t, x.X)
	case *syntax.Ident:
		if x.Name == "True" || x.Name == "False" || x.Name == "None" {
			return starlark.Universe[x.Name], nil
		}
	case *syntax.UnaryExpr:
		v, err := r.constant(t, x.X)
		if v == nil || x.Op != syntax.MINUS {
			return nil, err
		}
		negative, _ := starlark.Unary(x.Op, v) // nil for what is no number
		return negative, nil
	case *syntax.Literal:
		switch v := x.Value.(type) {
		case int64:
			return starlark.MakeInt64(v), nil
		case *big.Int:
			return starlark.MakeBigInt(v), nil
		case float64:
			return starlark.Float(v), nil
		case string:
			if x.Token == syntax.STRING {
				return starlark.String(v), nil
			}
		}
	}
	return nil, nil
}
