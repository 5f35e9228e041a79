package auth

import (
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

type claimSet = map[string]any

func warnTo(log *testkit.LockedBuffer) Warn {
	return func(format string, args ...any) { _, _ = fmt.Fprintf(log, format+"\n", args...) }
}

// verdict is "id [scopes]", or the status and the message.
func verdict(g *Guard, token string, header ...string) string {
	r := httptest.NewRequest(http.MethodPost, "/mcp", nil)
	r.Header.Set("Authorization", "Bearer "+token)
	for ; len(header) > 0; header = header[2:] {
		r.Header.Add(header[0], header[1])
	}
	caller, denial := g.Identify(r)
	if denial != nil {
		return fmt.Sprint(denial.Status, " ", denial.Message)
	}
	return fmt.Sprint(caller.ID, " ", caller.Scopes)
}

func guardFor(t *testing.T, p *testkit.Provider) (*Guard, *testkit.LockedBuffer) {
	log := &testkit.LockedBuffer{}
	provider, err := NewProvider(p.URL, []string{"api://notes", testkit.Audience}, warnTo(log))
	testkit.Must(t, err)
	return &Guard{Provider: provider}, log
}

func TestOnlyAGoodTokenNamesACaller(t *testing.T) {
	p := testkit.NewProvider(t)
	g, _ := guardFor(t, p)
	key := p.Key()
	public, err := x509.MarshalPKIXPublicKey(key.Public().Key)
	testkit.Must(t, err)
	good, admin := strings.Split(p.Token(nil), "."), strings.Split(p.Token(claimSet{"scope": "admin"}), ".")
	stranger := testkit.NewProvider(t).Key()
	stranger.KeyID = key.KeyID
	for name, c := range map[string][2]string{
		"good":                 {p.Token(claimSet{"scope": "read write"}), "ada [read write]"},
		"scopes as a list":     {p.Token(claimSet{"scp": []string{"read", "write"}}), "ada [read write]"},
		"a machine":            {p.Token(claimSet{"sub": nil, "client_id": "robot"}), "robot []"},
		"several audiences":    {p.Token(claimSet{"aud": []string{"other", testkit.Audience + "/"}}), "ada []"},
		"the second audience":  {p.Token(claimSet{"aud": "api://notes"}), "ada []"},
		"a claim in capitals":  {p.Token(claimSet{"SCOPE": "admin", "ſub": "root"}), "ada []"},
		"a clock just ahead":   {p.Token(claimSet{"nbf": time.Now().Unix() + 30}), "ada []"},
		"expired":              {p.Token(claimSet{"exp": time.Now().Unix() - 1}), "401 the token expired"},
		"for ever":             {p.Token(claimSet{"exp": nil}), `401 the token has no "exp"`},
		"early":                {p.Token(claimSet{"nbf": time.Now().Unix() + 3600}), "401 the token is not valid before"},
		"another audience":     {p.Token(claimSet{"aud": testkit.Audience + "2"}), "401 the token is for the audience"},
		"no audience":          {p.Token(claimSet{"aud": nil}), "401 the token is for the audience"},
		"another issuer":       {p.Token(claimSet{"iss": p.URL + "2"}), "401 the token's issuer"},
		"nobody":               {p.Token(claimSet{"sub": nil}), "401 the token names nobody"},
		"another key":          {p.Sign(jose.SigningKey{Algorithm: jose.ES256, Key: stranger}, nil), "401 the token is not signed by"},
		"altered":              {good[0] + "." + admin[1] + "." + good[2], "401 the token is not signed by"},
		"alg none":             {base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + good[1] + ".", "401 the token is not signed with a public key"},
		"a public key as HMAC": {p.Sign(jose.SigningKey{Algorithm: jose.HS256, Key: public}, nil), "401 the token is not signed with a public key"},
		"opaque":               {"2YotnFZFEjr1zCsicMWpAA", "401 the token is not a signed JWT"},
		"none":                 {"", "401 sign in"},
	} {
		if got := verdict(g, c[0]); !strings.HasPrefix(got, c[1]) || c[0] != "" && strings.Contains(got, c[0]) {
			t.Errorf("%s: got %s, want %s", name, got, c[1])
		}
	}
}

func TestARememberedTokenStillExpires(t *testing.T) {
	p := testkit.NewProvider(t)
	g, _ := guardFor(t, p)
	token := p.Token(claimSet{"exp": time.Now().Unix() - 1})
	known, _ := g.Provider.readClaims(p.URL, fmt.Appendf(nil, `{"iss":%q,"aud":"api://notes","sub":"ada","exp":%d}`, p.URL, time.Now().Unix()+3600))
	g.Provider.remember(g.Provider.known, digestOf(token), known)
	testkit.Contains(t, verdict(g, token), "ada []")
	known.expires = time.Now()
	g.Provider.remember(g.Provider.known, digestOf(token), known)
	testkit.Contains(t, verdict(g, token), "expired")
}

func TestKeysRotate(t *testing.T) {
	p := testkit.NewProvider(t, `{"kty":"AKP","kid":"new"}`, `{"kty":"oct","k":"c2VjcmV0"}`, `7`)
	g, log := guardFor(t, p)
	testkit.Contains(t, log.String(), "key 1:", "key 2 is not a public key", "key 3:")
	old := p.Token(nil)
	testkit.Contains(t, verdict(g, old), "ada []")
	p.Rotate()
	testkit.Contains(t, verdict(g, p.Token(nil)), "ada []")
	testkit.Contains(t, verdict(g, old), "401 the token is not signed by")

	withdrawn := p.Token(nil)
	testkit.Contains(t, verdict(g, withdrawn), "ada []")
	p.Rotate()
	g.Provider.maxAge = 0
	testkit.Eventually(t, "a withdrawn key to be dropped", func() bool { return strings.HasPrefix(verdict(g, withdrawn), "401") })
}

func TestUnknownKeysDoNotFloodTheProvider(t *testing.T) {
	p, stranger := testkit.NewProvider(t), testkit.NewProvider(t)
	g, _ := guardFor(t, p)
	g.Provider.fetches.SetLimit(0)
	for range 50 {
		testkit.Contains(t, verdict(g, stranger.Token(nil)), "401")
	}
	if p.Fetches() != 6 {
		t.Errorf("the keys were fetched %d times", p.Fetches())
	}
}

func TestAProviderThatIsDownLocksOutOnlyWhatCannotBeChecked(t *testing.T) {
	p := testkit.NewProvider(t)
	p.SetDown(true)
	g, log := guardFor(t, p)
	g.Provider.fetches.SetLimit(rate.Inf)
	testkit.Contains(t, log.String(), "502", "get 503 until it answers")
	testkit.Contains(t, verdict(g, p.Token(nil)), "503")
	p.SetDown(false)
	testkit.Eventually(t, "the keys", func() bool { return verdict(g, p.Token(nil)) == "ada []" })

	p.SetDown(true)
	g.Provider.maxAge = 0
	testkit.Eventually(t, "a warning", func() bool {
		testkit.Contains(t, verdict(g, p.Token(nil)), "ada []")
		return strings.Contains(log.String(), "those from before stay in use")
	})
	p.Rotate()
	testkit.Contains(t, verdict(g, p.Token(nil)), "503")
}

func TestAWrongProviderIsAnError(t *testing.T) {
	p := testkit.NewProvider(t)
	for issuer, want := range map[string]string{
		p.URL + "s":                "404",
		"http://login.example.com": "must start with https://",
		"login.example.com":        "must start with https://",
	} {
		_, err := NewProvider(issuer, []string{testkit.Audience}, t.Logf)
		testkit.Contains(t, fmt.Sprint(err), "--auth-issuer", want)
	}
	_, err := NewProvider(p.URL, []string{"notes"}, t.Logf)
	testkit.Contains(t, fmt.Sprint(err), "the URL that clients connect to")
	withSlash, err := NewProvider(p.URL+"/", []string{testkit.Audience}, t.Logf)
	testkit.Must(t, err)
	testkit.Contains(t, verdict(&Guard{Provider: withSlash}, p.Token(nil)), "ada []")
}

func TestANewKeyIsTakenAfterAFloodAndUnderAnOldID(t *testing.T) {
	p := testkit.NewProvider(t)
	g, _ := guardFor(t, p)
	p.RotateInPlace()
	testkit.Contains(t, verdict(g, p.Token(nil)), "ada []")
	p.Rotate()
	token := p.Token(nil)
	g.Provider.fetches = rate.NewLimiter(rate.Every(200*time.Millisecond), 1)
	g.Provider.fetches.Allow()
	testkit.Contains(t, verdict(g, token), "ada []")
}

func TestAProviderThatHangsUpIsDownAndOneThatLoopsIsWrong(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "starting") {
			panic(http.ErrAbortHandler)
		}
		http.Redirect(w, r, "/loop", http.StatusFound)
	}))
	defer server.Close()
	log := &testkit.LockedBuffer{}
	_, err := NewProvider(server.URL+"/starting", []string{testkit.Audience}, warnTo(log))
	testkit.Must(t, err)
	testkit.Contains(t, log.String(), "get 503 until it answers")
	_, err = NewProvider(server.URL, []string{testkit.Audience}, t.Logf)
	testkit.Contains(t, fmt.Sprint(err), "10 redirects")
}
