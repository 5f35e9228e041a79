package http

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Client is the value of http.client. It is safe for concurrent use.
type Client struct {
	script  *builtin.Script
	base    *url.URL // nil for the module's own functions
	retries int
	timeout *float64

	// These go only to the origin of base.
	header http.Header
	auth   credentials
	jar    http.CookieJar
	own    *network

	others *network
}

type clientArgs struct {
	BaseURL string      `arg:"base_url" doc:"what each path is added to"`
	Headers value.Dict  `arg:"headers,optional" type:"dict[str, str]" doc:"headers for every request"`
	Auth    value.Value `arg:"auth,optional" type:"http.Auth" doc:"from http.bearer, http.basic or http.oauth"`
	Retries int         `arg:"retries" default:"0" doc:"the default for each request"`
	Cookies bool        `arg:"cookies" default:"false" doc:"keep the cookies that its origin sets, in memory"`
	CA      string      `arg:"ca,optional" doc:"authorities to trust besides the system's: PEM text, or its file"`
	Cert    string      `arg:"cert,optional" doc:"a client certificate: PEM text, or its file"`
	Key     string      `arg:"key,optional" doc:"the certificate's private key, unless cert holds it too"`
	Timeout *float64    `arg:"timeout,optional" doc:"the default for each request"`
}

func plainClient(script *builtin.Script) *Client {
	n, _ := networkOf(script, identity{}) // only certificates can be wrong
	return &Client{script: script, own: n, others: n}
}

// NewClient is http.client(baseURL, auth=auth). auth may be nil.
func NewClient(script *builtin.Script, baseURL string, auth value.Value) (cl *Client, err error) {
	cl = plainClient(script)
	if cl.base, err = parseURL(baseURL); err != nil {
		return nil, err
	}
	cl.header = http.Header{}
	moveUserToHeader(cl.base, cl.header)
	if auth != nil {
		cl.auth, err = credentialsFrom(auth)
	}
	return cl, err
}

func (args clientArgs) client(c *builtin.Call) (*Client, error) {
	cl, err := NewClient(c.Script, args.BaseURL, args.Auth)
	if err != nil && registry.Of(c.Script).Lacking != nil { // no call will run, but mcp.openapi needs a client to list its tools
		return NewClient(c.Script, "https://unset.invalid", nil)
	}
	if err != nil {
		return nil, err
	}
	if err := errors.Join(setHeaders(cl.header, args.Headers), checkRetries(args.Retries)); err != nil {
		return nil, err
	}
	if cl.auth != nil {
		cl.header.Del("Authorization")
	}
	if cl.retries, cl.timeout = args.Retries, args.Timeout; cl.timeout != nil && !(*cl.timeout > 0) {
		return nil, fmt.Errorf("timeout: want more than 0 seconds, got %v", *cl.timeout)
	}
	if args.Cookies {
		cl.jar, _ = cookiejar.New(nil) // it never fails
	}
	id, err := args.identity(c)
	if err != nil {
		return nil, err
	}
	if cl.own, err = networkOf(c.Script, id); err != nil {
		return nil, err
	}
	cl.others, err = networkOf(c.Script, identity{ca: id.ca})
	return cl, err
}

// ClientFrom converts an argument that is the value of http.client.
func ClientFrom(v value.Value) (*Client, error) {
	if cl, ok := builtin.As[*Client](v); ok {
		return cl, nil
	}
	return nil, builtin.Mismatch("the result of http.client", v)
}

// BaseURL returns what each path is added to.
func (cl *Client) BaseURL() string { return cl.base.String() }

// Do sends req as the client's own methods would, though with no timeout but
// that of req's context. Its URL is absolute, or a path under the base. The
// response's body is not read yet, and must be closed.
//
// Do blocks, so it runs inside Call.Wait or outside any call. c may be nil.
func (cl *Client) Do(c *builtin.Call, req *http.Request) (*http.Response, error) {
	r, err := cl.newRequest(req.Method, req.URL.String())
	if err != nil {
		return nil, err
	}
	if req.Body != nil {
		body, err := io.ReadAll(req.Body)
		if err = errors.Join(err, req.Body.Close()); err != nil {
			return nil, err
		}
		r.body = string(body)
	}
	maps.Copy(r.header, req.Header)
	passTraceOn(c, r.header)
	return cl.follow(req.Context(), r, nil)
}

func (cl *Client) owns(u *url.URL) bool { return cl.base != nil && sameSite(cl.base, u) }

func (cl *Client) newRequest(method, target string) (r request, err error) {
	r = request{method: method, header: http.Header{"User-Agent": {"mcpscript"}}, retries: cl.retries}
	if r.url, err = cl.resolve(target); err != nil {
		return r, err
	}
	if cl.owns(r.url) {
		maps.Copy(r.header, cl.header)
		r.auth = cl.auth
	}
	moveUserToHeader(r.url, r.header)
	return r, nil
}

func moveUserToHeader(u *url.URL, header http.Header) {
	if u.User != nil {
		password, _ := u.User.Password()
		header.Set("Authorization", basicHeader(u.User.Username(), password))
		u.User = nil
	}
}

// resolve adds a path to the base. Unlike a browser it keeps the base's own
// path, so that "/users" under ".../v1" is ".../v1/users".
func (cl *Client) resolve(target string) (*url.URL, error) {
	target = strings.TrimSpace(target)
	if scheme, _, ok := strings.Cut(strings.ToLower(target), "://"); cl.base == nil || ok && (scheme == "http" || scheme == "https") {
		return parseURL(target)
	}
	path, rest := target, ""
	if i := strings.IndexAny(target, "?#"); i >= 0 {
		path, rest = target[:i], target[i:]
	}
	if slices.ContainsFunc(strings.Split(path, "/"), isDots) || climbsOnceUnescaped(path) {
		return nil, errors.New(`an element of the path is "." or "..", which could leave the client's base_url` +
			"\ncheck the text that was put into the path")
	}
	start := cl.base.EscapedPath()
	if path != "" {
		start = strings.TrimSuffix(start, "/") + "/"
	}
	u, err := parseURL(origin(cl.base) + start + strings.TrimPrefix(path, "/") + rest)
	if err != nil {
		return nil, err
	}
	u.RawQuery = joinQueries(cl.base.RawQuery, u.RawQuery)
	return u, nil
}
