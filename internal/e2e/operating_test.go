package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestTheLogAndTheMetricsTellOfEachCall(t *testing.T) {
	tm := serveTeam(t, "team.star", "--log", "json", "--metrics", ":0")
	tm.nobody.Call("who", `{}`).Expect(http.StatusUnauthorized)
	tm.ada.Call("who", `{}`).Expect(http.StatusOK)
	tm.ada.Call("who", `{"private":1}`).Expect(http.StatusOK)
	tm.ada.Call("fetch", `{"url":"private"}`).Expect(http.StatusOK)
	tm.ada.Call("private", `{}`).Expect(http.StatusOK)
	tm.grace.Call("wipe", `{}`).Expect(http.StatusForbidden)
	tm.ada.Open().Post(rpc("resources/read", `"uri":"staff://private"`)).Expect(http.StatusOK)
	session := tm.grace.Open()
	asking := session.Post(rpc("tools/call", `"name":"confirm"`))
	asking.Event("elicitation/create")

	metrics := testkit.NewEndpoint(t, regexp.MustCompile(`metrics are at (\S+)`).FindStringSubmatch(tm.Stderr())[1])
	page := metrics.Do(http.MethodGet, "").Expect(http.StatusOK,
		`mcpscript_calls_total{tool="who"} 2`, `mcpscript_errors_total{tool="who"} 1`, `mcpscript_calls_total{tool=""} 1`,
		`mcpscript_call_duration_seconds_bucket{tool="who",le="300"} 2`, `mcpscript_call_duration_seconds_count{tool="fetch"} 1`,
		"mcpscript_calls_in_flight 1\n", "mcpscript_worker_restarts_total 0\n",
		`mcpscript_refused_requests_total{status="401"} 1`, `mcpscript_refused_requests_total{status="403"} 1`)
	if !regexp.MustCompile(`"server"\} \d{7,}\n.*"workers"\} \d{6,}\n`).MatchString(page) {
		t.Errorf("no memory in %s", page)
	}
	session.Post(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`).Expect(http.StatusAccepted)
	tm.AwaitStderr(`"outcome":"cancelled"`)
	metrics.Do(http.MethodGet, "").Expect(http.StatusOK, "mcpscript_calls_in_flight 0\n")

	var got []string
	for _, line := range regexp.MustCompile(`(?m)^\{.*`).FindAllString(tm.Stderr(), -1) {
		var call struct {
			Time                            time.Time
			Caller, Tool, Resource, Outcome string
			Duration                        *float64 `json:"duration_ms"`
		}
		if err := json.Unmarshal([]byte(line), &call); err != nil || call.Time.IsZero() || call.Duration == nil || strings.Contains(line, "private") {
			t.Errorf("%s: %v", line, err)
		}
		got = append(got, call.Caller+" "+call.Tool+call.Resource+" "+call.Outcome)
	}
	want := []string{"ada who ok", "ada who invalid", "ada fetch error", "ada  not_found", "grace wipe forbidden", "ada staff://{name} ok", "grace confirm cancelled"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// newCertificate returns a certificate for loopback and its key, and a client that trusts only it.
func newCertificate(t *testing.T) (cert, key []byte, client *http.Client) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"mcp.example.com"}, IPAddresses: []net.IP{{127, 0, 0, 1}}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	testkit.Must(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	testkit.Must(t, err)
	cert, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	return cert, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), &http.Client{Transport: transport, Timeout: testkit.Patience}
}

func TestARenewedCertificateIsServed(t *testing.T) {
	cert, key, trustsFirst := newCertificate(t)
	certFile, keyFile := testkit.WriteFile(t, "cert.pem", string(cert)), testkit.WriteFile(t, "key.pem", string(key))
	tm := serveTeam(t, "team.star", "--tls-cert", certFile, "--tls-key", keyFile)
	ada := tm.ada
	ada.Client = trustsFirst
	ada.Call("who", `{}`, "Host", "mcp.example.com").Expect(http.StatusOK, `"id":"ada"`)

	cert, key, trustsSecond := newCertificate(t)
	testkit.Must(t, os.WriteFile(certFile, cert, 0o600))
	testkit.Eventually(t, "a warning of the half-renewed pair", func() bool {
		ada.Call("who", `{}`).Expect(http.StatusOK)
		return strings.Contains(tm.Stderr(), "the certificate from before stays in use")
	})
	testkit.Must(t, os.WriteFile(keyFile, key, 0o600))
	ada.Client = trustsSecond
	testkit.Eventually(t, "the new certificate", func() bool {
		_, err := ada.Try(t.Context(), http.MethodOptions, nil)
		return err == nil
	})
}

func TestTheManualsUnitAndDockerfileServe(t *testing.T) {
	manual := testkit.ReadFile(t, filepath.Join(testkit.Root(), "docs", "team.md"))
	find := func(pattern string) string { return regexp.MustCompile(pattern).FindStringSubmatch(manual)[1] }
	var docker []string
	testkit.Must(t, json.Unmarshal([]byte(find(`CMD (.*)`)), &docker))
	cert, key, client := newCertificate(t)
	files := map[string]string{
		"notes.star": find("(?s)(# notes.star.*?)```"), "team.txt": find("(?s)(# name .*?)```"), "cert.pem": string(cert), "key.pem": string(key),
	}
	for _, argv := range [][]string{docker, strings.Fields(find(`ExecStart=(.*)`))} {
		for i, word := range argv {
			if text, ok := files[filepath.Base(word)]; ok {
				argv[i] = testkit.WriteFile(t, filepath.Base(word), text)
			} else if strings.HasPrefix(word, "0.0.0.0:") {
				argv[i] = ":0"
			}
		}
		_, server := testkit.ServeHTTP(t, nil, argv[2:]...)
		server.Client = client
		server.Call("remember", `{"text":"hi"}`, "Authorization", fmt.Sprint("Bearer ", find(`grace +(\w+)`))).Expect(http.StatusOK, "kept for grace")
	}
}
