package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/sys/stack"
	"github.com/mcpscript/mcpscript/stdio"
)

// ServeStdio serves one client on a pair of streams until in ends, out is
// closed, or ctx is done; in the last two cases it takes at most three times
// limits.SignalGrace. None of these is an error, but a stream that fails is. A
// Read or Write that is stuck is left behind.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	l := &lineLink{session: s.NewSession("")}
	l.writer = stdio.NewWriter(out, func() {
		l.writes.Add(1)
		if l.Queued() >= limits.QueuedOutputBytes/4 {
			l.lateWrites.Add(1)
		}
		l.session.Resume()
	})
	l.session.Attach(l)
	ended := make(chan error, 1)
	go func() { ended <- l.read(stdio.NewReader(in, limits.LineBytes)) }()

	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
	case <-l.writer.Done():
	}
	l.await(ctx, l.session.Drain(), func() int64 { return int64(l.session.conn.Started()) + l.lateWrites.Load() })
	l.session.Close()
	l.writer.Close()
	l.await(ctx, l.writer.Done(), l.writes.Load)
	l.writer.Abort()
	select {
	case <-l.writer.Done():
	case <-time.After(limits.SignalGrace):
	}
	if failed := l.writer.Err(); failed != nil {
		return fmt.Errorf("writing answers: %w", failed)
	}
	return err
}

// lineLink is the one Sink of a client on stdio.
type lineLink struct {
	session *Session
	writer  *stdio.Writer
	writes  atomic.Int64
	// lateWrites left the client so far behind that calls may be waiting for it.
	lateWrites atomic.Int64
}

func (l *lineLink) Send(message []byte) { l.writer.Send(message) }

func (l *lineLink) Queued() int { return l.writer.Queued() }

func (l *lineLink) Finish(answer []byte, _ int) {
	if answer != nil {
		l.writer.Send(answer)
	}
}

func (l *lineLink) read(lines *stdio.Reader) error {
	stack.Reserve()
	hinted := false
	for {
		line, err := lines.Next()
		switch {
		case errors.Is(err, stdio.ErrTooLong):
			why := fmt.Sprintf("the line was discarded: a message may hold %d MiB", limits.LineBytes>>20)
			l.session.Handle(jsonrpc.Refused(jsonrpc.CodeInvalidRequest, why), l)
		case errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET): // a socket that was closed with answers unread
			return nil
		case err != nil:
			return fmt.Errorf("reading requests: %w", err)
		default:
			if !hinted && isLengthHeader(line) {
				hinted = true
				l.session.server.warn("stdin has a Content-Length header, which is not how MCP frames messages: send one JSON message a line, with no headers")
			}
			l.session.Handle(jsonrpc.Parse(line), l)
		}
	}
}

func isLengthHeader(line []byte) bool {
	const header = "content-length:"
	return len(line) >= len(header) && bytes.EqualFold(line[:len(header)], []byte(header))
}

// await waits for one step of shutting down. The grace period starts over while
// progress grows, so that a long file of requests or a slow reader loses nothing.
func (l *lineLink) await(ctx context.Context, done <-chan struct{}, progress func() int64) {
	grace := time.NewTimer(limits.EOFGrace)
	defer grace.Stop()
	for seen, hurry := progress(), ctx.Done(); ; {
		select {
		case <-done:
			return
		case <-l.writer.Done():
			return
		case <-hurry:
			hurry = nil
			grace.Reset(limits.SignalGrace)
		case <-grace.C:
			now := progress()
			if now == seen || ctx.Err() != nil {
				return
			}
			seen = now
			grace.Reset(limits.EOFGrace)
		}
	}
}
