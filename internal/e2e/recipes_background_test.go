package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// The dev server is a second mcpscript, which listens on a port and reports each save.
func TestRecipeDevServer(t *testing.T) {
	t.Parallel()
	program := fmt.Sprintf("%q", testkit.Binary(t))
	script := recipe(t, "dev.star", `"npm", "run", "dev"`, program+`, "serve", "site/app.star", "--http", ":0"`, `"npm"`, program)
	writeBeside(t, script, "site/app.star", `mcp.tool(lambda: 1, name="one")`)
	s := testkit.Serve(t, script)
	id := fmt.Sprintf(`{"id":%q}`, s.Call("start", "").Text)
	awaitOutput := func(wanted *regexp.Regexp) (output string) {
		testkit.Eventually(t, wanted.String(), func() bool {
			output += s.Call("output", id).Text
			return wanted.MatchString(output)
		})
		return output
	}
	url := regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/`)
	address := url.FindStringSubmatch(awaitOutput(url))[1]
	listens := func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}
	writeBeside(t, script, "site/app.star", `mcp.tool(lambda: 22, name="two")`)
	if later := awaitOutput(regexp.MustCompile("reloaded")); strings.Contains(later, address) || !listens() {
		t.Errorf("want only new output of a server that still listens, got %q", later)
	}
	if result := s.Call("stop", id); result.IsError || listens() {
		t.Errorf("it was not stopped: %s", result.JSON)
	}
	testkit.Contains(t, s.Call("output", `{"id":"other"}`).Text, `no process "other"`)
}

func awaitUpdate(s *testkit.Session, uri string) {
	s.Await(func(m testkit.Message) bool {
		return m.Method == "notifications/resources/updated" && strings.Contains(string(m.Params), uri)
	})
}

func TestRecipeWatchAndRefresh(t *testing.T) {
	t.Parallel()
	var rate atomic.Int64
	rate.Store(11)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if now := rate.Load(); now == 0 {
			http.Error(w, "no rates today", http.StatusInternalServerError)
		} else {
			_, _ = fmt.Fprintf(w, "[%d]", now)
		}
	}))
	t.Cleanup(server.Close)
	script := recipe(t, "inbox.star", "https://api.example.com", server.URL, "api.example.com", server.Listener.Addr().String(), "every(60", "every(0.1")
	writeBeside(t, script, "inbox/first.txt", "")
	s := testkit.Serve(t, script)
	read := func(uri string) string { return s.Request("resources/read", `{"uri":"`+uri+`"}`).Line }
	s.Request("resources/subscribe", `{"uri":"inbox://files"}`)
	writeBeside(t, script, "inbox/second.txt", "")
	awaitUpdate(s, "inbox://files")
	testkit.Contains(t, read("inbox://files"), "first.txt", "second.txt")

	testkit.Contains(t, read("rates://latest"), "[11]")
	rate.Store(0)
	s.AwaitStderr(`will run again: (?s:.*)no rates today`)
	testkit.Contains(t, read("rates://latest"), "[11]")
	s.Request("resources/subscribe", `{"uri":"rates://latest"}`)
	rate.Store(12)
	awaitUpdate(s, "rates://latest")
	testkit.Contains(t, read("rates://latest"), "[12]")
}
