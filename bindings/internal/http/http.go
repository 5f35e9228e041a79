// Package http holds the module http.
package http

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module http.
func Module() *builtin.Module {
	responseType, urlType := responseType(), urlType()
	authType := &builtin.Type{Name: "http.Auth", Doc: "Credentials for `auth=`."}
	clientType := &builtin.Type{
		Name: "http.Client",
		Doc:  "One API. Its headers, credentials, cookies and certificate go only to the origin of its `base_url`. Calls may share it.",
	}
	m := &builtin.Module{
		Name: "http",
		Doc: "HTTP requests, to hosts with a `net` grant. A status such as 404 is a response, not an error: check `.ok`. " +
			"Connections are reused, gzip, Brotli and zstd are undone, and `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` apply. " +
			"Redirects are followed within the grants, and one to another host does not carry your headers. " +
			"An error shows only the URL's host, since the rest may hold a secret.",
		Types: []*builtin.Type{responseType, clientType, authType, urlType},
	}
	answer := func(r *response, err error) (value.Value, error) { return responseType.New(r), err }
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodHead} {
		addSender(m, clientType, strings.ToLower(method), "Sends a "+method+" request.",
			func(cl *Client, c *builtin.Call, args requestArgs) (value.Value, error) {
				return answer(cl.send(c, method, args))
			})
	}
	addSender(m, clientType, "request", "Sends a request with any method.",
		func(cl *Client, c *builtin.Call, args methodArgs) (value.Value, error) {
			method := strings.ToUpper(args.Method)
			if !httpguts.ValidHeaderFieldName(method) || method == http.MethodConnect { // both are tokens
				return nil, fmt.Errorf("method: want one such as GET or PROPFIND, got %.20q", args.Method)
			}
			return answer(cl.send(c, method, args.requestArgs))
		})
	clientType.Methods = append(clientType.Methods, builtin.Method("pages", "list[http.Response]",
		"Gets a page and all that follow it. A page that is not ok is an error, so the list is never short in silence.",
		func(cl *Client, c *builtin.Call, args pagesArgs) (value.Value, error) {
			pages, err := cl.pages(c, args)
			list := make(value.List, len(pages))
			for i, page := range pages {
				list[i] = responseType.New(page)
			}
			return list, err
		}))
	m.Funcs = append(m.Funcs, builtin.Define("client", clientType.Name,
		"Returns a client for one API, whose methods take paths. Its host still needs a `net` grant.",
		func(c *builtin.Call, args clientArgs) (value.Value, error) {
			cl, err := args.client(c)
			return clientType.New(cl), err
		}))
	m.Funcs = append(append(m.Funcs, authFuncs(authType)...),
		builtin.Define("parse_url", urlType.Name, "Splits a URL into its parts.",
			func(_ *builtin.Call, args parseArgs) (value.Value, error) { return parse(args, urlType) }),
		builtin.Define("quote", "str",
			"Escapes text, `/` included, so that it stays one element of a URL's path or one value of its query. "+
				"A request whose path has a quoted `.` or `..` is refused.", quote),
		builtin.Define("unquote", "str", "Undoes the escapes of a URL. A `+`, and a `%` that starts no escape, stay as they are.", unquote))
	return m
}

type methodArgs struct {
	Method string `arg:"method" doc:"such as OPTIONS or PROPFIND"`
	requestArgs
}

// addSender declares a function of the module, and the same as a method of clients.
func addSender[A any](m *builtin.Module, clientType *builtin.Type, name, doc string, send func(*Client, *builtin.Call, A) (value.Value, error)) {
	const returns = "http.Response"
	m.Funcs = append(m.Funcs, builtin.Define(name, returns, doc,
		func(c *builtin.Call, args A) (value.Value, error) { return send(plainClient(c.Script), c, args) }))
	clientType.Methods = append(clientType.Methods, builtin.Method(name, returns, doc, send))
}

func (cl *Client) send(c *builtin.Call, method string, args requestArgs) (r *response, err error) {
	req, err := args.request(cl, method)
	if err != nil {
		return nil, err
	}
	passTraceOn(c, req.header)
	ctx, cancel, err := arg.WithTimeout(c, cmp.Or(args.Timeout, cl.timeout))
	if err != nil {
		return nil, err
	}
	defer cancel()
	err = c.Wait(func() error {
		take, err := args.reader(ctx, c)
		if err == nil {
			r, err = cl.fetch(ctx, req, take)
		}
		return err
	})
	return r, err
}
