package builtin

import (
	"fmt"
	"strings"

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
			_, _ = c.Script.Stderr.Write(out) // there is nowhere to report a failure
			out = out[:0]
		}
	}
}

func (c *Call) label() string {
	switch {
	case c.Loading():
		return ""
	case c.Request.ID == "":
		return fmt.Sprintf("[%.80s] ", c.Request.Name)
	}
	return fmt.Sprintf("[%.80s #%.40s] ", c.Request.Name, strings.Trim(c.Request.ID, `"`))
}
