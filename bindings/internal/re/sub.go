package re

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type subArgs struct {
	patternArg
	Replacement value.Value `arg:"repl" type:"str | function" doc:"text, in which \\1 and \\g<name> stand for groups, or a function from a match to text"`
	textArg
	Count int `arg:"count" default:"0" doc:"the most replacements to make; 0 for all"`
	flagsArg
}

// A part is a piece of the replacement for a match.
type part func(m match) (string, error)

func sub(c *builtin.Call, args subArgs) (value.Value, error) {
	p, err := source{text: args.Pattern, flags: args.Flags}.compiled(c)
	if err != nil {
		return nil, err
	}
	parts, err := p.replacement(c, args.Replacement)
	if err != nil {
		return nil, value.AtKey(err, "repl")
	}
	text := string(args.Text)
	matches, err := p.find(c, text, args.Count)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	done := 0
	for _, m := range matches {
		if err := c.Err(); err != nil {
			return nil, err
		}
		out.WriteString(text[done:m.spans[0]])
		done = m.spans[1]
		for _, part := range parts {
			piece, err := part(m)
			if err != nil {
				return nil, err
			}
			if out.Len()+len(piece) > limits.BuiltTextBytes {
				return nil, builtin.TextTooLong()
			}
			out.WriteString(piece)
		}
	}
	out.WriteString(text[done:])
	return value.String(out.String()), nil
}

func (p *pattern) replacement(c *builtin.Call, v value.Value) ([]part, error) {
	if fn, ok := v.(builtin.Function); ok {
		return []part{func(m match) (string, error) {
			result, err := fn.Call(c, matchType().New(m))
			if err != nil {
				return "", err
			}
			if result.Kind() != value.KindString {
				return "", fmt.Errorf("the function must return a string, not %s", value.Describe(result))
			}
			return builtin.AsString(result)
		}}, nil
	}
	template, err := builtin.AsString(v)
	if err != nil {
		return nil, builtin.Mismatch("a string or a function", v)
	}
	var parts []part
	for {
		before, after, found := strings.Cut(template, `\`)
		if parts = append(parts, literal(before)); !found {
			return parts, nil
		}
		escaped, size, err := p.templateEscape(after)
		if err != nil {
			return nil, err
		}
		parts, template = append(parts, escaped), after[size:]
	}
}

func literal(text string) part { return func(match) (string, error) { return text, nil } }

// templateEscape reads what follows a backslash, and says how long it is.
func (p *pattern) templateEscape(rest string) (_ part, size int, _ error) {
	if rest == "" {
		return nil, 0, errors.New(`it ends in a backslash; write \\ for one`)
	}
	c, control := rest[0], strings.IndexByte(`\abfnrtv`, rest[0])
	var name string
	switch {
	case control >= 0:
		return literal("\\\a\b\f\n\r\t\v"[control : control+1]), 1, nil
	case c == '0':
		return nil, 0, errors.New(`write \g<0> for the whole match`)
	case isDigit(c):
		if size = 1; len(rest) > 1 && isDigit(rest[1]) {
			size = 2
		}
		name = rest[:size]
	case strings.HasPrefix(rest, "g<") && strings.Contains(rest, ">"):
		size = strings.Index(rest, ">") + 1
		name = rest[2 : size-1]
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return nil, 0, fmt.Errorf(`unknown escape \%c; write \\ for a backslash`, c)
	default:
		return literal(`\`), 0, nil
	}
	var group value.Value = value.String(name)
	if n, err := strconv.Atoi(name); err == nil {
		group = value.Int(n)
	}
	i, err := p.groupIndex(group)
	return func(m match) (string, error) { return m.groupText(i), nil }, size, err
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
