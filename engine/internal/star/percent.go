package star

import (
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// templatePrefix starts the names of templates, so that no script can write one.
const templatePrefix = "%"

// A template is the string literal on the left of a %. The interpreter's own %
// takes each %d through fmt and math/big, which costs more than building a dict.
type template struct{ starlark.Value }

// nameTemplates turns each such literal into a name that the scope declares.
func nameTemplates(tree *syntax.File) {
	syntax.Walk(tree, func(n syntax.Node) bool {
		if e, ok := n.(*syntax.BinaryExpr); ok && e.Op == syntax.PERCENT {
			if literal, ok := e.X.(*syntax.Literal); ok && literal.Token == syntax.STRING {
				e.X = &syntax.Ident{NamePos: literal.TokenPos, Name: templatePrefix + literal.Value.(string)}
			}
		}
		return true
	})
}

func (t template) Binary(op syntax.Token, operand starlark.Value, _ starlark.Side) (starlark.Value, error) {
	values, isTuple := operand.(starlark.Tuple)
	if !isTuple {
		values = starlark.Tuple{operand}
	}
	if text, ok := interpolateSimply(string(t.Value.(starlark.String)), values); ok {
		return starlark.String(text), nil
	}
	return pythonText(t).Binary(op, operand, starlark.Left)
}

// interpolateSimply handles %d of an integer and %s of a string, and nothing else.
func interpolateSimply(format string, values starlark.Tuple) (string, bool) {
	out := make([]byte, 0, 64)
	for _, v := range values {
		before, after, _ := strings.Cut(format, "%")
		out = append(out, before...)
		switch v := v.(type) {
		case starlark.Int:
			n, fits := v.Int64()
			if !fits || !strings.HasPrefix(after, "d") {
				return "", false
			}
			out = strconv.AppendInt(out, n, 10)
		case starlark.String:
			if !strings.HasPrefix(after, "s") {
				return "", false
			}
			out = append(out, v...)
		default:
			return "", false
		}
		format = after[1:]
	}
	return string(append(out, format...)), !strings.Contains(format, "%")
}
