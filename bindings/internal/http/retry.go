package http

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func checkRetries(n int) error {
	if n < 0 || n > limits.HTTPRetries {
		return fmt.Errorf("retries: want 0 to %d, got %d", limits.HTTPRetries, n)
	}
	return nil
}

// onlyReads leaves out PUT and DELETE: a repeat could undo what another client did in between.
func (r request) onlyReads() bool {
	return r.method == http.MethodGet || r.method == http.MethodHead || r.method == http.MethodOptions
}

// waitAfter reports whether to send r again after resp, and how soon.
func (r request) waitAfter(ctx context.Context, resp *http.Response, tries int) (time.Duration, bool) {
	// A gateway's error does not say whether the server behind it acted.
	gateway := resp.StatusCode >= http.StatusBadGateway && resp.StatusCode <= http.StatusGatewayTimeout
	if tries == r.retries || resp.StatusCode != http.StatusTooManyRequests && (!gateway || !r.onlyReads()) {
		return 0, false
	}
	wait, asked := retryAfter(resp.Header)
	if !asked {
		wait = backOff(tries)
	}
	deadline, bounded := ctx.Deadline()
	return wait, wait <= limits.HTTPRetryWait && (!bounded || wait < time.Until(deadline))
}

func retryAfter(header http.Header) (time.Duration, bool) {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 {
		return arg.Duration(seconds), true
	}
	until, err := http.ParseTime(text)
	if now, err := http.ParseTime(header.Get("Date")); err == nil && !until.IsZero() {
		return until.Sub(now), true // by the server's own clock
	}
	return time.Until(until), err == nil
}

// backOff doubles from about a quarter of a second. Its jitter keeps calls that
// failed together from returning together.
func backOff(tries int) time.Duration {
	longest := min(300*time.Millisecond<<tries, limits.HTTPRetryWait)
	return longest - rand.N(longest/3)
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func isLostConnection(err error) bool {
	if _, final := err.(finalError); final {
		return false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Op != "remote error" // a refusal in the TLS handshake
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return true
	}
	// net/http exports no types for these.
	text := err.Error()
	return strings.HasPrefix(text, "stream error:") || strings.Contains(text, "GOAWAY") ||
		strings.Contains(text, "connection lost") || strings.Contains(text, "server closed idle connection")
}
