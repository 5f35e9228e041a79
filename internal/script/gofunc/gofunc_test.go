package gofunc

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func echo[T any](_ context.Context, in T) (T, error) { return in, nil }

// callTool returns the JSON of the result, or the error's text.
func callTool(t *testing.T, f Function, arguments string) string {
	t.Helper()
	tool, err := f.Tool(backend.Position{})
	testkit.Must(t, err)
	c, err := builtin.Begin(t.Context(), &builtin.Script{Stderr: io.Discard}, nil, nil)
	testkit.Must(t, err)
	defer c.End()
	plain, err := value.Plain(value.JSON(arguments))
	testkit.Must(t, err)
	args, _ := plain.(value.Dict)
	result, err := tool.Function.CallNamed(c, args)
	if err != nil {
		return err.Error()
	}
	text, err := value.AppendJSON(nil, result)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

type (
	base struct {
		ID uint64 `json:"id,omitempty"`
	}
	everything struct {
		base
		Small  int8              `json:"small,omitempty"`
		Ratio  float32           `json:"ratio,omitempty"`
		Data   []byte            `json:"data,omitempty"`
		When   time.Time         `json:"when,omitzero"`
		Raw    json.RawMessage   `json:"raw,omitempty"`
		Any    any               `json:"any,omitempty"`
		Pair   [2]int            `json:"pair,omitzero"`
		ByName map[string][]bool `json:"by_name,omitempty"`
		Next   *everything       `json:"next,omitempty"`
	}
)

func TestValuesComeBackUnchanged(t *testing.T) {
	for _, arguments := range []string{
		`{}`,
		`{"id":18446744073709551615,"small":-128,"ratio":0.1}`,
		`{"data":"AP8=","when":"2026-03-04T05:06:07+01:00"}`,
		`{"raw":{"b":1,"a":[null]},"any":["é",9007199254740993,{"id":42},1.5,true,null]}`,
		`{"pair":[1,2],"by_name":{"a":[],"b":[true]}}`,
		`{"next":{"next":{"small":1}}}`,
	} {
		if got := callTool(t, New("f", "", echo[everything]), arguments); got != arguments {
			t.Errorf("got %s, want %s", got, arguments)
		}
	}
}

func TestAValueThatDoesNotFitIsNamed(t *testing.T) {
	for arguments, place := range map[string]string{
		`{"small":128}`:            "small: ",
		`{"id":-1}`:                "id: ",
		`{"ratio":1e300}`:          "ratio: ",
		`{"data":"!"}`:             "data: ",
		`{"when":"soon"}`:          "when: ",
		`{"pair":[1,2,3]}`:         "pair: ",
		`{"by_name":{"a":[1]}}`:    "by_name.a[0]: ",
		`{"next":{"small":"one"}}`: "next.small: ",
	} {
		if got := callTool(t, New("f", "", echo[everything]), arguments); !strings.HasPrefix(got, place) {
			t.Errorf("%s: got %s, want an error at %s", arguments, got, place)
		}
	}
}

func TestAResultThatContainsItselfIsAnError(t *testing.T) {
	cycle := func(context.Context, struct{}) (*everything, error) {
		e := &everything{}
		e.Next = e
		return e, nil
	}
	testkit.Contains(t, callTool(t, New("f", "", cycle), `{}`), "deep")
}

func TestFunctionsThatScriptsCouldNotCall(t *testing.T) {
	for want, f := range map[string]Function{
		"must be a struct":    New("f", "", echo[int]),
		"the function is nil": New[struct{}, int]("f", "", nil),
		"is a keyword":        New("end", "", echo[struct{}]),
		"cannot write":        New("a-b", "", echo[struct{}]),
		"map[int]string":      New("f", "", echo[struct{ M map[int]string }]),
		"the default": New("f", "", echo[struct {
			N int `default:"many"`
		}]),
		"follows the optional": New("f", "", echo[struct {
			A *int
			B int
		}]),
	} {
		if _, err := f.Builtin(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
