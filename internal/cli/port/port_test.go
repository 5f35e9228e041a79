package port_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpscript/mcpscript/internal/testkit"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

func TestPortingOneHandlerAtATime(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/shop")
	p.mcpscript(0, "port", "scripts/shop.star", "scripts/till.lua", "--out", "out")
	testkit.Contains(t, p.read("out/add_tool.go"), "//\tdef add(a: int, b: int = 10):", "// the first number\n\tA int64 `json:\"a\"`", "// (default 10)\n\tB int64")
	testkit.Contains(t, p.read("out/greet_tool.go"), "//\tlocal function greet(name, times)", "Times *int64 `json:\"times,omitzero\"`")
	testkit.Contains(t, p.read("out/pitch_prompt.go"), `return "Be " + tone`)
	testkit.Contains(t, p.read("out/shop_hours_resource.go"), `"9 to 5"`)
	p.run(0, "out", "go", "mod", "tidy", "-diff")

	p.fill("out/add_tool.go", "return nil, in.A + in.B, nil")
	p.fill("out/visit_tool.go", `panic("untested")`)
	testkit.Contains(t, p.run(0, "out", "go", "test", "-v", "-ldflags=-s -w"),
		`same        tool "add": in 3 of 3 calls`, "--- PASS: TestParity/tool/add",
		`not ported  tool "greet"`, "--- SKIP: TestParity/tool/greet",
		`not tested  tool "visit": no test calls this tool`, "--- SKIP: TestParity/tool/visit",
		"1 same, 0 differ, 11 not ported, 1 not tested")

	// The script's own assertions let both of these mistakes through.
	p.fill("out/greet_tool.go", `return nil, "hello " + in.Name, nil`)
	p.fill("out/order_tool.go", `if in.Item.Count > 5 { return nil, nil, errors.New("too few") }
		out := &OrderOutput{ID: in.Item.ID, Size: string(in.Size), Note: "none", Ticket: "random"}
		if in.Note != nil || in.Size == OrderSizeLarge { out.Note = "some" }
		return nil, out, nil`)
	p.addImports("out/order_tool.go", "errors")
	testkit.Contains(t, p.run(1, "out", "go", "test", "-ldflags=-s -w"), "--- FAIL: TestParity/tool/greet",
		`DIFFERS     tool "greet": in 1 of 2 calls`, "till_test.lua test_greet", "hello Bohello Bo",
		`DIFFERS     tool "order": in 1 of 2 calls`, "too many", "too few")

	p.replace("out/greet_tool.go", `return nil, "hello " + in.Name, nil`, `times := int64(1); if in.Times != nil { times = *in.Times }
		return nil, strings.Repeat("hello " + in.Name, int(times)), nil`)
	p.addImports("out/greet_tool.go", "strings")
	p.replace("out/order_tool.go", "too few", "too many")
	for _, name := range []string{"work", "wait", "ask"} {
		p.fill("out/"+name+"_tool.go", "return nil, nil, nil")
	}
	p.fill("out/save_tool.go", `return nil, strings.Join(server.Args(), " "), nil`)
	p.addImports("out/save_tool.go", "strings")
	p.replace("out/save_tool.go", `"Saves "`, `"Saves " + strings.Join(server.Args(), " ")`)
	const reads = "return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{MIMEType: \"text/plain\", Text: %s}}}, nil"
	p.fill("out/shop_hours_resource.go", fmt.Sprintf(reads, `"9 to 5"`))
	p.fill("out/item_resource.go", fmt.Sprintf(reads, `"about " + bridge.Variables("shop://items/{name}", req.Params.URI)["name"]`), "return nil, nil")
	p.replace("out/shop_hours_resource.go", `"shop-mcp/internal/bridge"`, "")
	p.fill("out/pitch_prompt.go",
		`return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: "Be " + req.Params.Arguments["tone"]}}}}, nil`,
		`return []string{"loud"}, nil`)
	tests := p.path("bin/tests.exe")
	p.run(0, "out", "go", "test", "-c", "-ldflags=-s -w", "-o", tests)
	testkit.Contains(t, p.run(0, "out", tests), "8 same, 0 differ, 0 not ported, 5 not tested")

	if err := os.RemoveAll(p.path("scripts")); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, p.run(0, "out", tests, "-test.v"), "there is no script to compare with")
	s := handshake(p.start(p.build(), "MCPSCRIPT=absent"))
	for _, c := range [][3]string{
		{"add", `{"a":9007199254740993}`, "9007199254741003"},
		{"add", `{"a":1,"c":2}`, `invalid arguments: unexpected additional properties ["c"]`},
		{"add", `{"a":1e30}`, "invalid arguments"},
		{"add", ``, `missing properties: ["a"]`},
		{"order", `{"item":"{\"id\":9007199254740993}"}`, `{"id":9007199254740993,"size":"small"`},
		{"order", `{"item":{"id":1},"size":"huge"}`, "invalid arguments: size: enum"},
		{"visit", ``, "panic: untested"},
		{"greet", `{"name":"<Ada>"}`, "hello <Ada>"},
	} {
		testkit.Contains(t, s.Call(c[0], c[1]).Text, c[2])
	}
	testkit.Contains(t, s.Request("resources/read", `{"uri":"shop://items/map"}`).Line, "about map")
	testkit.Contains(t, s.Request("prompts/get", `{"name":"pitch"}`).Line, "tone: missing")
}

func TestAnyNameGivesValidGo(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/awkward")
	p.mcpscript(0, "port", "scripts", "--out", "out")
	if unformatted := p.run(0, "out", testkit.Program(t, "gofmt"), "-l", "."); unformatted != "" {
		t.Errorf("gofmt would change:\n%s", unformatted)
	}
	testkit.Contains(t, p.mcpscript(0, "port", "scripts", "--out", "out"), "is up to date")
	files, _ := filepath.Glob(p.path("out/*_tool.go"))
	folded := map[string]bool{}
	for _, file := range files {
		if folded[strings.ToUpper(file)] {
			t.Errorf("%s differs from another file only in case", file)
		}
		folded[strings.ToUpper(file)] = true
		p.fill("out/"+filepath.Base(file), "return nil, &in, nil")
	}
	p.replace("out/untaggable_tool.go", "&in", "(*UntaggableOutput)(&in)")
	p.fill("out/notes_my_notes_x_resource.go", `return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: bridge.RefusalPrefix}}}, nil`)
	program := p.build()
	p.declaresAsScript(program, "scripts")

	s := handshake(p.start(program))
	for _, c := range [][3]string{
		{"untaggable", `{"":"1","-":"2","a,b":"3","a\"b":"4","\u0000":"5","MarshalJSON":"6","GetUser":"7","getuser":"8"}`, ""},
		{"taggable", `{"type":"1","a-b":"2","a_b":"3","aB":"4","ab":"5","Ab":"6","2":"7","日本":"8","_":"9"}`, ""},
		{"open", `{"n":123456789012345678901234567890}`, ""},
		{"x_linux", `{}`, `{"main":"func"}`},
		{"*/", `{"main":"\ufeff"}`, ""},
		{"shapes", `{"tree":{"next":{"id":"9007199254740993"}},"level":-1,"maybe":2,"either":"3","scores":{"a":[1.5]},"anything":[null]}`,
			`{"tree":{"next":{"id":9007199254740993}},"level":-1,"maybe":2,"either":"3","scores":{"a":[1.5]},"anything":[null],"limit":0}`},
	} {
		if c[2] == "" {
			c[2] = c[1]
		}
		result := s.Call(c[0], c[1])
		if diff := cmp.Diff(parse([]byte(c[2])), parse(result.Structured)); diff != "" {
			t.Errorf("%s gave %s\n%s", c[0], result.Text, diff)
		}
	}
	testkit.Contains(t, s.Request("resources/read", `{"uri":"notes://my notes:x"}`).Line, `"contents":[{"uri":"notes://my notes:x"`)
}

func TestEveryShippedServerPortsAndPassesItsTests(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(testkit.Root(), "scripts")
	paths, _ := filepath.Glob(filepath.Join(folder, "[a-z]*.*"))
	for _, path := range paths {
		if !scriptname.IsServer(filepath.Base(path)) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			p, script := newProject(t, folder), "scripts/"+filepath.Base(path)
			args := map[string][]string{"sqlite.lua": {p.path("shop.db")}, "testrunner.lua": {p.dir, "go", "test"}}[filepath.Base(path)]
			p.mcpscript(0, append([]string{"port", script, "--out", "out", "--"}, args...)...)
			program := p.build()
			p.declaresAsScript(program, append([]string{script, "--"}, args...)...)
			p.mcpscript(0, "test", script, "--against", program)
		})
	}
}
