package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
)

// folderWith returns a new folder with a file at each path, which holds that path.
func folderWith(t *testing.T, paths ...string) string {
	top := t.TempDir()
	for _, path := range paths {
		testkit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(top, path)), 0o777))
		testkit.Must(t, os.WriteFile(filepath.Join(top, path), []byte(path), 0o666))
	}
	return top
}

func TestOneFileInTwoCases(t *testing.T) {
	t.Parallel()
	testkit.IgnoringCase(t)
	top := folderWith(t, "notes/private/s.txt", "a.txt")
	s := testkit.Serve(t, testkit.WriteFile(t, "tools.star", `
mcp.tool(lambda path, folder: fs.inside(path, folder), name="inside")
mcp.tool(lambda source, destination: fs.move(source, destination), name="move")`), "--allow-write", top)

	for _, path := range []string{"notes/PRIVATE/s.txt", "NOTES/Private/new.txt"} {
		if got := s.Call("inside", jsonOf(map[string]string{"path": filepath.Join(top, path), "folder": filepath.Join(top, "notes/private")})); got.Text != "true" {
			t.Errorf("%s is inside notes/private: got %s", path, got.Text)
		}
	}
	lowerDrive := strings.ToLower(top[:1]) + top[1:]
	if got := s.Call("move", jsonOf(map[string]string{"source": lowerDrive + "/a.txt", "destination": top + "/A.txt"})); got.IsError {
		t.Fatal(got.Text)
	}
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(top, "A.txt")), "a.txt")
	if entries, _ := os.ReadDir(top); runtime.GOOS != "linux" && entries[0].Name() != "A.txt" { // Linux's disk need not keep the case
		t.Errorf("it is still called %s", entries[0].Name())
	}
}

func TestARootNarrowsHoweverItIsSpelt(t *testing.T) {
	for how, spell := range map[string]func(t *testing.T, served string) string{
		"other case": func(t *testing.T, served string) string {
			testkit.IgnoringCase(t)
			return filepath.Join(filepath.Dir(served), "SERVED", "Sub")
		},
		"link": func(t *testing.T, served string) string {
			testkit.Symlink(t, served, served+"-link")
			return filepath.Join(served+"-link", "sub")
		},
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			served := filepath.Join(folderWith(t, "served/sub/in.txt", "served/out.txt"), "served")
			roots := jsonOf([]map[string]string{{"uri": fileuri.From(spell(t, served))}})
			for path, refused := range map[string]bool{"sub/in.txt": false, "out.txt": true} {
				s := testkit.Serve(t, shipped("filesystem.star"), "--", served)
				s.Request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"test","version":"1"}}`)
				s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
				id := s.BeginCall("read_text_file", jsonOf(map[string]string{"path": filepath.Join(served, path)}))
				question := s.Await(func(m testkit.Message) bool { return m.Method == "roots/list" })
				s.Send(`{"jsonrpc":"2.0","id":` + string(question.ID) + `,"result":{"roots":` + roots + `}}`)
				if got := s.Result(id); got.IsError != refused {
					t.Errorf("%s: got %s", path, got.Text)
				}
			}
		})
	}
}

func TestFilesystemTakesNamesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	top := folderWith(t, "cafe\u0301.txt", "sub/a.md", "sub/skip/b.md")
	s := testkit.Serve(t, shipped("filesystem.star"), "--", top)
	native := filepath.FromSlash
	for _, c := range []struct{ pattern, exclude, want string }{
		{"café*", "none", "cafe\u0301.txt"},
		{native("./sub/*.md"), "none", "a.md"},
		{filepath.Join(top, "sub", "*.md"), "none", "a.md"},
		{"*.md", native("sub/skip"), "a.md"},
	} {
		got := s.Call("search_files", jsonOf(map[string]any{"path": ".", "pattern": c.pattern, "excludePatterns": []string{c.exclude}})).Text
		if !strings.HasSuffix(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%s without %s: got %q, want only %s", c.pattern, c.exclude, got, c.want)
		}
	}
	if got := s.Call("write_file", jsonOf(map[string]string{"path": native("new/"), "content": ""})); !got.IsError {
		t.Errorf("a folder's name became a file: %s", got.Text)
	}
	if got := s.Call("move_file", jsonOf(map[string]string{"source": native("sub/"), "destination": native("moved/")})); got.IsError {
		t.Fatal(got.Text)
	}
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(top, "moved", "a.md")), "sub/a.md")
}
