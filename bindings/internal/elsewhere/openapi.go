package elsewhere

import (
	"errors"
	"fmt"
	nethttp "net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/http"
	"github.com/mcpscript/mcpscript/bindings/internal/yaml"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type openAPIArgs struct {
	Location string      `arg:"path_or_url" doc:"the document, as JSON or YAML; it needs a read or net grant"`
	Client   value.Value `arg:"client,optional" type:"http.Client" doc:"has the API's URL and the credentials; by default the document's first server, with none"`
	choice
}

func openAPIFunc() *builtin.Func {
	return builtin.Define("openapi", "None",
		"Declares a tool for each operation of an OpenAPI 2.0, 3.0 or 3.1 document, named by its `operationId`. "+
			"A filter is a name, `tag:issues` or `GET /repos/*`.", declareAPI).Only(builtin.WhileLoading)
}

func declareAPI(c *builtin.Call, args openAPIArgs) (_ value.Value, err error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	declared := registry.Of(c.Script)
	var client *http.Client
	// A script that lacks a setting only lists its tools, and may have no real client.
	canCall := declared.Lacking == nil
	if args.Client != nil {
		if client, err = http.ClientFrom(args.Client); err != nil && canCall {
			return nil, value.AtKey(err, "client")
		}
	}
	doc, err := openapi.Reader{
		Read: func(location string) (data []byte, err error) {
			err = c.Wait(func() (err error) {
				data, err = readDocument(c, client, location)
				return err
			})
			return data, err
		},
		YAML: func(text string) (value.Value, error) { return yaml.Decode(c, text) },
	}.Open(args.Location)
	if err != nil {
		return nil, err
	}
	if client == nil {
		if client, err = http.NewClient(c.Script, doc.Server(), nil); err != nil && canCall {
			return nil, errors.New("the document does not say where the API is\ngive its URL in the option client, as http.client(\"https://api.example.com\")")
		}
	}
	return nil, declareOperations(c, doc, client, args.choice)
}

func declareOperations(c *builtin.Call, doc *openapi.Document, client *http.Client, wanted choice) error {
	declared, at, chooser := registry.Of(c.Script), c.Thread.Caller(), wanted.chooser()
	supplied := suppliedBy(client)
	// A client that points somewhere else, such as a staging host, takes every operation there.
	followsDocument := client != nil && isAt(client, doc.Server())
	var tools []*registry.Tool
	var skipped, tags []string
	for _, o := range doc.Operations() {
		if err := c.Err(); err != nil {
			return err
		}
		if tags = append(tags, o.Tags...); !chooser.takes(o.Name, func(filter string) bool { return o.Matches(filter, matchPattern) }) {
			continue
		}
		prepared, err := o.Tool(supplied)
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			skipped = append(skipped, fmt.Sprintf("%s is skipped: %s", o, cause))
			continue
		}
		op := &operation{Tool: prepared, label: o.String(), client: client}
		if followsDocument {
			op.server = o.OwnServer()
		}
		tool := &registry.Tool{Handler: op.run, Tool: backend.Tool{
			Name: openapi.Fit(wanted.Prefix + o.Name), Description: o.Description(), InputSchema: prepared.InputSchema,
			Scopes: wanted.Scopes, At: at,
		}}
		setHints(&tool.Tool, o.Method)
		tools = append(tools, tool)
	}
	wayOut := `a filter is a name, "tag:issues" or "GET /repos/*"`
	if slices.Sort(tags); tags != nil {
		wayOut += fmt.Sprintf("; the tags are %.600s", strings.Join(slices.Compact(tags), ", "))
	}
	if err := chooser.unused(wayOut); err != nil {
		return err
	}
	for _, warning := range skipped {
		declared.Warnings = append(declared.Warnings, fmt.Sprintf("%s: %s", at, warning))
	}
	if tools == nil && skipped == nil {
		declared.Warnings = append(declared.Warnings, fmt.Sprintf("%s: mcp.openapi has no operation to serve", at))
	}
	declared.Tools = append(declared.Tools, tools...)
	return nil
}

// setHints leaves POST, PUT and PATCH to the protocol's default, which is that they may destroy.
func setHints(tool *backend.Tool, method string) {
	switch method {
	case nethttp.MethodGet, nethttp.MethodHead, nethttp.MethodOptions:
		tool.ReadOnly = new(true)
	case nethttp.MethodDelete:
		tool.Destructive, tool.Idempotent = new(true), new(true)
	case nethttp.MethodPut:
		tool.Idempotent = new(true)
	}
}

func isAt(client *http.Client, server string) bool {
	base, _, _ := strings.Cut(client.BaseURL(), "?")
	return strings.TrimRight(base, "/") == server
}

// suppliedBy knows the parameters that a client, which may be nil, sends itself.
func suppliedBy(client *http.Client) openapi.Supplied {
	if client == nil {
		return func(string, string) bool { return false }
	}
	_, rawQuery, _ := strings.Cut(client.BaseURL(), "?")
	query, _ := url.ParseQuery(rawQuery)                       // it keeps the pairs that it can read
	cookies, _ := nethttp.ParseCookie(client.Header("Cookie")) // there may be none
	return func(in, name string) bool {
		return in == "header" && client.Header(name) != "" || in == "query" && query.Has(name) ||
			in == "cookie" && slices.ContainsFunc(cookies, func(cookie *nethttp.Cookie) bool { return cookie.Name == name })
	}
}

// readDocument fetches a URL through client, if there is one, since a document may need the API's credentials.
func readDocument(c *builtin.Call, client *http.Client, location string) (data []byte, err error) {
	if !openapi.IsURL(location) {
		return c.Script.ReadDocument(location)
	}
	if client == nil {
		if client, err = http.NewClient(c.Script, location, nil); err != nil {
			return nil, err
		}
	}
	req, err := nethttp.NewRequestWithContext(c, nethttp.MethodGet, location, nil)
	if err != nil {
		return nil, errors.New("the document's URL is malformed") // the error would quote any secret in it
	}
	resp, err := client.Do(c, req)
	if err != nil {
		return nil, err
	}
	return openapi.ReadResponse(location, resp)
}
