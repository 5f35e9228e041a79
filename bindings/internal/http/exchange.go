package http

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// A reader takes the body of the last response of an exchange.
type reader func(resp *http.Response) error

// fetch sends r and reads the answer. If take is set, it gets the body of an ok response.
func (cl *Client) fetch(ctx context.Context, r request, take reader) (*response, error) {
	answer := &response{}
	resp, err := cl.follow(ctx, r, func(resp *http.Response) (err error) {
		if take != nil && isOK(resp.StatusCode) {
			return take(resp)
		}
		answer.body, err = ReadBody(resp)
		return err
	})
	if err != nil {
		return nil, err
	}
	answer.status, answer.header, answer.url = resp.StatusCode, resp.Header, resp.Request.URL
	return answer, nil
}

// follow sends r and follows redirects. http.Client would too, but it forwards
// custom headers to other hosts and quotes whole URLs in its errors. Without
// read, the body is left open.
func (cl *Client) follow(ctx context.Context, r request, read reader) (*http.Response, error) {
	start := r.url
	for redirects := 0; ; redirects++ {
		resp, err := cl.persist(ctx, r, read)
		if err != nil {
			return nil, describe(ctx, err, r.url, start)
		}
		if !r.follows(resp) {
			return resp, nil
		}
		discard(resp)
		if redirects == limits.HTTPRedirects {
			return nil, fmt.Errorf("%s: more than %d redirects", origin(start), limits.HTTPRedirects)
		}
		if r, err = r.redirected(resp.StatusCode, resp.Header.Get("Location")); err != nil {
			return nil, fmt.Errorf("%s: %w", origin(resp.Request.URL), err)
		}
	}
}

func (r request) follows(resp *http.Response) bool { return !r.noRedirects && isRedirect(resp) }

// A finalError is reported as it is, and never leads to a retry.
type finalError struct{ error }

func describe(ctx context.Context, err error, at, start *url.URL) error {
	if final, ok := err.(finalError); ok {
		return final.error
	}
	if refusal, ok := errors.AsType[*grant.Refusal](err); ok {
		if at == start {
			return refusal
		}
		return fmt.Errorf("%s redirects, and %w", origin(start), refusal)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection closed before the response was complete")
	}
	return fmt.Errorf("%s: %w", origin(at), err)
}

// persist sends r to its own URL, as often as its retries allow.
func (cl *Client) persist(ctx context.Context, r request, read reader) (*http.Response, error) {
	for tries := 0; ; tries++ {
		var connected atomic.Bool
		attempt := ctx
		if r.retries > 0 {
			attempt = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
		}
		resp, err := cl.authorized(attempt, r)
		if err == nil {
			if wait, ok := r.waitAfter(ctx, resp, tries); ok {
				discard(resp)
				if err := sleep(ctx, wait); err != nil {
					return nil, err
				}
				continue
			}
			if read == nil || r.follows(resp) {
				return resp, nil
			}
			err = read(resp)
			_ = resp.Body.Close()
		}
		if err == nil || tries == r.retries || !isLostConnection(err) || connected.Load() && !r.onlyReads() {
			return resp, err
		}
		if err := sleep(ctx, backOff(tries)); err != nil {
			return nil, err
		}
	}
}

// authorized sends r with its credentials, and once more if they were refused
// and can be renewed.
func (cl *Client) authorized(ctx context.Context, r request) (*http.Response, error) {
	if r.auth == nil {
		return cl.exchange(ctx, r, "")
	}
	for first := true; ; first = false {
		authorization, err := r.auth.header(ctx, cl, r.retries)
		if err != nil {
			return nil, err
		}
		resp, err := cl.exchange(ctx, r, authorization)
		if err != nil || resp.StatusCode != http.StatusUnauthorized || !first || !r.auth.refused(authorization) {
			return resp, err
		}
		discard(resp)
	}
}

func (cl *Client) exchange(ctx context.Context, r request, authorization string) (*http.Response, error) {
	// The URL is set afterwards, to keep it out of a parsing error.
	req, err := http.NewRequestWithContext(ctx, r.method, "", strings.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.URL, req.Header = r.url, r.header.Clone()
	continueTrace(ctx, req.Header)
	if authorization != "" {
		req.Header.Set("Authorization", authorization)
	}
	through, jar := cl.others, http.CookieJar(nil)
	if cl.owns(r.url) {
		through, jar = cl.own, cl.jar
	}
	if jar != nil {
		for _, cookie := range jar.Cookies(r.url) {
			req.AddCookie(cookie)
		}
	}
	resp, err := through.roundTrip(req)
	if err != nil {
		return nil, err
	}
	if jar != nil {
		jar.SetCookies(r.url, resp.Cookies())
	}
	// After a switch of protocols the body is the bare connection, which ignores ctx.
	if resp.StatusCode == http.StatusSwitchingProtocols {
		_ = resp.Body.Close()
		resp.Body = http.NoBody
	}
	decompress(resp)
	return resp, nil
}
