// Package crypto is the module crypto.
package crypto

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module crypto.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "crypto",
		Doc:  "Digests, signatures and random identifiers.",
		Funcs: []*builtin.Func{
			digest("sha256", "Returns the SHA-256 digest of the data, in hex.", sha256.New),
			digest("sha512", "Returns the SHA-512 digest of the data, in hex.", sha512.New),
			digest("sha1", "Returns the SHA-1 digest of the data, in hex. It is for checksums that others chose, and is not secure.", sha1.New),
			digest("md5", "Returns the MD5 digest of the data, in hex. It is for checksums that others chose, and is not secure.", md5.New),
			builtin.Define("hmac", "str", "Returns the HMAC of the data under a key, in hex.", sign),
			builtin.Define("uuid", "str", "Returns a random UUID (version 4).", uuid),
		},
	}
}

type dataArg struct {
	Data builtin.Data `arg:"data" doc:"the data"`
}

type rawArg struct {
	Raw bool `arg:"raw" default:"false" doc:"return bytes in place of hex"`
}

func (a rawArg) sum(h hash.Hash, data builtin.Data) value.Value {
	h.Write([]byte(data))
	if a.Raw {
		return value.Bytes(h.Sum(nil))
	}
	return value.String(hex.EncodeToString(h.Sum(nil)))
}

type digestArgs struct {
	dataArg
	rawArg
}

func digest(name, doc string, algorithm func() hash.Hash) *builtin.Func {
	return builtin.Define(name, "str", doc, func(c *builtin.Call, args digestArgs) (value.Value, error) {
		return builtin.Compute(c, len(args.Data), func() (value.Value, error) { return args.sum(algorithm(), args.Data), nil })
	})
}

type signArgs struct {
	Key builtin.Data `arg:"key" doc:"the secret"`
	dataArg
	Algorithm string `arg:"algorithm" default:"\"sha256\"" doc:"sha256, sha512 or sha1"`
	rawArg
}

func sign(_ *builtin.Call, args signArgs) (value.Value, error) {
	algorithm := map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New, "sha1": sha1.New}[args.Algorithm]
	if algorithm == nil {
		return nil, fmt.Errorf("algorithm: want sha256, sha512 or sha1, got %.40q", args.Algorithm)
	}
	return args.sum(hmac.New(algorithm, []byte(args.Key)), args.Data), nil
}

func uuid(*builtin.Call, struct{}) (value.Value, error) {
	var id [16]byte
	_, _ = rand.Read(id[:])   // it never fails
	id[6] = id[6]&0x0f | 0x40 // the version
	id[8] = id[8]&0x3f | 0x80 // the variant
	return value.String(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])), nil
}
