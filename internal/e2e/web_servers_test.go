package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func shipped(name string) string { return filepath.Join(testkit.Root(), "scripts", name) }

// site serves fixed pages by their escaped path, and the user agent at /agent.
func site(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, ok := pages[r.URL.EscapedPath()]; ok {
			_, _ = fmt.Fprint(w, page)
		} else if r.URL.Path == "/agent" {
			_, _ = fmt.Fprint(w, r.UserAgent())
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestFetchServer(t *testing.T) {
	t.Parallel()
	base := site(t, map[string]string{
		"/robots.txt": "\ufeffUser-agent: other\r\nDisallow: /\r\n\r\nUser-agent: *\r\nUser-agent: third\r\n" +
			"Disallow: /private # keep out\r\nAllow: /private/open\r\nDisallow: /*.pdf$\r\nDisallow:\r\n",
		"/page":         `<html><body><script>hidden()</script><h1>Title</h1><p>See <a href="/next">this</a>.</p></body></html>`,
		"/text":         "añbçdé",
		"/private/x":    "closed",
		"/private/open": "open",
		"/a.pdf.txt":    "notes",
		"/image":        "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
	})
	fetch := func(s *testkit.Session, path, more string) testkit.Result {
		return s.Call("fetch", `{"url":"`+base+path+`"`+more+`}`)
	}
	wantResult(t, fetch(testkit.Serve(t, shipped("fetch.star")), "/page", ""), true, "a wildcard does not reach", "--allow-net")

	s := testkit.Serve(t, shipped("fetch.star"), "--allow-net", "127.0.0.1")
	wantResult(t, fetch(s, "/page", ""), false, "Contents of "+base+"/page:\n# Title\n\nSee [this]("+base+"/next).")
	wantResult(t, fetch(s, "/page", `,"raw":true`), false, "<script>")
	wantResult(t, fetch(s, "/text", `,"start_index":1,"max_length":3`), false, ":\nñbç\n", "start_index of 4")
	if got := fetch(s, "/text", `,"start_index":4,"max_length":2`); !strings.HasSuffix(got.Text, ":\ndé") {
		t.Errorf("the last part is %q", got.Text)
	}
	wantResult(t, fetch(s, "/text", `,"start_index":6`), false, "No more content")
	wantResult(t, fetch(s, "/missing", ""), true, "status code 404")
	wantResult(t, fetch(s, "/image", ""), true, "not text, but image/png")
	wantResult(t, fetch(s, "/agent", ""), false, "Autonomous")

	wantResult(t, fetch(s, "/private/x", ""), true, "robots.txt")
	wantResult(t, fetch(s, "/docs/a.pdf", ""), true, "robots.txt")
	wantResult(t, fetch(s, "/private/open", ""), false, ":\nopen")
	wantResult(t, fetch(s, "/a.pdf.txt", ""), false, ":\nnotes")
	if prompt := s.Request("prompts/get", `{"name":"fetch","arguments":{"url":"`+base+`/private/x"}}`); !strings.Contains(string(prompt.Result), `"closed"`) {
		t.Errorf("the prompt gave %s", prompt.Line)
	}

	s = testkit.Serve(t, shipped("fetch.star"), "--allow-net", "127.0.0.1", "--", "--ignore-robots-txt", "--user-agent=Mine/2")
	wantResult(t, fetch(s, "/private/x", ""), false, ":\nclosed")
	wantResult(t, fetch(s, "/agent", ""), false, ":\nMine/2")
	s = testkit.Serve(t, shipped("fetch.star"), "--allow-net", "127.0.0.1", "--", "--user-agent=Other/1")
	wantResult(t, fetch(s, "/page", ""), true, "robots.txt")
}

func TestGitHubServer(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, shipped("github.star"), "--", site(t, map[string]string{
		"/repos/golang/go": `{"id":1,"full_name":"golang/go","language":"Go","stargazers_count":5}`,
	}))
	wantResult(t, s.Call("repository", `{"owner":"golang","name":"go"}`), false,
		`{"full_name":"golang/go","description":null,"language":"Go","stargazers_count":5,"open_issues_count":null}`)
	wantResult(t, s.Call("repository", `{"owner":"golang","name":"go?x"}`), true, "GitHub answered 404")
}
