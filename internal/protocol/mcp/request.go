package mcp

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// The keys of "_meta" that the protocol defines.
const (
	metaRevision     = "io.modelcontextprotocol/protocolVersion"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaClientInfo   = "io.modelcontextprotocol/clientInfo"
	metaLogLevel     = "io.modelcontextprotocol/logLevel"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
	metaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// request is a request together with who sent it.
type request struct {
	*jsonrpc.Request
	peer
	sender        backend.Sender
	session       *Session
	progressToken []byte
}

// route returns a method's function, and the trait that a revision needs to
// have the method. The function answers, now or later, or returns the error.
func route(method string) (func(*request) *jsonrpc.Error, trait) {
	switch method {
	case "tools/call":
		return (*request).callTool, 0
	case "tools/list":
		return (*request).listTools, 0
	case "prompts/get":
		return (*request).getPrompt, 0
	case "prompts/list":
		return (*request).listPrompts, 0
	case "resources/read":
		return (*request).readResource, 0
	case "resources/list":
		return (*request).listResources, 0
	case "resources/templates/list":
		return (*request).listTemplates, 0
	case "completion/complete":
		return (*request).complete, 0
	case "initialize":
		return (*request).initialize, handshake
	case "ping":
		return (*request).ping, handshake
	case "logging/setLevel":
		return (*request).setLevel, handshake
	case "resources/subscribe":
		return (*request).subscribe, handshake
	case "resources/unsubscribe":
		return (*request).unsubscribe, handshake
	case "server/discover":
		return (*request).discover, stateless
	case "subscriptions/listen":
		return (*request).listen, stateless
	case "tasks/get":
		return (*request).getTask, stateless
	case "tasks/update":
		return (*request).updateTask, stateless
	case "tasks/cancel":
		return (*request).cancelTask, stateless
	}
	return nil, 0
}

// dispatcher keeps jsonrpc's view of a Session out of its exported methods.
type dispatcher struct{ *Session }

// IsQuick reports whether a method is answered at once, and changes nothing. Such
// a request does not wait for calls to end.
func (s *Server) IsQuick(method string) bool {
	switch method {
	case "ping", "server/discover", "tools/list", "prompts/list", "resources/templates/list":
		return true
	case "resources/list":
		return !s.view().lists
	}
	return false
}

func (d dispatcher) IsQuick(method string) bool { return d.server.IsQuick(method) }

func (d dispatcher) Notification(m *jsonrpc.Message) {
	switch m.Method {
	case "notifications/cancelled":
		d.conn.Cancel(m.Param("requestId"))
	case "notifications/roots/list_changed":
		d.roots.forget()
	}
}

func (d dispatcher) Request(in *jsonrpc.Request) {
	r := &request{Request: in, peer: *d.peer.Load(), session: d.Session}
	if sender, ok := in.From.(*backend.Sender); ok {
		r.sender = *sender
	}
	if err := r.serve(); err != nil {
		in.Fail(err)
	}
}

func (r *request) serve() *jsonrpc.Error {
	if err := r.readMeta(); err != nil {
		return err
	}
	serve, needs := route(r.Method)
	switch {
	case serve == nil:
		return unknownMethod("unknown method %.100q", r.Method)
	case !r.rev.has(needs):
		return unknownMethod("revision %s has no method %q", r.rev.name, r.Method)
	case r.Params != nil && !jsonrpc.IsObject(r.Params):
		return jsonrpc.InvalidParams(`"params" must be an object`)
	}
	return serve(r)
}

func unknownMethod(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeUnknownMethod, Message: fmt.Sprintf(format, args...)}
}

// readMeta lets a request that describes its client override the Session.
func (r *request) readMeta() *jsonrpc.Error {
	meta, err := r.objectParam("_meta")
	if err != nil {
		return err
	}
	var version, capabilities, info, level []byte
	jsonrpc.Members(meta, func(name, value []byte) {
		switch string(name) {
		case "progressToken":
			r.progressToken = value
		case metaRevision:
			version = value
		case metaCapabilities:
			capabilities = value
		case metaClientInfo:
			info = value
		case metaLogLevel:
			level = value
		case backend.TestCallerKey:
			r.pretend(value)
		}
	})
	if r.progressToken != nil && !jsonrpc.IsID(r.progressToken) {
		return jsonrpc.InvalidParams(`"progressToken" must be a string or an integer`)
	}
	if version == nil && capabilities == nil && r.rev.has(handshake) {
		return nil
	}
	name, ok := jsonrpc.String(version)
	r.peer = peer{rev: findRevision(name), info: info, capabilities: capabilities}
	switch {
	case !ok:
		return jsonrpc.InvalidParams(`"_meta" needs %q, a string`, metaRevision)
	case r.rev == nil:
		return UnknownRevision(name)
	case capabilities == nil:
		return jsonrpc.InvalidParams(`"_meta" needs %q, an object`, metaCapabilities)
	case level != nil:
		if r.logLevel, err = parseLevel(level); err != nil {
			return err
		}
	}
	return checkIdentity(info, capabilities)
}

func (r *request) stringParam(name string) (string, *jsonrpc.Error) {
	text, ok := jsonrpc.String(r.Param(name))
	if !ok {
		return "", jsonrpc.InvalidParams("%s needs %q, a string", r.Method, name)
	}
	return text, nil
}

// objectParam returns nil for a parameter that is absent.
func (r *request) objectParam(name string) ([]byte, *jsonrpc.Error) {
	value := r.Param(name)
	if value != nil && !jsonrpc.IsObject(value) {
		return nil, jsonrpc.InvalidParams("%q must be an object", name)
	}
	return value, nil
}

// A kind holds the JSON members that a stateless revision adds to a result. By default
// they tell clients not to cache it, since a reload can change it at any moment.
type kind []byte

var (
	notCached     = kind(`,"resultType":"complete"`)
	inputRequired = kind(`,"resultType":"input_required"`)

	emptyResult = []byte(`{}`)
)

func cached(c backend.Cache) kind {
	scope := "private"
	if c.Public {
		scope = "public"
	}
	return fmt.Appendf(nil, `%s,"ttlMs":%d,"cacheScope":%q`, notCached, c.TTL.Milliseconds(), scope)
}

func (r *request) reply(result []byte, k kind) *jsonrpc.Error {
	if err := r.replyWithMeta(result, nil, k); err != nil {
		return jsonrpc.Exception(err.Error())
	}
	return nil
}

// replyWithMeta splices members into result. Both objects are compact.
func (r *request) replyWithMeta(result, meta []byte, k kind) error {
	open, brace := result[:len(result)-1], []byte("}")
	hasMeta := len(meta) > len("{}")
	switch {
	case r.rev.has(handshake) && !hasMeta:
		return r.Reply(result)
	case r.rev.has(handshake):
		return r.Reply(open, []byte(`,"_meta":`), meta, brace)
	case len(open) == 1:
		k = k[1:]
	}
	info := r.session.server.view().infoMeta
	if hasMeta {
		return r.Reply(open, k, info, []byte(","), meta[1:], brace)
	}
	return r.Reply(open, k, info, brace, brace)
}

// Describe returns what a transport checks its headers against: the name, URI
// or task id of a request, and the revision in its "_meta".
// Each is empty when the request has none.
func Describe(m *jsonrpc.Message) (name, revision string) {
	switch m.Method {
	case "tools/call", "prompts/get":
		name, _ = jsonrpc.String(m.Param("name"))
	case "resources/read":
		name, _ = jsonrpc.String(m.Param("uri"))
	case "tasks/get", "tasks/update", "tasks/cancel":
		name, _ = jsonrpc.String(m.Param("taskId"))
	}
	revision, _ = jsonrpc.String(jsonrpc.Member(m.Param("_meta"), metaRevision))
	return name, revision
}

// DescribesClient reports whether the "_meta" of a request has the members that
// a stateless revision requires.
func DescribesClient(m *jsonrpc.Message) bool {
	_, revision := Describe(m)
	return revision != "" && jsonrpc.IsObject(jsonrpc.Member(m.Param("_meta"), metaCapabilities))
}
