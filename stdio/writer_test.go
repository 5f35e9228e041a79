package stdio

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
)

// handOver shows each write to the test, and blocks until the test takes it.
type handOver chan string

func (h handOver) Write(p []byte) (int, error) {
	h <- string(p)
	return len(p), nil
}

func TestLineIsWrittenWithoutWaitingForMore(t *testing.T) {
	out := make(handOver)
	w := NewWriter(out, nil)
	defer w.Close()
	for _, line := range []string{"a", "b"} {
		w.Send([]byte(line))
		if got := <-out; got != line+"\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestQueuedLinesAreJoinedIntoWritesOfWholeLines(t *testing.T) {
	const lines, line = 1000, "123456789"
	out := make(handOver)
	w := NewWriter(out, func() {})
	for range lines {
		w.Send([]byte(line))
	}
	total := lines * (len(line) + 1)
	if w.Queued() != total {
		t.Errorf("queued %d, want %d", w.Queued(), total)
	}
	w.Close()
	w.Send([]byte("dropped"))
	writes := 0
	for left := total; left > 0; writes++ {
		chunk := <-out
		if len(chunk) > joinSize || strings.ReplaceAll(chunk, line+"\n", "") != "" {
			t.Fatalf("wrote %d bytes: %q", len(chunk), chunk)
		}
		left -= len(chunk)
	}
	<-w.Done()
	if writes > total/joinSize+2 || w.Queued() != 0 {
		t.Errorf("%d writes, %d bytes left", writes, w.Queued())
	}
}

func TestConcurrentSendersKeepLinesWholeAndInOrder(t *testing.T) {
	const senders, each = 8, 300
	line := func(sender, n int) []byte {
		return fmt.Appendf(nil, "%d %d %s", sender, n, strings.Repeat("x", n*n%(2*joinSize)))
	}
	var out bytes.Buffer
	w := NewWriter(&out, func() {})
	var group sync.WaitGroup
	for sender := range senders {
		group.Go(func() {
			for n := range each {
				w.Send(line(sender, n))
			}
		})
	}
	group.Wait()
	w.Close()
	<-w.Done()
	var next [senders]int
	for got := range bytes.Lines(out.Bytes()) {
		sender := int(got[0] - '0')
		if !bytes.Equal(got, append(line(sender, next[sender]), '\n')) {
			t.Fatalf("sender %d, line %d: got %.40q", sender, next[sender], got)
		}
		next[sender]++
	}
	for sender, n := range next {
		if n != each {
			t.Errorf("sender %d: %d lines", sender, n)
		}
	}
}

func TestClosedStreamEndsTheWriter(t *testing.T) {
	reader, out := io.Pipe()
	_ = reader.Close()
	w := NewWriter(out, func() { t.Error("a failed write was reported as written") })
	w.Send([]byte("a"))
	<-w.Done()
}

func TestAbortFinishesOnlyTheWriteThatHasBegun(t *testing.T) {
	reader, out := io.Pipe()
	w := NewWriter(out, func() {})
	for range 3 {
		w.Send(bytes.Repeat([]byte("x"), 2*pieceSize))
	}
	if _, err := reader.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	w.Abort()
	go func() {
		<-w.Done()
		_ = out.Close()
	}()
	if rest, _ := io.ReadAll(reader); string(rest) != strings.Repeat("x", 2*pieceSize-1)+"\n" {
		t.Errorf("%d more bytes were written", len(rest))
	}
}
