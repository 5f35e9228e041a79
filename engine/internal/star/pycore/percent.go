package pycore

import (
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Template is a string on the left of a %.
type Template struct{ starlark.Value }

func (t Template) Binary(_ syntax.Token, operand starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return Percent(string(t.Value.(starlark.String)), operand)
}

// Percent is format % operand.
func Percent(format string, operand starlark.Value) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	p := percent{rest: format, operand: operand}
	var several bool
	if p.unused, several = operand.(starlark.Tuple); !several {
		if p.unused, several = pyval.Plain(operand).(starlark.Tuple); !several {
			p.single = operand
		}
	}
	out := make([]byte, 0, 128)
	for {
		i := strings.IndexByte(p.rest, '%')
		if i < 0 {
			break
		}
		out, p.rest = append(out, p.rest[:i]...), p.rest[i+1:]
		out = p.appendConversion(out)
	}
	if _, isMapping := operand.(starlark.Mapping); (len(p.unused) > 0 || p.single != nil) && !isMapping {
		pyval.Raise(pyerr.TypeError, "too many arguments for format string")
	}
	return starlark.String(append(out, p.rest...)), nil
}

type percent struct {
	rest    string
	operand starlark.Value
	unused  starlark.Tuple
	single  starlark.Value // an operand that is no tuple, until it is used
}

func (p *percent) take() (v starlark.Value) {
	switch {
	case p.single != nil:
		v, p.single = p.single, nil
	case len(p.unused) > 0:
		v, p.unused = p.unused[0], p.unused[1:]
	default:
		pyval.Raise(pyerr.TypeError, "not enough arguments for format string")
	}
	return v
}

func (p *percent) skip(set string) (skipped string) {
	rest := strings.TrimLeft(p.rest, set)
	skipped, p.rest = p.rest[:len(p.rest)-len(rest)], rest
	return skipped
}

func (p *percent) number() int {
	if rest, ok := strings.CutPrefix(p.rest, "*"); ok {
		n, err := starlark.AsInt32(p.take())
		if p.rest = rest; err != nil {
			pyval.Raise(pyerr.TypeError, "* in a format: %v", err)
		}
		return n
	}
	n, _ := strconv.Atoi(p.skip("0123456789")) // none is 0, and too large a number becomes the largest
	return n
}

func (p *percent) keyed() starlark.Value {
	key, rest, closed := strings.Cut(p.rest[1:], ")")
	mapping, ok := p.operand.(starlark.Mapping)
	if p.rest = rest; !closed {
		pyval.Raise(pyerr.ValueError, "incomplete format key")
	} else if !ok {
		pyval.Raise(pyerr.TypeError, "format requires a mapping")
	}
	v, found, _ := mapping.Get(starlark.String(key))
	if !found {
		pyval.Check(keyError(starlark.String(key), "key not found: %s", key))
	}
	return v
}

func (p *percent) appendConversion(out []byte) []byte {
	var v starlark.Value
	if strings.HasPrefix(p.rest, "(") {
		v = p.keyed()
	}
	flags, width, precision := "", 0, -1
	bare := p.rest != "" && (p.rest[0] >= 'A' || p.rest[0] == '%')
	if !bare {
		if flags, width = p.skip("#0- +"), p.number(); strings.HasPrefix(p.rest, ".") {
			p.rest = p.rest[1:]
			precision = max(0, p.number())
		}
	}
	if p.rest == "" {
		pyval.Raise(pyerr.ValueError, "incomplete format")
	}
	verb := p.rest[0]
	if p.rest = p.rest[1:]; verb == '%' && bare {
		return append(out, '%')
	}
	if v == nil {
		v = p.take()
	}
	if n, isInt := v.(starlark.Int); bare && isInt && verb == 'd' {
		if small, fits := n.Int64(); fits {
			return strconv.AppendInt(out, small, 10)
		}
	} else if bare && verb == 's' {
		return append(out, pyval.Str(v)...)
	}
	v, verb = operandFor(v, verb, bare)
	spec, err := pyfmt.Percent(flags, width, precision, verb)
	if err != nil {
		pyval.Check(pyerr.ValueError.Wrap(err))
	}
	return append(out, pyval.Must(formatWith(spec, v))...)
}

// operandFor converts v for a verb, and returns the verb that pyfmt knows it by.
func operandFor(v starlark.Value, verb byte, bare bool) (starlark.Value, byte) {
	original := func() starlark.Value {
		return pyval.Must(starlark.Binary(syntax.PERCENT, starlark.String([]byte{'%', verb}), starlark.Tuple{pyval.Number(v)}))
	}
	switch verb {
	case 's', 'r', 'a':
		return starlark.String(convert(v, verb)), 's'
	case 'c':
		return original(), 's'
	case 'd', 'i', 'u', 'o', 'x', 'X':
		n, err := starlark.NumberToInt(pyval.Number(v))
		if err != nil {
			pyval.Raise(pyerr.Of(err).Class, "%%%c format requires integer: %v", verb, err)
		}
		if verb == 'i' || verb == 'u' {
			verb = 'd'
		}
		return n, verb
	case 'e', 'E', 'f', 'F', 'g', 'G':
		f, ok := starlark.AsFloat(pyval.Number(v))
		if !ok {
			pyval.Raise(pyerr.TypeError, "%%%c format requires float, not %s", verb, v.Type())
		}
		if bare && verb != 'F' { // Starlark has its own %g and infinity
			return original(), 's'
		}
		return starlark.Float(f), verb
	}
	pyval.Raise(pyerr.ValueError, "unknown conversion %%%c", verb)
	return nil, 0
}
