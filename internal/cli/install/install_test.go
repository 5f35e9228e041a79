package install

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func tools() Server {
	return Server{Name: "tools", Command: "/bin/mcpscript", Args: []string{"serve", "/t.star"}}
}

func configWith(t testing.TB, hostName, text string) Config {
	t.Helper()
	c := Config{Host: host(t, hostName), Path: filepath.Join(t.TempDir(), "config")}
	if err := os.WriteFile(c.Path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return c
}

func mustAdd(t testing.TB, c Config, s Server) Result {
	t.Helper()
	result, err := c.Add(s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantText(t testing.TB, c Config, want string) {
	t.Helper()
	if got := testkit.ReadFile(t, c.Path); got != want {
		t.Fatalf("got\n%s\nwant\n%s\n(%q)", got, want, got)
	}
}

// jsonEntry is tools() as a member at the given depth.
func jsonEntry(indent, unit string) string {
	return indent + `"tools": {` + "\n" + indent + unit + `"command": "/bin/mcpscript",` + "\n" +
		indent + unit + `"args": ["serve", "/t.star"]` + "\n" + indent + "}"
}

const (
	oneLineEntry = `"tools": { "command": "/bin/mcpscript", "args": ["serve", "/t.star"] }`
	tomlEntry    = "[mcp_servers.tools]\ncommand = \"/bin/mcpscript\"\nargs = [\"serve\", \"/t.star\"]"
	inlineEntry  = `tools = { command = "/bin/mcpscript", args = ["serve", "/t.star"] }`
)

// In a layout, «text» is what Add inserts.
func TestAddInsertsAndRemoveRestores(t *testing.T) {
	layouts := []struct{ name, host, text string }{
		{"empty object", "cursor", "{\n  \"mcpServers\": {«\n" + jsonEntry("    ", "  ") + "\n  »}\n}\n"},
		{"tabs", "cursor", "{\n\t\"mcpServers\": {\n\t\t\"a\": {}«,\n" + jsonEntry("\t\t", "\t") + "»\n\t}\n}"},
		{"comments", "zed", "// top }\n{\n    /* \"context_servers\": */\n    \"url\": \"http://x/*\\\"\", // é\n    \"context_servers\": {\n        \"a\": {}«,» // a's  \n        // \"b\": {}«\n" +
			jsonEntry("        ", "    ") + "»\n    }\n}\n// end"},
		{"trailing commas", "zed", "{\n  \"context_servers\": {\n    \"a\": [1e999,],«\n" + jsonEntry("    ", "  ") + ",»\n  },\n}\n"},
		{"only a comment inside", "cursor", "{\n  \"mcpServers\": {\n    // none«\n" + jsonEntry("    ", "  ") + "»\n  }\n}\n"},
		{"one line", "cursor", `{"mcpServers":{"a":{}«, ` + oneLineEntry + `»},"z":12345678901234567890}`},
		{"comment before the brace", "cursor", "{\"mcpServers\": {\"a\": {}«,» // c«\n" + jsonEntry("", "  ") + "»\n}}"},
		{"the key twice", "cursor", `{"mcpServers":{"a":1},"mcp\u0053ervers":{"b":1«, ` + oneLineEntry + `»}}`},
		{"the key deeper down", "cursor", `{"p":{"mcpServers":{"tools":1}},"mcpServers":{"b":1«, ` + oneLineEntry + `»}}`},
		{"toml", "codex", "# mine\nx = nan\ns = '''\n[mcp_servers.tools]\n'''\n[mcp_servers.tools2] # other\ncommand = 'x'\n«\n" + tomlEntry + "\n»"},
		{"toml without a last newline", "codex", "a = 1\nb = 2 # c«\n\n" + tomlEntry + "»"},
		{"toml dotted", "codex", "mcp_servers.a.command = 'x'\n«\n" + tomlEntry + "\n»"},
		{"toml inline", "codex", "mcp_servers = { a = { command = 'x' }«, " + inlineEntry + "» }\n"},
		{"toml empty", "codex", "«" + tomlEntry + "\n»"},
	}
	encodings := map[string]encoding{
		"utf8": {}, "bom": {bom: "\xef\xbb\xbf"}, "utf16le": {"\xff\xfe", binary.LittleEndian},
		"utf16be": {"\xfe\xff", binary.BigEndian}, "utf16 unmarked": {utf16: binary.LittleEndian},
	}
	for _, l := range layouts {
		for encName, enc := range encodings {
			for _, nl := range []string{"\n", "\r\n"} {
				var before, after string
				for i, part := range strings.Split(strings.NewReplacer("»", "«", "\n", nl).Replace(l.text), "«") {
					if after += part; i%2 == 0 {
						before += part
					}
				}
				if before == "" && (nl != "\n" || enc.bom == "" && enc.utf16 != nil) {
					continue // an empty file shows neither
				}
				before, after = string(enc.encode(before)), string(enc.encode(after))
				t.Run(fmt.Sprintf("%s/%s/%q", l.name, encName, nl), func(t *testing.T) {
					checkRoundTrip(t, configWith(t, l.host, before), before, after)
				})
			}
		}
	}
}

func checkRoundTrip(t *testing.T, c Config, before, after string) {
	added := mustAdd(t, c, tools())
	wantText(t, c, after)
	if again := mustAdd(t, c, tools()); again.Changed || !again.Existed {
		t.Errorf("second Add: %+v", again)
	}
	if got := testkit.ReadFile(t, added.Backup); got != before {
		t.Errorf("backup is %q", got)
	}
	if result, err := c.Remove("tools"); err != nil || !result.Existed {
		t.Fatalf("Remove: %+v, %v", result, err)
	}
	wantText(t, c, before)
}

func TestAddMakesWhatIsMissing(t *testing.T) {
	whole := "{\n  \"mcpServers\": {\n" + jsonEntry("    ", "  ") + "\n  }\n}\n"
	for before, after := range map[string]string{
		"":                               whole,
		"{}\n":                           whole,
		"// nothing":                     "// nothing\n" + whole,
		"{\n  \"mcpServers\": null\n}\n": whole,
		"{\n  \"a\": \"caf\xe9\"\n}\n":   "{\n  \"a\": \"caf\xe9\"," + whole[1:],
	} {
		c := configWith(t, "cursor", before)
		mustAdd(t, c, tools())
		wantText(t, c, after)
	}
}

// In a layout, «old|new» is what Add changes.
func TestAddUpdatesItsOwnEntryInPlace(t *testing.T) {
	s := tools()
	s.Env = map[string]string{"B": "2"}
	for _, l := range []struct{ host, text string }{
		{"cursor", `{"mcpServers": {"tools": {/* mine */ "command": «"C:\\bin\\mcpscript.exe"|"/bin/mcpscript"», "args": [ "serve","/t.star" ], "off": true, "env": {"A": "1"«|, "B": "2"»}}}}`},
		{"cursor", `{"mcpServers": {"tools": {"command": "/bin/mcpscript", "args": «[]|["serve", "/t.star"]»«|, "env": { "B": "2" }»}}}`},
		{"codex", "[mcp_servers.'tools']\n  command = «'mcpscript'|\"/bin/mcpscript\"» # mine\n  args = «[\n'x',\n]|[\"serve\", \"/t.star\"]»\n  off = true # c«|\n  env = { B = \"2\" }»\n\n[z]\n"},
		{"codex", tomlEntry + "\n[mcp_servers.tools.env]\nA = '1'«|\nB = \"2\"»\n"},
		{"codex", tomlEntry + "\n[mcp_servers.tools.env]«|\nB = \"2\"»\n"},
		{"codex", tomlEntry + "\nenv = { A = '1'«|, B = \"2\"» }\n"},
		{"codex", tomlEntry + "\nenv = {«| B = \"2\" »}\n"},
		{"codex", tomlEntry + "\nenv.A = '1'«|\nenv.B = \"2\"»\noff = true\n"},
		{"codex", tomlEntry + "«|\nenv = { B = \"2\" }»\n[mcp_servers.tools.more]\nx = 1\n"},
		{"codex", "[mcp_servers]\n" + strings.TrimSuffix(inlineEntry, " }") + "«|, env = { B = \"2\" }» }\n"},
	} {
		var before, after string
		for i, part := range strings.Split(strings.ReplaceAll(l.text, "»", "«"), "«") {
			old, changed := part, part
			if i%2 == 1 {
				old, changed, _ = strings.Cut(part, "|")
			}
			before, after = before+old, after+changed
		}
		c := configWith(t, l.host, before)
		mustAdd(t, c, s)
		wantText(t, c, after)
	}
}

func TestRemoveFromHandWrittenConfigs(t *testing.T) {
	for _, c := range []struct{ host, before, after string }{
		{"cursor", "{\"mcpServers\": {\n  \"tools\": {}, // why\n  \"b\": {}\n}}", "{\"mcpServers\": {\n  // why\n  \"b\": {}\n}}"},
		{"cursor", "{\"mcpServers\": {\"a\": 1, // c\n  \"tools\": {} }}", "{\"mcpServers\": {\"a\": 1 // c\n  }}"},
		{"cursor", `{"mcpServers": {"tools": 1, "b": 2, "tools": 3}}`, `{"mcpServers": { "b": 2}}`},
		{"codex", "a = 1\n\n[ mcp_servers.tools ]\nx = 1\n\n# b\n[b]\n\n[mcp_servers.tools.env]\nA = '1'\n", "a = 1\n\n# b\n[b]\n"},
		{"codex", "[mcp_servers]\ntools.command = 'x'\nb.command = 'y'\ntools.args = []\n", "[mcp_servers]\nb.command = 'y'\n"},
		{"codex", "mcp_servers = { tools = {}, b = {} }\n", "mcp_servers = { b = {} }\n"},
	} {
		config := configWith(t, c.host, c.before)
		if _, err := config.Remove("tools"); err != nil {
			t.Fatalf("%s: %v", c.before, err)
		}
		wantText(t, config, c.after)
	}
}

func TestAnotherProgramKeepsItsName(t *testing.T) {
	const text = `{"mcpServers": {"a": 1, "tools": {"url": "x"}}}`
	c, s := configWith(t, "cursor", text), tools()
	if _, err := c.Add(s); err == nil || !strings.Contains(err.Error(), "--name") {
		t.Errorf("got %v", err)
	}
	wantText(t, c, text)
	s.Replace = true
	mustAdd(t, c, s)
	wantText(t, c, `{"mcpServers": {"a": 1, `+oneLineEntry+`}}`)
}

func TestBrokenConfigIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ host, text, want string }{
		{"cursor", "{\r\n  \"a\": 1\r\n  \"b\": 2\r\n}", "config:3:3: "},
		{"cursor", "{\n/* a\nb */ \"é\": 'x'}", "config:3:11: "},
		{"cursor", "{\n  \"a\": {\n", "config:2:9: the file ends too soon"},
		{"cursor", "{}\n{}", "config:2:1: unexpected text"},
		{"cursor", "{\n/* a", "config:2:1: this comment is never closed"},
		{"cursor", "{\"a\": [,]}", "config:1:8: "},
		{"cursor", "{\"a\": [1}}", "config:1:9: "},
		{"cursor", "\n[]", "config:2:1: expected {"},
		{"cursor", "{\n\"mcpServers\": []}", `config:2:15: "mcpServers" must be an object`},
		{"cursor", "{\"a\":" + strings.Repeat("[", 1e6), "config:1:"},
		{"cursor", "\xff\xfe{\x00}", "save it as UTF-8"},
		{"codex", "a = 1\nb = \n", "config:2:"},
		{"codex", "a = 1\n\na = 2\n", "config:3:"},
		{"codex", "a = " + strings.Repeat("[", 1e6), "config:1:"},
		{"codex", "\n[[mcp_servers]]\n", "config:2:1: mcp_servers must be a table"},
		{"codex", "\nmcp_servers = 1\n", "config:2:1: mcp_servers must be a table"},
	} {
		config := configWith(t, c.host, c.text)
		if _, err := config.Add(tools()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
		wantText(t, config, c.text)
		wantFiles(t, filepath.Dir(config.Path), "config")
	}
}

func TestServersThatAHostCannotTake(t *testing.T) {
	c := configWith(t, "gemini", "{}")
	for want, s := range map[string]Server{
		"--name a-b": {Name: "a_b"},
		"empty":      {},
		"not UTF-8":  {Name: "a", Args: []string{"caf\xe9"}},
	} {
		if _, err := c.Add(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	got := strings.Join(mustAdd(t, c, Server{Name: "a b", Env: map[string]string{"K": "pa$word"}}).Warnings, "\n")
	if !strings.Contains(got, "may refuse the name") || !strings.Contains(got, "start of a variable") || strings.Contains(got, "word") {
		t.Errorf("warnings: %s", got)
	}
}

func TestAnyTextStaysText(t *testing.T) {
	text := rapid.OneOf(rapid.StringN(1, 12, -1), rapid.StringOfN(rapid.SampledFrom([]rune("\"'\\\n\r\t\x00\x7f/*#.=[]{},a")), 1, 12, -1))
	for _, name := range []string{"cursor", "codex"} {
		c := configWith(t, name, "")
		rapid.Check(t, func(t *rapid.T) {
			key, word := text.Draw(t, "key"), text.Draw(t, "word")
			s := Server{Name: key, Command: word, Args: []string{word}, Env: map[string]string{key: word}}
			got, _, err := c.Host.rewrite("", key, func(d *document, _ any) error {
				return d.set([]string{c.Host.key, key}, c.Host.entry(s))
			})
			if err != nil {
				t.Fatal(err)
			}
			want := map[string]any{c.Host.key: map[string]any{key: map[string]any{
				"command": word, "args": []any{word}, "env": map[string]any{key: word}}}}
			if config, err := c.Host.format().decode(got); err != nil || !reflect.DeepEqual(config, want) {
				t.Fatalf("%s decodes to %v, %v", got, config, err)
			}
		})
	}
}

// Whatever parses can be edited, unless its servers are not a table.
func FuzzEdit(f *testing.F) {
	f.Add("{\"mcpServers\": {\"a\": 1, // c\n \"tools\": {},}, /* x */ \"b\": [1,]}", false)
	f.Add("a = 1\n[mcp_servers.tools]\nenv = { A = '1' }\n[[mcp_servers.tools.x]]\n[mcp_servers]\nb.c = 1", true)
	f.Add("mcp_servers = { a = {}, tools = { b = 1 } }", true)
	f.Fuzz(func(t *testing.T, text string, toml bool) {
		h := host(t, map[bool]string{false: "cursor", true: "codex"}[toml])
		_, _, err := h.rewrite(text, "tools", func(d *document, _ any) error {
			if err := d.remove(h.key, "tools"); err != nil {
				return err
			}
			return d.set([]string{h.key, "tools"}, h.entry(tools()))
		})
		if _, broken := h.format().decode(text); broken == nil && err != nil && !strings.Contains(err.Error(), "must be") {
			t.Fatalf("%q: %v", text, err)
		}
	})
}
