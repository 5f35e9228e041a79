package logqueue

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func TestKeepsOrderAndFlushes(t *testing.T) {
	read, write := io.Pipe()
	q := New(write)
	var want strings.Builder
	for i := range 10_000 {
		_, _ = fmt.Fprintln(io.MultiWriter(q, &want), i)
	}
	if got := readAll(t, q, read, write); got != want.String() {
		t.Errorf("got %d bytes, want %d", len(got), want.Len())
	}
}

func TestDropsAndCountsWhatNobodyReads(t *testing.T) {
	read, write := io.Pipe()
	q := New(write)
	line := strings.Repeat("x", 1023) + "\n"
	const kept, dropped = limits.StderrQueueBytes / 1024, 5000
	for range kept + dropped {
		_, _ = io.WriteString(q, line)
	}
	q.Flush() // must give up
	got := readAll(t, q, read, write)
	notice := "mcpscript: dropped 5000 lines because stderr was not read fast enough\n"
	if got != strings.Repeat(line, kept)+notice {
		t.Errorf("got %d bytes, ending in %q", len(got), got[max(0, len(got)-100):])
	}
}

func readAll(t *testing.T, q *Queue, read *io.PipeReader, write *io.PipeWriter) string {
	t.Helper()
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	go func() {
		<-drained
		_ = write.Close()
	}()
	text, err := io.ReadAll(read)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
