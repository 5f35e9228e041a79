package gofunc

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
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

// serveTool is callTool with both schemas checked. It returns what the client gets.
func serveTool(t *testing.T, f Function, arguments string) string {
	t.Helper()
	tool, err := f.Tool(backend.Position{})
	testkit.Must(t, err)
	c, err := builtin.Begin(t.Context(), &builtin.Script{Stderr: io.Discard}, &backend.Request{Arguments: []byte(arguments)}, nil)
	testkit.Must(t, err)
	defer c.End()
	outcome, err := tool.Run(c, content.Encoder{Call: c, Features: backend.Structured})
	if err != nil {
		return err.Error()
	}
	return string(outcome.Result)
}

func returning[T any](out T, err error) Function {
	return New("f", "", func(context.Context, struct{}) (T, error) { return out, err })
}

// maybe is a string, or null when it is empty.
type maybe struct{ text string }

func (m *maybe) UnmarshalText(text []byte) error { m.text = string(text); return nil }

func (m maybe) MarshalJSON() ([]byte, error) {
	if m.text == "" {
		return []byte("null"), nil
	}
	return json.Marshal(m.text)
}

// touchy is read from text, and written as a number.
type touchy int

func (*touchy) UnmarshalText(text []byte) error {
	if string(text) == "exit" {
		runtime.Goexit()
	}
	panic("on purpose")
}

// unwritable has a zero value that cannot be written.
type unwritable struct{ *time.Time }

func TestTypesThatMarshalThemselvesFitTheirSchemas(t *testing.T) {
	type both struct {
		N *big.Int `json:"n" default:"5"`
		M maybe    `json:"m" default:"none"`
	}
	for arguments, want := range map[string]string{
		`{}`: `{"n":5,"m":"none"}`,
		`{"n":123456789012345678901234567890,"m":""}`: `{"n":123456789012345678901234567890,"m":null}`,
	} {
		testkit.Contains(t, serveTool(t, New("f", "", echo[both]), arguments), `"structuredContent":`+want)
	}
	testkit.Contains(t, serveTool(t, returning(struct{ T touchy }{3}, nil), `{}`), `"structuredContent":{"T":3}`)

	tool, err := New("f", "", echo[struct {
		A time.Time
		B unwritable
		C touchy
	}]).Tool(backend.Position{})
	testkit.Must(t, err)
	testkit.Contains(t, string(tool.InputSchema), `"A":{"type":"string"},"B":{"type":"string"},"C":{"type":"string"}`)
	testkit.Contains(t, string(tool.OutputSchema), `"A":{"type":"string"},"B":{"type":"string"},"C":{}`)
}

func TestNilPointersInAResult(t *testing.T) {
	type holes struct {
		List   []*int
		ByName map[string]*int
		Trees  []*holes `json:",omitempty"`
		Twice  **int
		Once   *int
	}
	out := &holes{List: []*int{nil, new(1)}, ByName: map[string]*int{"k": nil}, Trees: []*holes{nil}, Twice: new(*int)}
	testkit.Contains(t, serveTool(t, returning(out, nil), `{}`),
		`"structuredContent":{"List":[null,1],"ByName":{"k":null},"Trees":[null],"Twice":null}`)
	testkit.Contains(t, serveTool(t, returning[*holes](nil, nil), `{}`), "a nil *gofunc.holes", "\nreturn an error")
	testkit.Contains(t, serveTool(t, returning[*int](nil, nil), `{}`), `"content":`)

	tool, err := New("f", "", echo[holes]).Tool(backend.Position{})
	testkit.Must(t, err)
	testkit.Contains(t, string(tool.OutputSchema), `"Once":{"type":"integer"}`)
	if strings.Contains(string(tool.InputSchema), "null") {
		t.Errorf("some hosts refuse several types: %s", tool.InputSchema)
	}
}

func TestEveryFaultOfGoCodeIsAnError(t *testing.T) {
	exit := func(context.Context, struct{}) (int, error) { runtime.Goexit(); return 0, nil }
	takesText := New("f", "", echo[struct{ T touchy }])
	var none *fs.PathError
	for _, test := range []struct {
		f          Function
		text, want string
	}{
		{New("f", "", exit), "", "runtime.Goexit"},
		{takesText, "exit", "runtime.Goexit"},
		{takesText, "panic", "panic: on purpose"},
		{returning(0, none), "", "a nil *fs.PathError"},
		{returning(0, &fs.PathError{}), "", "panic: "},
		{returning(0, fmt.Errorf("wrapped: %w", none)), "", "panic: "},
	} {
		arguments, args := `{}`, builtin.Args{}
		if test.text != "" {
			arguments, args.Positional = `{"T":"`+test.text+`"}`, []value.Value{value.String(test.text)}
		}
		testkit.Contains(t, serveTool(t, test.f, arguments), test.want)

		f, err := test.f.Builtin()
		testkit.Must(t, err)
		c, err := builtin.Begin(t.Context(), &builtin.Script{Stderr: io.Discard, Turn: builtin.NewTurn()}, &backend.Request{}, nil)
		testkit.Must(t, err)
		_, err = f.Invoke(c, "f", nil, args)
		testkit.Contains(t, fmt.Sprint(err), test.want)
		c.End()
	}
}
