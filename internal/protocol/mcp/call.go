package mcp

import (
	"math"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

func (r *request) callTool() *jsonrpc.Error     { return r.invoke(backend.CallTool, "name") }
func (r *request) getPrompt() *jsonrpc.Error    { return r.invoke(backend.GetPrompt, "name") }
func (r *request) readResource() *jsonrpc.Error { return r.invoke(backend.ReadResource, "uri") }

func (r *request) invoke(method backend.Method, nameParam string) *jsonrpc.Error {
	name, err := r.stringParam(nameParam)
	if err != nil {
		return err
	}
	if err := checkLength(nameParam, name); err != nil {
		return err
	}
	arguments, err := r.objectParam("arguments")
	if err != nil {
		return err
	}
	c := r.newCall(method, name, arguments)
	if r.rev.has(stateless) && (r.Param("requestState") != nil || r.Param("inputResponses") != nil) {
		return c.retry()
	}
	c.start()
	return nil
}

func (r *request) complete() *jsonrpc.Error {
	ref, argument := r.Param("ref"), r.Param("argument")
	method, target := backend.CompletePrompt, "name"
	switch refType, _ := jsonrpc.String(jsonrpc.Member(ref, "type")); refType {
	case "ref/prompt":
	case "ref/resource":
		method, target = backend.CompleteResource, "uri"
	default:
		return jsonrpc.InvalidParams(`"ref" must be an object whose "type" is "ref/prompt" or "ref/resource"`)
	}
	name, ok := jsonrpc.String(jsonrpc.Member(ref, target))
	if !ok {
		return jsonrpc.InvalidParams(`"ref" needs %q, a string`, target)
	}
	if err := checkLength(target, name); err != nil {
		return err
	}
	if !hasString(argument, "name") || !hasString(argument, "value") {
		return jsonrpc.InvalidParams(`"argument" must be an object with the strings "name" and "value"`)
	}
	c := r.newCall(method, name, argument)
	if c.job.Context = jsonrpc.Member(r.Param("context"), "arguments"); c.job.Context != nil && !jsonrpc.IsObject(c.job.Context) {
		return jsonrpc.InvalidParams(`the "arguments" of "context" must be an object`)
	}
	c.start()
	return nil
}

func checkLength(param, name string) *jsonrpc.Error {
	if len(name) > limits.URIBytes {
		return jsonrpc.InvalidParams("%q is %d bytes long, and may be %d KiB: send large data as a tool's argument", param, len(name), limits.URIBytes>>10)
	}
	return nil
}

func hasString(object []byte, name string) bool {
	_, ok := jsonrpc.String(jsonrpc.Member(object, name))
	return ok
}

const noProgress = -math.MaxFloat64

// call is one run of a script's function, and its backend.Listener. On a stateless
// revision it outlives its first request if it asks the client something.
type call struct {
	server *Server
	job    backend.Request
	size   int // of the first request, which job points into

	mu       sync.Mutex
	request  *request // nil while parked, and once ended
	running  backend.Running
	progress float64
	asking   *asking
}

func (r *request) newCall(method backend.Method, name string, arguments []byte) *call {
	return &call{
		server:   r.session.server,
		request:  r,
		size:     len(r.Raw),
		progress: noProgress,
		job: backend.Request{
			Method: method, Name: name, Arguments: arguments, Meta: r.Param("_meta"), ID: string(r.ID),
			Sender: r.sender, Revision: r.rev.name, Features: r.rev.content, Client: r.info, Capabilities: r.capabilities,
			WantsProgress: r.progressToken != nil, LogLevel: r.logLevel,
		},
	}
}

func (c *call) start() {
	if r := c.request; !c.startAsTask() {
		c.watch(r, c.server.backend.Start(&c.job, c))
	}
}

// watch ties the call that r began to its work.
func (c *call) watch(r *request, running backend.Running) {
	c.mu.Lock()
	c.running = running
	askedEarly := c.asking != nil && c.asking.round != nil
	c.mu.Unlock()
	r.OnCancel(c)
	if askedEarly {
		c.advance()
	}
}

// Progress drops a report that does not move forward, which the protocol forbids.
func (c *call) Progress(p backend.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.request
	if r == nil || r.progressToken == nil || !isFinite(p.Done) || p.Done <= c.progress {
		return
	}
	c.progress = p.Done
	params := object{}.raw("progressToken", r.progressToken).number("progress", p.Done)
	if p.Total != 0 && isFinite(p.Total) {
		params = params.number("total", p.Total)
	}
	r.Report("notifications/progress", params.textIf(r.rev.has(progressMessage), "message", p.Message).end())
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func (c *call) Log(level backend.Level, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.request != nil {
		c.request.log(level, message)
	}
}

func (r *request) log(level backend.Level, message string) {
	if r.logLevel != backend.LevelOff && level >= r.logLevel {
		r.Report("notifications/message", object{}.text("level", level.String()).text("data", message).end())
	}
}

// WhenRoom implements backend.Pacer.
func (c *call) WhenRoom(proceed func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.request == nil {
		proceed()
	} else {
		c.request.WhenRoom(proceed)
	}
}

// Cancel is called when the request is cancelled or the parked call is given up.
func (c *call) Cancel() {
	c.mu.Lock()
	c.end()
	running := c.running
	c.mu.Unlock()
	running.Cancel()
}

// end needs c.mu, and returns the request that was waiting for the call, if any.
func (c *call) end() *request {
	r := c.request
	c.request = nil
	if c.asking != nil {
		c.asking.abandon(c.server, r)
	}
	return r
}

func (c *call) Done(outcome backend.Outcome) {
	c.mu.Lock()
	r := c.end()
	c.mu.Unlock()
	if r == nil {
		return
	}
	defer r.Recover()
	failure := outcome.Failure
	if failure == nil {
		failure = c.succeed(r, outcome)
	}
	if failure != nil {
		c.fail(r, failure)
	}
}

func (c *call) succeed(r *request, outcome backend.Outcome) *backend.Failure {
	k := notCached
	if c.job.Method == backend.ReadResource {
		k = cached(outcome.Cache)
	}
	c.server.warnOfLargeResult(c.job.Name, outcome.Result)
	if err := r.replyWithMeta(outcome.Result, outcome.Meta, k); err != nil {
		return &backend.Failure{Kind: backend.Failed, Message: c.job.Name + ": " + err.Error()}
	}
	return nil
}

// fail gives a tool's failure to the model, and any other to the client.
func (c *call) fail(r *request, f *backend.Failure) {
	err := c.protocolError(r.rev, f)
	if err == nil {
		content := array{}.add(object{}.text("type", "text").text("text", f.Message).end())
		err = r.reply(object{}.raw("content", content.end()).raw("isError", []byte("true")).end(), notCached)
	}
	if err != nil {
		r.Fail(err)
	}
}

// protocolError returns nil for a failure that is a tool's result.
func (c *call) protocolError(rev *revision, f *backend.Failure) *jsonrpc.Error {
	if f.Kind == backend.Refused && c.asking != nil && rev.has(stateless) {
		if lacking := c.asking.lacking(f.Question); lacking != nil {
			return &jsonrpc.Error{Code: CodeMissingCapability, Message: f.Message, Data: lacking}
		}
	}
	switch {
	case f.Kind == backend.Forbidden:
		return missingScope(f)
	case f.Kind == backend.NotFound && c.job.Method == backend.ReadResource:
		return &jsonrpc.Error{Code: rev.missingResource, Message: f.Message, Data: object{}.text("uri", c.job.Name).end()}
	case f.Kind == backend.NotFound, f.Kind == backend.BadArguments && c.job.Method != backend.CallTool:
		return jsonrpc.InvalidParams("%s", f.Message)
	case f.Kind == backend.Panicked, c.job.Method != backend.CallTool:
		return jsonrpc.Exception(f.Message)
	}
	return nil
}
