// Package http holds the module http.
package http

import (
	"net/http"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module http.
func Module() *builtin.Module {
	responseType, urlType := responseType(), urlType()
	m := &builtin.Module{
		Name: "http",
		Doc: "HTTP requests, to hosts with a `net` grant. A status such as 404 is a response, not an error: check `.ok`. " +
			"Connections are reused, gzip is undone, and `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` apply. " +
			"Redirects are followed within the grants, and one to another host does not carry your headers. " +
			"An error shows only the URL's host, since the rest may hold a secret.",
		Types: []*builtin.Type{responseType, urlType},
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		m.Funcs = append(m.Funcs, builtin.Define(strings.ToLower(method), responseType.Name, "Sends a "+method+" request.",
			func(c *builtin.Call, args requestArgs) (value.Value, error) {
				r, err := send(c, method, args)
				if err != nil {
					return nil, err
				}
				return responseType.New(r), nil
			}))
	}
	m.Funcs = append(m.Funcs,
		builtin.Define("parse_url", urlType.Name, "Splits a URL into its parts.",
			func(_ *builtin.Call, args parseArgs) (value.Value, error) { return parse(args, urlType) }),
		builtin.Define("quote", "str",
			"Escapes text, `/` included, so that it stays one element of a URL's path or one value of its query. "+
				"A request whose path has a quoted `.` or `..` is refused.", quote))
	return m
}

func send(c *builtin.Call, method string, args requestArgs) (r *response, err error) {
	req, err := args.request(method)
	if err != nil {
		return nil, err
	}
	ctx, cancel, err := arg.WithTimeout(c, args.Timeout)
	if err != nil {
		return nil, err
	}
	defer cancel()
	err = c.Wait(func() error {
		r, err = clientOf(c.Script).follow(ctx, req)
		return err
	})
	return r, err
}
