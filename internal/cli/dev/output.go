package dev

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
)

// Output returns a writer for the scripts' stderr, which shows each line with
// the call that wrote it. It is not for concurrent use.
func (s *Server) Output() io.Writer {
	return &output{journal: s.journal, label: regexp.MustCompile(`^\[[^\]]* #(\d+)\] `)}
}

type output struct {
	journal    *journal
	label      *regexp.Regexp
	unfinished []byte
}

func (o *output) Write(text []byte) (int, error) {
	rest := append(o.unfinished, text...)
	for {
		line, after, finished := bytes.Cut(rest, []byte("\n"))
		if !finished {
			o.unfinished = bytes.Clone(rest)
			return len(text), nil
		}
		call := noCall
		if found := o.label.FindSubmatch(line); found != nil {
			call, _ = strconv.Atoi(string(found[1])) // one that is too large is no call of ours
			line = line[len(found[0]):]
		}
		o.journal.add(call, "line", "", string(line))
		rest = after
	}
}
