package http

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// An identity is whom a client trusts and who it says that it is, as PEM text.
type identity struct{ ca, cert, key string }

func (args clientArgs) identity(c *builtin.Call) (id identity, err error) {
	if args.Key != "" && args.Cert == "" {
		return id, errors.New("key needs cert, the certificate that it belongs to")
	}
	read := func(option, given string) string {
		text, problem := readPEM(c, given)
		if problem != nil && err == nil {
			err = fmt.Errorf("%s: %w", option, problem)
		}
		return text
	}
	id = identity{read("ca", args.CA), read("cert", args.Cert), read("key", args.Key)}
	return id, err
}

// readPEM takes the text itself, or the path of a file that holds it.
func readPEM(c *builtin.Call, given string) (string, error) {
	if text, ok := arg.PEM(given); ok || given == "" {
		return text, nil
	}
	if strings.Contains(given, "\n") { // a damaged key, which an error must not quote as a path
		return "", errNotPEM
	}
	var data []byte
	err := c.Wait(func() error {
		file, err := c.Script.Grants.OpenFile(given, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		if data, err = io.ReadAll(io.LimitReader(file, limits.KeyBytes+1)); len(data) > limits.KeyBytes {
			return fmt.Errorf("%s is larger than the limit of %d MiB", given, limits.KeyBytes>>20)
		}
		return err
	})
	text, ok := arg.PEM(string(data))
	if err == nil && !ok {
		err = fmt.Errorf("%s: %w", given, errNotPEM)
	}
	return text, err
}

var errNotPEM = errors.New("want PEM text, which has a line -----BEGIN …-----\nopenssl converts .der, .p12 and .pfx files")

func (id identity) config() (*tls.Config, error) {
	if id == (identity{}) {
		return nil, nil
	}
	config := &tls.Config{}
	if id.ca != "" {
		if config.RootCAs, _ = x509.SystemCertPool(); config.RootCAs == nil {
			config.RootCAs = x509.NewCertPool()
		}
		if !config.RootCAs.AppendCertsFromPEM([]byte(id.ca)) {
			return nil, errors.New("ca: it holds no certificate")
		}
	}
	if id.cert != "" {
		key := cmp.Or(id.key, id.cert)
		if err := arg.CheckNotEncrypted(key); err != nil {
			return nil, fmt.Errorf("key: %w", err)
		}
		pair, err := tls.X509KeyPair([]byte(id.cert), []byte(key))
		if err != nil {
			return nil, fmt.Errorf("cert and key: %s", strings.TrimPrefix(err.Error(), "tls: "))
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
