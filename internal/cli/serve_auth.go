package cli

import (
	"crypto/tls"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/protocol/auth"
)

// authFlags say how callers, and the server itself, prove who they are.
type authFlags struct {
	issuer, tokens, header string
	audiences              []string
	noToken                bool
	cert, key              string
}

func (f *authFlags) addTo(flags *pflag.FlagSet) {
	flags.BoolVar(&f.noToken, "http-no-token", false, "serve beyond loopback without "+auth.SharedVariable)
	flags.StringVar(&f.issuer, "auth-issuer", "", "take the tokens of the OAuth provider at this `URL`")
	flags.StringArrayVar(&f.audiences, "auth-audience", nil, "this server's public `URL`, for which the provider issues tokens")
	flags.StringVar(&f.tokens, "auth-tokens", "", "take the tokens in this `file`, whose lines are: name token [scope…]")
	flags.StringVar(&f.header, "auth-header", "", "take the caller from the header of this `name`, which a proxy sets")
	flags.StringVar(&f.cert, "tls-cert", "", "serve HTTPS with the certificate in this `file`")
	flags.StringVar(&f.key, "tls-key", "", "the `file` with that certificate's key")
}

func (f *authFlags) check(shared, address string, loopback bool) error {
	byToken := f.issuer != "" || f.tokens != ""
	switch {
	case (f.issuer == "") != (f.audiences == nil):
		return usagef("--auth-issuer and --auth-audience go together: the provider's URL, and the URL that clients connect to")
	case (f.cert == "") != (f.key == ""):
		return usagef("--tls-cert and --tls-key go together")
	case f.header != "" && byToken:
		return usagef("--auth-header leaves signing in to a proxy, so it goes with neither --auth-issuer nor --auth-tokens: drop one")
	case f.header != "" && (!httpguts.ValidHeaderFieldName(f.header) || auth.HoldsCredentials(f.header)):
		return usagef("--auth-header %q: want the name of the header that holds the caller's name, such as X-Forwarded-User", f.header)
	case f.noToken && (byToken || f.header != ""):
		return usagef("--http-no-token lets anybody in, and an --auth flag does not: drop one of them")
	case f.noToken && shared != "":
		return usagef("--http-no-token is given, and %s is set: drop one of them", auth.SharedVariable)
	case loopback || shared != "" || byToken || f.noToken:
		return nil
	case f.header != "":
		return usagef("with --http %s any machine could send %s: set %s to a long random secret for the proxy to send, or listen on loopback", address, f.header, auth.SharedVariable)
	}
	return usagef("--http %s lets other machines run your scripts: set %s to a long random secret for clients to send, give --auth-tokens or --auth-issuer, or add --http-no-token", address, auth.SharedVariable)
}

func (f *authFlags) guard(address string, loopback bool, warn auth.Warn) (g auth.Guard, err error) {
	// A secret from a file often ends in a newline, which no header can.
	g.Shared, g.Header = strings.TrimSpace(os.Getenv(auth.SharedVariable)), f.header
	if err := f.check(g.Shared, address, loopback); err != nil {
		return g, err
	}
	if f.tokens != "" {
		if g.Tokens, err = auth.OpenTokens(f.tokens, warn); err != nil {
			return g, fmt.Errorf("--auth-tokens: %w", err)
		}
	}
	if f.issuer != "" {
		if g.Provider, err = auth.NewProvider(f.issuer, f.audiences, warn); err != nil {
			return g, err
		}
	}
	if g.Shared != "" && (g.Tokens != nil || g.Provider != nil) {
		warn("%s is set too: whoever sends it is the caller %[1]q, with no scopes", auth.SharedVariable)
	}
	return g, nil
}

// tls returns nil for plain HTTP.
func (f *authFlags) tls(warn auth.Warn) (*tls.Config, error) {
	if f.cert == "" {
		return nil, nil
	}
	return auth.ServerTLS(f.cert, f.key, warn)
}
