package http

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func bodyTooLarge() error {
	return fmt.Errorf("the response is too large: the limit is %d MiB\nsave it to a file with save_to, or ask for a part, with a Range header or the API's paging",
		limits.HTTPBodyBytes>>20)
}

// ReadBody reads the body of a response, within the limit.
func ReadBody(resp *http.Response) (string, error) {
	if resp.ContentLength > limits.HTTPBodyBytes && resp.Request.Method != http.MethodHead {
		return "", bodyTooLarge()
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limits.HTTPBodyBytes+1))
	if len(data) > limits.HTTPBodyBytes {
		return "", bodyTooLarge()
	}
	return string(data), err
}

// discard closes a response that nobody will read.
func discard(resp *http.Response) {
	const worthKeeping = 4 << 10 // reading a short body keeps the connection
	if resp.ContentLength >= 0 {
		_, _ = io.CopyN(io.Discard, resp.Body, worthKeeping)
	}
	_ = resp.Body.Close()
}

// A decompressor is needed because the transport undoes only gzip, and only when
// it asked for it itself. It starts at the first Read, since starting waits for data.
type decompressor struct {
	io.ReadCloser
	coding string
	plain  io.Reader
	err    error
}

func decompress(resp *http.Response) {
	// A proxy may pack what is packed already. The codings are listed in the order of their use.
	codings := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(resp.Header.Values("Content-Encoding"), ","), ",", " ")))
	if len(codings) > limits.HTTPCodings {
		resp.Body = &decompressor{ReadCloser: resp.Body, err: fmt.Errorf("the response is compressed more than the limit of %d times", limits.HTTPCodings)}
		return
	}
	for _, coding := range slices.Backward(codings) {
		resp.Body = &decompressor{ReadCloser: resp.Body, coding: coding}
	}
}

func (d *decompressor) Read(p []byte) (int, error) {
	if d.plain == nil && d.err == nil {
		d.plain, d.err = d.start(bufio.NewReader(d.ReadCloser))
	}
	if d.err != nil {
		return 0, d.err
	}
	return d.plain.Read(p)
}

func (d *decompressor) start(body *bufio.Reader) (io.Reader, error) {
	if _, err := body.Peek(1); err != nil { // io.EOF if there is no body
		return nil, err
	}
	switch d.coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		start, err := body.Peek(2)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		// Some servers leave out zlib's header, which names method 8 and is a multiple of 31.
		if len(start) < 2 || start[0]&15 != 8 || binary.BigEndian.Uint16(start)%31 != 0 {
			return flate.NewReader(body), nil
		}
		return zlib.NewReader(body)
	case "br":
		return brotli.NewReader(body), nil
	case "zstd":
		// With one decoder it starts no goroutine, and so needs no closing.
		return zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(limits.HTTPWindowBytes))
	}
	return body, nil
}
