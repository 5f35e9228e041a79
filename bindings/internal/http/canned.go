package http

import (
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"os"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// useCannedReplies sends every request to the test runner, if that started this server.
func (n *network) useCannedReplies() {
	address := os.Getenv(backend.TestProxyVariable)
	if address == "" {
		return
	}
	n.canned = true
	n.proxyFor = func(*url.URL) (*url.URL, error) { return url.Parse(address) }
	// Go reads SSL_CERT_FILE by itself only on some systems.
	roots := x509.NewCertPool()
	certificate, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE")) // without it the handshake fails, and says so
	roots.AppendCertsFromPEM(certificate)
	n.proxied.TLSClientConfig = &tls.Config{RootCAs: roots}
}
