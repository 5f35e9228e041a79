// Package arg converts the kinds of argument that several modules take.
package arg

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Text converts a string, a number or a boolean for a place that holds only text.
func Text(v value.Value) (string, error) {
	if kind := v.Kind(); kind == value.KindList || kind == value.KindDict {
		return "", builtin.Mismatch("a string or a number", v)
	}
	plain, err := value.Plain(v)
	if err != nil {
		return "", err
	}
	switch plain := plain.(type) {
	case value.String:
		return string(plain), nil
	case value.Int:
		return strconv.FormatInt(int64(plain), 10), nil
	case value.BigInt:
		return string(plain), nil
	case value.Float:
		return strconv.FormatFloat(float64(plain), 'f', -1, 64), nil
	case value.Bool:
		return strconv.FormatBool(bool(plain)), nil
	}
	return "", builtin.Mismatch("a string or a number", v)
}

// Duration converts seconds, which may be infinite but not negative.
func Duration(seconds float64) time.Duration {
	const longest = math.MaxInt64 / 2 // keeps infinity from overflowing
	return time.Duration(min(seconds*float64(time.Second), longest))
}

// WithTimeout applies a builtin's timeout= option, which may be nil. When it
// passes, context.Cause says so in an error that a script can catch.
func WithTimeout(ctx context.Context, seconds *float64) (context.Context, context.CancelFunc, error) {
	if seconds == nil {
		ctx, cancel := context.WithCancel(ctx)
		return ctx, cancel, nil
	}
	if !(*seconds > 0) {
		return nil, nil, fmt.Errorf("timeout: want more than 0 seconds, got %v", *seconds)
	}
	limit := Duration(*seconds)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %v (timeout=%v)", limit, *seconds))
	return ctx, cancel, nil
}
