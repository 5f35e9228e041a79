package streamhttp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// freeBytes of each body are not counted, so that a cancellation or a short
// answer gets through when large bodies have used up the quota.
const freeBytes = 4 << 10

// A body is that of one request, with its share of the quota.
type body struct {
	data    []byte
	quota   *quota
	charged int
}

func (b *body) release() { b.quota.add(-b.charged) }

// message leaves out the byte order mark that some Windows programs write.
func (b *body) message() []byte { return bytes.TrimPrefix(b.data, []byte("\xef\xbb\xbf")) }

// read takes memory as the bytes arrive, not as Content-Length promises them.
func (b *body) read(w *response, r *http.Request) *refusal {
	if why := checkBodyHeaders(r); why != nil {
		return why
	}
	most := limits.LineBytes + 1
	if r.ContentLength >= 0 {
		most = int(r.ContentLength) + 1 // room to meet the end
	}
	b.data = make([]byte, 0, min(most, freeBytes))
	for renewAt := stride; ; {
		n, err := r.Body.Read(b.data[len(b.data):cap(b.data)])
		b.data = b.data[:len(b.data)+n]
		switch {
		case len(b.data) > limits.LineBytes:
			return tooLarge()
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return refusef(http.StatusRequestTimeout, "the body stalled after %d bytes: each %d KiB must arrive within %v", len(b.data), stride>>10, w.stall)
		case err != nil:
			return refusef(http.StatusBadRequest, "reading the body: %v", err)
		case len(b.data) == cap(b.data):
			if why := b.grow(min(most, 4*cap(b.data))); why != nil {
				return why
			}
		}
		if len(b.data) >= renewAt {
			renewAt = len(b.data) + stride
			_ = w.control().SetReadDeadline(time.Now().Add(w.stall)) // if the connection is gone, Read says so
		}
	}
}

func (b *body) grow(size int) *refusal {
	more := size - cap(b.data)
	if why := b.quota.take(more, "large requests"); why != nil {
		return why
	}
	b.charged += more
	b.data = append(make([]byte, 0, size), b.data...)
	return nil
}

func checkBodyHeaders(r *http.Request) *refusal {
	kind, _, _ := strings.Cut(header(r, "Content-Type"), ";")
	switch encoding := header(r, "Content-Encoding"); {
	case !strings.EqualFold(strings.TrimSpace(kind), jsonType):
		return refusef(http.StatusUnsupportedMediaType, "the Content-Type must be %s, not %.100q", jsonType, kind)
	case encoding != "" && encoding != "identity":
		return refusef(http.StatusUnsupportedMediaType, "the Content-Encoding %.100q is not supported: send the JSON as it is", encoding)
	case r.ContentLength > limits.LineBytes:
		return tooLarge()
	}
	return nil
}

func tooLarge() *refusal {
	return refusef(http.StatusRequestEntityTooLarge, "a message may hold %d MiB", limits.LineBytes>>20)
}
