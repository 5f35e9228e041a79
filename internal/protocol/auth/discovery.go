package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

// An outage is a failure that may pass by itself, unlike a wrong address.
type outage struct{ error }

// metadata is what a provider says of itself.
type metadata struct {
	Issuer  string `json:"issuer"`
	KeysURL string `json:"jwks_uri"`
}

// discover tries the addresses of RFC 8414 and of OpenID Connect, in the order that MCP gives.
func discover(ctx context.Context, issuer *url.URL) (metadata, error) {
	origin, path := issuer.Scheme+"://"+issuer.Host, strings.TrimSuffix(issuer.EscapedPath(), "/")
	var failures []error
	for _, address := range slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}) {
		var found metadata
		err := fetchJSON(ctx, address, &found)
		switch {
		case err != nil:
		case strings.TrimSuffix(found.Issuer, "/") != origin+path:
			err = fmt.Errorf("%s names the issuer %.200q", address, found.Issuer)
		case found.KeysURL == "":
			err = fmt.Errorf("%s has no jwks_uri, so tokens cannot be checked", address)
		default:
			return found, nil
		}
		if _, unreachable := errors.AsType[*url.Error](err); unreachable {
			return metadata{}, err // the other addresses are on the same host
		}
		failures = append(failures, err)
	}
	return metadata{}, errors.Join(failures...)
}

// fetchKeys passes over each key that cannot check a signature, and says why in odd.
func fetchKeys(ctx context.Context, address string) (keys []jose.JSONWebKey, odd []string, err error) {
	var set struct{ Keys []json.RawMessage }
	if err := fetchJSON(ctx, address, &set); err != nil {
		return nil, nil, err
	}
	for i, raw := range set.Keys {
		var key jose.JSONWebKey
		switch err := key.UnmarshalJSON(withoutCertificates(raw)); {
		case err != nil:
			odd = append(odd, fmt.Sprintf("key %d: %v", i+1, err))
		case !key.IsPublic():
			odd = append(odd, fmt.Sprintf("key %d is not a public key", i+1))
		case key.Use == "" || key.Use == "sig":
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return nil, nil, fmt.Errorf("%s has no public key for signatures", address)
	}
	return keys, odd, nil
}

// withoutCertificates drops the members that providers often get wrong, and that
// are not needed beside the key itself.
func withoutCertificates(key json.RawMessage) json.RawMessage {
	var members map[string]json.RawMessage
	if json.Unmarshal(key, &members) != nil {
		return key
	}
	for _, name := range []string{"x5c", "x5t", "x5t#S256", "x5u"} {
		delete(members, name)
	}
	key, _ = json.Marshal(members) // it was JSON a moment ago
	return key
}

func fetchJSON(ctx context.Context, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if err := checkSecure(request.URL); err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	client := http.Client{CheckRedirect: checkRedirect}
	reply, err := client.Do(request)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		if err = fmt.Errorf("%s answers %s", address, reply.Status); reply.StatusCode >= 500 || reply.StatusCode == http.StatusTooManyRequests {
			return outage{err}
		}
		return err
	}
	body, err := readLimited(reply.Body, address)
	if err != nil {
		return classify(err)
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s is not the JSON that was expected: %w", address, err)
	}
	return nil
}

func checkRedirect(next *http.Request, before []*http.Request) error {
	const most = 10
	if len(before) >= most {
		return fmt.Errorf("stopped after %d redirects", most)
	}
	return checkSecure(next.URL)
}

func (o outage) Unwrap() error { return o.error }

// classify takes a name that does not exist, or a bad certificate, for a mistake.
func classify(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return err
	}
	hungUp := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) // as a container's port does while it starts
	if _, ok := errors.AsType[*net.OpError](err); ok || hungUp || errors.Is(err, context.DeadlineExceeded) {
		return outage{err}
	}
	return err
}

// checkSecure refuses an address whose keys anybody on the way could replace.
func checkSecure(u *url.URL) error {
	address, _ := netip.ParseAddr(u.Hostname())
	if u.Scheme == "https" && u.Host != "" || u.Scheme == "http" && (u.Hostname() == "localhost" || address.IsLoopback()) {
		return nil
	}
	return fmt.Errorf("%q must start with https://, or with http:// on loopback", u.Redacted())
}
