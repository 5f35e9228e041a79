package jsonrpc

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// batch gathers the answers to a batch into one array. Like every Sink, it is
// called under the Conn's lock.
type batch struct {
	conn    *Conn
	out     Sink
	left    int
	answers []byte
}

func (b *batch) Send(message []byte) { b.out.Send(message) }

func (b *batch) Queued() int { return b.out.Queued() }

func (b *batch) Finish(answer []byte, _ int) {
	if answer != nil {
		b.add(answer)
	}
	if b.left--; b.left > 0 {
		return
	}
	b.conn.load.batchBytes -= len(b.answers)
	if b.answers != nil {
		b.answers[0] = '['
		b.answers = append(b.answers, ']')
	}
	b.out.Finish(b.answers, 0)
}

func (b *batch) add(answer []byte) {
	// Each member still to come keeps room for an error of its own.
	const errorSize = 512
	if len(b.answers)+len(answer)+b.left*errorSize > limits.LineBytes {
		why := fmt.Sprintf("the answers to this batch pass the %d MiB that a message may hold: send this request alone", limits.LineBytes>>20)
		answer = Exception(why).Answer(Parse(answer).ID)
	}
	b.answers = append(append(b.answers, ','), answer...)
	b.conn.load.batchBytes += 1 + len(answer)
}
