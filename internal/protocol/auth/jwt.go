package auth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/json"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A checkedToken needs no second look until it expires, or the keys change.
type checkedToken struct {
	caller  *backend.Caller
	expires time.Time
}

// claims are those of RFC 9068, and the other names that providers use for them.
type claims struct {
	jwt.Claims
	ClientID string `json:"client_id"`
	Party    string `json:"azp"`
	// Like an audience, each is a string or a list of them.
	Scope jwt.Audience `json:"scope"`
	Scp   jwt.Audience `json:"scp"`
}

func (p *Provider) holderOf(ctx context.Context, token string, sum digest) (*backend.Caller, *Denial) {
	ring := p.keyring()
	p.mu.Lock()
	known, ok := ring.checked[sum]
	p.mu.Unlock()
	if ok && time.Now().Before(known.expires) {
		return known.caller, nil
	}
	// Only public keys sign: "none" proves nothing, and an HMAC could be made with a public key.
	signed, err := jose.ParseSignedCompact(token, []jose.SignatureAlgorithm{
		jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
	})
	if _, ok := errors.AsType[*jose.ErrUnexpectedSignatureAlgorithm](err); ok {
		return nil, badToken("the token is not signed with a public key (RS, PS, ES or EdDSA)")
	} else if err != nil {
		return nil, badToken("the token is not a signed JWT: have the provider issue one for the audience %s", p.Resource)
	}
	payload, keyIsKnown := ring.verify(signed)
	if payload == nil { // some providers give a new key the old one's id
		if renewed, err := p.renewed(ctx); err == nil {
			ring = renewed
			payload, _ = ring.verify(signed)
		} else if !keyIsKnown {
			return nil, &Denial{Status: http.StatusServiceUnavailable, Message: "the token cannot be checked until the provider sends its keys: try again"}
		}
	}
	if payload == nil {
		return nil, badToken("the token is not signed by %s", ring.Issuer)
	}
	known, denial := p.readClaims(ring.Issuer, payload)
	if denial == nil {
		p.remember(ring, sum, known)
	}
	return known.caller, denial
}

// verify returns the payload if one of the keys signed it.
func (r *keyring) verify(signed *jose.JSONWebSignature) (payload []byte, keyIsKnown bool) {
	header := signed.Signatures[0].Protected
	for _, key := range r.keys {
		if header.KeyID != "" && key.KeyID != "" && key.KeyID != header.KeyID || key.Algorithm != "" && key.Algorithm != header.Algorithm {
			continue
		}
		if payload, err := signed.Verify(key.Key); err == nil {
			return payload, true
		}
		keyIsKnown = keyIsKnown || key.KeyID != "" && key.KeyID == header.KeyID
	}
	return nil, keyIsKnown
}

func (p *Provider) readClaims(issuer string, payload []byte) (checkedToken, *Denial) {
	var c claims
	var denial *Denial
	err := json.Unmarshal(payload, &c) // unlike the standard one, it tells "sub" from "Sub"
	id, now := cmp.Or(c.Subject, c.ClientID, c.Party), time.Now()
	switch {
	case err != nil:
		denial = badToken("the token's claims cannot be read: %v", err)
	case c.Issuer != issuer:
		denial = badToken("the token's issuer is %.200q, not %q", c.Issuer, issuer)
	case !slices.ContainsFunc(c.Audience, p.isAudience):
		denial = badToken("the token is for the audience %.200q, not %q", strings.Join(c.Audience, " "), p.Resource)
	case c.Expiry == nil:
		denial = badToken(`the token has no "exp", so it would last for ever`)
	case !now.Before(c.Expiry.Time()):
		denial = badToken("the token expired at %s: get a new one", c.Expiry.Time().UTC().Format(time.RFC3339))
	case c.NotBefore.Time().After(now.Add(limits.ProviderClockSkew)):
		denial = badToken("the token is not valid before %s", c.NotBefore.Time().UTC().Format(time.RFC3339))
	case !isName(id):
		denial = badToken(`the token names nobody: it needs "sub" or "client_id"`)
	default:
		scopes := strings.Fields(strings.Join(slices.Concat(c.Scope, c.Scp), " "))
		return checkedToken{&backend.Caller{ID: id, Scopes: scopes, Claims: payload, Issuer: issuer}, c.Expiry.Time()}, nil
	}
	return checkedToken{}, denial
}

// isAudience lets a final slash differ, since clients add one to a bare origin.
func (p *Provider) isAudience(name string) bool {
	return slices.ContainsFunc(p.audiences, func(ours string) bool {
		return ours != "" && strings.TrimSuffix(ours, "/") == strings.TrimSuffix(name, "/")
	})
}

func (p *Provider) remember(ring *keyring, sum digest, token checkedToken) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for other := range ring.checked { // in no order
		if len(ring.checked) < limits.CheckedTokens {
			break
		}
		delete(ring.checked, other)
	}
	ring.checked[sum] = token
}
