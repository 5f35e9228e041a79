package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// exampleDocuments returns the paths of the documents in the folders with that name, json or yaml.
func exampleDocuments(t *testing.T, format string) (root string, paths []string) {
	root = elsewherePart(t, "@readme/oas-examples")
	testkit.Must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(filepath.ToSlash(path), "/"+format+"/") && filepath.Ext(path) == "."+format {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) < 50 {
		t.Fatalf("found only %d documents", len(paths))
	}
	return root, paths
}

// serveDocuments serves each with the prefix of its number, at the URL that base gives that.
func serveDocuments(t *testing.T, root string, paths []string, base func(i int) string) *testkit.Session {
	script := fmt.Sprintf("mcp.allow(net = [\"127.0.0.1\"], read = [%q])\n", root)
	for i, path := range paths {
		script += fmt.Sprintf("mcp.openapi(%q, client = http.client(%q, auth = http.bearer(\"token\")), prefix = \"%d_\")\n", path, base(i), i)
	}
	return testkit.Serve(t, testkit.WriteFile(t, "all.star", script), "--timeout", "5m")
}

func TestEveryExampleDocumentLoads(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"json", "yaml"} {
		root, paths := exampleDocuments(t, format)
		s := serveDocuments(t, root, paths, func(int) string { return "http://127.0.0.1" })
		tools := listAllTools(t, s)
		for _, tool := range tools {
			checkSuitsHosts(t, tool)
		}
		t.Logf("%d documents in %s have %d tools", len(paths), format, len(tools))
		for line := range strings.Lines(s.Stderr()) {
			if !strings.Contains(line, "has no operation to serve") && !strings.Contains(line, "a reply to TRACE") {
				t.Error(line)
			}
		}
	}
}

func startPrism(t *testing.T, paths []string) (urls []string) {
	cmd := exec.Command(testkit.Program(t, "node"), append([]string{filepath.Join(testkit.Root(), "testdata", "elsewhere", "prism.cjs")}, paths...)...)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	testkit.Must(t, err)
	stdout, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	testkit.Must(t, json.NewDecoder(stdout).Decode(&urls))
	return urls
}

// judge passes requests on to Prism, and tells for each what Prism has against it, or "".
func judge(t *testing.T, prism string, verdicts chan<- string) string {
	target, _ := url.Parse(prism)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(resp *http.Response) error {
		body, err := io.ReadAll(resp.Body)
		resp.Body = io.NopCloser(bytes.NewReader(body))
		verdict := ""
		// With 404, 406 and 500, Prism can also say that it has no reply to make up.
		refused := bytes.Contains(body, []byte("prism/errors#")) && !slices.Contains([]int{404, 406, 500}, resp.StatusCode) ||
			bytes.Contains(body, []byte("MATCHED_ERROR")) || bytes.Contains(body, []byte("invalid_json"))
		violations := resp.Header.Get("Sl-Violations")
		if refused || strings.Count(violations, `"location":["request"`) > strings.Count(violations, `"code":"deprecated"`) {
			verdict = fmt.Sprintf("%s %s: %.400s %s", resp.Request.Method, resp.Request.URL.RequestURI(), violations, body[max(0, len(body)-200):])
		}
		verdicts <- verdict
		return err
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

func TestPrismAcceptsOurRequests(t *testing.T) {
	t.Parallel()
	root, paths := exampleDocuments(t, "json")
	urls, verdicts := startPrism(t, paths), make(chan string, 100)
	s := serveDocuments(t, root, paths, func(i int) string { return judge(t, urls[i], verdicts) })
	excused := testkit.ReadFile(t, filepath.Join(testkit.Root(), "testdata", "elsewhere", "prism-refuses.txt"))
	try := func(tool listedTool) string {
		arguments, err := json.Marshal(sampleOf(tool.InputSchema))
		testkit.Must(t, err)
		verdict := "no request: " + s.Call(tool.Name, string(arguments)).Text
		for first := true; len(verdicts) > 0; first = false { // a mock may redirect
			if next := <-verdicts; first {
				verdict = next
			}
		}
		return verdict
	}
	tools, accepted := listAllTools(t, s), 0
	for _, tool := range tools {
		var i int
		_, err := fmt.Sscanf(tool.Name[:strings.Index(tool.Name, "_")], "%d", &i)
		testkit.Must(t, err)
		document, _ := filepath.Rel(root, paths[i])
		name := filepath.ToSlash(document) + " " + tool.Name[strings.Index(tool.Name, "_")+1:]
		verdict := try(tool)
		switch isExcused := strings.Contains(excused, "\n"+name+"\n"); {
		case verdict == "" && isExcused:
			t.Errorf("%s is accepted now: take it out of prism-refuses.txt", name)
		case verdict == "":
			accepted++
		case !isExcused:
			t.Errorf("%s: %s", name, verdict)
		}
	}
	t.Logf("Prism accepts %d of %d", accepted, len(tools))
}

// sampleOf returns a value that fits a schema, with every property filled in.
func sampleOf(schema map[string]any) any {
	number := func(keyword string, otherwise float64) float64 {
		if n, ok := schema[keyword].(float64); ok {
			return n
		}
		return otherwise
	}
	if options, ok := schema["enum"].([]any); ok {
		return options[0]
	}
	switch schema["type"] {
	case "object":
		object := map[string]any{}
		properties, _ := schema["properties"].(map[string]any)
		// Of alternatives it takes the first, as the description asks of a model.
		_, sets, hasSets := strings.Cut(fmt.Sprint(schema["description"]), "one of these sets: (")
		firstSet, _, _ := strings.Cut(sets, ")")
		for name, property := range properties {
			required, _ := schema["required"].([]any)
			if !hasSets || slices.Contains(strings.Split(firstSet, ", "), name) || slices.Contains(required, any(name)) {
				object[name] = sampleOf(property.(map[string]any))
			}
		}
		return object
	case "array":
		return slices.Repeat([]any{sampleOf(schema["items"].(map[string]any))}, int(min(max(2, number("minItems", 0)), number("maxItems", 1e3))))
	case "integer", "number":
		n, step := min(max(10, number("minimum", 0), number("exclusiveMinimum", 0)+1), number("maximum", 1e9), number("exclusiveMaximum", 1e9)-1), number("multipleOf", 1)
		return math.Ceil(n/step) * step
	case "null":
		return nil
	case "boolean":
		return true
	}
	if schema["contentEncoding"] != nil {
		return "c29tZSBieXRlcw=="
	}
	if pattern, ok := schema["pattern"].(string); ok {
		parsed, _ := syntax.Parse(pattern, syntax.Perl) // only those that compile are shown
		return matchOf(parsed)
	}
	formats := map[any]string{
		"date-time": "2026-01-02T03:04:05Z", "date": "2026-01-02", "time": "03:04:05Z", "duration": "P1D",
		"email": "a@example.com", "uuid": "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b", "uri": "https://example.com/a",
		"ipv4": "192.0.2.1", "ipv6": "2001:db8::1",
	}
	if text, ok := formats[schema["format"]]; ok {
		return text
	}
	return strings.Repeat("abcd", 50)[:int(min(max(4, number("minLength", 0)), number("maxLength", 200), 200))]
}

// matchOf returns a short text that a regular expression matches.
func matchOf(re *syntax.Regexp) (text string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			if re.Rune[i] <= 'a' && 'a' <= re.Rune[i+1] {
				return "a"
			}
		}
		return string(re.Rune[0])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return matchOf(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(matchOf(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		for _, part := range re.Sub {
			text += matchOf(part)
		}
	}
	return text
}
