package moduletest

import (
	"context"
	"io"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Script calls a module as a script with grants would.
type Script struct {
	Dir string // a new, empty folder

	t      testing.TB
	module *builtin.Module
	script *builtin.Script
}

// NewScript returns a Script that has declared grants.
func NewScript(t testing.TB, m *builtin.Module, grants backend.Grants) Script {
	t.Helper()
	dir := t.TempDir()
	set, err := grant.New(grant.Config{Dir: dir})
	if err == nil {
		err = set.Allow(grants)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Script{dir, t, m, &builtin.Script{Dir: dir, Grants: set, Stderr: io.Discard}}
}

// Call is the package's Call, from this script.
func (s Script) Call(name string, args ...any) Outcome {
	s.t.Helper()
	return s.CallContext(s.t.Context(), name, args...)
}

// CallContext is the package's CallContext, from this script.
func (s Script) CallContext(ctx context.Context, name string, args ...any) Outcome {
	s.t.Helper()
	return callFrom(ctx, s.t, s.script, s.module, nil, name, args)
}

// Method is Call for a method of the object that an earlier call gave.
func (s Script) Method(of Outcome, name string, args ...any) Outcome {
	s.t.Helper()
	object, ok := of.Value.(*builtin.Object)
	if !ok || of.Err != nil {
		s.t.Fatalf("%s = %v, %v; want an object", of.call, of.Value, of.Err)
	}
	return callFrom(s.t.Context(), s.t, s.script, &builtin.Module{Name: object.Type.Name, Funcs: object.Type.Methods}, object.Receiver, name, args)
}

// Attr is the outcome of reading a field of the result, which must be an object.
func (o Outcome) Attr(name string) Outcome {
	o.t.Helper()
	if object, ok := o.Value.(*builtin.Object); ok {
		for _, attr := range object.Type.Attrs {
			if attr.Name == name {
				return Outcome{attr.Get(object.Receiver), nil, o.t, o.call + "." + name}
			}
		}
	}
	o.t.Fatalf("%s = %v, %v; want an object with %s", o.call, o.Value, o.Err, name)
	return o
}

// A Callback stands for a script's function of one string.
type Callback func(text string) (value.Value, error)

func (Callback) Kind() value.Kind             { return value.KindHandle }
func (f Callback) Walk(s value.Sink) error    { return s.Handle(f) }
func (Callback) TypeName() string             { return "function" }
func (Callback) Signature() builtin.Signature { return builtin.Signature{} }

// Call runs f on the first argument.
func (f Callback) Call(_ *builtin.Call, args ...value.Value) (value.Value, error) {
	return f(string(args[0].(value.String)))
}

// CallNamed runs f on the first argument.
func (f Callback) CallNamed(c *builtin.Call, args value.Dict) (value.Value, error) {
	return f.Call(c, args[0].Value)
}
