//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// nginxMain stands for the distribution's nginx.conf, with every file in one folder.
const nginxMain = `daemon off;
pid nginx.pid;
error_log stderr;
events { worker_connections 4096; }
worker_rlimit_nofile 4096;
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    include mcp.conf;
}
`

// httpManual returns the first fenced block of docs/http.md that holds marker.
func httpManual(t *testing.T, marker string) string {
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "http.md"))
	for i, part := range strings.Split(string(page), "```") {
		if _, block, _ := strings.Cut(part, "\n"); i%2 == 1 && strings.Contains(block, marker) {
			return block
		}
	}
	t.Fatalf("docs/http.md has no block with %q (error: %v)", marker, err)
	return ""
}

// startNginx runs the manual's config. Only its three addresses are changed.
func startNginx(t *testing.T, program string, first, second testkit.Endpoint) testkit.Endpoint {
	// This lends its certificate, a client that trusts it, and a free port.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	address, certificate := lender.Listener.Addr().String(), lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	config := httpManual(t, "upstream")
	for old, local := range map[string]string{"listen 443": "listen " + address, "10.0.0.1:8080": addressOf(first), "10.0.0.2:8080": addressOf(second)} {
		if !strings.Contains(config, old) {
			t.Fatalf("the manual's config has no %q to keep on loopback", old)
		}
		config = strings.Replace(config, old, local, 1)
	}
	dir := t.TempDir()
	for name, data := range map[string][]byte{
		"nginx.conf": []byte(nginxMain),
		"mcp.conf":   []byte(config),
		"mcp.crt":    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		"mcp.key":    pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	nginx := testkit.Start(t, exec.Command(program, "-p", dir, "-c", filepath.Join(dir, "nginx.conf"), "-e", "stderr"))
	t.Cleanup(func() {
		_ = nginx.Cmd.Process.Signal(syscall.SIGTERM) // a kill would leave its worker behind
		_ = nginx.Cmd.Wait()
		if t.Failed() {
			t.Logf("nginx said:\n%.3000s", nginx.Stderr())
		}
	})
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			break
		} else if time.Since(start) > testkit.Patience {
			t.Fatalf("nginx never listened: %v\n%s", err, nginx.Stderr())
		}
	}
	front := testkit.NewEndpoint(t, "https://"+address+"/mcp")
	front.Client.Transport.(*http.Transport).TLSClientConfig = lender.Client().Transport.(*http.Transport).TLSClientConfig
	return front.With("Host", "mcp.example.com")
}
