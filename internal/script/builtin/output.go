package builtin

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// Write sends a script's output to stderr in whole lines, each labelled with
// the call that wrote it.
func (c *Call) Write(text string) {
	s := c.shared
	s.mu.Lock()
	defer s.mu.Unlock()
	text = s.unsettled + text
	settled := c.Script.Secrets.Settled(text)
	s.unsettled = text[settled:]
	c.writeLines(text[:settled])
}

// finishLine writes what is held back, once nothing else uses c.
func (c *Call) finishLine() {
	if c.shared.unsettled != "" {
		c.writeLines(c.shared.unsettled)
	}
	if len(c.shared.unfinished) > 0 {
		c.writeLines("\n")
	}
}

// writeLines masks first, since labels and cuts would split a secret.
func (c *Call) writeLines(text string) {
	s, label := c.shared, c.label()
	text = c.Script.Secrets.MaskMessage(text)
	var out []byte
	for text != "" {
		piece := text[:min(len(text), limits.PrintLineBytes-len(s.unfinished))]
		line, _, finished := strings.Cut(piece, "\n")
		s.unfinished = append(s.unfinished, line...)
		text = text[len(line):]
		if finished {
			text = text[1:]
		}
		if finished || len(s.unfinished) == limits.PrintLineBytes {
			out = append(append(append(out, label...), s.unfinished...), '\n')
			s.unfinished = s.unfinished[:0]
		}
		if len(out) >= limits.PrintLineBytes || text == "" && len(out) > 0 {
			c.emit(out)
			out = out[:0]
		}
	}
}

// emit sends typed input's lines the way that its value will go, so that they come first.
func (c *Call) emit(lines []byte) {
	if c.Loading() || c.Request.Method != backend.Evaluate {
		_, _ = c.Script.Stderr.Write(lines) // there is nowhere to report a failure
		return
	}
	for line := range strings.Lines(string(lines)) {
		c.Client.Log(backend.LevelInfo, strings.TrimSuffix(line, "\n"))
	}
}

func (c *Call) label() string {
	switch {
	case c.Loading() || c.Request.Method == backend.Evaluate:
		return ""
	case c.Request.ID == "":
		return fmt.Sprintf("[%.80s] ", c.Request.Name)
	}
	return fmt.Sprintf("[%.80s #%.40s] ", c.Request.Name, strings.Trim(c.Request.ID, `"`))
}
