package http

import (
	"encoding/json"
	"net/http"
	"regexp"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A traceContext is the W3C's, which joins a request to the one that caused it.
type traceContext struct {
	Parent string `json:"traceparent"`
	State  string `json:"tracestate"`
}

var traceParent = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$`)
})

// passTraceOn adds the trace of the client's request, unless the script gave its own.
func passTraceOn(c *builtin.Call, header http.Header) {
	if c == nil || c.Loading() || header.Get("Traceparent") != "" {
		return
	}
	trace := traceOf(c.Request)
	if trace.Parent == "" || !traceParent().MatchString(trace.Parent) {
		return
	}
	header.Set("Traceparent", trace.Parent)
	const longestState = 512 // what the standard asks to be passed on
	if trace.State != "" && len(trace.State) <= longestState && httpguts.ValidHeaderFieldValue(trace.State) {
		header.Set("Tracestate", trace.State)
	}
}

func traceOf(req *backend.Request) (trace traceContext) {
	_ = json.Unmarshal(req.Meta, &trace) // what is not text is no trace
	return trace
}
