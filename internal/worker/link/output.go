package link

import (
	"bytes"
	"io"
	"sync"
)

// OutputMark starts each line of a worker's stderr that came from a script, so
// that nothing a script prints can pass for the report of a crash.
const OutputMark = 0x01

// MarkOutput returns a writer that marks the lines it writes to stderr. It is
// safe for concurrent use, and holds nothing back for a crash to lose.
func MarkOutput(stderr io.Writer) io.Writer { return &markedOutput{stderr: stderr} }

type markedOutput struct {
	stderr io.Writer

	mu      sync.Mutex
	midLine bool
}

func (o *markedOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	marked := make([]byte, 0, len(p)+1+bytes.Count(p, []byte{'\n'}))
	for line := range bytes.Lines(p) {
		if !o.midLine {
			marked = append(marked, OutputMark)
		}
		marked, o.midLine = append(marked, line...), line[len(line)-1] != '\n'
	}
	if _, err := o.stderr.Write(marked); err != nil {
		return 0, err
	}
	return len(p), nil
}
