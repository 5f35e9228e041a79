package jwt

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A key decides the algorithm, never the token: else a public key could be
// taken for a shared secret, and anyone could sign.
type key struct {
	public     crypto.PublicKey
	private    crypto.PrivateKey // nil for a public key
	algorithms []string          // the usual one first
}

func parseKey(given string) (key, error) {
	if len(given) == 0 || len(given) > limits.KeyBytes {
		return key{}, fmt.Errorf("key: want 1 byte to %d MiB, got %d bytes", limits.KeyBytes>>20, len(given))
	}
	text, isPEM := arg.PEM(given)
	if !isPEM {
		return key{[]byte(given), []byte(given), []string{"HS256", "HS384", "HS512"}}, nil
	}
	if err := arg.CheckNotEncrypted(text); err != nil {
		return key{}, fmt.Errorf("key: %w", err)
	}
	var found key
	for block, rest := pem.Decode([]byte(text)); block != nil && found.private == nil; block, rest = pem.Decode(rest) {
		if k := keyIn(block.Bytes); k.algorithms != nil && (found.algorithms == nil || k.private != nil) {
			found = k
		}
	}
	if found.algorithms == nil {
		return found, errors.New("key: the PEM text holds no RSA, elliptic-curve or Ed25519 key\ngive the key alone: of a service account's JSON, its private_key")
	}
	return found, nil
}

// keyIn tries each format, since the labels of PEM blocks are often wrong.
func keyIn(der []byte) (k key) {
	if private, err := x509.ParsePKCS8PrivateKey(der); err == nil {
		k.private = private
	} else if private, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		k.private = private
	} else if private, err := x509.ParseECPrivateKey(der); err == nil {
		k.private = private
	} else if public, err := x509.ParsePKIXPublicKey(der); err == nil {
		k.public = public
	} else if public, err := x509.ParsePKCS1PublicKey(der); err == nil {
		k.public = public
	} else if certificate, err := x509.ParseCertificate(der); err == nil {
		k.public = certificate.PublicKey
	}
	if signer, ok := k.private.(crypto.Signer); ok {
		k.public = signer.Public()
	}
	switch public := k.public.(type) {
	case *rsa.PublicKey:
		k.algorithms = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}
	case *ecdsa.PublicKey:
		k.algorithms = map[int][]string{256: {"ES256"}, 384: {"ES384"}, 521: {"ES512"}}[public.Params().BitSize]
	case ed25519.PublicKey:
		k.algorithms = []string{"EdDSA"}
	}
	return k
}

// choose returns the algorithm that was asked for, or else all that suit k.
func (k key) choose(asked string) ([]string, error) {
	if asked == "" {
		return k.algorithms, nil
	}
	if i := slices.IndexFunc(k.algorithms, func(name string) bool { return strings.EqualFold(name, asked) }); i >= 0 {
		return k.algorithms[i : i+1], nil
	}
	return nil, fmt.Errorf("algorithm: this key suits %s, not %.20q\nHS takes a shared secret, and the others PEM text", strings.Join(k.algorithms, ", "), asked)
}
