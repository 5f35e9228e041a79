package streamhttp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// resourcePath is the path of the server's public address, which a proxy may make
// other than Path.
func (g *Gate) resourcePath() string {
	return strings.TrimSuffix(g.Guard.Provider.Resource.EscapedPath(), "/")
}

func (g *Gate) servesMetadata(r *http.Request) bool {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(r.URL.EscapedPath(), "/"), metadataPath)
	return ok && g.Guard.Provider != nil && (rest == "" || rest == Path || rest == g.resourcePath())
}

// metadata tells a client where to sign in (RFC 9728). It offers every scope: a
// caller does not see what they lack a scope for, and so would never ask for it.
func (s *Server) metadata(w *response, r *http.Request) *refusal {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", http.MethodGet)
		return refusef(http.StatusMethodNotAllowed, "read this with GET")
	}
	provider := s.gate.Guard.Provider
	body, _ := json.Marshal(struct { // it is all text
		Resource string   `json:"resource"`
		Servers  []string `json:"authorization_servers"`
		Scopes   []string `json:"scopes_supported,omitempty"`
		Methods  []string `json:"bearer_methods_supported"`
	}{provider.Resource.String(), []string{provider.Issuer()}, s.mcp.Directory().Scopes, []string{"header"}})
	w.json(http.StatusOK, body)
	return nil
}

// challenge sets WWW-Authenticate. Either argument may be empty, and neither has a quote.
func (g *Gate) challenge(answer http.Header, problem, scopes string) {
	var params []string
	if problem != "" {
		params = append(params, `error="`+problem+`"`)
	}
	if scopes != "" {
		params = append(params, `scope="`+scopes+`"`)
	}
	if p := g.Guard.Provider; p != nil {
		params = append(params, fmt.Sprintf(`resource_metadata="%s://%s%s%s"`, p.Resource.Scheme, p.Resource.Host, metadataPath, g.resourcePath()))
	}
	answer.Set("WWW-Authenticate", strings.TrimSpace("Bearer "+strings.Join(params, ", ")))
}
