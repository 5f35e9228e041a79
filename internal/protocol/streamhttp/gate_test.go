package streamhttp

import (
	"errors"
	"net/http"
	"testing"
)

func TestHosts(t *testing.T) {
	var gate Gate
	if err := gate.AllowHost("MCP.example.com:443"); err != nil {
		t.Fatal(err)
	}
	check := func(hosts map[string]bool) {
		for host, want := range hosts {
			if got := gate.checkHost(host) == nil; got != want {
				t.Errorf("Host %q: allowed is %v", host, got)
			}
		}
	}
	check(map[string]bool{
		"localhost": true, "LOCALHOST.:80": true, "127.0.0.1:8080": true, "[::1]:8080": true, "[::1]": true, "mcp.example.com:8443": true,
		"": false, "localhost.example.com": false, "127.0.0.1.example.com": false, "a.mcp.example.com": false, "0.0.0.0:80": false, "192.0.2.1": false,
	})
	gate.AllowAddresses()
	check(map[string]bool{"192.0.2.1:80": true, "[2001:db8::1]:80": true, "example.com": false})
}

func TestOrigins(t *testing.T) {
	r := newRig(t, func(s *Server) {
		s.gate.Guard.Shared = "secret"
		if err := errors.Join(s.gate.AllowOrigin("https://App.example.com:443/"), s.gate.AllowOrigin("http://localhost:5173")); err != nil {
			t.Fatal(err)
		}
	})
	for _, origin := range []string{"null", "http://app.example.com", "https://app.example.com:8443", "http://localhost.example.com", "http://localhost@example.com"} {
		r.Call("quick", `{}`, "Origin", origin, "Authorization", "Bearer secret").Expect(http.StatusForbidden, `"id":null`)
	}
	for origin, mayRead := range map[string]string{
		"https://app.example.com": "https://app.example.com", "http://localhost:5173": "http://localhost:5173", "http://localhost:3000": "",
	} {
		preflight := r.Do(http.MethodOptions, "", "Origin", origin, "Access-Control-Request-Headers", "mcp-name")
		preflight.Expect(http.StatusNoContent)
		expectHeader(t, preflight, "Access-Control-Allow-Origin", mayRead)
		expectHeader(t, preflight, "Access-Control-Allow-Headers", "mcp-name")
		call := r.Call("quick", `{}`, "Origin", origin, "Authorization", "bearer secret")
		call.Expect(http.StatusOK, "done")
		expectHeader(t, call, "Access-Control-Allow-Origin", mayRead)
	}
}

func TestEveryMethodNeedsTheToken(t *testing.T) {
	r := newRig(t, func(s *Server) { s.gate.Guard.Shared = "secret" })
	session := r.With("Authorization", "Bearer secret").Open()
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		for _, wrong := range []string{"", "secret", "Bearer", "Bearer secret2", "Basic secret"} {
			session.Do(method, ping, "Authorization", wrong).Expect(http.StatusUnauthorized)
		}
	}
	expectHeader(t, r.Post(ping), "WWW-Authenticate", "Bearer")
	session.Post(ping).Expect(http.StatusOK)
}
