package console

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// A Status keeps a progress bar on the last line of a terminal, below whatever
// is written through it. It is safe for concurrent use.
type Status struct {
	Out     io.Writer
	Columns int

	mu  sync.Mutex
	bar string
}

const eraseLine = "\r\x1b[K"

// Progress draws the bar. total is 0 when unknown.
func (s *Status) Progress(done, total float64, message string) {
	const length = 24
	bar := fmt.Sprintf("%g", done)
	if total > 0 {
		share := min(max(done/total, 0), 1)
		full := int(share * length)
		bar = fmt.Sprintf("[%s%s] %3.0f%%", strings.Repeat("#", full), strings.Repeat(".", length-full), 100*share)
	}
	s.draw(bar + " " + OneLine(message))
}

// Text shows a message in the bar's place.
func (s *Status) Text(message string) { s.draw(OneLine(message)) }

func (s *Status) draw(text string) {
	line := []rune(text)
	line = line[:min(len(line), s.Columns)]
	for len(line) > 0 && cells(string(line)) >= s.Columns { // a line that wraps cannot be erased
		line = line[:len(line)-1]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show(string(line), nil)
}

// Clear removes the bar.
func (s *Status) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show("", nil)
}

// Write puts whole lines above the bar.
func (s *Status) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show(s.bar, lines)
	return len(lines), nil
}

func (s *Status) show(bar string, above []byte) {
	erase := ""
	if s.bar != "" {
		erase = eraseLine
	}
	s.bar = bar
	_, _ = io.WriteString(s.Out, erase+string(above)+bar)
}
