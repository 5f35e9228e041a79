package streamhttp

import (
	"net/http"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/auth"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// identify returns who sent r, or nil where callers are not identified.
func (g *Gate) identify(answer http.Header, r *http.Request) (*backend.Caller, *refusal) {
	caller, denial := g.Guard.Identify(r)
	switch {
	case denial == nil:
		return caller, nil
	case denial.BadToken:
		g.challenge(answer, "invalid_token", "")
	case denial.Status == http.StatusUnauthorized:
		g.challenge(answer, "", "")
	}
	return nil, refusef(denial.Status, "%s", denial.Message)
}

// stillAdmits checks the token of an open stream again, since it may have expired,
// been withdrawn or lost a scope.
func (g *Gate) stillAdmits(r *http.Request, session *mcp.Session) bool {
	caller, denial := g.Guard.Identify(r)
	if denial == nil && (caller == nil || caller.Issuer == "") { // a provider's token never changes, and may be older than the session's latest
		session.Identify(caller)
	}
	return denial == nil
}

// headersOf returns backend.Sender's Headers.
func headersOf(r *http.Request) []byte {
	const tooShortToTell = 8
	token, names := auth.Bearer(r), make([]string, 0, 16)
	for name := range r.Header {
		if !auth.HoldsCredentials(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	out := rawjson.AppendString(append(make([]byte, 0, 384), `{"host":`...), r.Host)
	for _, name := range names {
		text := header(r, name)
		if text == token && token != "" || len(token) >= tooShortToTell && strings.Contains(text, token) {
			continue // a proxy's copy
		}
		out = append(out, ',', '"')
		for _, b := range []byte(name) { // net/http lets through no name that needs escaping
			if 'A' <= b && b <= 'Z' {
				b += 'a' - 'A'
			}
			out = append(out, b)
		}
		out = rawjson.AppendString(append(out, '"', ':'), text)
	}
	return append(out, '}')
}
