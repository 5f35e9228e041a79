package streamhttp

import (
	"encoding/base64"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/text/paramheader"
)

// The names of headers are spelled as the keys of an http.Header.
const (
	revisionHeader = "Mcp-Protocol-Version"
	sessionHeader  = "Mcp-Session-Id"
	methodHeader   = "Mcp-Method"
	nameHeader     = "Mcp-Name"
	paramHeader    = "Mcp-Param-"

	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// header joins the values of a repeated header, so that it matches nothing,
// whichever of them a proxy went by.
func header(r *http.Request, name string) string { return strings.Join(r.Header[name], ", ") }

func acceptsStream(r *http.Request) bool {
	accept := strings.ToLower(header(r, "Accept"))
	return accept == "" || strings.Contains(accept, streamType) || strings.Contains(accept, "*/*") || strings.Contains(accept, "text/*")
}

func needsStream() *refusal {
	return refusef(http.StatusNotAcceptable, "this needs an event stream: add %s to the Accept header", streamType)
}

func mismatch(format string, args ...any) *refusal {
	return &refusal{status: http.StatusBadRequest, err: &jsonrpc.Error{Code: mcp.CodeHeaderMismatch, Message: fmt.Sprintf(format, args...)}}
}

func checkRevision(revision string) *refusal {
	if revision == "" || mcp.IsStateless(revision) || slices.Contains(mcp.Revisions(), revision) {
		return nil
	}
	return &refusal{status: http.StatusBadRequest, err: mcp.UnknownRevision(revision)}
}

// checkHeaders makes sure that a proxy which goes by the headers sees the same
// request that we run.
func (e *exchange) checkHeaders() *refusal {
	m := e.message
	if m.Invalid != nil {
		return nil
	}
	for _, member := range m.Batch {
		if _, revision := mcp.Describe(member); e.stateless || revision != "" || member.Method == "initialize" {
			return refusef(http.StatusBadRequest, "a batch belongs to a session: send initialize, and each request that names its revision, in a POST of its own")
		}
	}
	name, revision := mcp.Describe(m)
	if revision != "" && revision != e.revision {
		return e.differs(revisionHeader, revision)
	}
	if why := checkRevision(e.revision); why != nil || !e.stateless || !m.IsRequest() {
		return why
	}
	if header(e.r, methodHeader) != m.Method {
		return e.differs(methodHeader, m.Method)
	}
	if name == "" {
		return nil
	}
	if text, ok := e.decoded(nameHeader); !ok || text != name {
		return e.differs(nameHeader, name)
	}
	if m.Method == "tools/call" {
		return e.checkParams(e.server.headerParamsOf(name))
	}
	return nil
}

func (e *exchange) checkParams(params []paramheader.Param) *refusal {
	for _, param := range params {
		value := e.message.Param("arguments")
		for _, key := range param.Path {
			value = jsonrpc.Member(value, key)
		}
		if value == nil {
			if e.r.Header[param.Header] != nil {
				return mismatch("the %s header has no argument %s in the body", param.Header, strings.Join(param.Path, "."))
			}
			continue
		}
		want, isString := jsonrpc.String(value)
		if !isString {
			want = string(value)
		}
		if text, ok := e.decoded(param.Header); !ok || text != want && (isString || !sameInteger(text, want)) {
			return e.differs(param.Header, want)
		}
	}
	return nil
}

func (e *exchange) differs(name, want string) *refusal {
	if e.r.Header[name] == nil {
		return mismatch("the %s header is missing: it must repeat the body's %.200q", name, want)
	}
	return mismatch("the %s header is %.200q, but the body has %.200q; what is not plain ASCII goes as =?base64?…?=", name, header(e.r, name), want)
}

// decoded returns the text of a header that may be in base64, and whether the
// header is there, once and well formed.
func (e *exchange) decoded(name string) (string, bool) {
	values := e.r.Header[name]
	if len(values) != 1 || strings.ContainsFunc(values[0], func(c rune) bool { return c > '~' }) {
		return "", false
	}
	inner, opens := strings.CutPrefix(values[0], "=?base64?")
	inner, closes := strings.CutSuffix(inner, "?=")
	if !opens || !closes {
		return values[0], true
	}
	text, err := base64.StdEncoding.Strict().DecodeString(inner)
	return string(text), err == nil
}

// sameInteger takes 42.0 for 42, as far as a float tells integers apart.
func sameInteger(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && x == y && math.Abs(x) < 1<<53 && !strings.ContainsAny(a, "xX")
}

// headerParams are the parameters that each tool of a catalog wants in headers too.
type headerParams struct {
	catalog *backend.Catalog
	byTool  map[string][]paramheader.Param
}

func (s *Server) headerParamsOf(tool string) []paramheader.Param {
	catalog, known := s.mcp.Catalog(), s.headerParams.Load()
	if known == nil || known.catalog != catalog {
		known = &headerParams{catalog, map[string][]paramheader.Param{}}
		for _, t := range catalog.Tools {
			params, _ := paramheader.Params(t.InputSchema) // a tool with a wrong one does not load
			for _, param := range params {
				param.Header = http.CanonicalHeaderKey(paramHeader + param.Header)
				known.byTool[t.Name] = append(known.byTool[t.Name], param)
			}
		}
		s.headerParams.Store(known)
	}
	return known.byTool[tool]
}
