package http

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A tokenReply is the provider's answer, as in RFC 6749, section 5.
type tokenReply struct {
	AccessToken  string      `json:"access_token"`
	RefreshToken string      `json:"refresh_token"`
	ExpiresIn    json.Number `json:"expires_in"` // some send it as a string
	Error        string      `json:"error"`
	Description  string      `json:"error_description"`
}

// ask returns a new access token, and the refresh token to use next time.
func (o *oauth) ask(ctx context.Context, provider *Client, refreshToken string) (accessToken, string, error) {
	asked := time.Now().Round(0) // by the wall clock, which also runs while a laptop sleeps
	o.script.Secrets.AddRenewed("REFRESH_TOKEN", refreshToken)
	reply, answer, err := o.post(ctx, provider, refreshToken, o.secretInBody)
	// Providers differ in where they want the secret, and only trying tells.
	if err == nil && reply.AccessToken == "" && o.secret != "" && answer.status < http.StatusTooManyRequests && reply.Error != "invalid_grant" {
		if other, otherAnswer, err := o.post(ctx, provider, refreshToken, !o.secretInBody); err == nil && (other.AccessToken != "" || other.Error == "invalid_grant") {
			reply, answer, o.secretInBody = other, otherAnswer, !o.secretInBody
		}
	}
	if err == nil && reply.AccessToken == "" {
		err = o.refusal(reply, answer, refreshToken != "")
	}
	if err != nil {
		return accessToken{}, refreshToken, err
	}
	o.script.Secrets.AddRenewed("ACCESS_TOKEN", reply.AccessToken)
	if refreshToken != "" && reply.RefreshToken != "" && reply.RefreshToken != refreshToken {
		refreshToken = reply.RefreshToken
		o.script.Secrets.AddRenewed("REFRESH_TOKEN", refreshToken)
		if o.kept == nil {
			_, _ = fmt.Fprintf(o.script.Stderr, "%s: http.oauth: %s has replaced the refresh token, and a restart will lose the new one; keep it with store=\n",
				o.script.Path, origin(o.endpoint))
		}
	}
	var token accessToken
	if seconds, _ := reply.ExpiresIn.Float64(); seconds > 0 {
		life := arg.Duration(seconds)
		token.renewAt = asked.Add(life - min(life/2, limits.OAuthMargin))
	}
	token.header, err = bearerHeader(reply.AccessToken)
	return token, refreshToken, err
}

func (o *oauth) post(ctx context.Context, provider *Client, refreshToken string, secretInBody bool) (reply tokenReply, _ *response, _ error) {
	form := value.Dict{value.F("grant_type", value.String("client_credentials"))}
	if refreshToken != "" {
		form = value.Dict{value.F("grant_type", value.String("refresh_token")), value.F("refresh_token", value.String(refreshToken))}
	}
	headers := value.Dict{value.F("Accept", value.String("application/json"))}
	switch {
	case o.secret == "":
		form.Set("client_id", value.String(o.id))
	case secretInBody:
		form = append(form, value.F("client_id", value.String(o.id)), value.F("client_secret", value.String(o.secret)))
	default:
		headers.Set("Authorization", value.String(basicHeader(url.QueryEscape(o.id), url.QueryEscape(o.secret))))
	}
	for _, field := range o.fields {
		form.Set(field.Key, field.Value)
	}
	// A redirect could carry the secret in the body to another host.
	r, err := requestArgs{Form: form, Headers: headers, Redirects: new(false)}.request(provider, http.MethodPost)
	if err != nil {
		return reply, nil, err
	}
	answer, err := provider.fetch(ctx, r, nil)
	if err == nil {
		_ = json.Unmarshal([]byte(answer.text()), &reply) // what cannot be read has no token
	}
	return reply, answer, err
}

func (o *oauth) refusal(reply tokenReply, answer *response, refreshing bool) error {
	said := strings.Join(slices.DeleteFunc([]string{reply.Error, reply.Description}, func(text string) bool { return text == "" }), ": ")
	wayOut := "check token_url, client_id, client_secret and scopes"
	if refreshing && reply.Error == "invalid_grant" {
		wayOut = "the refresh token has expired or been used: get a new one, and give store= if the provider replaces it at each use"
	}
	return fmt.Errorf("%s answered %d, %.500q\n%s", origin(o.endpoint), answer.status, cmp.Or(said, "with no access_token"), wayOut)
}
