package streamhttp

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// stride is how much of a body must move within the stall time.
const stride = 64 << 10

// A refusal is an HTTP error, with a JSON-RPC error as its body.
type refusal struct {
	status int
	err    *jsonrpc.Error
	id     []byte
	wait   time.Duration // before trying again, for 429
}

func refusef(status int, format string, args ...any) *refusal {
	code := jsonrpc.CodeInvalidRequest
	if status >= http.StatusInternalServerError {
		code = jsonrpc.CodeInternal
	}
	return &refusal{status: status, err: &jsonrpc.Error{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func busy(what string) *refusal {
	return refusef(http.StatusServiceUnavailable, "the server has too many %s, and did not run this one: try again", what)
}

func tooMany(wait time.Duration, format string, args ...any) *refusal {
	why := refusef(http.StatusTooManyRequests, format, args...)
	why.wait = wait
	return why
}

// wholeSeconds rounds up, to at least 1.
func wholeSeconds(d time.Duration) int { return max(1, int(math.Ceil(d.Seconds()))) }

// A response is written whole or as a stream of events, and gives up on a
// client that stops reading.
type response struct {
	http.ResponseWriter
	stall     time.Duration
	draining  <-chan struct{}
	streaming bool
	broken    bool

	moved atomic.Pointer[time.Time] // when the client last took a whole stride
	cut   atomic.Bool
}

func (w *response) control() *http.ResponseController {
	return http.NewResponseController(w.ResponseWriter)
}

func (w *response) refuse(why *refusal) {
	if why.status == http.StatusServiceUnavailable || why.status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", strconv.Itoa(wholeSeconds(why.wait)))
	}
	w.json(why.status, why.err.Answer(why.id))
}

func (w *response) json(status int, body []byte) {
	w.Header()["Content-Type"] = []string{jsonType}
	w.whole(status, body)
}

func (w *response) whole(status int, body []byte) {
	w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.begin(status)
	w.send(body)
}

func (w *response) begin(status int) {
	select {
	case <-w.draining:
		w.Header().Set("Connection", "close")
	default:
	}
	w.WriteHeader(status)
}

// stream makes the response an event stream, unless it is one already.
func (w *response) stream() {
	if !w.streaming {
		w.streaming = true
		w.Header().Set("Content-Type", streamType)
		w.Header().Set("Cache-Control", "no-cache, no-transform")
		w.Header().Set("X-Accel-Buffering", "no")
		w.begin(http.StatusOK)
	}
}

// event sends a message, which is one line. It has no id, since a stream cannot
// be resumed.
func (w *response) event(message []byte) {
	w.stream()
	w.send([]byte("event: message\ndata: "))
	w.send(message)
	w.send([]byte("\n\n"))
}

// comment shows the client and its proxies that the stream is alive.
func (w *response) comment() {
	w.stream()
	w.send([]byte(":\n\n"))
	w.flush()
}

func (w *response) flush() {
	w.broken = w.broken || w.control().Flush() != nil
}

// send renews the deadline even for no data, since the headers are still to go.
func (w *response) send(data []byte) {
	for more := true; more && !w.broken; more = len(data) > 0 {
		_ = w.control().SetWriteDeadline(time.Now().Add(w.stall)) // if the connection is gone, Write says so
		if w.cut.Load() {
			w.cutOff() // again, since its deadline has just been replaced
		}
		n, err := w.Write(data[:min(len(data), stride)])
		if data, w.broken = data[n:], err != nil; n == stride {
			w.moved.Store(new(time.Now()))
		}
	}
}

// cutOff fails the write that is under way, and all later ones. Any goroutine may
// call it while the request is being handled.
func (w *response) cutOff() {
	w.cut.Store(true)
	_ = w.control().SetWriteDeadline(time.Unix(1, 0)) // the connection may be gone already
}
