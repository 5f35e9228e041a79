package auth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Provider is an OAuth authorization server, whose tokens are JWTs.
type Provider struct {
	// Resource is this server's public address, for which tokens are issued.
	Resource *url.URL

	address   *url.URL
	audiences []string
	warn      Warn
	fetches   *rate.Limiter
	maxAge    time.Duration

	mu       sync.Mutex
	known    *keyring
	failure  error         // of the last fetch
	fetching chan struct{} // closed when the fetch under way ends; nil if there is none
	begins   time.Time     // when that fetch does
}

// A keyring is a provider's keys at one time, and the tokens that they have proved.
type keyring struct {
	metadata
	keys    []jose.JSONWebKey
	odd     []string
	fetched time.Time
	checked map[digest]checkedToken // guarded by the Provider's lock
}

// NewProvider takes one or more audiences, of which the first URL is the Resource.
// A wrong issuer is an error, and one that is down is a warning.
func NewProvider(issuer string, audiences []string, warn Warn) (*Provider, error) {
	const burst = 5
	p := &Provider{
		audiences: audiences, warn: warn, maxAge: limits.ProviderKeysAge,
		fetches: rate.NewLimiter(rate.Every(limits.ProviderPause), burst), known: &keyring{metadata: metadata{Issuer: issuer}},
	}
	var err error
	if p.address, err = url.Parse(issuer); err == nil {
		err = checkSecure(p.address)
	}
	if err != nil {
		return nil, fmt.Errorf("--auth-issuer: %w", err)
	}
	for _, audience := range slices.Backward(audiences) {
		if u, err := url.Parse(audience); err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.Fragment == "" {
			p.Resource = u
		}
	}
	if p.Resource == nil {
		return nil, errors.New("--auth-audience: want the URL that clients connect to, such as https://mcp.example.com/mcp\n" +
			"if tokens name the server in another way, give that in a second --auth-audience")
	}
	ring, err := p.fetch(p.known)
	if _, down := errors.AsType[outage](err); down {
		p.failure = err
		warn("warning: %v\nthe provider's tokens get 503 until it answers", err)
	} else if err != nil {
		return nil, fmt.Errorf("--auth-issuer: %w\ngive the provider's issuer exactly as its tokens have it in \"iss\"", err)
	} else {
		p.known = ring
	}
	return p, nil
}

// Issuer returns the provider's name for itself.
func (p *Provider) Issuer() string { return p.keyring().Issuer }

func (p *Provider) keyring() *keyring {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.known.fetched) > p.maxAge {
		p.startFetch(0) // nobody waits for it: the old keys serve meanwhile
	}
	return p.known
}

// renewed waits for keys that were fetched after it was called. With older ones a
// good token could get 401, which makes its client sign in again.
func (p *Provider) renewed(ctx context.Context) (*keyring, error) {
	for asked := time.Now(); ; {
		p.mu.Lock()
		p.startFetch(limits.ProviderPause)
		done, tooEarly := p.fetching, p.begins.Before(asked)
		p.mu.Unlock()
		if done != nil {
			select {
			case <-done:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		p.mu.Lock()
		ring, err := p.known, p.failure
		p.mu.Unlock()
		if done == nil || !tooEarly || err != nil {
			return ring, err
		}
	}
}

// startFetch needs p.mu. It does nothing if the next turn is further off than patience.
func (p *Provider) startFetch(patience time.Duration) {
	if p.fetching != nil {
		return
	}
	now := time.Now()
	turn := p.fetches.ReserveN(now, 1)
	delay := turn.DelayFrom(now)
	if delay > patience {
		turn.CancelAt(now)
		return
	}
	p.fetching, p.begins = make(chan struct{}), now.Add(delay)
	go func(old *keyring) {
		time.Sleep(delay)
		ring, err := p.fetch(old)
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case err != nil && p.failure == nil:
			p.warn("warning: cannot get the provider's keys, so those from before stay in use: %v", err)
		case err == nil && p.failure != nil:
			p.warn("the provider answers again")
		}
		if p.failure = err; err == nil {
			p.known = ring
		}
		close(p.fetching)
		p.fetching = nil
	}(p.known)
}

func (p *Provider) fetch(old *keyring) (*keyring, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limits.ProviderWait)
	defer cancel()
	discovery := ctx
	if old.KeysURL != "" { // leave time for the keys
		var stop context.CancelFunc
		discovery, stop = context.WithTimeout(ctx, limits.ProviderWait/2)
		defer stop()
	}
	found, err := discover(discovery, p.address)
	if err != nil && old.KeysURL == "" {
		return nil, err
	} else if err != nil {
		found = old.metadata // the keys may be on a host that is still up
	}
	ring := &keyring{metadata: found, fetched: time.Now(), checked: map[digest]checkedToken{}}
	if ring.keys, ring.odd, err = fetchKeys(ctx, found.KeysURL); err != nil {
		return nil, err
	}
	if ring.odd != nil && !slices.Equal(ring.odd, old.odd) {
		p.warn("warning: some keys of %s are left out: %s", found.KeysURL, strings.Join(ring.odd, "; "))
	}
	return ring, nil
}
