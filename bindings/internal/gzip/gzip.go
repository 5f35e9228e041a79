// Package gzip holds the module gzip.
package gzip

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module gzip.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "gzip",
		Doc:  "Packs and unpacks gzip data in memory. `fs.lines` reads a `.gz` file of any size.",
		Funcs: []*builtin.Func{
			builtin.Define("decode", "bytes", "Unpacks gzip data.", decode),
			builtin.Define("encode", "bytes", "Packs text or bytes. The same input always gives the same bytes.", encode),
		},
	}
}

type dataArgs struct {
	Data builtin.Data `arg:"data" doc:"the bytes"`
}

func decode(c *builtin.Call, args dataArgs) (unpacked value.Value, err error) {
	packed := string(args.Data)
	if !strings.HasPrefix(packed, document.GzipMagic) {
		return nil, document.WrongFormat(packed, "gzip data", "pass the bytes from fs.read_bytes; http has already unpacked a reply that has Content-Encoding")
	}
	err = c.Wait(func() error {
		// Measuring first keeps data that is far too large from taking any memory.
		size, end, err := measure(c, packed)
		if err != nil {
			return err
		}
		r, _ := gzip.NewReader(strings.NewReader(packed[:end])) // measure has read this header
		data, err := document.Unpack(c, r, uint64(size))
		unpacked = value.Bytes(data)
		return err
	})
	return unpacked, err
}

// measure returns the unpacked size, and where the last member ends.
func measure(ctx context.Context, packed string) (size int64, end int, err error) {
	rest := strings.NewReader(packed)
	var r gzip.Reader
	// Zeros may pad the last member, as they do after tar has written to a pipe.
	for padding := len(strings.TrimRight(packed, "\x00")); err == nil && len(packed)-rest.Len() < padding; {
		if err = r.Reset(rest); err != nil {
			break
		}
		r.Multistream(false)
		var n int64
		n, err = io.Copy(io.Discard, document.Until(ctx, io.LimitReader(&r, limits.UnpackedBytes+1-size)))
		if size += n; size > limits.UnpackedBytes {
			return 0, 0, fmt.Errorf("%w\nread the file a line at a time with fs.lines", document.ErrUnpacksTooLarge)
		}
	}
	return size, len(packed) - rest.Len(), document.Damaged(ctx, err)
}

func encode(c *builtin.Call, args dataArgs) (value.Value, error) {
	return builtin.Compute(c, len(args.Data), func() (value.Value, error) {
		var packed strings.Builder
		w := gzip.NewWriter(&packed)
		if _, err := io.Copy(w, document.Until(c, strings.NewReader(string(args.Data)))); err != nil {
			return nil, err
		}
		err := w.Close()
		return value.Bytes(packed.String()), err
	})
}
