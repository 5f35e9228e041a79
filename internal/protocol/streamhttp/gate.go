package streamhttp

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/protocol/auth"
)

// A Gate decides who may use a Server. The zero value accepts a request whose Host is
// loopback, and whose Origin is missing or loopback.
type Gate struct {
	Guard auth.Guard
	Rate  Rate
	// Refused, if set, hears the status of each request that is turned away.
	Refused func(status int)

	anyIP   bool
	hosts   []string
	origins []string
}

// AllowAddresses accepts any IP address as the Host. That is safe from DNS rebinding,
// which needs a name.
func (g *Gate) AllowAddresses() { g.anyIP = true }

// AllowHost accepts a name as the Host, on any port.
func (g *Gate) AllowHost(name string) error {
	if name == "" || strings.ContainsAny(name, "/*@ ") {
		return fmt.Errorf("%q is not a host's name, such as mcp.example.com", name)
	}
	g.hosts = append(g.hosts, hostname(name))
	return nil
}

// AllowOrigin lets the web pages of one origin use the server.
func (g *Gate) AllowOrigin(origin string) error {
	u, err := url.Parse(strings.ToLower(origin))
	if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || len(u.Path) > len("/") {
		return fmt.Errorf("%q is not an origin, such as https://app.example.com", origin)
	}
	// Browsers leave out the scheme's own port.
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	g.origins = append(g.origins, u.Scheme+"://"+strings.TrimSuffix(u.Host, usual))
	return nil
}

func (g *Gate) checkHost(host string) *refusal {
	name := hostname(host)
	if isLoopback(name) || slices.Contains(g.hosts, name) {
		return nil
	}
	if _, err := netip.ParseAddr(name); err == nil && g.anyIP {
		return nil
	}
	return refusef(http.StatusForbidden, "the Host %.200q is not allowed: if it is this server's name, serve with --http-host", name)
}

// checkOrigin also sets the CORS headers. Loopback origins get none unless they are
// named, since a page on loopback may be any program's.
func (g *Gate) checkOrigin(answer http.Header, r *http.Request) *refusal {
	for _, origin := range r.Header["Origin"] {
		if slices.Contains(g.origins, strings.ToLower(origin)) {
			answer.Set("Access-Control-Allow-Origin", origin)
			answer.Set("Access-Control-Expose-Headers", sessionHeader+", WWW-Authenticate, Retry-After")
			answer.Set("Vary", "Origin")
		} else if u, err := url.Parse(origin); err != nil || !isLoopback(hostname(u.Host)) {
			return refusef(http.StatusForbidden, "the Origin %.200q is not allowed: to let its pages in, serve with --http-origin", origin)
		}
	}
	return nil
}

// allowPreflight counts only together with the headers of checkOrigin.
func allowPreflight(answer http.Header, r *http.Request) {
	answer.Set("Access-Control-Allow-Methods", "POST, GET, DELETE")
	answer.Set("Access-Control-Allow-Headers", header(r, "Access-Control-Request-Headers"))
	answer.Set("Access-Control-Max-Age", "3600")
}

// hostname returns the name in host or host:port, in one spelling.
func hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

func isLoopback(name string) bool {
	if name == "localhost" {
		return true
	}
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback()
}
