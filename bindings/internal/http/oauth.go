package http

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type oauthArgs struct {
	TokenURL     string      `arg:"token_url" doc:"the provider's token endpoint"`
	ClientID     string      `arg:"client_id" doc:"this client's name at the provider"`
	ClientSecret string      `arg:"client_secret,optional" doc:"this client's password"`
	RefreshToken string      `arg:"refresh_token,optional" doc:"acts for the user who granted it; without it, the client acts for itself"`
	Scopes       []string    `arg:"scopes,optional" doc:"the scopes to ask for"`
	Store        value.Value `arg:"store,optional" type:"store.Store" doc:"keeps the latest refresh token, for a provider that replaces it at each use"`
	Form         value.Dict  `arg:"form,optional" doc:"more fields for the token request, such as audience"`
}

// An oauth fetches, keeps and renews one access token.
type oauth struct {
	script   *builtin.Script
	endpoint *url.URL
	id       string
	secret   string
	fields   value.Dict // of every token request
	kept     *keptToken // nil without store=

	// Only the one renewal that is running touches these.
	refreshToken string
	secretInBody bool

	mu      sync.Mutex
	current accessToken
	running *renewal
}

type accessToken struct {
	header  string
	renewAt time.Time // zero if the provider did not say
}

type renewal struct {
	done  chan struct{}
	token accessToken
	err   error
}

// oauths has a script's *oauth for each set of arguments, so that one made in
// every call shares its token too.
type oauths struct{ sync.Map }

func newOAuth(script *builtin.Script, args oauthArgs) (*oauth, error) {
	endpoint, err := parseURL(args.TokenURL)
	if err != nil {
		return nil, fmt.Errorf("token_url: %w", err)
	}
	o := &oauth{
		script: script, endpoint: endpoint, id: args.ClientID, fields: args.Form,
		secret: strings.TrimSpace(args.ClientSecret), refreshToken: strings.TrimSpace(args.RefreshToken),
	}
	if len(args.Scopes) > 0 {
		o.fields.Set("scope", value.String(strings.Join(args.Scopes, " ")))
	}
	form, err := encodeFields(o.fields)
	if err != nil {
		return nil, value.AtKey(err, "form")
	}
	key := struct {
		texts [5]string
		store any
	}{texts: [...]string{args.TokenURL, o.id, o.secret, o.refreshToken, form}}
	if args.Store != nil {
		if o.kept, err = newKeptToken(args.Store, args.TokenURL, o.id, o.refreshToken); err != nil {
			return nil, fmt.Errorf("store: %w", err)
		}
		key.store = o.kept.store.Receiver
	}
	first, known := builtin.StateOf[oauths](script).LoadOrStore(key, o)
	if !known && script.Secrets.Mask(o.secret) == o.secret {
		script.Secrets.AddRenewed("CLIENT_SECRET", o.secret)
	}
	return first.(*oauth), nil
}

func (o *oauth) header(ctx context.Context, cl *Client, retries int) (string, error) {
	o.mu.Lock()
	if token := o.current; token.header != "" && (token.renewAt.IsZero() || time.Now().Before(token.renewAt)) {
		o.mu.Unlock()
		return token.header, nil
	}
	if o.running == nil {
		o.running = &renewal{done: make(chan struct{})}
		go o.renew(o.running, cl, retries)
	}
	r := o.running
	o.mu.Unlock()
	select {
	case <-r.done:
		return r.token.header, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (o *oauth) refused(header string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.current.header == header {
		o.current = accessToken{}
	}
	return true
}

// renew outlives the call that asked for it. Others may be waiting, and a
// refresh token that the provider has replaced must not be lost.
func (o *oauth) renew(r *renewal, cl *Client, retries int) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), limits.OAuthWait, fmt.Errorf("no answer within %v", limits.OAuthWait))
	defer cancel()
	// The provider is shown the client's certificate, and none of its headers.
	provider := &Client{script: o.script, base: o.endpoint, retries: retries, own: cl.own, others: cl.others}
	use := func(refreshToken string) (string, error) {
		var err error
		r.token, o.refreshToken, err = o.ask(ctx, provider, refreshToken)
		return o.refreshToken, err
	}
	var err error
	if o.kept == nil || o.refreshToken == "" {
		_, err = use(o.refreshToken)
	} else {
		err = o.kept.replace(ctx, o.script, o.refreshToken, use)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = context.Cause(ctx)
	}
	if err != nil {
		r.err = finalError{fmt.Errorf("cannot get an OAuth token: %w", err)}
	}
	o.mu.Lock()
	o.current, o.running = r.token, nil
	o.mu.Unlock()
	close(r.done)
}
