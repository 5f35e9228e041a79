package builtin

import "github.com/mcpscript/mcpscript/internal/script/value"

// An Iterator is a result that a for loop reads one item at a time. The builtin
// that returns one declares the type Iterator[T].
type Iterator struct {
	Name string // of that builtin, for messages
	// Next returns nil after the last item. It has c's turn, as a builtin does.
	Next func(c *Call) (value.Value, error)
}

func (it *Iterator) Kind() value.Kind        { return value.KindHandle }
func (it *Iterator) Walk(s value.Sink) error { return s.Handle(it) }
func (it *Iterator) TypeName() string        { return it.Name + " iterator" }
