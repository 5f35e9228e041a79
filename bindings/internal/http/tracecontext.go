package http

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// continueTrace passes on the W3C trace context that came with the call, in its
// "_meta" or its headers, unless the script has set its own.
func continueTrace(ctx context.Context, header http.Header) {
	const longestState = 512
	req := builtin.RequestIn(ctx)
	if req == nil || header.Get("Traceparent") != "" {
		return
	}
	for _, carrier := range [][]byte{req.Meta, req.Headers} {
		var trace struct{ Traceparent, Tracestate string }
		if bytes.Contains(carrier, []byte("traceparent")) && json.Unmarshal(carrier, &trace) == nil && isTraceparent(trace.Traceparent) {
			header.Set("Traceparent", trace.Traceparent)
			if state := trace.Tracestate; state != "" && len(state) <= longestState && httpguts.ValidHeaderFieldValue(state) {
				header.Set("Tracestate", state)
			}
			return
		}
	}
}

// isTraceparent checks the version, the trace, the parent and the flags.
func isTraceparent(text string) bool {
	fields := strings.Split(text, "-")
	for i, digits := range []int{2, 32, 16, 2} {
		if len(fields) != 4 || len(fields[i]) != digits || strings.Trim(fields[i], "0123456789abcdef") != "" {
			return false
		}
	}
	return fields[0] != "ff" && strings.Trim(fields[1], "0") != "" && strings.Trim(fields[2], "0") != ""
}
