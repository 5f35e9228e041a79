package main

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"
)

const audience = "https://mcp.example.com/mcp"

// A provider stands in for an OAuth provider, on loopback.
type provider struct {
	*httptest.Server
	key *rsa.PrivateKey
}

var encode = base64.RawURLEncoding.EncodeToString

func newProvider() provider {
	key, routes := must(rsa.GenerateKey(rand.Reader, 2048)), http.NewServeMux()
	routes.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, r *http.Request) {
		must(fmt.Fprintf(w, `{"issuer":"http://%s","jwks_uri":"http://%[1]s/keys"}`, r.Host))
	})
	routes.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		must(fmt.Fprintf(w, `{"keys":[{"kty":"RSA","kid":"1","e":"AQAB","n":%q}]}`, encode(key.N.Bytes())))
	})
	return provider{httptest.NewServer(routes), key}
}

// token returns an access token, signed with RS256.
func (p provider) token(caller string) string {
	claims := fmt.Appendf(nil, `{"iss":%q,"aud":%q,"sub":%q,"scope":"read write","exp":%d}`, p.URL, audience, caller, time.Now().Add(time.Hour).Unix())
	signed := encode([]byte(`{"alg":"RS256","typ":"at+jwt","kid":"1"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	return signed + "." + encode(must(rsa.SignPKCS1v15(nil, p.key, crypto.SHA256, digest[:])))
}
