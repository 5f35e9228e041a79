package pytext

import (
	"bytes"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"hash"
	"math/big"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// UUID returns the module uuid.
func UUID() *pyval.Module {
	namespace := func(number string) starlark.Value {
		return parseUUID("6ba7b81" + number + "-9dad-11d1-80b4-00c04fd430c8")
	}
	named := func(version byte, algorithm func() hash.Hash) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			h := algorithm()
			space := pyval.As[uuid](a, 0, "UUID")
			h.Write(append(space.data[:], a.Data(1)...))
			return newUUID(h.Sum(nil), version)
		}
	}
	return pyval.NewModule("uuid", starlark.StringDict{"NAMESPACE_DNS": namespace("0"), "NAMESPACE_URL": namespace("1")}, pyval.Defs{
		"uuid3(namespace, name)": named(3, md5.New),
		"uuid5(namespace, name)": named(5, sha1.New),
		"uuid4()": func(a pyval.Args) starlark.Value {
			data := make([]byte, 16)
			_, _ = rand.Read(data) // it never fails
			return newUUID(data, 4)
		},
	}).With(pyval.NewClass[uuid]("UUID(hex, *, version=)", func(a pyval.Args) starlark.Value {
		id := parseUUID(a.Str(0))
		if a.Given(1) != nil {
			return newUUID(id.data[:], byte(a.Int(1)))
		}
		return id
	}))
}

type uuid struct {
	pyval.Immutable
	data [16]byte
}

func newUUID(data []byte, version byte) uuid {
	data[6], data[8] = data[6]&0x0f|version<<4, data[8]&0x3f|0x80
	return uuid{data: [16]byte(data)}
}

func parseUUID(text string) uuid {
	data, err := hex.DecodeString(strings.ReplaceAll(strings.Trim(strings.TrimPrefix(text, "urn:uuid:"), "{}"), "-", ""))
	if err != nil || len(data) != 16 {
		pyval.Raise(pyerr.ValueError, "badly formed hexadecimal UUID string")
	}
	return uuid{data: [16]byte(data)}
}

var uuidMembers pyval.Lazy[pyval.Table]

func (u uuid) String() string         { return "UUID('" + u.Str() + "')" }
func (u uuid) Type() string           { return "UUID" }
func (u uuid) Export() starlark.Value { return starlark.String(u.Str()) }
func (u uuid) Hash() (uint32, error)  { return starlark.String(u.data[:]).Hash() }
func (u uuid) Attr(name string) (starlark.Value, error) {
	return uuidMembers.Get(uuidFields).Attr(u, name)
}
func (u uuid) AttrNames() []string { return uuidMembers.Get(uuidFields).Names() }

func (u uuid) Str() string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", u.data[:4], u.data[4:6], u.data[6:8], u.data[8:10], u.data[10:])
}

func (u uuid) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if other, ok := y.(uuid); ok {
		return pyval.Ordered(op, bytes.Compare(u.data[:], other.data[:])), nil
	}
	return pyval.Unlike(op, u, y)
}

func uuidFields() pyval.Table {
	data := func(a pyval.Args) []byte {
		u := a.Self.(uuid)
		return u.data[:]
	}
	return pyval.NewTable(pyval.Defs{
		"hex":     func(a pyval.Args) starlark.Value { return starlark.String(hex.EncodeToString(data(a))) },
		"bytes":   func(a pyval.Args) starlark.Value { return starlark.Bytes(data(a)) },
		"int":     func(a pyval.Args) starlark.Value { return starlark.MakeBigInt(new(big.Int).SetBytes(data(a))) },
		"version": func(a pyval.Args) starlark.Value { return starlark.MakeInt(int(data(a)[6] >> 4)) },
	})
}
