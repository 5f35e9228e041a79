package http

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// credentials are the value of auth=.
type credentials interface {
	// header returns the value of Authorization for a request of cl.
	header(ctx context.Context, cl *Client, retries int) (string, error)
	// refused hears that a header got 401, and reports whether the next may differ.
	refused(header string) bool
}

func credentialsFrom(v value.Value) (credentials, error) {
	if auth, ok := builtin.As[credentials](v); ok {
		return auth, nil
	}
	return nil, fmt.Errorf("auth: %w", builtin.Mismatch("the result of http.bearer, http.basic or http.oauth", v))
}

func authFuncs(authType *builtin.Type) []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("bearer", authType.Name, "A token for `auth=`.",
			func(_ *builtin.Call, args bearerArgs) (value.Value, error) {
				header, err := bearerHeader(args.Token)
				return authType.New(fixedHeader(header)), err
			}),
		builtin.Define("basic", authType.Name, "A user and password for `auth=`.",
			func(_ *builtin.Call, args basicArgs) (value.Value, error) {
				if strings.Contains(args.User, ":") {
					return nil, errors.New("user: it cannot hold a colon, which is what ends it")
				}
				return authType.New(fixedHeader(basicHeader(args.User, args.Password))), nil
			}),
		builtin.Define("oauth", authType.Name,
			"An OAuth 2 token for `auth=`, by client credentials or a refresh token. It is fetched at first use, once however many calls "+
				"need it, and again when it expires or gets a 401. Its tokens are masked like secrets. `token_url` needs a `net` grant.",
			func(c *builtin.Call, args oauthArgs) (value.Value, error) {
				o, err := newOAuth(c.Script, args)
				return authType.New(o), err
			}),
	}
}

type bearerArgs struct {
	Token string `arg:"token" doc:"without the word Bearer; an empty one sends no header"`
}

type basicArgs struct {
	User     string `arg:"user" doc:"the name"`
	Password string `arg:"password" doc:"may be empty"`
}

type fixedHeader string

func (h fixedHeader) header(context.Context, *Client, int) (string, error) { return string(h), nil }
func (fixedHeader) refused(string) bool                                    { return false }

func bearerHeader(token string) (string, error) {
	if token = strings.TrimSpace(token); token == "" {
		return "", nil
	}
	if !httpguts.ValidHeaderFieldValue(token) {
		return "", errors.New("the token holds a line break or a control character")
	}
	return "Bearer " + token, nil
}

func basicHeader(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
