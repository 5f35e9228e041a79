package value

import "context"

// stepsPerLook is how many items, or kibibytes of text, pass between two looks at the context.
const stepsPerLook = 256

// Until returns a Value whose Walk fails with ctx's error soon after ctx ends.
// It is for walking only: a collection in it no longer has its own type.
func Until(ctx context.Context, v Value) Value {
	if kind := v.Kind(); kind != KindList && kind != KindDict {
		return v
	}
	return &stoppable{ctx, v}
}

type stoppable struct {
	ctx context.Context
	Value
}

func (v *stoppable) Walk(sink Sink) error {
	watched := &watchedSink{Sink: sink, ctx: v.ctx}
	if strict, ok := sink.(StrictSink); ok {
		return v.Value.Walk(watchedStrictSink{watched, strict})
	}
	return v.Value.Walk(watched)
}

type watchedSink struct {
	Sink
	ctx   context.Context
	steps int
}

type watchedStrictSink struct {
	*watchedSink
	strict StrictSink
}

func (s watchedStrictSink) KeyIsNotString() error { return s.strict.KeyIsNotString() }

// after passes on the error of an item that had so many bytes of text, or the context's.
func (s *watchedSink) after(bytes int, err error) error {
	if s.steps += 1 + bytes>>10; s.steps < stepsPerLook || err != nil {
		return err
	}
	s.steps = 0
	return s.ctx.Err()
}

func (s *watchedSink) Null() error           { return s.after(0, s.Sink.Null()) }
func (s *watchedSink) Bool(v bool) error     { return s.after(0, s.Sink.Bool(v)) }
func (s *watchedSink) Int(v int64) error     { return s.after(0, s.Sink.Int(v)) }
func (s *watchedSink) BigInt(v string) error { return s.after(len(v), s.Sink.BigInt(v)) }
func (s *watchedSink) Float(v float64) error { return s.after(0, s.Sink.Float(v)) }
func (s *watchedSink) String(v string) error { return s.after(len(v), s.Sink.String(v)) }
func (s *watchedSink) Bytes(v string) error  { return s.after(len(v), s.Sink.Bytes(v)) }
func (s *watchedSink) Empty() error          { return s.after(0, s.Sink.Empty()) }
func (s *watchedSink) EndList() error        { return s.after(0, s.Sink.EndList()) }
func (s *watchedSink) EndDict() error        { return s.after(0, s.Sink.EndDict()) }
func (s *watchedSink) Handle(h Handle) error { return s.after(0, s.Sink.Handle(h)) }
