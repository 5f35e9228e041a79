package builtin

import "github.com/mcpscript/mcpscript/internal/script/value"

// A Bound is a Method together with its receiver, which a script gets as a function.
type Bound struct {
	Method   *Func
	Receiver any
}

func (b *Bound) Kind() value.Kind        { return value.KindHandle }
func (b *Bound) Walk(s value.Sink) error { return s.Handle(b) }
func (b *Bound) TypeName() string        { return "function" }
