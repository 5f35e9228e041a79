package jsonrpc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

var samples = []string{
	`{"jsonrpc":"2.0","id":1,"method":"a","params":{"name":"é","arguments":{"x":[1.5e3,null,true]}}}`,
	` { "params" : { "a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"a":null } , "method":"\u0061", "jsonrpc":"2.0" } `,
	`[{"jsonrpc":"2.0","id":"\ud83d","method":"a","params":{"x":1,"x":2}},1,{"jsonrpc":"2.0","id":2,"result":{}}]`,
	`{"jsonrpc":"2.0","id":-0,"error":{"code":1,"message":"m"}}`,
}

func TestMutatedMessagesParseAsTheStandardLibrarySays(t *testing.T) {
	const alphabet = "{}[]\",:\\ 0-.enu\xff\x00"
	rng := rand.New(rand.NewPCG(5, 6))
	for range 20000 {
		text := []byte(samples[rng.IntN(len(samples))])
		for range rng.IntN(3) {
			at, c := rng.IntN(len(text)), alphabet[rng.IntN(len(alphabet))]
			text = slices.Replace(text, at, at+rng.IntN(2), bytes.Repeat([]byte{c}, rng.IntN(2))...)
		}
		checkParse(t, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Fuzz(checkParse)
}

func checkParse(t *testing.T, text []byte) {
	m := Parse(text)
	isJSON := m.Invalid == nil || m.Invalid.Code != CodeParse
	if !isJSON && strings.Contains(m.Invalid.Message, "nesting") {
		return
	}
	if isJSON != (json.Valid(text) && utf8.Valid(text)) {
		t.Fatalf("%q: %v", text, m.Invalid)
	}
	if m.Batch == nil {
		checkMessage(t, m)
	}
	for _, member := range m.Batch {
		checkMessage(t, member)
	}
}

func checkMessage(t *testing.T, m *Message) {
	if m.Invalid != nil {
		if answer := m.Invalid.Answer(m.ID); !json.Valid(answer) || !utf8.Valid(answer) {
			t.Fatalf("%q is answered with %q", m.Raw, answer)
		}
		return
	}
	var want, params map[string]json.RawMessage
	if err := json.Unmarshal(m.Raw, &want); err != nil {
		t.Fatalf("%q: %v", m.Raw, err)
	}
	var method string
	_, _ = json.Unmarshal(want["method"], &method), json.Unmarshal(want["params"], &params)
	if m.Method != method || !bytes.Equal(m.ID, want["id"]) || !bytes.Equal(m.Params, notNull(want["params"])) {
		t.Fatalf("%q: got id %s, method %q, params %s", m.Raw, m.ID, m.Method, m.Params)
	}
	for name, value := range params {
		if got := m.Param(name); !bytes.Equal(got, notNull(value)) {
			t.Fatalf("%q: parameter %q is %s", m.Raw, name, got)
		}
	}
}

func TestLoneSurrogateBecomesTheReplacementCharacter(t *testing.T) {
	m := Parse([]byte(`{"jsonrpc":"2.0","method":"a","params":{"s":"x\ud83dy"}}`))
	if got, _ := String(m.Param("s")); got != "x\uFFFDy" {
		t.Errorf("got %q, %v", got, m.Invalid)
	}
}

func TestALongErrorIsCutBetweenCharacters(t *testing.T) {
	answer := InvalidParams("%s", strings.Repeat("€", limits.ProtocolErrorBytes)).Answer(nil)
	got, _ := String(Member(Member(answer, "error"), "message"))
	if got != strings.Repeat("€", limits.ProtocolErrorBytes/len("€"))+"…" {
		t.Errorf("got %d bytes that end in %q", len(got), got[max(0, len(got)-20):])
	}
}

func TestNestingLimit(t *testing.T) {
	for depth, ok := range map[int]bool{limits.NestingDepth - 1: true, limits.NestingDepth: false, 1 << 20: false} {
		m := Parse(fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"a","params":%s%s}`, strings.Repeat("[", depth), strings.Repeat("]", depth)))
		if (m.Invalid == nil) != ok {
			t.Errorf("depth %d: %v", depth, m.Invalid)
		}
	}
}
