package worker

import (
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A counter is a listener that frees a place in a window of calls.
type counter struct {
	backend.Listener
	b      *testing.B
	window chan struct{}
}

func (c *counter) Done(outcome backend.Outcome) {
	if outcome.Failure != nil {
		c.b.Error(outcome.Failure.Message)
	}
	<-c.window
}

func BenchmarkCalls(b *testing.B) {
	for _, shape := range []struct {
		name         string
		window, size int
	}{{"rtt", 1, 8}, {"pipelined", 512, 8}, {"1MiB", 1, 1 << 20}} {
		b.Run(shape.name, func(b *testing.B) {
			s := serveTools(b)
			request := &backend.Request{Name: "echo", Arguments: []byte(`{"text":"` + strings.Repeat("x", shape.size) + `"}`)}
			listener := &counter{b: b, window: make(chan struct{}, shape.window)}
			b.ReportAllocs()
			for b.Loop() {
				listener.window <- struct{}{}
				s.Start(request, listener)
			}
			for range shape.window {
				listener.window <- struct{}{}
			}
		})
	}
}

func BenchmarkStart(b *testing.B) {
	config := backend.Config{Paths: []string{serveTools(b).dir}}
	for b.Loop() {
		s, err := Start(b.Context(), config, Options{Watch: true})
		testkit.Must(b, err)
		b.StopTimer()
		s.Close()
		b.StartTimer()
	}
}
