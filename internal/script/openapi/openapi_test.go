package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func open(text string) (*Document, error) {
	return Reader{
		Read: func(string) ([]byte, error) { return []byte(text), nil },
		YAML: func(string) (value.Value, error) { return nil, errors.New("not YAML") },
	}.Open("api.json")
}

func noneSupplied(string, string) bool { return false }

// toolOf prepares POST of a path, in a document that has these schemas.
func toolOf(t *testing.T, path, operation, schemas string) *Tool {
	t.Helper()
	doc, err := open(fmt.Sprintf(`{"openapi":"3.0.0","paths":{%q:{"post":%s}},"components":{"schemas":{%s}}}`, path, operation, schemas))
	testkit.Must(t, err)
	tool, err := doc.Operations()[0].Tool(noneSupplied)
	testkit.Must(t, err)
	return tool
}

func bodyOf(mediaType, schema string) string {
	return fmt.Sprintf(`{"requestBody":{"required":true,"content":{%q:{"schema":%s}}}}`, mediaType, schema)
}

func send(t *testing.T, tool *Tool, arguments string) (req *http.Request, body string) {
	t.Helper()
	rules, err := schema.Compile(tool.Rules())
	testkit.Must(t, err)
	checked, err := rules.Arguments(value.JSON(arguments))
	testkit.Must(t, err)
	req, err = tool.Request(t.Context(), checked)
	testkit.Must(t, err)
	data, err := io.ReadAll(req.Body)
	testkit.Must(t, err)
	return req, string(data)
}

// Prism cannot read several of these styles.
func TestStyles(t *testing.T) {
	values := []string{`"a b"`, `["x","y"]`, `{"k":1,"l":2}`}
	for _, c := range []struct {
		in, style string
		explode   bool
		want      [3]string
	}{
		{"path", "simple", false, [3]string{"/a%20b", "/x,y", "/k,1,l,2"}},
		{"path", "simple", true, [3]string{"/a%20b", "/x,y", "/k=1,l=2"}},
		{"path", "label", false, [3]string{"/.a%20b", "/.x,y", "/.k,1,l,2"}},
		{"path", "label", true, [3]string{"/.a%20b", "/.x.y", "/.k=1.l=2"}},
		{"path", "matrix", false, [3]string{"/;p=a%20b", "/;p=x,y", "/;p=k,1,l,2"}},
		{"path", "matrix", true, [3]string{"/;p=a%20b", "/;p=x;p=y", "/;k=1;l=2"}},
		{"query", "form", false, [3]string{"/?p=a%20b", "/?p=x,y", "/?p=k,1,l,2"}},
		{"query", "form", true, [3]string{"/?p=a%20b", "/?p=x&p=y", "/?k=1&l=2"}},
		{"query", "spaceDelimited", false, [3]string{"/?p=a%20b", "/?p=x%20y", "/?p=k%201%20l%202"}},
		{"query", "pipeDelimited", false, [3]string{"/?p=a%20b", "/?p=x%7Cy", "/?p=k%7C1%7Cl%7C2"}},
		{"query", "deepObject", true, [3]string{"/?p=a%20b", "/?p%5B0%5D=x&p%5B1%5D=y", "/?p%5Bk%5D=1&p%5Bl%5D=2"}},
		{"header", "simple", false, [3]string{"/a b", "/x,y", "/k,1,l,2"}},
		{"header", "simple", true, [3]string{"/a b", "/x,y", "/k=1,l=2"}},
		{"cookie", "form", false, [3]string{"/p=a%20b", "/p=x,y", "/p=k,1,l,2"}},
	} {
		path := map[bool]string{true: "/{p}", false: "/"}[c.in == "path"]
		tool := toolOf(t, path, fmt.Sprintf(`{"parameters":[{"name":"p","in":%q,"style":%q,"explode":%v}]}`, c.in, c.style, c.explode), "")
		for i, v := range values {
			req, _ := send(t, tool, `{"p":`+v+`}`)
			if got := req.URL.String() + req.Header.Get("p") + req.Header.Get("Cookie"); got != c.want[i] {
				t.Errorf("%s in %s, explode %v: %s gives %s, want %s", c.style, c.in, c.explode, v, got, c.want[i])
			}
		}
	}
}

func TestBodies(t *testing.T) {
	const fields = `{"properties":{"n":{"type":"number"},"tags":{"type":"array"}}}`
	for _, c := range []struct{ mediaType, schema, arguments, want string }{
		{jsonType, fields, `{"n":9007199254740993,"tags":["a"]}`, `{"n":9007199254740993,"tags":["a"]}`},
		{jsonType, fields, `{}`, `{}`},
		{jsonType, `{"type":"array"}`, `{"body":[1]}`, `[1]`},
		{formType, fields, `{"n":10,"tags":["a&b","c"]}`, `n=10&tags=a%26b&tags=c`},
		{"text/plain", `{"type":"string"}`, `{"body":"é\n"}`, "é\n"},
		{bytesType, `{}`, `{"body":"AP8="}`, "\x00\xff"},
	} {
		req, body := send(t, toolOf(t, "/", bodyOf(c.mediaType, c.schema), ""), c.arguments)
		if body != c.want || req.Header.Get("Content-Type") != c.mediaType {
			t.Errorf("%s: got %q as %s, want %q", c.arguments, body, req.Header.Get("Content-Type"), c.want)
		}
	}
	upload := toolOf(t, "/", bodyOf(multipartType, `{"properties":{"file":{"type":"string","format":"binary"},"about":{"type":"object"}}}`), "")
	_, body := send(t, upload, `{"file":"aGk=","about":{"a":1}}`)
	testkit.Contains(t, body, "name=\"file\"; filename=\"file.txt\"\r\nContent-Type: text/plain; charset=utf-8\r\n\r\nhi\r\n", "application/json\r\n\r\n{\"a\":1}\r\n")
}

func TestSchemasAreMadePlain(t *testing.T) {
	const schemas = `"Cat":{"properties":{"kind":{"type":"string"},"lives":{"type":"integer"}},"required":["kind","lives"]},
		"Dog":{"properties":{"kind":{"type":"string"},"barks":{"type":"boolean"}},"required":["kind"]},
		"Node":{"properties":{"next":{"$ref":"#/components/schemas/Node"}}}`
	const kind = `"kind":{"type":"string","description":"One of: Cat, Dog."}`
	for _, c := range []struct{ given, shown, alsoAllowed string }{
		{`{"type":"string","nullable":true,"enum":["a"]}`, `{"type":"string","enum":["a"],"description":"(May also be null.)"}`, `null`},
		{`{"oneOf":[{"type":"integer"},{"type":"string"}]}`, `{"type":"string","description":"(May also be integer.)"}`, `5`},
		{`{"allOf":[{"type":"integer"},{"minimum":1,"exclusiveMinimum":true}]}`, `{"type":"integer","exclusiveMinimum":1}`, `2`},
		{`{"$ref":"#/components/schemas/Node"}`, `{"type":"object","properties":{"next":{"type":"object",` +
			`"description":"(A Node, like the one that holds it.)","properties":{},"additionalProperties":true}}}`, `{"next":{"next":{}}}`},
		{`{"oneOf":[{"$ref":"#/components/schemas/Cat"},{"$ref":"#/components/schemas/Dog"}],"discriminator":{"propertyName":"kind"}}`,
			`{"type":"object","required":["kind"],"properties":{` + kind + `,"lives":{"type":"integer"},"barks":{"type":"boolean"}},` +
				`"description":"Its properties come from one of these sets: (kind, lives), (kind, barks)."}`, `{"kind":"dog"}`},
	} {
		tool := toolOf(t, "/", bodyOf(jsonType, `{"properties":{"p":`+c.given+`}}`), schemas)
		if got := asJSON(members(members(value.JSON(tool.InputSchema)).Get("properties")).Get("p")); got != c.shown {
			t.Errorf("%s\n got %s\nwant %s", c.given, got, c.shown)
		}
		if _, body := send(t, tool, `{"p":`+c.alsoAllowed+`}`); body != `{"p":`+c.alsoAllowed+`}` {
			t.Errorf("%s: sent %s", c.given, body)
		}
	}
}

func TestASchemaThatDoublesAtEachStepIsBounded(t *testing.T) {
	for _, shape := range []string{`{"properties":{"a":%[1]s,"b":%[1]s,"c":%[1]s,"d":%[1]s,"e":%[1]s}}`, `{"allOf":[%[1]s,%[1]s]}`} {
		schemas := `"S40":{"type":"string"}`
		for i := range 40 {
			schemas += fmt.Sprintf(`,"S%d":`, i) + fmt.Sprintf(shape, fmt.Sprintf(`{"$ref":"#/components/schemas/S%d"}`, i+1))
		}
		doc, err := open(`{"openapi":"3.1.0","paths":{"/":{"post":` + bodyOf(jsonType, `{"$ref":"#/components/schemas/S0"}`) + `}},"components":{"schemas":{` + schemas + `}}}`)
		testkit.Must(t, err)
		tool, err := doc.Operations()[0].Tool(noneSupplied)
		if skipped := err != nil; skipped != strings.Contains(shape, "allOf") || !skipped && len(tool.InputSchema) > limits.OpenAPISchemaBytes {
			t.Errorf("%s: %v", shape, err)
		}
	}
}

func TestADocumentReadsHoweverItWasSaved(t *testing.T) {
	const text = "{\r\n\"swagger\": \"2.0\", \"info\": {\"title\": \"Caf\xe9\"}}"
	wide := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(text, "\xe9", "?"), ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\xe9", "é"), strings.ReplaceAll(wide, "?", "\xe9")} {
		if doc, err := open(saved); err != nil || doc.Title() != "Café" {
			t.Errorf("%q: %v", saved, err)
		}
	}
	_, err := open("{\n\"openapi\" 3}")
	testkit.Contains(t, fmt.Sprint(err), "api.json:2:11")
}

// Real documents have slips, so a value of any type may stand in any place.
func TestAnyDocumentGivesToolsOrErrors(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := strings.Fields("type properties items required allOf oneOf anyOf enum const nullable $ref discriminator propertyName additionalProperties format minimum default readOnly p")
	leaves := []string{`null`, `true`, `1`, `"p"`, `"string"`, `"object"`, `"array"`, `"null"`, `"binary"`, `"#/components/schemas/S"`, `[]`, `{}`, `["p"]`}
	var generate func(depth int) string
	generate = func(depth int) string {
		if depth == 0 || random.IntN(4) == 0 {
			return leaves[random.IntN(len(leaves))]
		}
		if random.IntN(4) == 0 {
			return "[" + generate(depth-1) + "," + generate(depth-1) + "]"
		}
		var fields []string
		for _, i := range random.Perm(len(keys))[:4] {
			fields = append(fields, fmt.Sprintf("%q:%s", keys[i], generate(depth-1)))
		}
		return "{" + strings.Join(fields, ",") + "}"
	}
	served := 0
	for range 2000 {
		text := fmt.Sprintf(`{"openapi":"3.0.0","paths":{"/":{"post":{"parameters":[{"name":"q","in":"query","schema":%s}],"requestBody":{"content":{"application/json":{"schema":%s}}}}}},"components":{"schemas":{"S":%s}}}`,
			generate(3), generate(4), generate(3))
		doc, err := open(text)
		testkit.Must(t, err)
		tool, err := doc.Operations()[0].Tool(noneSupplied)
		if err != nil {
			continue
		}
		served++
		for _, made := range []value.Dict{tool.Rules(), members(plain(value.JSON(tool.InputSchema)))} {
			if _, err := schema.Compile(made); err != nil {
				t.Fatalf("%v\n%s\nfrom %s", err, asJSON(made), text)
			}
		}
	}
	if served < 500 {
		t.Errorf("only %d were served", served)
	}
}

func TestACutReplyFitsAndStaysJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var generate func(depth int) any
	generate = func(depth int) any {
		list, object := []any{}, map[string]any{}
		switch kind := random.IntN(4); {
		case depth == 0 || kind == 0:
			return strings.Repeat("é\"\x01😀", random.IntN(60))
		case kind == 1:
			return random.Int64()
		case kind == 2:
			for range random.IntN(8) {
				list = append(list, generate(depth-1))
			}
			return list
		}
		for i := range random.IntN(8) {
			object[fmt.Sprint("key", i)] = generate(depth - 1)
		}
		return object
	}
	for range 500 {
		reply, _ := json.MarshalIndent([]any{generate(3), generate(3)}[random.IntN(2):], "", " ")
		room := 20 + random.IntN(3000)
		if kept, _ := Cut(string(reply), room); len(kept) > room || !json.Valid([]byte(kept)) {
			t.Fatalf("in %d bytes: %s\nfrom %s", room, kept, reply)
		}
	}
}
