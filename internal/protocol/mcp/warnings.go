package mcp

import (
	"fmt"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

func (s *Server) warn(format string, args ...any) {
	if s.options.Stderr != nil {
		_, _ = fmt.Fprintf(s.options.Stderr, "mcpscript: "+format+"\n", args...)
	}
}

func (s *Server) warnOfLargeResult(name string, result []byte) {
	if len(result) <= limits.LargeResultBytes || len(result) > limits.LineBytes {
		return
	}
	now, last := time.Now().UnixNano(), s.lastWarning.Load()
	if time.Duration(now-last) < limits.LargeResultWarningInterval {
		return
	}
	size := len(result)
	if size <= limits.LargeMediaResultBytes {
		if fine := s.lastFine.Load(); fine != nil && fine.covers(name, size, now) {
			return
		}
		if size = textSize(result); size <= limits.LargeResultBytes {
			s.lastFine.Store(&fineResult{name, len(result), now})
		}
	}
	if size > limits.LargeResultBytes && s.lastWarning.CompareAndSwap(last, now) {
		s.warn("warning: %.200s returned %.1f MB, and hosts cut or refuse a result past about %d KB of text: return less, or return it in pages",
			name, float64(size)/1e6, limits.LargeResultBytes/1000)
	}
}

// A fineResult was large, but had little text. Finding that out takes as long as
// making the result, so for a while it stands for those of its tool that are no larger.
type fineResult struct {
	name string
	size int
	when int64
}

func (r *fineResult) covers(name string, size int, now int64) bool {
	return name == r.name && size <= r.size && time.Duration(now-r.when) < limits.LargeResultWarningInterval
}

// textSize returns about how much of a result a model would read. That leaves
// out media, and counts structured content once, though it is also sent as text.
func textSize(result []byte) (size int) {
	var add func(block []byte) bool
	add = func(block []byte) bool {
		jsonrpc.Members(block, func(name, value []byte) {
			switch string(name) {
			case "text":
				size += len(value)
			case "resource", "content":
				add(value)
			}
		})
		return true
	}
	structured := 0
	jsonrpc.Members(result, func(name, value []byte) {
		if string(name) == "structuredContent" {
			structured = len(value)
		} else {
			jsonrpc.Every(value, add)
		}
	})
	return max(size, structured)
}

// warnOfNewKinds says when a save adds the first of a kind. A client learns the
// server's capabilities as it connects, and nothing tells it of a new one.
func (s *Server) warnOfNewKinds(last, next *view) {
	for _, t := range topicNames {
		if next.has&^last.everHad&t.topic != 0 {
			s.warn("warning: the server had no %s until now, so a host that is connected must reconnect to see them", t.name)
		}
	}
}
