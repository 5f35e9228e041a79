// Package jwt holds the module jwt.
package jwt

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module jwt.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "jwt",
		Doc: "JSON Web Tokens, signed with HS256, RS256, PS256, ES256, their 384 and 512 forms, or EdDSA. " +
			"A key is PEM text, or for HS any other text or bytes.",
		Funcs: []*builtin.Func{
			builtin.Define("sign", "str", "Returns a token that holds exactly these claims.", sign),
			builtin.Define("verify", "dict",
				"Returns a token's claims. It is an error if the signature is wrong, `exp` has passed or `nbf` has not come.", verify),
		},
	}
}

type signArgs struct {
	Claims    value.Dict   `arg:"claims" doc:"such as iss, aud and exp, which is in seconds since 1970"`
	Key       builtin.Data `arg:"key" doc:"a private key, or a shared secret"`
	Algorithm string       `arg:"algorithm,optional" doc:"by default the usual one for the key: HS256, RS256, ES256 and so on"`
	Headers   value.Dict   `arg:"headers,optional" doc:"more header fields, such as kid"`
}

func sign(_ *builtin.Call, args signArgs) (value.Value, error) {
	k, err := parseKey(string(args.Key))
	if err != nil {
		return nil, err
	}
	if k.private == nil {
		return nil, errors.New("key: it is a public key, and signing needs the private one")
	}
	algorithms, err := k.choose(args.Algorithm)
	if err != nil {
		return nil, err
	}
	header := value.Dict{value.F("alg", value.String(algorithms[0])), value.F("typ", value.String("JWT"))}
	for _, field := range args.Headers {
		if field.Key == "alg" {
			return nil, errors.New("headers: give alg as algorithm")
		}
		header.Set(field.Key, field.Value)
	}
	var parts []string
	for _, part := range []value.Field{value.F("headers", header), value.F("claims", args.Claims)} {
		text, err := value.Format{MaxBytes: limits.KeyBytes}.Append(nil, part.Value)
		if err != nil {
			return nil, value.AtKey(err, part.Key)
		}
		parts = append(parts, base64.RawURLEncoding.EncodeToString(text))
	}
	signed := strings.Join(parts, ".")
	signature, err := jwt.GetSigningMethod(algorithms[0]).Sign(signed, k.private)
	return value.String(signed + "." + base64.RawURLEncoding.EncodeToString(signature)), err
}

type verifyArgs struct {
	Token     string       `arg:"token" doc:"the token"`
	Key       builtin.Data `arg:"key" doc:"a public key, a certificate, or a shared secret"`
	Algorithm string       `arg:"algorithm,optional" doc:"the only one to accept; by default any that suits the key"`
	Audience  *string      `arg:"audience,optional" doc:"must be in aud"`
	Issuer    *string      `arg:"issuer,optional" doc:"must be iss"`
}

func verify(_ *builtin.Call, args verifyArgs) (value.Value, error) {
	k, err := parseKey(string(args.Key))
	if err != nil {
		return nil, err
	}
	algorithms, err := k.choose(args.Algorithm)
	if err != nil {
		return nil, err
	}
	if len(args.Token) > limits.KeyBytes {
		return nil, fmt.Errorf("the token is larger than the limit of %d MiB", limits.KeyBytes>>20)
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(algorithms), jwt.WithLeeway(limits.JWTLeeway)}
	if args.Audience != nil {
		options = append(options, jwt.WithAudience(*args.Audience))
	}
	if args.Issuer != nil {
		if *args.Issuer == "" { // the library would skip the check
			return nil, errors.New("issuer: it is empty")
		}
		options = append(options, jwt.WithIssuer(*args.Issuer))
	}
	token := strings.TrimSpace(args.Token)
	if _, err := jwt.Parse(token, func(*jwt.Token) (any, error) { return k.public, nil }, options...); err != nil {
		return nil, err
	}
	// The library's own claims have lost their order and their large integers.
	claims, err := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	if err != nil {
		return nil, err
	}
	return builtin.AsDict(value.JSON(claims))
}
