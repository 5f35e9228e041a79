package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// shopFiles has one of each kind of file that a bundle holds.
func shopFiles() map[string]string {
	return map[string]string{
		"shop.star": `"""Sells things."""
mcp.allow(read=["prices", "api", "../common"], write=["data"], net=["pets.example"])
mcp.server(version="1.2", icons=["logo.png"])
load("../common/text.star", "shout")
token = mcp.setting("SHOP_TOKEN", description="from the account's page", secret=True)
region = mcp.setting("SHOP_REGION", default="eu")
proxy = mcp.setting("SHOP_PROXY", default="", secret=True)
exports = mcp.setting("SHOP_EXPORTS", default=fs.cwd(), folder=True)
visits = store.open("data/visits.db")
mcp.openapi("api/openapi.yaml")

def visit():
    """Counts a visit."""
    visits.set("n", visits.get("n", 0) + 1)
    return f"{shout(region)} {len(token)} {len(proxy)} {fs.read('prices/tea.txt')} {mcp.args[0]} #{visits.get('n')}"

mcp.tool(visit, view="page.html")
`,
		"more.lua":            "mcp.tool(function() return require('lib.late') end, {name = 'late'})",
		"lib/late.lua":        "return 'found'",
		"../common/text.star": "def shout(text): return text.upper()",
		"page.html":           "<p>A page</p>",
		"logo.png":            "\x89PNG\r\n\x1a\n",
		"api/openapi.yaml":    petsDocument,
		"api/pets.yaml":       fmt.Sprintf(petsPath, "listPets"),
		"prices/tea.txt":      "3.50",
		"shop_test.star":      "",
		"notes.txt":           "not for others",
	}
}

func shopArgs() []string {
	return []string{"shop.star", "more.lua", "--include", "prices", "--", "word"}
}

func TestBundleServesTheOfficialClient(t *testing.T) {
	t.Parallel()
	p := newProject(t, shopFiles())
	other := p.standIn(map[bool]string{true: "linux", false: "windows"}[runtime.GOOS == "windows"], "amd64")
	out := p.run(true, append([]string{"bundle", "--out", "out.mcpb", "--runtime", p.program, other}, shopArgs()...)...)
	testkit.Contains(t, out, "packed   api/pets.yaml (", "packed   lib/late.lua (", "asks for SHOP_TOKEN (required, secret)",
		"the runtime for "+runtime.GOOS+"/"+runtime.GOARCH, ": shop 1.2, for ", "windows/amd64\n")
	if strings.Contains(out, "notes.txt") || strings.Contains(out, "shop_test") || strings.Contains(out, "may use") {
		t.Errorf("it packed too much, or missed something:\n%s", out)
	}
	folder := p.install()
	testkit.Must(t, os.RemoveAll(p.top))

	c := connectGoClient(t, &sdk.CommandTransport{Command: p.command(folder, map[string]string{"SHOP_TOKEN": "tok-12345"})}, "2025-11-25")
	c.has("EU 9 0 3.50 word #1")(c.call("visit", "{}"))
	c.has("found")(c.call("late", "{}"))
	c.has("listPets")(c.ListTools(c.ctx, nil))
}

func TestTheOfficialToolAcceptsABundle(t *testing.T) {
	t.Parallel()
	node, parts := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "sharing")
	mcpb := filepath.Join(parts, "node_modules", "@anthropic-ai", "mcpb", "dist", "cli", "cli.js")
	if _, err := os.Stat(mcpb); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/sharing")
	}
	p := newProject(t, shopFiles())
	p.run(true, append([]string{"bundle", "--out", "out.mcpb"}, shopArgs()...)...)
	run := func(args ...string) string {
		cmd := exec.Command(node, args...)
		cmd.Dir, cmd.Env = p.dir, p.colleaguesEnv()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", args, err, out)
		}
		return string(out)
	}
	folder := filepath.Join(p.home, "unpacked")
	run(mcpb, "unpack", "out.mcpb", folder)
	testkit.Contains(t, run(mcpb, "validate", folder), "validation passes", "Icon validation passed")
	testkit.Contains(t, run(filepath.Join(parts, "host.mjs"), folder, `{"SHOP_TOKEN":"tok-1","SHOP_REGION":"us"}`, "visit"), "US 5 0 3.50 word #1")

	p.bundle(true, append([]string{"--runtime", p.standIn("windows", "arm64"), "--runtime", p.standIn("darwin", "amd64")}, shopArgs()...)...)
	testkit.Contains(t, run(mcpb, "validate", p.install()), "validation passes")
}

func TestBundleManifest(t *testing.T) {
	t.Parallel()
	p := newProject(t, shopFiles())
	p.bundle(true, append([]string{"--author", "Sales", "--timeout", "7s"}, shopArgs()...)...)
	manifest := strings.Join(strings.Fields(testkit.ReadFile(t, filepath.Join(p.install(), "manifest.json"))), " ")
	testkit.Contains(t, manifest, `"version": "1.2.0", "description": "Sells things.", "author": { "name": "Sales" }`,
		`"shop.star", "more.lua", "--timeout", "7s", "--", "word" ]`, `{ "name": "visit", "description": "Counts a visit." }`,
		`"user_config": { "SHOP_TOKEN": { "type": "string", "title": "SHOP_TOKEN", "description": "from the account's page", "required": true, "sensitive": true }, `+
			`"SHOP_REGION": { "type": "string", "title": "SHOP_REGION", "description": "", "required": false, "default": "eu" }, `+
			`"SHOP_PROXY": { "type": "string", "title": "SHOP_PROXY", "description": "", "required": false, "sensitive": true, "default": "" }, `+
			`"SHOP_EXPORTS": { "type": "directory", "title": "SHOP_EXPORTS", "description": "", "required": false, "default": "" } }`)
}

func TestBundleIsTheSameEachTime(t *testing.T) {
	t.Parallel()
	first, second := newProject(t, shopFiles()), newProject(t, shopFiles())
	mac, windows := first.standIn("darwin", "arm64"), first.standIn("windows", "amd64")
	first.run(true, "bundle", "shop.star", "--out", "out.mcpb", "--include", "prices", "--include", "notes.txt", "--runtime", mac, "--runtime", windows)

	moved := filepath.Join(second.top, "renamed")
	testkit.Must(t, os.Rename(second.dir, moved))
	testkit.Must(t, os.Chtimes(filepath.Join(moved, "notes.txt"), time.Time{}, time.Unix(1e9, 0)))
	testkit.Must(t, os.Chmod(filepath.Join(moved, "notes.txt"), 0o600))
	second.dir = second.top
	second.run(true, "bundle", "renamed/shop.star", "--out", "out.mcpb", "--include", "renamed/notes.txt", "--include", "renamed/prices/", "--runtime", windows, mac)
	if testkit.ReadFile(t, filepath.Join(first.dir, "out.mcpb")) != testkit.ReadFile(t, filepath.Join(second.dir, "out.mcpb")) {
		t.Error("the bundles differ")
	}
}

func TestBundleDataSurvivesAnUpgrade(t *testing.T) {
	t.Parallel()
	const script = `
mcp.allow(write=["data"])
kept = store.open("data/kept.db")
mcp.tool(lambda: [kept.set("k", "stored"), fs.write("data/edited", "mine"), fs.write("data/made", "mine"), fs.remove("data/removed")], name="change")
def text_of(path):
    try:
        return fs.read(path)
    except Exception:
        return "-"
def show():
    return " ".join([kept.get("k")] + [text_of("data/" + name) for name in ["plain", "edited", "made", "removed", "dropped", "added"]])
mcp.tool(show)
`
	p := newProject(t, map[string]string{
		"notes.star": script, "old.star": "mcp.tool(lambda: 1, name='old')",
		"data/plain": "1", "data/edited": "1", "data/removed": "1", "data/dropped": "1", "data/added/once a folder": "1",
	})
	p.bundle(true, ".", "--include", "data")
	s := p.serve()
	s.Call("change", "{}")
	s.Close()
	s = p.serve()
	wantToolText(t, s.Call("show", "{}"), "stored 1 mine mine - 1 -")
	s.Close()

	testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, "data", "added")))
	// A library from outside must not move the folder of the data.
	p.write(map[string]string{
		"notes.star": "mcp.allow(read=['../lib'])\nload('../lib/x.star', 'x')" + script, "../lib/x.star": "x = 1",
		"data/plain": "2", "data/edited": "2", "data/removed": "2", "data/made": "2", "data/added": "2",
	})
	testkit.Must(t, os.Remove(filepath.Join(p.dir, "data", "dropped")))
	testkit.Must(t, os.Remove(filepath.Join(p.dir, "old.star")))
	testkit.Contains(t, p.bundle(true, ".", "--include", "data"), "left out data/kept.db (a store)")
	s = p.serve()
	wantToolText(t, s.Call("show", "{}"), "stored 2 mine mine - - 2")
	s.AwaitStderr("edited has been changed or removed here")
	if list := s.Request("tools/list", "{}").Line; strings.Contains(list, `"old"`) {
		t.Errorf("the last version's script is served: %s", list)
	}

	p.bundle(true, ".", "--include", "data", "--author", "Another")
	if got := p.serve().Call("show", "{}"); strings.Contains(got.Text, "stored") {
		t.Error("another author's server has the data")
	}
}

func TestBundleStartedSeveralTimesAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"a.star": "mcp.tool(lambda: fs.read('x/n'), name='n')", "x/n": "here"})
	p.bundle(true, "a.star", "--include", "x", "--sandbox", "--allow-read", "x")
	folder := p.install()
	var sessions []*testkit.Session
	for range 3 {
		cmd := exec.Command(p.program, "serve-bundle", folder, "a.star", "--sandbox", "--allow-read", "./x")
		cmd.Env = p.colleaguesEnv()
		sessions = append(sessions, testkit.Start(t, cmd))
		defer sessions[len(sessions)-1].Stop()
	}
	for _, s := range sessions {
		wantToolText(t, s.Call("n", "{}"), "here")
	}
}

func TestBundleFlagsStartWhereTheyDid(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a.star": "mcp.tool(lambda: fs.read('../x/n') + mcp_key, name='n')\nmcp_key = mcp.setting('KEY', default='!')", "x/n": "here"})
	p.bundle(true, "src/a.star", "--include", "x", "--sandbox", "--allow-read", "x")
	testkit.Must(t, os.RemoveAll(filepath.Join(p.dir, "x")))
	wantToolText(t, p.serve().Call("n", "{}"), "here!")
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(p.home, "My Extensions", "it", "manifest.json")), `"--allow-env"`)
}

func TestBundleLeavesOutWhatIsPrivate(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"a.star":         "mcp.allow(write=['.'])\nmcp.setting('KEY', secret=True)\nmcp.tool(lambda: store.open('sub/kept').set('k', 'private-value'), name='keep')",
		"settings":       "KEY=private-key",
		".env":           "A=private-1",
		"sub/PROD.ENV":   "A=private-2",
		"sub/.env.local": "A=private-3",
		".git/config":    "private-4",
		"sub/public":     "public",
	})
	// The store is open, so its mark may be only in its log.
	s := testkit.Serve(t, filepath.Join(p.dir, "a.star"), "--env-file", filepath.Join(p.dir, "settings"))
	if got := s.Call("keep", "{}"); got.IsError {
		t.Fatal(got.Text)
	}
	p.bundle(true, "a.star", "--include", ".", "--env-file", "settings")
	out := p.bundle(true, "a.star", "--include", ".", "--env-file", "settings")
	testkit.Contains(t, out, "left out .env (an env file)", "left out settings (an env file)", "left out sub/kept (a store)", "left out out.mcpb (a bundle)")
	folder := p.install()
	var packed []string
	testkit.Must(t, filepath.WalkDir(filepath.Join(folder, "files"), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			packed = append(packed, entry.Name())
		}
		return err
	}))
	if got := strings.Join(packed, " "); got != "a.star public" {
		t.Errorf("it packed %s", got)
	}
	if manifest := testkit.ReadFile(t, filepath.Join(folder, "manifest.json")); strings.Contains(manifest, "env-file") || strings.Contains(manifest, "private") {
		t.Error(manifest)
	}
	for name, kind := range map[string]string{".env": "an env file", "settings": "an env file", "sub/kept": "a store"} {
		testkit.Contains(t, p.bundle(false, "a.star", "--include", name, "--env-file", "settings"), name+" is "+kind+", which is never packed")
	}
}

func TestBundleRefusals(t *testing.T) {
	t.Parallel()
	const tool = "\nmcp.tool(lambda: 1, name='one')"
	const key = "mcp.setting('KEY', secret=True)"
	for _, c := range []struct{ name, script, data, args, want string }{
		{"a secret in a script", key + "\n# tok-51f0c2a9", "", "", "a.star holds the value of the secret KEY, on line 2"},
		{"a secret in base64", key, "\n\nBasic " + base64.StdEncoding.EncodeToString([]byte("me:tok-51f0c2a9")), "--include data", "data holds the value of the secret KEY, on line 3"},
		{"a secret in UTF-16", key, "\xff\xfe" + strings.Join(strings.Split("tok-51f0c2a9", ""), "\x00") + "\x00", "--include data", "the secret KEY"},
		{"a secret in the words", key, "", "-- tok-51f0c2a9", "the manifest, which has the flags"},
		{"a secret as a default", "mcp.setting('OTHER', secret=True, default='tok-other')", "", "", "the secret OTHER has a default"},
		{"a file that the top level needs", "mcp.allow(read=['.'])\nfs.read('data')", "", "", "name it with --include"},
		{"the same, while a setting has no value", "mcp.allow(read=['.'])\nmcp.setting('UNSET')\nfs.read('data')", "", "", "name it with --include"},
		{"a library by its whole path", "mcp.allow(read=['DIR'])\nload('DIR/lib.star', 'x')", "", "", "by a path that another machine will not have"},
		{"a file far away", "", "", "--include BINARY", "is too far from the first script"},
		{"a word that a host would expand", "", "", "-- ${HOME}", "a manifest cannot escape it"},
		{"a missing file", "", "", "--include absent", "absent: "},
		{"a version with no order", "mcp.server(version='latest')", "", "", `cannot compare the version "latest"`},
		{"not a runtime", "", "text", "--runtime data", "data is not an executable of"},
		{"an old runtime", "", "path\t" + module + "cmd/mcpscript\n", "--runtime data", "cannot serve a bundle"},
		{"two runtimes alike", "", "", "--runtime BINARY", "are both for " + runtime.GOOS},
		{"another ending", "", "", "--out a.star", "ends in .mcpb"},
		{"a broken script", "def (", "", "", "a.star:1:"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t, map[string]string{"data": c.data, "a.env": "KEY=tok-51f0c2a9", "lib.star": "x = 1", "out.mcpb": "the last one"})
			p.write(map[string]string{"a.star": strings.ReplaceAll(c.script, "DIR", filepath.ToSlash(p.dir)) + tool})
			args := []string{"a.star", "--env-file", "a.env"}
			for word := range strings.FieldsSeq(c.args) {
				args = append(args, strings.Replace(word, "BINARY", p.program, 1))
			}
			out := p.bundle(false, args...)
			testkit.Contains(t, out, c.want)
			if strings.Contains(out, "tok-") || testkit.ReadFile(t, filepath.Join(p.dir, "out.mcpb")) != "the last one" {
				t.Errorf("it showed the secret, or changed the file:\n%s", out)
			}
		})
	}
}

func TestBundleWarnsOfWhatItDoesNotBring(t *testing.T) {
	t.Parallel()
	elsewhere := filepath.ToSlash(t.TempDir())
	p := newProject(t, map[string]string{
		"a.star":   fmt.Sprintf("mcp.allow(read=['tables', %q], run=['git'], env=['PLAIN'])\nmcp.tool(lambda: 1, name='one')", elsewhere),
		"tables/x": "",
	})
	testkit.Contains(t, p.bundle(true, "a.star"), "a.star may use tables, which is not packed", elsewhere+" is a path of this machine",
		"the program git is not packed", "may not pass on the variable PLAIN")
}

func TestBundleWithNoRuntimeForThisMachine(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("other systems run programs for another processor")
	}
	p := newProject(t, map[string]string{"a.star": "mcp.tool(lambda: 1, name='one')"})
	p.run(true, "bundle", "a.star", "--out", "out.mcpb", "--runtime", p.standIn("linux", map[string]string{"amd64": "arm64", "arm64": "amd64"}[runtime.GOARCH]))
	out, err := p.command(p.install(), nil).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "this bundle has no runtime for Linux") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestBundleWarnsOfWhatAMountedServerNeeds(t *testing.T) {
	t.Parallel()
	program := filepath.ToSlash(filepath.Join(t.TempDir(), "node"))
	p := newProject(t, map[string]string{
		"a.star":  fmt.Sprintf("mcp.allow(run=[%q])\nmcp.mount(mcp.connect([%[1]q, 'left.js', 'packed.js', 'absent.js']))", program),
		"left.js": "", "packed.js": "",
	})
	said := p.bundle(true, "a.star", "--include", "packed.js")
	testkit.Contains(t, said, "a.star starts a server with left.js, which is not packed", "the program "+program+" is not packed")
	if count := strings.Count(said, "starts a server with"); count != 1 {
		t.Errorf("%d files are warned of, want 1:\n%s", count, said)
	}
}
