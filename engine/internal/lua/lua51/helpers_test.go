package lua51

import (
	"context"
	"errors"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func load(tb testing.TB, s *State, source string) *lua.LFunction {
	tb.Helper()
	chunk, err := Compile(source, "t.lua")
	if err != nil {
		tb.Fatalf("%v\n%s", err, source)
	}
	return s.L.NewFunctionFromProto(chunk.Proto)
}

func newState(tb testing.TB) *State {
	s := NewState()
	tb.Cleanup(s.Close)
	return s
}

func joined(values []lua.LValue) string {
	texts := make([]string, len(values))
	for i, value := range values {
		var isText bool
		if texts[i], isText = asString(value); !isText {
			texts[i] = value.String()
		}
	}
	return strings.Join(texts, ", ")
}

// evaluate runs source and returns its results as text.
func evaluate(t *testing.T, s *State, source string) string {
	t.Helper()
	results, err := s.Call(t.Context(), load(t, s, source))
	if err != nil {
		t.Errorf("%s\nfailed: %v", source, err)
	}
	return joined(results)
}

// failure runs source, which must fail.
func failure(ctx context.Context, t *testing.T, s *State, source string) *Error {
	t.Helper()
	results, err := s.Call(ctx, load(t, s, source))
	var e *Error
	if !errors.As(err, &e) {
		t.Fatalf("%s\nreturned %q, want an error", source, joined(results))
	}
	return e
}

type example struct{ source, want string }

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		if got := evaluate(t, newState(t), e.source); got != e.want {
			t.Errorf("%.300s\n got %q\nwant %q", e.source, got, e.want)
		}
	}
}
