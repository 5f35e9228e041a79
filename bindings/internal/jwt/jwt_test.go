package jwt

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

var option = moduletest.Option

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func asPEM(key crypto.Signer) (private, public string) {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))}))
}

func encode(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

func signedByHand(header, claims, key string) string {
	signed, mac := encode(header)+"."+encode(claims), hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(signed))
	return signed + "." + encode(string(mac.Sum(nil)))
}

func TestATokenHoldsExactlyWhatWasGiven(t *testing.T) {
	const claims = `{"z":9007199254740993,"a":"é"}`
	token := signedByHand(`{"alg":"HS256","typ":"JWT","kid":"1"}`, claims, "shared")
	moduletest.Call(t, Module(), "sign", value.JSON(claims), "shared", option("headers", value.JSON(`{"kid":"1"}`))).IsText(token)
	moduletest.Call(t, Module(), "verify", token, "shared").Is(claims)
	moduletest.Call(t, Module(), "verify", token, "other").Fails("signature is invalid")
}

func TestTheKeyDecidesTheAlgorithm(t *testing.T) {
	for algorithm, key := range map[string]crypto.Signer{
		"RS256": must(rsa.GenerateKey(rand.Reader, 2048)), "ES256": must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)),
		"ES512": must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader)), "EdDSA": ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)),
	} {
		private, public := asPEM(key)
		token := moduletest.Call(t, Module(), "sign", value.JSON(`{"a":1}`), private).Text()
		if !strings.HasPrefix(token, encode(`{"alg":"`+algorithm+`","typ":"JWT"}`)) {
			t.Errorf("%s: got %s", algorithm, token)
		}
		moduletest.Call(t, Module(), "verify", token, public).Is(`{"a":1}`)
		moduletest.Call(t, Module(), "verify", strings.Replace(token, encode(`{"a":1}`), encode(`{"a":2}`), 1), public).Fails("signature is invalid")
		moduletest.Call(t, Module(), "verify", signedByHand(`{"alg":"HS256"}`, `{}`, public), public).Fails("HS256 is invalid")
		moduletest.Call(t, Module(), "verify", encode(`{"alg":"none"}`)+"."+encode(`{}`)+".", public).Fails("none is invalid")
		moduletest.Call(t, Module(), "sign", value.JSON(`{}`), public).Fails("needs the private one")
		moduletest.Call(t, Module(), "sign", value.JSON(`{}`), private, option("algorithm", "HS256")).Fails("this key suits " + algorithm)
	}
}

func TestClaimsAreChecked(t *testing.T) {
	now := time.Now().Unix()
	verify := func(claims string, options ...any) moduletest.Outcome {
		return moduletest.Call(t, Module(), "verify", append([]any{signedByHand(`{"alg":"HS256"}`, claims, "shared"), "shared"}, options...)...)
	}
	verify(fmt.Sprintf(`{"exp":%d}`, now-3600)).Fails("expired")
	verify(fmt.Sprintf(`{"nbf":%d}`, now+3600)).Fails("not valid yet")
	verify(`{"aud":["a","b"],"iss":"me"}`, option("audience", "b"), option("issuer", "me")).Is(`{"aud":["a","b"],"iss":"me"}`)
	verify(`{"aud":"a"}`, option("audience", "b")).Fails("audience")
	verify(`{}`, option("audience", "b")).Fails("aud")
	verify(`{"iss":"you"}`, option("issuer", "me")).Fails("issuer")
}
