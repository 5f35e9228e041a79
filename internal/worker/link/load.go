package link

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
)

// An Order is the server's first frame.
type Order struct {
	Config    backend.Config
	Use       backend.Use // of Config, in which JSON does not see it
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
func EncodeOrder(o Order) (Message, error) {
	o.Use = backend.UseOf(&o.Config)
	return encodeWithFiles(Load, &o, &o.Config.Snapshot)
}

// Order decodes a Load frame.
func (f Frame) Order() (o Order, err error) {
	err = decodeWithFiles(f.body, &o, &o.Config.Snapshot)
	backend.SetUse(&o.Config, o.Use)
	return o, err
}

// EncodeReport encodes a Loaded or Sources frame.
func EncodeReport(kind Kind, r Report) (Message, error) {
	return encodeWithFiles(kind, &r, &r.Snapshot)
}

// PrepareReports has encoding/json study a Report's types, which takes longer than
// a small Report does. Each end calls it while it waits for the scripts to load.
var PrepareReports = sync.OnceFunc(func() { _, _ = json.Marshal(Report{}) })

// Report decodes a Loaded or Sources frame.
func (f Frame) Report() (r Report, err error) {
	err = decodeWithFiles(f.body, &r, &r.Snapshot)
	return r, err
}

// A heading is a line of JSON. The snapshot's files follow it as they are, since
// an OpenAPI document would take longer to decode from JSON than to load.
type heading[T Order | Report] struct {
	Value *T
	Files []fileSize
}

type fileSize struct {
	Path string
	Size int
}

// encodeWithFiles changes v, whose field snapshot is.
func encodeWithFiles[T Order | Report](kind Kind, v *T, snapshot **backend.Snapshot) (Message, error) {
	h := heading[T]{Value: v}
	var files map[string][]byte
	if *snapshot != nil {
		bare := **snapshot
		files, bare.Files, *snapshot = bare.Files, map[string][]byte{}, &bare
	}
	for path, content := range files {
		h.Files = append(h.Files, fileSize{path, len(content)})
	}
	// The largest comes last, where it is not copied.
	slices.SortFunc(h.Files, func(a, b fileSize) int { return a.Size - b.Size })
	head := bytes.NewBuffer(begin(kind, 0, 0))
	out := json.NewEncoder(head)
	out.SetEscapeHTML(false) // schemas are served as written
	err := out.Encode(h)
	var tail []byte
	for _, file := range h.Files {
		head.Write(tail)
		tail = files[file.Path]
	}
	return encoder(head.Bytes()).end(tail), err
}

func decodeWithFiles[T Order | Report](body []byte, v *T, snapshot **backend.Snapshot) error {
	line, rest, _ := bytes.Cut(body, []byte("\n"))
	h := heading[T]{Value: v}
	if err := json.Unmarshal(line, &h); err != nil {
		return err
	}
	for _, file := range h.Files {
		if file.Size < 0 || file.Size > len(rest) || *snapshot == nil || (*snapshot).Files == nil {
			return errors.New("the frame lacks a file that it lists")
		}
		content := Frame{body: rest[:file.Size:file.Size]}.Keep().body
		(*snapshot).Files[file.Path], rest = content, rest[file.Size:]
	}
	return nil
}
