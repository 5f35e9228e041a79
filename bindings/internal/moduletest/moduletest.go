// Package moduletest calls a module's builtins from Go tests, with no interpreter.
package moduletest

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// An Outcome is what a call gave.
type Outcome struct {
	Value value.Value
	Err   error

	t    testing.TB
	call string
}

// Call calls a builtin of m. An argument is a value.Value, a Go string, int,
// float64 or bool, or an Option.
func Call(t testing.TB, m *builtin.Module, name string, args ...any) Outcome {
	t.Helper()
	return CallContext(t.Context(), t, m, name, args...)
}

// CallContext is Call under a context of the test's own.
func CallContext(ctx context.Context, t testing.TB, m *builtin.Module, name string, args ...any) Outcome {
	t.Helper()
	return callFrom(ctx, t, &builtin.Script{Stderr: io.Discard}, m, nil, name, args)
}

func callFrom(ctx context.Context, t testing.TB, script *builtin.Script, m *builtin.Module, receiver any, name string, args []any) Outcome {
	t.Helper()
	var given builtin.Args
	for _, arg := range args {
		if option, ok := arg.(value.Field); ok {
			given.Named = append(given.Named, option)
		} else {
			given.Positional = append(given.Positional, toValue(arg))
		}
	}
	c, err := builtin.Begin(ctx, script, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.End()
	for _, f := range m.Funcs {
		if f.Name == name {
			v, err := f.Invoke(c, m.Name+"."+name, receiver, given)
			if items, ok := v.(*builtin.Iterator); ok {
				v, err = collect(c, items)
			}
			return Outcome{v, err, t, m.Name + "." + name + describe(args)}
		}
	}
	t.Fatalf("%s has no %s", m.Name, name)
	return Outcome{}
}

// collect reads an iterator while its call lasts.
func collect(c *builtin.Call, items *builtin.Iterator) (all value.List, err error) {
	for {
		item, err := items.Next(c)
		if item == nil || err != nil {
			return all, err
		}
		all = append(all, item)
	}
}

// describe shows only the simple arguments: a list may be far too large to print.
func describe(args []any) string {
	shown := make([]string, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case string, value.Bytes, value.JSON:
			shown[i] = fmt.Sprintf("%.200q", arg)
		case int, float64, bool:
			shown[i] = fmt.Sprint(arg)
		default:
			shown[i] = "…"
		}
	}
	return "(" + strings.Join(shown, ", ") + ")"
}

// Option is a named argument.
func Option(name string, v any) value.Field { return value.F(name, toValue(v)) }

func toValue(v any) value.Value {
	switch v := v.(type) {
	case string:
		return value.String(v)
	case int:
		return value.Int(v)
	case float64:
		return value.Float(v)
	case bool:
		return value.Bool(v)
	}
	return v.(value.Value)
}

// Is checks the result against compact JSON.
func (o Outcome) Is(want string) {
	o.t.Helper()
	if o.Err != nil {
		o.t.Errorf("%s failed: %v", o.call, o.Err)
	} else if got, err := value.AppendJSON(nil, o.Value); err != nil || string(got) != want {
		o.t.Errorf("%s\n got %s (%v)\nwant %s", o.call, got, err, want)
	}
}

// Text returns the result, which must be a string.
func (o Outcome) Text() string {
	o.t.Helper()
	text, ok := o.Value.(value.String)
	if !ok {
		o.t.Fatalf("%s = %v, %v; want a string", o.call, o.Value, o.Err)
	}
	return string(text)
}

// IsText checks a result that is a string.
func (o Outcome) IsText(want string) {
	o.t.Helper()
	if o.Value != value.String(want) {
		o.t.Errorf("%s\n got %q (%v)\nwant %q", o.call, o.Value, o.Err, want)
	}
}

// Fails checks that there is an error, and that it says each of parts.
func (o Outcome) Fails(parts ...string) {
	o.t.Helper()
	if o.Err == nil {
		o.t.Errorf("%s = %.200q, want an error", o.call, o.Value)
		return
	}
	for _, part := range parts {
		if !strings.Contains(o.Err.Error(), part) {
			o.t.Errorf("%s: the error %q does not say %q", o.call, o.Err, part)
		}
	}
}
