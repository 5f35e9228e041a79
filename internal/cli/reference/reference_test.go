package reference

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

var update = flag.Bool("update", false, "rewrite docs/reference.md")

func TestReferencePage(t *testing.T) {
	const path = "../../../docs/reference.md"
	want := Builtins().Markdown()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Error("docs/reference.md is stale; run: go test ./internal/cli/reference -update")
	}
}

func TestEveryBuiltinIsDescribed(t *testing.T) {
	api := Builtins()
	known := strings.Fields("any None bool int float str bytes list dict tuple function Iterator Literal")
	for _, s := range api.sections() {
		if s.isType {
			known = append(known, s.name)
		}
	}
	var check func(name, typ, doc string)
	check = func(name, typ, doc string) {
		if doc == "" {
			t.Errorf("%s has no doc", name)
		}
		for _, term := range parseType(typ) {
			if !slices.Contains(known, term.name) {
				t.Errorf("%s has the unknown type %q; the known ones are %v", name, term.name, known)
			}
			for _, arg := range term.args {
				if term.name != "Literal" {
					check(name, arg, "said above")
				}
			}
		}
	}
	for _, s := range api.sections() {
		check(s.title(), "any", s.doc)
		for _, m := range s.members {
			check(m.fullName(), m.typ, m.doc)
			for _, p := range m.params() {
				check(m.fullName()+"("+p.Name+")", p.Type, p.Doc)
			}
		}
	}
	for _, name := range api.Names() {
		if _, err := api.Lookup(name); err != nil {
			t.Error(err)
		}
	}
}

func sample() API {
	type getArgs struct {
		URL     string     `arg:"url" doc:"where"`
		End     bool       `arg:"end" default:"true" doc:"a | b"`
		Headers value.Dict `arg:"headers,optional" type:"dict[str, str]" doc:"sent"`
	}
	type findArgs struct {
		Key     string      `arg:"key" doc:"which"`
		Default value.Value `arg:"default,optional" doc:"else"`
	}
	type catchArgs struct {
		Fn   builtin.Function `arg:"fn" doc:"what"`
		Args []value.Value    `arg:"args,rest" doc:"its arguments"`
	}
	return API{
		{Doc: "Global.", Funcs: []*builtin.Func{builtin.Define[catchArgs]("catch", "tuple[any, str | None]", "Calls fn.", nil)}},
		{
			Name: "web", Doc: "The web.",
			Funcs:     []*builtin.Func{builtin.Define[getArgs]("get", "web.Page", "Gets **/<a> or `*` by \\d.", nil).Only(builtin.DuringCall)},
			Constants: []builtin.Constant{{Name: "verbs", Type: `list[Literal["a|b", "c"]]`, Doc: `Such as "c"`}},
			Types: []*builtin.Type{{Name: "web.Page", Doc: "A page.",
				Attrs:   []builtin.Attr{{Name: "status", Type: "int", Doc: "The code."}},
				Methods: []*builtin.Func{builtin.Method[int, findArgs]("find", "any", "Finds.", nil)}}},
		},
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestLookup(t *testing.T) {
	const get = "web.get(url, end=True, headers=) -> web.Page\n" +
		"    Gets **/<a> or `*` by \\d. Only during a call.\n" +
		"      url (str): where\n      end (bool): a | b\n      headers (dict[str, str]): sent\n"
	for _, name := range []string{"web.get", "web.get()", "get"} {
		if got, err := sample().Lookup(name); got != get {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	for name, parts := range map[string][]string{
		"web":       {"The web.", get, "web.verbs: list", "web.Page.status: int", "web.Page.find(key, default=)"},
		"Page":      {"A page.", "web.Page.find("},
		"Page:find": {"Finds."},
		"catch":     {"catch(fn, *args) -> tuple"},
		"grants":    {"mcp.allow("},
		"fail":      {"## Results", "## Starlark"},
		"wbe":       {`did you mean "web"?`, "modules: globals, web", "topics: declaring"},
		"web.gte":   {`did you mean "web.get"?`, "web has get, verbs"},
		"fnid":      {`did you mean "find"?`},
		"":          {"nothing is named"},
	} {
		got, err := sample().Lookup(name)
		if err != nil {
			got = err.Error()
		}
		wantAll(t, got, parts...)
	}
}

func TestWrap(t *testing.T) {
	long := strings.Repeat("x", 76)
	got := wrap("a "+long+" b\n\n    f(1,  2)", "", "  ")
	if want := "a " + long + " b\n\n      f(1,  2)\n"; got != want {
		t.Errorf("got %q", got)
	}
	if got, want := wrap("a "+long+" bc", "", "  "), "a "+long+"\n  bc\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownKeepsDocsAsText(t *testing.T) {
	wantAll(t, sample().Markdown(), "Gets \\*\\*/\\<a> or `*` by \\\\d.", "| `end` | `bool` | a \\| b |", "[web](#web)")
}

func TestGuideHasEverySignature(t *testing.T) {
	wantAll(t, sample().Guide(), "## Grants", "`web.get(url, end=True, headers=) -> web.Page`", "web.Page has `.status: int`, `.find(key, default=) -> any`")
	api := Builtins()
	guide := api.Guide()
	for _, s := range api.sections() {
		for _, m := range s.members {
			if s.isType {
				wantAll(t, guide, "`."+m.name)
			} else {
				wantAll(t, guide, "`"+m.fullName())
			}
		}
	}
	wantAll(t, guide, "`http.get` / `http.post`", `Returns "action"`)
	if len(guide) > 24_000 {
		t.Errorf("the guide has %d bytes, which is no longer compact", len(guide))
	}
}

func TestLookupFindsAModuleByAWordOfItsDoc(t *testing.T) {
	got, _ := Builtins().Lookup("sqlite")
	wantAll(t, got, "sql.open(")
}

func TestLuaStub(t *testing.T) {
	wantAll(t, sample().luaStub(),
		"---@param ... any # its arguments\n---@return any, string|nil\nfunction catch(fn, ...) end\n",
		`---@field verbs ("a|b"|"c")[]`,
		"---@class web.get.options\n---@field end? boolean # a | b (default true)\n---@field headers? table<string, string> # sent\n",
		"---@overload fun(url: string, end_: boolean, options?: web.get.options): web.Page\nfunction web.get(url, options) end\n",
		"---@overload fun(key: string, default?: any): any\nfunction web_Page:find(key, default) end\n",
	)
}

func TestPythonStub(t *testing.T) {
	wantAll(t, sample().pythonStub(),
		"\ndef catch(fn: Callable[..., Any], *args: Any) -> tuple[Any, str | None]:\n",
		"    def get(self, url: str, end: bool | None = True, headers: dict[str, str] | None = None) -> _web_Page:\n",
		`by \\d.`, `"""Such as "c" """`, "\nweb: _web\n", "class _web_Page:\n",
	)
}

func TestNoNameIsAKeywordInLua(t *testing.T) {
	for _, s := range Builtins().sections() {
		for _, m := range s.members {
			if isLuaKeyword(m.name) && !strings.Contains(m.doc, "In Lua") {
				t.Errorf("%s is a keyword in Lua; choose another name, or say what to use \"In Lua\"", m.fullName())
			}
			for _, p := range m.params() {
				if p.Optional && isLuaKeyword(p.Name) {
					t.Errorf("the option %s of %s is a keyword in Lua; choose another name", p.Name, m.fullName())
				}
			}
		}
	}
}
