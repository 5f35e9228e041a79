package schema

import (
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func compileJSON(text string) (*Schema, error) {
	doc, err := builtin.AsDict(value.JSON(text))
	if err != nil {
		return nil, err
	}
	return Compile(doc)
}

func TestArguments(t *testing.T) {
	for _, test := range []struct{ property, sent, want string }{
		{`{"type":"integer"}`, `"5"`, `5`},
		{`{"type":"integer"}`, `5.0`, `5`},
		{`{"type":"integer"}`, `"123456789012345678901234567890"`, `123456789012345678901234567890`},
		{`{"type":"integer"}`, `5.5`, `x: want an integer, got 5.5`},
		{`{"type":"integer"}`, `"007"`, `x: want an integer, got "007"`},
		{`{"type":"integer"}`, `9007199254740993.0`, `x: want an integer, got 9007199254740992.0`},
		{`{"type":"integer"}`, `true`, `x: want an integer, got true`},
		{`{"type":"integer"}`, `null`, `x: want an integer, got null`},
		{`{"type":"number"}`, `5`, `5.0`},
		{`{"type":"number"}`, `9007199254740993`, `9007199254740993`},
		{`{"type":"number"}`, `"NaN"`, `x: want a number, got "NaN"`},
		{`{"type":"boolean"}`, `"true"`, `true`},
		{`{"type":"boolean"}`, `1`, `x: want a boolean, got 1`},
		{`{"type":"string"}`, `"[1]"`, `"[1]"`},
		{`{"type":"string"}`, `5`, `x: want a string, got 5`},
		{`{"type":["string","integer"]}`, `"5"`, `"5"`},
		{`{"type":"array","items":{"type":"integer"}}`, `"[1,\"2\"]"`, `[1,2]`},
		{`{"type":"array","items":{"type":"integer"}}`, `[1,"b"]`, `x[1]: want an integer, got "b"`},
		{`{"type":"object","properties":{"n":{"type":"integer","default":3}}}`, `"{\"n\":null}"`, `{"n":3}`},
		{`{"type":"object","additionalProperties":false,"properties":{"name":{}}}`, `{"nmae":1}`, `x.nmae: unknown (want only name); did you mean "name"?`},
		{`{"type":"integer","enum":[1,2]}`, `"2"`, `2`},
		{`{"enum":["a","b"]}`, `"c"`, `x: want one of "a", "b", got "c"`},
		{`{"type":"integer","minimum":1}`, `0`, `x: want at least 1, got 0`},
		{`{"type":"number","exclusiveMaximum":1}`, `1`, `x: want less than 1, got 1.0`},
		{`{"maximum":9007199254740992}`, `9007199254740993`, `x: want at most 9007199254740992, got 9007199254740993`},
		{`{"maxLength":2}`, `"é€"`, `"é€"`},
		{`{"minItems":1}`, `[]`, `x: want at least 1 items, got 0`},
		{`{"pattern":"^a"}`, `"b"`, `x: want a string that matches ^a, got "b"`},
		{`{"$ref":"#/$defs/count"}`, `"4"`, `4`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `4`, `4`},
		{`{"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}`, `["a",1]`, `["a",1]`},
	} {
		s, err := compileJSON(`{"type":"object","required":["x"],"$defs":{"count":{"type":"integer"}},"properties":{"x":` + test.property + `}}`)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if args, err := s.Arguments(value.JSON(`{"x":` + test.sent + `}`)); err != nil {
			got = err.Error()
		} else {
			got = show(args.Get("x"))
		}
		if got != test.want {
			t.Errorf("%s with %s:\n got %s\nwant %s", test.property, test.sent, got, test.want)
		}
	}
}

func TestLibraryChecksTheRareKeywords(t *testing.T) {
	s, err := compileJSON(`{"type":"object","properties":{"tags":{"uniqueItems":true}}}`)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Arguments(value.JSON(`{"tags":[1,1]}`)); err == nil || !strings.HasPrefix(err.Error(), "tags: uniqueItems") {
		t.Errorf("got %v", err)
	}
}

func TestResultsAreNotConverted(t *testing.T) {
	s, _ := compileJSON(`{"type":"object","properties":{"n":{"type":"integer"},"m":{"type":"object"}}}`)
	if _, err := s.Result(value.JSON(`{"n":"5"}`)); err == nil {
		t.Error(`"5" passed as an integer`)
	}
	if got, err := s.Result(value.Dict{value.F("m", value.Empty{})}); err != nil || show(got) != `{"m":{}}` {
		t.Errorf("got %s, %v", show(got), err)
	}
}

func TestBadSchemas(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":"strng"}`:                   `properties.x.type: unknown type "strng"; did you mean "string"?`,
		`"string"`:                           `properties.x: want a schema`,
		`{"minimum":"1"}`:                    `properties.x.minimum: want a number, got a string`,
		`{"pattern":"(?=a)"}`:                `patterns are RE2`,
		`{"$ref":"#/properties/x"}`:          `leads back to itself`,
		`{"$ref":"#/$defs/none"}`:            `not a usable JSON Schema`,
		`{"$ref":"http://x.invalid/schema"}`: `not a usable JSON Schema`,
	} {
		if _, err := compileJSON(`{"type":"object","properties":{"x":` + property + `}}`); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", property, err, want)
		}
	}
}
