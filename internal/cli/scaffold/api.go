package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// IsDocument reports whether the value of --from is an OpenAPI document, and not a shipped server.
func IsDocument(from string) bool {
	return openapi.IsURL(from) || slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(from)))
}

// An api is what a script for an OpenAPI document is written from.
type api struct {
	syntax
	doc        *openapi.Document
	location   string // as the script names it
	net, read  []string
	tools      []backend.Tool
	example    *example // nil if no operation is easy to call
	settings   []string
	namePrefix string // of the settings
}

// An example is the call that the test makes.
type example struct {
	tool      string
	arguments []pair
}

// FromDocument returns a server named script for an OpenAPI document, its test and editor stubs.
func FromDocument(ctx context.Context, script, location string) (_ []File, err error) {
	a := &api{syntax: syntax{lua: filepath.Ext(script) == scriptname.Lua}}
	a.namePrefix = variableName(filepath.Base(scriptname.Stem(script)))
	a.location = fromScript(script, location)
	a.doc, err = openapi.Reader{
		Read: func(location string) ([]byte, error) {
			data, err := fetch(ctx, location)
			if err == nil && openapi.IsURL(location) {
				a.allowHost(location)
			} else if err == nil {
				a.read = append(a.read, fromScript(script, location))
			}
			return data, err
		},
		YAML: func(text string) (value.Value, error) { return decodeYAML(ctx, text) },
	}.Open(location)
	if err != nil {
		return nil, err
	}
	if a.readOperations(); a.tools == nil {
		return nil, fmt.Errorf("%s has no operation that can be served", openapi.Shown(location))
	}
	needsWeb := a.net != nil
	files := []File{{script, a.script()}, {scriptname.Stem(script) + scriptname.TestSuffix + filepath.Ext(script), a.test(needsWeb)}}
	return append(files, stubs(script)...), nil
}

func fetch(ctx context.Context, location string) ([]byte, error) {
	if !openapi.IsURL(location) {
		file, err := os.Open(location)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return openapi.ReadAll(location, file, 0)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, err
	}
	resp, err := (&http.Client{Timeout: limits.OpenAPIFetchWait}).Do(req)
	if err != nil {
		return nil, err
	}
	return openapi.ReadResponse(location, resp)
}

// decodeYAML calls the builtin, so that the document reads here as it will in the script.
func decodeYAML(ctx context.Context, text string) (value.Value, error) {
	c, err := builtin.Begin(ctx, &builtin.Script{Stderr: io.Discard}, nil, nil)
	if err != nil {
		return nil, err
	}
	defer c.End()
	decoded, err := builtin.FindFunc(bindings.Modules(), "yaml", "decode").Invoke(c, "YAML", nil, builtin.Args{Positional: []value.Value{value.String(text)}})
	if err != nil {
		return nil, err
	}
	return value.Plain(decoded)
}

// fromScript returns a location as it is reached from the script's folder.
func fromScript(script, location string) string {
	if openapi.IsURL(location) {
		return location
	}
	folder, _ := samepath.Abs(filepath.Dir(script)) // Rel fails too, if this does
	path, _ := samepath.Abs(location)
	if relative, err := filepath.Rel(folder, path); err == nil && (filepath.IsLocal(relative) || !filepath.IsAbs(location)) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// allowHost grants a URL's host, and reports false if that is not a plain one.
func (a *api) allowHost(address string) bool {
	u, err := url.Parse(address)
	if err != nil || !openapi.IsURL(address) || u.Hostname() == "" || strings.ContainsAny(u.Host, "*,") {
		return false
	}
	if !slices.Contains(a.net, u.Host) {
		a.net = append(a.net, u.Host)
	}
	return true
}

// readOperations picks as the example the one that is easiest to call, a GET if it can.
func (a *api) readOperations() {
	lowest := 0
	for _, o := range a.doc.Operations() {
		tool, err := o.Tool(func(string, string) bool { return false })
		if err != nil {
			continue
		}
		a.tools = append(a.tools, backend.Tool{Name: o.Name, Description: o.Description(), InputSchema: tool.InputSchema})
		arguments, ok := a.sampleArguments(tool.InputSchema)
		cost := len(arguments)
		if o.Method != http.MethodGet {
			cost += 100
		}
		if ok && o.OwnServer() == "" && (a.example == nil || cost < lowest) {
			a.example, lowest = &example{o.Name, arguments}, cost
		}
	}
}

// sampleArguments reports false if a required argument has rules that are not plain to meet.
func (a *api) sampleArguments(inputSchema []byte) (arguments []pair, ok bool) {
	input, _ := builtin.AsDict(value.JSON(inputSchema)) // we wrote it
	properties, _ := input.Get("properties").(value.Dict)
	required, _ := input.Get("required").(value.List)
	for _, name := range required {
		name := string(name.(value.String))
		property, _ := properties.Get(name).(value.Dict)
		kind, _ := property.Get("type").(value.String)
		sample := map[value.String]string{"string": `"example"`, "integer": "1", "number": "1"}[kind]
		if sample == "" || slices.ContainsFunc(property.Keys(), func(key string) bool { return key != "type" && key != "description" }) {
			return nil, false
		}
		arguments = append(arguments, pair{name, sample})
	}
	return arguments, true
}

func (a *api) script() string {
	var notes []string
	base := a.doc.Server()
	if !a.allowHost(base) {
		notes = append(notes, "The document does not say where the API is. Put its host here and in the grant.")
		if !strings.HasPrefix(base, "/") {
			base = ""
		}
		base = "https://api.example.com" + base
		a.allowHost(base)
	}
	client, more := a.client(base)
	grants := []pair{{"net", a.list(a.net)}}
	if len(a.read) > 3 {
		for i, path := range a.read {
			a.read[i] = filepath.ToSlash(filepath.Dir(path))
		}
		slices.Sort(a.read)
	}
	if a.read != nil {
		grants = append(grants, pair{"read", a.list(slices.Compact(a.read))})
	}
	lines := []string{a.heading(cmp.Or(a.doc.Title(), "Tools for an API")), "", a.call("mcp.allow", nil, grants...)}
	if lint.Tokens(a.tools) > limits.LargeListTokens {
		lines = append(lines, a.call("mcp.server", nil, pair{"search", a.yes()}))
	}
	lines = append(lines, "")
	for _, note := range append(notes, more...) {
		lines = append(lines, a.comment(note))
	}
	lines = append(lines, a.define("api", client), a.call("mcp.openapi", []string{a.text(a.location)}, pair{"client", "api"}), "")
	return strings.Join(lines, "\n")
}

// client returns the call of http.client, with a setting for each credential.
func (a *api) client(base string) (call string, notes []string) {
	address, separator, auth := a.text(base), "?", ""
	var headers []pair
	var cookies []string
	schemes := a.doc.Needed()
	for _, s := range schemes {
		inAuth := s.Kind == "bearer" || s.Kind == "basic" || s.Kind == "oauth"
		switch key := func() string { return a.setting(s, "API_KEY", "API key", true) }; {
		case inAuth && auth != "":
			notes = append(notes, fmt.Sprintf("Some operations take the scheme %s instead. Serve those with a second client.", s.Name))
		case s.Kind == "bearer":
			auth = a.call("http.bearer", []string{a.setting(s, "TOKEN", "token", true)})
		case s.Kind == "basic":
			auth = a.call("http.basic", []string{a.setting(s, "USER", "user", false), a.setting(s, "PASSWORD", "password", true)})
		case s.Kind == "oauth" && a.allowHost(s.TokenURL):
			auth = a.call("http.oauth", []string{a.text(s.TokenURL), a.setting(s, "CLIENT_ID", "client ID", false)},
				pair{"client_secret", a.setting(s, "CLIENT_SECRET", "client secret", true)})
		case s.Kind == "header":
			headers = append(headers, pair{s.Parameter, key()})
		case s.Kind == "query":
			address = a.join(address, a.text(separator+url.QueryEscape(s.Parameter)+"="), a.call("http.quote", []string{key()}))
			separator = "&"
		case s.Kind == "cookie":
			cookies = append(cookies, a.text(strings.Repeat("; ", min(len(cookies), 1))+s.Parameter+"="), key())
		default:
			notes = append(notes, fmt.Sprintf("The scheme %s (%s) is not set up. For its options, see: mcpscript doc http", s.Name, s.Kind))
		}
	}
	if len(schemes) == 0 {
		notes = append(notes, "The document names no credentials. If the API takes any, see: mcpscript doc http")
	}
	var options []pair
	if cookies != nil {
		headers = append(headers, pair{"Cookie", a.join(cookies...)})
	}
	if auth != "" {
		options = append(options, pair{"auth", auth})
	}
	if headers != nil {
		options = append(options, pair{"headers", a.dict(headers)})
	}
	return a.longCall("http.client", address, options), notes
}

func (a *api) setting(s openapi.Scheme, ending, what string, secret bool) string {
	name := a.namePrefix + "_" + ending
	if slices.Contains(a.settings, name) {
		name = a.namePrefix + "_" + variableName(s.Name)
	}
	for slices.Contains(a.settings, name) {
		name += "_2"
	}
	a.settings = append(a.settings, name)
	options := []pair{{"description", a.text("the " + what + " for " + cmp.Or(s.Parameter, s.Name))}}
	if secret {
		options = append(options, pair{"secret", a.yes()})
	}
	return a.call("mcp.setting", []string{a.text(name)}, options...)
}

func variableName(text string) string {
	name := strings.ToUpper(openapi.Identifier(text, ""))
	if name == "" || name[0] <= '9' {
		return strings.TrimSuffix("API_"+name, "_")
	}
	return name
}

// test follows script, which gathers the settings.
func (a *api) test(needsWeb bool) string {
	var env, options []pair
	for _, name := range a.settings {
		env = append(env, pair{name, `"only-for-tests"`})
	}
	if env != nil {
		options = append(options, pair{"env", a.dict(env)})
	}
	if needsWeb { // to fetch the document, so this test calls nothing
		options = append(options, pair{"network", a.yes()})
	}
	var body []string
	if options != nil {
		body = append(body, a.call("test.serve", nil, options...))
	}
	name := "test_tools_are_listed"
	if needsWeb || a.example == nil {
		body = append(body, `test.contains(json.encode(test.request("tools/list")), "inputSchema")`)
	} else {
		reply := []pair{{"id", "1"}}
		name, body = "test_"+openapi.Identifier(a.example.tool, ""), append(body, a.call("test.on_http", []string{`"*"`}, pair{"json", a.dict(reply)}))
		for _, s := range a.doc.Needed() {
			if s.Kind == "oauth" {
				body = append(body, a.call("test.on_http", []string{a.text(s.TokenURL)}, pair{"json", a.dict([]pair{{"access_token", `"only-for-tests"`}})}))
			}
		}
		call := a.call("test.call", []string{a.text(a.example.tool), a.dict(a.example.arguments)})
		body = append(body, a.define("result", call), "test.equal(json.decode(result.text), "+a.dict(reply)+")")
	}
	return a.comment("Run this with: mcpscript test") + "\n\n" + a.function(name, body)
}
