package mcp

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// The error codes that MCP adds to JSON-RPC's.
const (
	codeMissingResource   = -32002
	CodeHeaderMismatch    = -32020
	CodeMissingCapability = -32021
	CodeUnknownRevision   = -32022
)

// trait is something that some revisions have and others lack.
type trait uint16

const (
	toolAnnotations trait = 1 << iota
	progressMessage
	completionsCapability
	titles
	elicitation
	multipleChoice // arrays in an elicitation's schema
	urlElicitation
	serverDescription // and its websiteUrl

	// handshake is initialize and what depends on a session: ping, logging/setLevel,
	// resources/subscribe, and requests from the server.
	handshake
	// stateless is _meta on each request, server/discover, subscriptions/listen,
	// input_required, resultType, cache hints, the missing-capability error,
	// extensions, and no list without its capability.
	stateless
)

type revision struct {
	name            string
	traits          trait
	content         backend.Features
	missingResource int
}

const (
	since20250326 = toolAnnotations | progressMessage | completionsCapability
	since20250618 = since20250326 | titles | elicitation
	since20251125 = since20250618 | multipleChoice | urlElicitation | serverDescription

	content20250618 = backend.Audio | backend.Links | backend.Structured | backend.Metadata
	content20251125 = content20250618 | backend.Icons
)

// revisions holds every difference between revisions, newest first. No other
// code compares their names.
var revisions = [...]revision{
	{"2026-07-28", stateless | since20251125, content20251125 | backend.AnyStructured, jsonrpc.CodeInvalidParams},
	{"2025-11-25", handshake | since20251125, content20251125, codeMissingResource},
	{"2025-06-18", handshake | since20250618, content20250618, codeMissingResource},
	{"2025-03-26", handshake | since20250326, backend.Audio, codeMissingResource},
	{"2024-11-05", handshake, 0, codeMissingResource},
}

func (r *revision) has(t trait) bool { return r.traits&t == t }

func findRevision(name string) *revision {
	for i := range revisions {
		if revisions[i].name == name {
			return &revisions[i]
		}
	}
	return nil
}

// fallbackRevision serves a client that names no revision, or an unknown one in
// its handshake.
func fallbackRevision() *revision {
	return &revisions[slices.IndexFunc(revisions[:], func(r revision) bool { return r.has(handshake) })]
}

// Revisions returns the names of the revisions that we speak, newest first.
func Revisions() []string {
	names := make([]string, len(revisions))
	for i, r := range revisions {
		names[i] = r.name
	}
	return names
}

// IsStateless reports whether name is a revision that has no handshake.
func IsStateless(name string) bool {
	r := findRevision(name)
	return r != nil && r.has(stateless)
}

// UnknownRevision returns the error for a request in a revision that we do not speak.
func UnknownRevision(name string) *jsonrpc.Error {
	name = name[:min(len(name), 100)]
	data := object{}.strings("supported", Revisions()).text("requested", name)
	return &jsonrpc.Error{Code: CodeUnknownRevision, Message: "unsupported protocol version " + name, Data: data.end()}
}
