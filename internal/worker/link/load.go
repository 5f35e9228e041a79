package link

import (
	"bytes"
	"encoding/json"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
)

// An Order is the server's first frame.
type Order struct {
	Config    backend.Config
	MaxMemory int64
	Streams   []string // see grant.Streams
	Shared    sharedmem.Address
}

// A Report is the worker's answer to an Order: a Catalog, or why there is none.
type Report struct {
	Snapshot *backend.Snapshot
	Catalog  *backend.Catalog
	Error    *backend.LoadError
	Other    string // an error that is not in a script
}

// EncodeOrder encodes a Load frame.
func EncodeOrder(o Order) (Message, error) { return encodeJSON(Load, o) }

// Order decodes a Load frame.
func (f Frame) Order() (o Order, err error) {
	err = json.Unmarshal(f.body, &o)
	return o, err
}

// EncodeReport encodes a Loaded or Sources frame.
func EncodeReport(kind Kind, r Report) (Message, error) { return encodeJSON(kind, r) }

// Report decodes a Loaded or Sources frame.
func (f Frame) Report() (r Report, err error) {
	err = json.Unmarshal(f.body, &r)
	return r, err
}

func encodeJSON[T Order | Report](kind Kind, v T) (Message, error) {
	var body bytes.Buffer
	out := json.NewEncoder(&body)
	out.SetEscapeHTML(false) // schemas are served as written
	err := out.Encode(v)
	return begin(kind, 0, 0).end(body.Bytes()), err
}
