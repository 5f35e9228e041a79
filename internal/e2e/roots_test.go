package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestFilesystemFollowsRootsInsideItsGrants(t *testing.T) {
	t.Parallel()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"granted/my a", "granted/b", "other"} {
		if err := os.MkdirAll(filepath.Join(top, folder), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	s := testkit.Serve(t, shipped("filesystem.star"), "--", filepath.Join(top, "granted"))
	s.Request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"test","version":"1"}}`)
	s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)

	for _, c := range []struct{ roots, writable []string }{
		{[]string{"granted/my a", "other"}, []string{"granted/my a"}},
		{[]string{"granted/b"}, []string{"granted/b"}},
		{[]string{"."}, []string{"granted/my a", "granted/b"}},
		{[]string{"other"}, []string{"granted/my a", "granted/b"}},
	} {
		var roots []map[string]string
		for _, root := range c.roots {
			uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(top, root)), "/")}
			roots = append(roots, map[string]string{"uri": uri.String()})
		}
		var writable []string
		for _, folder := range []string{"granted/my a", "granted/b", "other"} {
			id := s.BeginCall("write_file", jsonOf(map[string]string{"path": filepath.Join(top, folder, "x"), "content": ""}))
			question := s.Await(func(m testkit.Message) bool { return m.Method == "roots/list" })
			s.Send(`{"jsonrpc":"2.0","id":` + string(question.ID) + `,"result":{"roots":` + jsonOf(roots) + `}}`)
			if !s.Result(id).IsError {
				writable = append(writable, folder)
			}
		}
		if jsonOf(writable) != jsonOf(c.writable) {
			t.Errorf("with the roots %q it wrote in %q, want %q", c.roots, writable, c.writable)
		}
	}
}
