// Package auth finds out who sent an HTTP request: by an OAuth provider's token,
// a file of named tokens, a proxy's header or one shared token.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// SharedVariable names the variable that holds the shared token. Beside other
// tokens, it is also the id of whoever sends that one.
const SharedVariable = "MCPSCRIPT_TOKEN"

// A Guard is the ways in which callers may prove who they are. The zero value
// lets everybody in, unidentified.
type Guard struct {
	// Shared is a token that identifies nobody. With Header, it proves the proxy.
	Shared string
	// Header names the header in which a proxy says who calls. It goes with
	// neither Tokens nor Provider.
	Header   string
	Tokens   *TokenFile
	Provider *Provider
}

// A Denial is why a request is not let in. It never quotes a token.
type Denial struct {
	Status   int
	Message  string
	BadToken bool // one was sent
}

func unauthorized(format string, args ...any) *Denial {
	return &Denial{Status: http.StatusUnauthorized, Message: fmt.Sprintf(format, args...)}
}

func badToken(format string, args ...any) *Denial {
	denial := unauthorized(format, args...)
	denial.BadToken = true
	return denial
}

// A digest stands for a token, so that comparing two gives away nothing of either.
type digest = [sha256.Size]byte

func digestOf(token string) digest { return sha256.Sum256([]byte(token)) }

// Bearer returns the token of a request, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(strings.Join(r.Header["Authorization"], ", "), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Identifies reports whether Identify tells callers apart.
func (g *Guard) Identifies() bool { return g.Header != "" || g.Tokens != nil || g.Provider != nil }

// Identify returns who sent r, which is nil where callers are not identified.
func (g *Guard) Identify(r *http.Request) (*backend.Caller, *Denial) {
	token := Bearer(r)
	if g.Tokens != nil || g.Provider != nil {
		return g.holderOf(r.Context(), token)
	}
	switch {
	case g.Shared == "":
	case token == "":
		return nil, unauthorized(`send the server's %s in the header "Authorization: Bearer TOKEN"`, SharedVariable)
	case !g.isShared(digestOf(token)):
		return nil, badToken("the bearer token is not the server's %s", SharedVariable)
	}
	if g.Header == "" {
		return nil, nil
	}
	return g.namedByProxy(r)
}

func (g *Guard) isShared(token digest) bool {
	shared := digestOf(g.Shared)
	return g.Shared != "" && subtle.ConstantTimeCompare(token[:], shared[:]) == 1
}

func (g *Guard) holderOf(ctx context.Context, token string) (*backend.Caller, *Denial) {
	if token == "" {
		return nil, unauthorized(`sign in, or send your token in the header "Authorization: Bearer TOKEN"`)
	}
	sum := digestOf(token)
	if g.Tokens != nil {
		if caller := g.Tokens.holderOf(sum); caller != nil {
			return caller, nil
		}
	}
	switch {
	case g.isShared(sum): // with no scopes, so that a variable left over from before opens nothing new
		return &backend.Caller{ID: SharedVariable}, nil
	case g.Provider != nil:
		return g.Provider.holderOf(ctx, token, sum)
	}
	return nil, badToken("the bearer token is not one of this server's: ask whoever runs it for yours")
}

func (g *Guard) namedByProxy(r *http.Request) (*backend.Caller, *Denial) {
	if from, err := netip.ParseAddrPort(r.RemoteAddr); g.Shared == "" && (err != nil || !from.Addr().IsLoopback()) {
		return nil, &Denial{Status: http.StatusForbidden, Message: "only a proxy on loopback may say who calls"}
	}
	switch names := r.Header.Values(g.Header); {
	case len(names) == 0 || names[0] == "":
		return nil, unauthorized("the %s header is missing: connect through the proxy that signs you in", g.Header)
	case len(names) > 1: // one of them may be the client's own
		return nil, unauthorized("the %s header is there %d times: the proxy must replace it, not add to it", g.Header, len(names))
	case !isName(names[0]):
		return nil, unauthorized("the %s header is not a name in UTF-8", g.Header)
	default:
		return &backend.Caller{ID: names[0]}, nil
	}
}

func isName(id string) bool {
	return id != "" && utf8.ValidString(id) && !strings.ContainsFunc(id, unicode.IsControl)
}

// HoldsCredentials names the headers that no script sees. The last three are
// where proxies that sign people in put their tokens.
func HoldsCredentials(name string) bool {
	switch http.CanonicalHeaderKey(name) {
	case "Authorization", "Proxy-Authorization", "Cookie",
		"X-Forwarded-Access-Token", "X-Auth-Request-Access-Token", "X-Amzn-Oidc-Accesstoken":
		return true
	}
	return false
}
