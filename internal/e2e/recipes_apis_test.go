package e2e

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// apiRecipe saves a recipe with a server of the test's own in place of each of hosts.
func apiRecipe(t *testing.T, name string, server *httptest.Server, hosts ...string) string {
	t.Cleanup(server.Close)
	var swaps []string
	for _, host := range hosts {
		swaps = append(swaps, "https://"+host, server.URL, host, server.Listener.Addr().String())
	}
	return recipe(t, name, swaps...)
}

func writeBeside(t *testing.T, script, name, text string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(script), name)
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func serveWithSettings(t *testing.T, script, settings string, args ...string) *testkit.Session {
	return testkit.Serve(t, append([]string{script, "--env-file", writeBeside(t, script, "settings.env", settings)}, args...)...)
}

func wantAnswer(t *testing.T, result testkit.Result, want string) {
	t.Helper()
	if result.IsError || result.Text != want {
		t.Fatalf("got %s\nwant the text %s", result.JSON, want)
	}
}

func TestRecipeClientCredentials(t *testing.T) {
	t.Parallel()
	var issued, valid, requests atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != "my-client" || secret != "open-sesame" || r.FormValue("scope") != "orders.read" {
			http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			return
		}
		time.Sleep(100 * time.Millisecond) // so that calls pile up behind it
		valid.Store(issued.Add(1))
		_, _ = fmt.Fprintf(w, `{"access_token":"access-%d","expires_in":3600}`, valid.Load())
	})
	mux.HandleFunc("GET /v1/orders", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		switch {
		case r.Header.Get("Authorization") != fmt.Sprint("Bearer access-", valid.Load()):
			w.WriteHeader(http.StatusUnauthorized)
		case page == 1 && requests.Add(1) <= 3:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case r.FormValue("status") == "echo":
			http.Error(w, "bad header "+r.Header.Get("Authorization"), http.StatusBadRequest)
		default:
			if page < 2 {
				w.Header().Set("Link", fmt.Sprintf(`</v1/orders?page=%d>; rel="next"`, page+1))
			}
			_, _ = fmt.Fprintf(w, "[%d,%d]", 2*page, 2*page+1)
		}
	})
	s := serveWithSettings(t, apiRecipe(t, "orders.star", httptest.NewServer(mux), "login.example.com", "api.example.com"), "CLIENT_SECRET=open-sesame")
	for round := int64(1); round <= 2; round++ {
		var calls []int
		for range 20 {
			calls = append(calls, s.BeginCall("orders", ""))
		}
		for _, id := range calls {
			wantAnswer(t, s.Result(id), "[0,1,2,3,4,5]")
		}
		if issued.Load() != round {
			t.Fatalf("%d rounds of twenty calls fetched %d tokens", round, issued.Load())
		}
		valid.Store(0) // the token expires
	}
	testkit.Contains(t, s.Call("orders", `{"status":"echo"}`).Text, "400", "bad header Bearer [ACCESS_TOKEN]")
}

func TestRecipeRotatingRefreshToken(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	uses := 0
	mux := http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.FormValue("refresh_token") != fmt.Sprint("refresh-", uses) || r.FormValue("client_id") != "my-client" {
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		uses++
		_, _ = fmt.Fprintf(w, `{"access_token":"access-%d","refresh_token":"refresh-%[1]d","expires_in":3600}`, uses)
	})
	mux.HandleFunc("GET /v1/events", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer access-"))
	})
	script := apiRecipe(t, "calendar.star", httptest.NewServer(mux), "login.example.com", "api.example.com")
	for _, want := range []string{"1", "2", "3"} {
		s := serveWithSettings(t, script, "REFRESH_TOKEN=refresh-0")
		wantAnswer(t, s.Call("events", ""), want)
		wantAnswer(t, s.Call("events", ""), want)
		s.Close()
	}
	testkit.Contains(t, serveWithSettings(t, script, "REFRESH_TOKEN=refresh-1").Call("events", "").Text, "invalid_grant", "get a new one")
}

func newRSAKey(t *testing.T) (*rsa.PrivateKey, string) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	testkit.Must(t, err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	testkit.Must(t, err)
	return key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func TestRecipeServiceAccount(t *testing.T) {
	t.Parallel()
	key, keyText := newRSAKey(t)
	mux := http.NewServeMux()
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		parts := append(strings.Split(r.FormValue("assertion"), "."), "", "")
		body, _ := base64.RawURLEncoding.DecodeString(parts[1])
		signature, _ := base64.RawURLEncoding.DecodeString(parts[2])
		digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
		var claims struct {
			Aud string
			Exp int64
		}
		if rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature) != nil || json.Unmarshal(body, &claims) != nil ||
			claims.Aud != "http://"+r.Host+"/token" || claims.Exp < time.Now().Unix() || !strings.HasSuffix(r.FormValue("grant_type"), "jwt-bearer") {
			http.Error(w, "bad assertion", http.StatusBadRequest)
			return
		}
		_, _ = fmt.Fprint(w, `{"access_token":"robot"}`)
	})
	mux.HandleFunc("GET /v1/buckets", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "[%q]", r.Header.Get("Authorization"))
	})
	script := apiRecipe(t, "buckets.star", httptest.NewServer(mux), "login.example.com", "api.example.com")
	// People paste a key with its line breaks, or with the \n of the account's JSON file.
	for _, pasted := range []string{`"` + keyText + `"`, strings.ReplaceAll(keyText, "\n", `\n`)} {
		wantAnswer(t, serveWithSettings(t, script, "ACCOUNT_KEY="+pasted).Call("buckets", ""), `["Bearer robot"]`)
	}
}

func TestRecipeClientCertificate(t *testing.T) {
	t.Parallel()
	key, keyText := newRSAKey(t)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "ledger client"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	testkit.Must(t, err)
	certificate, err := x509.ParseCertificate(der)
	testkit.Must(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "[%q,%q]", r.TLS.PeerCertificates[0].Subject.CommonName, r.RequestURI)
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AddCert(certificate)
	server.StartTLS()
	script := apiRecipe(t, "ledger.star", server, "api.example.com")
	writeBeside(t, script, "certs/ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	writeBeside(t, script, "certs/client.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	writeBeside(t, script, "certs/client.key", keyText)
	wantAnswer(t, serveWithSettings(t, script, "CERTS=certs").Call("balance", `{"account":"a/1"}`), `["ledger client","/v1/accounts/a%2F1"]`)
}

func TestRecipeLoginUploadAndDownload(t *testing.T) {
	t.Parallel()
	const downloadBytes, upload = 500_000_000, "\x00\xff\r\nframes"
	inside := http.NewServeMux()
	inside.HandleFunc("GET /home", func(http.ResponseWriter, *http.Request) {})
	inside.HandleFunc("POST /jobs", func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		if data, _ := io.ReadAll(file); string(data) != upload || header.Filename != "clip.avi" || r.FormValue("to") != "mp4" {
			t.Errorf("uploaded %q as %q, to %q", data, header.Filename, r.FormValue("to"))
		}
		w.Header().Set("Content-Encoding", "br")
		packed := brotli.NewWriter(w)
		_, _ = io.WriteString(packed, `{"download":"/jobs/1"}`)
		_ = packed.Close()
	})
	inside.HandleFunc("GET /jobs/1", func(w http.ResponseWriter, _ *http.Request) {
		for block, sent := make([]byte, 1_000_000), 0; sent < downloadBytes; sent += len(block) {
			_, _ = w.Write(block)
		}
	})
	portal := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" && r.PostFormValue("password") == "p&ss word" {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
			http.Redirect(w, r, "/home", http.StatusFound)
		} else if _, err := r.Cookie("session"); err != nil {
			w.WriteHeader(http.StatusForbidden)
		} else {
			inside.ServeHTTP(w, r)
		}
	}
	script := apiRecipe(t, "portal.star", httptest.NewServer(http.HandlerFunc(portal)), "portal.example.com")
	clip := writeBeside(t, script, "files/clip.avi", upload)
	testkit.Contains(t, serveWithSettings(t, script, "PORTAL_PASSWORD=wrong").Call("convert", `{"name":"clip.avi"}`).Text, "refused the password")
	// The download is twice the memory that the worker may have.
	s := serveWithSettings(t, script, "PORTAL_PASSWORD=p&ss word", "--max-memory", "256MiB", "--timeout", "5m")
	wantAnswer(t, s.Call("convert", `{"name":"clip.avi"}`), "saved clip.avi.mp4")
	if info, err := os.Stat(clip + ".mp4"); err != nil || info.Size() != downloadBytes {
		t.Errorf("saved %v, %v", info, err)
	}
}

func TestRecipeEndlessStream(t *testing.T) {
	t.Parallel()
	var hungUp atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Content-Encoding", "zstd")
		packed, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		for n := range 10 {
			_, _ = fmt.Fprintf(packed, ": still here\r\n\r\ndata: %d\r\n\r\n", n)
			_ = packed.Flush()
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
		hungUp.Store(true)
	}))
	wantAnswer(t, testkit.Serve(t, apiRecipe(t, "changes.star", server, "api.example.com")).Call("changes", ""), "[0,1,2,3,4,5,6,7,8,9]")
	testkit.Eventually(t, "the stream to be closed", hungUp.Load)
}
