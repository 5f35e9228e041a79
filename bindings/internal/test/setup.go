package test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
)

type serveArgs struct {
	Args      []string   `arg:"args,optional" doc:"the server's mcp.args"`
	Env       value.Dict `arg:"env,optional" doc:"variables to set for it"`
	Network   bool       `arg:"network,optional" doc:"let it reach real hosts, in place of test.on_http"`
	Upstreams value.Dict `arg:"upstreams,optional" type:"dict[str, str]" doc:"scripts that stand in for the servers of mcp.connect, each by a part of its command or URL"`
}

type callerArgs struct {
	ID     string     `arg:"id" doc:"what mcp.caller says"`
	Scopes []string   `arg:"scopes,optional" doc:"the caller's scopes"`
	Claims value.Dict `arg:"claims,optional" doc:"the claims of the caller's token"`
}

type skipArgs struct {
	Reason string `arg:"reason" doc:"why"`
}

type httpArgs struct {
	URL     string        `arg:"url" doc:"the URL; without a query it matches any query, and a final * matches any rest"`
	Status  int           `arg:"status" default:"200" doc:"the reply's status"`
	JSON    value.Value   `arg:"json,optional" doc:"a value to reply with, as JSON"`
	Body    *builtin.Data `arg:"body,optional" doc:"the reply's body"`
	Headers value.Dict    `arg:"headers,optional" doc:"the reply's headers"`
	Method  string        `arg:"method,optional" doc:"match only this method"`
	Times   *int          `arg:"times,optional" doc:"use the reply up after this many requests; such replies come first, in the order given"`
}

type elicitArgs struct {
	Answer value.Value `arg:"answer" type:"dict | Literal[\"accept\", \"decline\", \"cancel\"]" doc:"the filled form, \"accept\" for a URL, or how it is turned down"`
}

type sampleArgs struct {
	Text string `arg:"text" doc:"the model's reply"`
}

type rootsArgs struct {
	Paths []string `arg:"paths" doc:"absolute paths of folders"`
}

func setupFuncs() []*builtin.Func {
	funcs := []*builtin.Func{
		builtin.Define("dir", "str", "Returns this test's temporary folder, which the test and its server may read and write.", dir),
		builtin.Define("serve", "None", "Starts the server with arguments or variables. Calling it again restarts the server.", serve),
		builtin.Define("on_http", "None",
			"Adds a canned reply to the server's HTTP requests; the latest match wins. A request with no match fails the test.", onHTTP),
		builtin.Define("http_requests", "list[dict]",
			`Returns the server's HTTP requests so far: "method", "url", "headers" in lower case, and "body".`, httpRequests),
		builtin.Define("on_elicit", "None", "Queues the answer to one mcp.elicit or mcp.elicit_url.", onElicit),
		builtin.Define("on_sample", "None", "Queues the answer to one mcp.sample.", onSample),
		builtin.Define("on_roots", "None", "Sets what mcp.roots returns. Without it the list is empty.", onRoots),
		builtin.Define("caller", "None", "Sets who sends the test's requests from now on. Without it nobody is identified, and all is allowed.", caller),
		builtin.Define("skip", "None", "Ends the test as skipped.", skip),
	}
	for _, f := range funcs {
		f.Only(builtin.DuringCall)
	}
	return funcs
}

func dir(c *builtin.Call, _ struct{}) (value.Value, error) {
	reply, err := runner(c, backend.TestDir)
	return reply.Get("path"), err
}

func serve(c *builtin.Call, a serveArgs) (value.Value, error) {
	env, err := asTexts(a.Env)
	if err != nil {
		return nil, value.AtKey(err, "env")
	}
	for i, f := range a.Upstreams {
		path, err := builtin.AsString(f.Value)
		if err == nil {
			path, err = c.Script.Grants.Abs(path)
		}
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, value.AtKey(value.AtKey(err, f.Key), "upstreams")
		}
		a.Upstreams[i].Value = value.String(path)
	}
	_, err = runner(c, backend.TestServe, value.F("args", value.Strings(a.Args)), value.F("env", env),
		value.F("network", value.Bool(a.Network)), value.F("upstreams", a.Upstreams))
	return nil, err
}

func asTexts(d value.Dict) (value.Dict, error) {
	for i, f := range d {
		text, err := arg.Text(f.Value)
		if err != nil {
			return nil, value.AtKey(err, f.Key)
		}
		d[i].Value = value.String(text)
	}
	return d, nil
}

func caller(c *builtin.Call, a callerArgs) (value.Value, error) {
	if a.ID == "" {
		return nil, errors.New("id: want a name")
	}
	_, err := runner(c, backend.TestCaller, value.F("id", value.String(a.ID)), value.F("scopes", value.Strings(a.Scopes)), value.F("claims", a.Claims))
	return nil, err
}

func skip(c *builtin.Call, a skipArgs) (value.Value, error) {
	_, err := runner(c, backend.TestSkip, value.F("reason", value.String(a.Reason)))
	return nil, err
}

func onHTTP(c *builtin.Call, a httpArgs) (value.Value, error) {
	if !strings.HasPrefix(a.URL, "http://") && !strings.HasPrefix(a.URL, "https://") && a.URL != "*" {
		return nil, fmt.Errorf("url: want one that starts with http:// or https://, got %q", a.URL)
	}
	if a.Status < 200 || a.Status > 599 {
		return nil, fmt.Errorf("status: want 200 to 599, got %d", a.Status)
	}
	times := 0
	if a.Times != nil {
		if times = *a.Times; times < 1 {
			return nil, fmt.Errorf("times: want 1 or more, got %d", times)
		}
	}
	headers, err := asTexts(a.Headers)
	if err != nil {
		return nil, value.AtKey(err, "headers")
	}
	var body []byte
	switch {
	case a.JSON != nil && a.Body != nil:
		return nil, errors.New("give json or body, not both")
	case a.Body != nil:
		body = []byte(*a.Body)
	case a.JSON != nil:
		if body, err = value.AppendJSON(nil, a.JSON); err != nil {
			return nil, value.AtKey(err, "json")
		}
	}
	_, err = runner(c, backend.TestOnHTTP,
		value.F("url", value.String(a.URL)), value.F("method", value.String(a.Method)), value.F("status", value.Int(a.Status)),
		value.F("headers", headers), value.F("isJSON", value.Bool(a.JSON != nil)),
		value.F("body", value.Bytes(body)), value.F("times", value.Int(times)))
	return nil, err
}

func httpRequests(c *builtin.Call, _ struct{}) (value.Value, error) {
	reply, err := runner(c, backend.TestHTTPRequests)
	return reply.Get("requests"), err
}

func onQuestion(c *builtin.Call, method string, result ...value.Field) (value.Value, error) {
	_, err := runner(c, backend.TestOnQuestion, value.F("method", value.String(method)), value.F("result", value.Dict(result)))
	return nil, err
}

func onElicit(c *builtin.Call, a elicitArgs) (value.Value, error) {
	if action, _ := builtin.AsString(a.Answer); action == "accept" || action == "decline" || action == "cancel" {
		return onQuestion(c, backend.Elicit, value.F("action", value.String(action)))
	}
	form, err := builtin.AsDict(a.Answer)
	if err != nil {
		return nil, fmt.Errorf("answer: %w", builtin.Mismatch(`a dict, "accept", "decline" or "cancel"`, a.Answer))
	}
	return onQuestion(c, backend.Elicit, value.F("action", value.String("accept")), value.F("content", form))
}

func onSample(c *builtin.Call, a sampleArgs) (value.Value, error) {
	return onQuestion(c, backend.Sample, value.F("role", value.String("assistant")), value.F("model", value.String("test")),
		value.F("content", value.Dict{value.F("type", value.String("text")), value.F("text", value.String(a.Text))}))
}

func onRoots(c *builtin.Call, a rootsArgs) (value.Value, error) {
	roots := value.List{}
	for _, path := range a.Paths {
		if !filepath.IsAbs(path) {
			return nil, fmt.Errorf("paths: %q is not absolute", path)
		}
		roots = append(roots, value.Dict{value.F("uri", value.String(fileuri.From(path)))})
	}
	return onQuestion(c, backend.ListRoots, value.F("roots", roots))
}
