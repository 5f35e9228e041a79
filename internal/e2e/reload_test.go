package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func saveScript(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASaveIsLiveAndAnnounced(t *testing.T) {
	inBothLanguages(t, "def one(): return 'one'\nmcp.tool(one)", "local function one() return 'one' end\nmcp.tool(one)",
		func(t *testing.T, path string) {
			s := testkit.Serve(t, path)
			s.Request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
			s.Send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
			first, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			saveScript(t, path, "\n)")
			s.AwaitStderr(`last good version(?s:.*)tools\.\w+:2:1`)
			if result := s.Call("one", ""); result.Text != "one" || len(s.Others) > 0 {
				t.Errorf("after a broken save: %s, %v", result.JSON, s.Others)
			}
			saveScript(t, path, strings.ReplaceAll(string(first), "one", "two"))
			s.Await(func(m testkit.Message) bool { return m.Method == "notifications/tools/list_changed" })
			if result := s.Call("two", ""); result.Text != "two" {
				t.Errorf("after a good save: %s", result.JSON)
			}
		})
}

func TestASaveIsAnnouncedToAResourcesSubscribers(t *testing.T) {
	const script = `mcp.resource("note://a", "one")`
	inBothLanguages(t, script, script, func(t *testing.T, path string) {
		s := testkit.Serve(t, path)
		s.Request("resources/subscribe", `{"uri":"note://a"}`)
		saveScript(t, path, strings.ReplaceAll(script, "one", "two"))
		s.Await(func(m testkit.Message) bool {
			return m.Method == "notifications/resources/updated" && strings.Contains(string(m.Params), "note://a")
		})
		if got := s.Request("resources/read", `{"uri":"note://a"}`).Result; !strings.Contains(string(got), "two") {
			t.Errorf("after the announcement: %s", got)
		}
	})
}

func TestALibraryRequiredDuringACallIsWatched(t *testing.T) {
	t.Parallel()
	path := testkit.WriteFile(t, "tools.lua", `mcp.tool(function() return require("lazy") end, {name = "get"})`)
	library := filepath.Join(filepath.Dir(path), "lazy.lua")
	saveScript(t, library, "return 'old'")
	s := testkit.Serve(t, path)
	got := s.Call("get", "").Text
	saveScript(t, library, "return 'new'")
	s.AwaitStderr("reloaded")
	if got += " " + s.Call("get", "").Text; got != "old new" {
		t.Errorf("got %s", got)
	}
}
