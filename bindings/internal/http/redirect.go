package http

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func isRedirect(resp *http.Response) bool {
	return resp.Header.Get("Location") != "" && slices.Contains([]int{
		http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
	}, resp.StatusCode)
}

// redirected returns the request that a redirect asks for.
func (r request) redirected(status int, location string) (request, error) {
	to, err := r.url.Parse(escapeLoose(location))
	if err != nil {
		return r, errors.New("it redirects to an invalid URL")
	}
	if err := checkTarget(to); err != nil {
		return r, fmt.Errorf("it redirects, but %w", err)
	}
	to.User = nil
	next := r
	next.url, next.header = to, r.header.Clone()
	if !sameSite(r.url, to) {
		// Any header can be a credential, so only those that cannot be are kept.
		next.header, next.auth = http.Header{}, nil
		for _, name := range []string{"User-Agent", "Accept", "Accept-Language", "Content-Type", "Range"} {
			if values, ok := r.header[name]; ok {
				next.header[name] = values
			}
		}
	}
	if status == http.StatusSeeOther && r.method != http.MethodHead || status <= http.StatusFound && r.method == http.MethodPost {
		next.method, next.body = http.MethodGet, ""
		next.header.Del("Content-Type")
	}
	return next, nil
}

// sameSite accepts the same origin, and the usual upgrade to HTTPS.
func sameSite(from, to *url.URL) bool {
	same := from.Scheme == to.Scheme && portOf(from) == portOf(to)
	upgrade := to.Scheme == "https" && portOf(from) == 80 && portOf(to) == 443
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (same || upgrade)
}
