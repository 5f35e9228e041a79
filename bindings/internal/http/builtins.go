package http

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// These are for the builtins of other modules that send requests through a Client.

// Header returns the value of a header that the client sends to its own origin, or "".
func (cl *Client) Header(name string) string { return cl.header.Get(name) }

// Owns reports whether a URL gets the client's credentials.
func (cl *Client) Owns(u *url.URL) bool { return cl.owns(u) }

// WithTimeout returns a context for one exchange, which ends at the client's timeout.
func (cl *Client) WithTimeout(c *builtin.Call) (context.Context, context.CancelFunc, error) {
	return arg.WithTimeout(c, cl.timeout)
}

// CheckGrant returns the refusal that every request under the base would meet.
func (cl *Client) CheckGrant() error {
	return cl.script.Grants.CheckHost(cl.base.Hostname(), portOf(cl.base))
}

// Text decodes a response's body by its charset.
func Text(resp *http.Response, body string) string {
	return decode(body, resp.Header.Get("Content-Type"))
}

// NextLink returns the target of the link to a response's next page, or "".
func NextLink(header http.Header) string { return nextLink(strings.Join(header.Values("Link"), ",")) }
