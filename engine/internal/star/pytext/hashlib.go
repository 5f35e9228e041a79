package pytext

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Hashlib returns the module hashlib.
func Hashlib() *pyval.Module {
	algorithms := map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
		"sha3_256": func() hash.Hash { return sha3.New256() }, "sha3_512": func() hash.Hash { return sha3.New512() },
	}
	start := func(a pyval.Args, name string, dataAt int) starlark.Value {
		if algorithms[name] == nil {
			a.Raise(pyerr.ValueError, "unsupported hash type %.40q\nthere are %s", name, strings.Join(slices.Sorted(maps.Keys(algorithms)), ", "))
		}
		d := &digest{name: name, state: algorithms[name]()}
		if a.Get(dataAt) != nil {
			d.update(a, a.Data(dataAt))
		}
		return d
	}
	defs := pyval.Defs{"new(name, data=, *, usedforsecurity=)": func(a pyval.Args) starlark.Value { return start(a, strings.ToLower(a.Str(0)), 1) }}
	for name := range algorithms {
		defs[name+"(data=, *, usedforsecurity=)"] = func(a pyval.Args) starlark.Value { return start(a, name, 0) }
	}
	return pyval.NewModule("hashlib", nil, defs)
}

type digest struct {
	pyval.Mutable
	name  string
	state hash.Hash
}

func (d *digest) update(a pyval.Args, data string) {
	d.Change("hash")
	for block := range slices.Chunk(unsafe.Slice(unsafe.StringData(data), len(data)), 1<<20) { // a hash only reads
		pyval.Check(pyval.Stopped(a.T))
		d.state.Write(block)
	}
}

var digestMembers pyval.Lazy[pyval.Table]

func (d *digest) String() string         { return "<" + d.name + " hash>" }
func (d *digest) Type() string           { return "hash" }
func (d *digest) Truth() starlark.Bool   { return true }
func (d *digest) Held() []starlark.Value { return nil }
func (d *digest) Hash() (uint32, error)  { return pyval.Unhashable(d) }
func (d *digest) Attr(name string) (starlark.Value, error) {
	return digestMembers.Get(digestMethods).Attr(d, name)
}
func (d *digest) AttrNames() []string { return digestMembers.Get(digestMethods).Names() }

func digestMethods() pyval.Table {
	self := func(a pyval.Args) *digest { return a.Self.(*digest) }
	return pyval.NewTable(pyval.Defs{
		"name":        func(a pyval.Args) starlark.Value { return starlark.String(self(a).name) },
		"digest_size": func(a pyval.Args) starlark.Value { return starlark.MakeInt(self(a).state.Size()) },
		"digest()":    func(a pyval.Args) starlark.Value { return starlark.Bytes(self(a).state.Sum(nil)) },
		"hexdigest()": func(a pyval.Args) starlark.Value { return starlark.String(hex.EncodeToString(self(a).state.Sum(nil))) },
		"update(data)": func(a pyval.Args) starlark.Value {
			self(a).update(a, a.Data(0))
			return nil
		},
	})
}
