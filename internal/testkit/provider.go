package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// Audience is the server that a Provider's tokens are for.
const Audience = "https://mcp.example.com/mcp"

// A Provider stands in for an OAuth provider, and signs whatever it is asked to.
type Provider struct {
	URL string
	t   testing.TB

	mu      sync.Mutex
	key     jose.JSONWebKey
	odd     []string
	down    bool
	fetches int
}

// NewProvider starts a Provider on loopback. Its key set also has the odd keys.
func NewProvider(t testing.TB, odd ...string) *Provider {
	p := &Provider{t: t, odd: odd}
	p.Rotate()
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	t.Cleanup(server.Close)
	p.URL = server.URL + "/realm"
	return p
}

func (p *Provider) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.down:
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/realm/.well-known/openid-configuration":
		_, _ = fmt.Fprintf(w, `{"issuer":"http://%s/realm","jwks_uri":"http://%[1]s/keys"}`, r.Host)
	case r.URL.Path == "/keys":
		p.fetches++
		public, _ := json.Marshal(p.key.Public())
		_, _ = fmt.Fprintf(w, `{"keys":[%s]}`, strings.Join(append(p.odd[:len(p.odd):len(p.odd)], string(public)), ","))
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// Rotate replaces the key.
func (p *Provider) Rotate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(p.t, err)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.key = jose.JSONWebKey{Key: key, KeyID: rand.Text()}
}

// RotateInPlace replaces the key with one of the same id.
func (p *Provider) RotateInPlace() {
	id := p.Key().KeyID
	p.Rotate()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.key.KeyID = id
}

// SetDown makes every request fail, or work again.
func (p *Provider) SetDown(down bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = down
}

// Fetches returns how often the keys were fetched.
func (p *Provider) Fetches() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.fetches
}

// Key returns the private key.
func (p *Provider) Key() jose.JSONWebKey {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.key
}

// Token returns a good token for "ada", but for the changes. A nil value takes a claim away.
func (p *Provider) Token(changes map[string]any) string {
	return p.Sign(jose.SigningKey{Algorithm: jose.ES256, Key: p.Key()}, changes)
}

// Sign is Token with another key.
func (p *Provider) Sign(key jose.SigningKey, changes map[string]any) string {
	claims := map[string]any{"iss": p.URL, "aud": Audience, "sub": "ada", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, v any) bool { return v == nil })
	payload, err := json.Marshal(claims)
	Must(p.t, err)
	signer, err := jose.NewSigner(key, nil)
	Must(p.t, err)
	signed, err := signer.Sign(payload)
	Must(p.t, err)
	token, err := signed.CompactSerialize()
	Must(p.t, err)
	return token
}
