package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
)

// The library's string methods cannot be replaced. So for the few that differ
// from Python's, the syntax tree passes the receiver through a builtin that no
// script can name, which turns a string into a pythonText.
const asPythonText = "<python text>"

// routeStrings rewrites the uses of those methods, and of % where it formats.
func routeStrings(tree *syntax.File) {
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.DotExpr:
			if slices.Contains([]string{"format", "splitlines", "split", "rsplit"}, n.Name.Name) {
				n.X = routed(n.X)
			}
		case *syntax.BinaryExpr:
			// Routing every % would slow arithmetic, and a template needs no help.
			if n.Op == syntax.PERCENT && !isTemplate(n.X) && (isNoNumber(n.X) || isNoNumber(n.Y)) {
				n.X = routed(n.X)
			}
		}
		return true
	})
}

func routed(x syntax.Expr) syntax.Expr {
	start, end := x.Span()
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: start, Name: asPythonText}, Lparen: start, Args: []syntax.Expr{x}, Rparen: end}
}

// unrouted returns an expression as the script has it.
func unrouted(x syntax.Expr) syntax.Expr {
	if call, ok := x.(*syntax.CallExpr); ok {
		if id, ok := call.Fn.(*syntax.Ident); ok && id.Name == asPythonText {
			return call.Args[0]
		}
	}
	return x
}

func isTemplate(x syntax.Expr) bool {
	id, ok := x.(*syntax.Ident)
	return ok && strings.HasPrefix(id.Name, templatePrefix)
}

func isNoNumber(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.Literal:
		return x.Token == syntax.STRING
	case *syntax.ParenExpr:
		return isNoNumber(x.X)
	case *syntax.BinaryExpr:
		return x.Op == syntax.PLUS && (isNoNumber(x.X) || isNoNumber(x.Y))
	case *syntax.TupleExpr, *syntax.DictExpr:
		return true
	}
	return false
}

func toPythonText(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	if text, ok := args[0].(starlark.String); ok {
		return pythonText{text}, nil
	}
	return args[0], nil
}

// A pythonText is a string for the length of one operation.
type pythonText struct{ starlark.Value }

func (p pythonText) text() starlark.String { return p.Value.(starlark.String) }
func (p pythonText) AttrNames() []string   { return p.text().AttrNames() }

func (p pythonText) Attr(name string) (starlark.Value, error) {
	method := split
	switch name {
	case "format":
		method = formatFields
	case "splitlines":
		method = splitLines
	}
	return starlark.NewBuiltin(name, method).BindReceiver(p.Value), nil
}

// callOriginal calls the library's method that b stands in for.
func callOriginal(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	original := starlark.Universe[b.Name()]
	if text, ok := b.Receiver().(starlark.String); ok {
		original, _ = text.Attr(b.Name()) // only names that a string has are routed
	}
	return original.(*starlark.Builtin).CallInternal(t, args, kwargs)
}

func split(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var separator, most starlark.Value = starlark.None, starlark.MakeInt(-1)
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "sep?", &separator, "maxsplit?", &most); err != nil {
		return nil, err
	}
	return callOriginal(t, b, starlark.Tuple{separator, most}, nil)
}

func splitLines(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var keepEnds bool
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "keepends?", &keepEnds); err != nil {
		return nil, err
	}
	var lines []starlark.Value
	for rest := string(b.Receiver().(starlark.String)); rest != ""; {
		end, next := len(rest), len(rest)
		if i := strings.IndexAny(rest, "\r\n"); i >= 0 {
			if end, next = i, i+1; strings.HasPrefix(rest[i:], "\r\n") {
				next++
			}
		}
		if keepEnds {
			end = next
		}
		lines, rest = append(lines, starlark.String(rest[:end])), rest[next:]
	}
	return starlark.NewList(lines), nil
}

// hasExponent reports whether a result may hold a float that the library wrote
// with an exponent. Only then is it made again, the slow way.
func hasExponent(v starlark.Value) bool {
	text, _ := v.(starlark.String)
	return strings.Contains(string(text), "e+")
}

func formatFields(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if result, err := callOriginal(t, b, args, kwargs); !hasExponent(result) {
		return result, err
	}
	args, kwargs = slices.Clone(args), slices.Clone(kwargs)
	for i, arg := range args {
		args[i] = respelt(arg)
	}
	for i, pair := range kwargs {
		kwargs[i] = starlark.Tuple{pair[0], respelt(pair[1])}
	}
	return callOriginal(t, b, args, kwargs)
}

// Binary is the operator %.
func (p pythonText) Binary(op syntax.Token, operand starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if result, err := starlark.Binary(op, p.Value, operand); !hasExponent(result) {
		return result, err
	}
	// The format and its operands are known to fit by now.
	unused, several := operand.(starlark.Tuple)
	if !several {
		unused = starlark.Tuple{operand}
	}
	var format strings.Builder
	var args starlark.Tuple
	for rest := string(p.text()); rest != ""; {
		literal, conversion, found := strings.Cut(rest, "%")
		if format.WriteString(literal); !found {
			break
		}
		var arg starlark.Value
		if keyed, ok := strings.CutPrefix(conversion, "("); ok {
			var key string
			key, conversion, _ = strings.Cut(keyed, ")")
			arg, _, _ = operand.(starlark.Mapping).Get(starlark.String(key))
		} else if conversion[0] != '%' {
			arg, unused = unused[0], unused[1:]
		}
		if conversion[0] == 's' || conversion[0] == 'r' {
			arg = respelt(arg)
		}
		if conversion[0] != '%' {
			args = append(args, arg)
		}
		format.WriteString("%" + conversion[:1])
		rest = conversion[1:]
	}
	return starlark.Binary(op, starlark.String(format.String()), args)
}

// A spelling is a value that prints its floats as Python does.
type spelling struct{ starlark.Value }

func (s spelling) String() string { return pyfmt.Respell(s.Value.String()) }

func respelt(v starlark.Value) starlark.Value {
	switch v.(type) {
	case starlark.Float, *starlark.List, starlark.Tuple, *starlark.Dict, *starlark.Set:
		return spelling{v}
	}
	return v
}
