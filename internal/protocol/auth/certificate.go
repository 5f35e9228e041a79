package auth

import (
	"crypto/tls"
	"fmt"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// ServerTLS returns a configuration whose certificate is read again when it is renewed.
func ServerTLS(certFile, keyFile string, warn Warn) (*tls.Config, error) {
	paths := []string{certFile, keyFile}
	parse := func(contents [][]byte, err error) (*tls.Certificate, error) {
		if err != nil {
			return nil, err
		}
		pair, err := tls.X509KeyPair([]byte(textfile.Decode(contents[0])), []byte(textfile.Decode(contents[1])))
		if err != nil {
			return nil, fmt.Errorf("%s and %s: %w", certFile, keyFile, err)
		}
		if end := pair.Leaf.NotAfter; time.Now().After(end) {
			warn("warning: the certificate in %s expired on %s, so clients will refuse it", certFile, end.Format(time.DateOnly))
		}
		return &pair, nil
	}
	contents, err := readFiles(paths)
	first, err := parse(contents, err)
	if err != nil {
		return nil, fmt.Errorf("%w\n--tls-cert takes a certificate with its chain, and --tls-key its key with no password, both as PEM", err)
	}
	current := &fresh[*tls.Certificate]{paths: paths, patience: limits.CallerFileSave, contents: contents, value: first}
	current.remake = func(contents [][]byte, err error, old *tls.Certificate) *tls.Certificate {
		renewed, err := parse(contents, err)
		if err != nil { // as between the renewal of one file and of the other
			warn("warning: %v; the certificate from before stays in use", err)
			return old
		}
		warn("read %s again: it lasts until %s", certFile, renewed.Leaf.NotAfter.Format(time.DateOnly))
		return renewed
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return current.get(limits.CallerFileAge), nil },
	}, nil
}
