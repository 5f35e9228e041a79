// Package gofunc makes builtins and tools of plain Go functions. Their
// parameters, docs and schemas come from the functions' types.
package gofunc

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Function is a Go function with its name and doc.
type Function struct {
	Name, Doc string

	in, out reflect.Type
	call    func(ctx context.Context, in reflect.Value) (reflect.Value, error) // nil if the function is
}

// New wraps fn. Any fault in its types shows in Builtin and Tool.
func New[In, Out any](name, doc string, fn func(context.Context, In) (Out, error)) Function {
	f := Function{Name: name, Doc: doc, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out]()}
	if fn != nil {
		f.call = func(ctx context.Context, in reflect.Value) (reflect.Value, error) {
			args, _ := reflect.TypeAssert[In](in)
			out, err := fn(ctx, args)
			return reflect.ValueOf(&out).Elem(), err
		}
	}
	return f
}

// A prepared is a Function whose types are understood.
type prepared struct {
	Function
	params, result *shape
}

func (f Function) prepare() (p prepared, err error) {
	p.Function = f
	if f.call == nil {
		return p, errors.New("the function is nil")
	}
	known := shapes{}
	if p.params, err = known.of(f.in); err != nil {
		return p, fmt.Errorf("its arguments: %w", err)
	}
	if p.params.kind != record {
		return p, fmt.Errorf("its arguments must be a struct, not %s\ngive it a field for each parameter, or use struct{} for none", f.in)
	}
	if p.result, err = known.of(f.out); err != nil {
		return p, fmt.Errorf("its result: %w", err)
	}
	return p, nil
}

// returnsNothing reports whether the result is struct{}.
func (p prepared) returnsNothing() bool {
	return p.out.Kind() == reflect.Struct && p.out.NumField() == 0
}

// run fills in the arguments, calls the function and copies its result, all
// while other calls go on.
func (p prepared) run(c *builtin.Call, fill func(in reflect.Value) error) (result value.Value, err error) {
	ctx, cancel := context.WithCancel(c.Context)
	defer cancel()
	work := func() error {
		in := reflect.New(p.in).Elem()
		if err := fill(in); err != nil {
			return err
		}
		out, err := p.call(ctx, in)
		if err != nil || p.returnsNothing() {
			result = value.Null{}
			return err
		}
		if result, err = new(encoder).encode(p.result, out, 0); err != nil {
			return value.AtKey(err, "result")
		}
		return nil
	}
	err = c.Wait(func() error { return guard(c, work) })
	return result, err
}

var errGoexit = errors.New("the Go function called runtime.Goexit\nreturn an error instead")

// guard runs the program's own code, and makes an error of each way in which it
// fails. Only a goroutine of its own can contain runtime.Goexit.
func guard(c *builtin.Call, work func() error) error {
	ended := make(chan error, 1)
	go func() {
		err := errGoexit
		defer func() {
			if fault := recover(); fault != nil {
				c.Write(fmt.Sprintf("panic: %v\n%s", fault, debug.Stack()))
				err = fmt.Errorf("panic: %v", fault)
			}
			ended <- err
		}()
		err = readable(work())
	}()
	return <-ended
}

// readable tries the methods of err, so that any panic comes now.
func readable(err error) error {
	if v := reflect.ValueOf(err); v.Kind() == reflect.Pointer && v.IsNil() && fmt.Sprint(err) == "<nil>" { // it has no text of its own
		return fmt.Errorf("the Go function's error is a nil %T, which counts as an error\nreturn a plain nil for success", err)
	}
	if err != nil {
		_, _ = err.Error(), errors.Is(err, errGoexit)
	}
	return err
}
