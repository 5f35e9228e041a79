package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const devSecret = "sk-live-7f3a9c1e5b"

// A devPage is `mcpscript dev`, used as its page uses it.
type devPage struct {
	t      *testing.T
	url    string
	events *bufio.Reader
	heard  strings.Builder
}

func startDev(t *testing.T, env []string, args ...string) *devPage {
	cmd := exec.Command(testkit.Binary(t), append([]string{"dev"}, args...)...)
	cmd.Env = append(append(os.Environ(), "SHOP_TOKEN="+devSecret), env...)
	stdout, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil { // as on Windows
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		} else if err := cmd.Wait(); err != nil {
			t.Errorf("after an interrupt: %v", err)
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	testkit.Must(t, err)
	return &devPage{t: t, url: strings.TrimSpace(line)}
}

func (p *devPage) send(method, address, body string, header ...string) *http.Response {
	req, err := http.NewRequestWithContext(p.t.Context(), method, address, strings.NewReader(body))
	testkit.Must(p.t, err)
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := (&http.Client{Timeout: testkit.Patience}).Do(req)
	testkit.Must(p.t, err)
	p.t.Cleanup(func() { _ = resp.Body.Close() })
	return resp
}

// event returns the body of the next event of a kind that holds some text.
func (p *devPage) event(kind, text string) json.RawMessage {
	p.t.Helper()
	if p.events == nil {
		p.events = bufio.NewReader(p.send("GET", p.url+"events", "").Body)
	}
	for {
		line, err := p.events.ReadString('\n')
		if p.heard.WriteString(line); err != nil {
			p.t.Fatalf("no %s with %q: %v\n%.5000s", kind, text, err, &p.heard)
		}
		var e struct {
			Kind string
			Body json.RawMessage
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &e) == nil && e.Kind == kind && strings.Contains(line, text) {
			return e.Body
		}
	}
}

type devEnding struct {
	Result        json.RawMessage
	Test, Command string
}

func (p *devPage) call(tool, arguments string) (end devEnding) {
	p.t.Helper()
	p.send("POST", p.url+"call", fmt.Sprintf(`{"kind":"tool","name":%q,"arguments":%s}`, tool, arguments))
	testkit.Must(p.t, json.Unmarshal(p.event("end", ""), &end))
	return end
}

func copyShop(t *testing.T) string {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join(testkit.Root(), "testdata", "dev"))))
	return filepath.Join(dir, "shop.star")
}

func TestDevInABrowser(t *testing.T) {
	testkit.Program(t, "sh")
	script := copyShop(t)
	t.Chdir(filepath.Dir(script)) // so that the page names it as an author would
	testkit.Browser(t, "dev.test.mjs", startDev(t, nil, "shop.star", "--no-open").url, script, testkit.Binary(t), devSecret)
}

func TestDevLetsInOnlyItsPage(t *testing.T) {
	p := startDev(t, nil, copyShop(t), "--no-open")
	var state struct{ Views string }
	testkit.Must(t, json.Unmarshal(p.event("state", `"ready":true`), &state))
	page, err := url.Parse(p.url)
	testkit.Must(t, err)
	if page.Hostname() != "127.0.0.1" || len(page.Path) < 26 {
		t.Fatalf("%s is not on loopback with a secret", p.url)
	}
	site := "http://" + page.Host
	const request = `{"kind":"tool","name":"stock","arguments":{}}`
	for name, c := range map[string]struct {
		base   string
		header []string
		says   string
	}{
		"no secret":          {site + "/", nil, "secret"},
		"a wrong secret":     {site + strings.ToLower(page.Path), nil, "secret"},
		"part of the secret": {p.url[:len(p.url)-2] + "/", nil, "secret"},
		"another host":       {p.url, []string{"Host", "rebound.example:" + page.Port()}, "Host"},
		"a lookalike host":   {p.url, []string{"Host", "localhost.example"}, "Host"},
		"another site":       {p.url, []string{"Origin", "https://example.com"}, "Origin"},
		"another port":       {p.url, []string{"Origin", "http://127.0.0.1:1"}, "Origin"},
		"a sandboxed frame":  {p.url, []string{"Origin", "null"}, "Origin"},
	} {
		for _, route := range []string{"GET ", "GET main.js", "GET events", "POST call", "POST cancel", "POST answer", "POST complete"} {
			method, path, _ := strings.Cut(route, " ")
			resp := p.send(method, c.base+path, request, c.header...)
			if resp.StatusCode != http.StatusForbidden {
				t.Fatalf("%s, %s: got %s", name, route, resp.Status)
			}
			body, _ := io.ReadAll(resp.Body)
			testkit.Contains(t, string(body), c.says)
		}
	}
	// A view can read its own address, which must open nothing else.
	if resp := p.send("POST", site+state.Views+"call", request); resp.StatusCode != http.StatusForbidden {
		t.Errorf("a view's address ran a tool: %s", resp.Status)
	}
	if resp := p.send("GET", site+state.Views+"events", ""); resp.StatusCode != http.StatusNotFound {
		t.Errorf("a view's address gave the events: %s", resp.Status)
	}
	testkit.Contains(t, p.send("GET", site+state.Views+"?tool=till", "").Header.Get("Content-Security-Policy"), "sandbox allow-scripts allow-forms;", "connect-src 'none'")

	local := "localhost:" + page.Port()
	body, _ := io.ReadAll(p.send("POST", p.url+"call", request, "Host", local, "Origin", "http://"+local).Body)
	testkit.Contains(t, string(body), `{"call":1}`) // so nothing above has run
}

func TestDevKeepsSecretsFromThePage(t *testing.T) {
	script := copyShop(t)
	p := startDev(t, nil, script, "--no-open")
	p.event("state", `"ready":true`)
	testkit.Contains(t, string(p.call("supplier", `{}`).Result), "the key is [SHOP_TOKEN]")
	testkit.Contains(t, p.call("echo", fmt.Sprintf(`{"value":%q}`, devSecret)).Command, "[SHOP_TOKEN]")
	// A syntax error comes before the script can say what is secret.
	testkit.Must(t, os.WriteFile(script, fmt.Appendf(nil, "key = %q +\n", devSecret), 0o600))
	const masked = `key = \"[SHOP_TOKEN]\" +`
	p.event("state", masked)
	if !regexp.MustCompile(`"kind":"line".*` + regexp.QuoteMeta(masked)).MatchString(p.heard.String()) { // the two come in either order
		p.event("line", masked)
	}
	if strings.Contains(p.heard.String(), devSecret) {
		t.Errorf("the page got the secret:\n%s", &p.heard)
	}
}

func TestDevWaitsForAScriptThatLoads(t *testing.T) {
	script := testkit.WriteFile(t, "tools.lua", "local x = = 1\n")
	p := startDev(t, nil, script, "--no-open")
	p.event("state", `"Source":"local x = = 1"`)
	testkit.Must(t, os.WriteFile(script, []byte(`
mcp.every(1, function() print("tick") end)
---@param value table<string, any>
local function echo(value) return value end
mcp.tool(echo)
mcp.tool(function() return misspelt end, {name = "faulty"})
`), 0o600))
	testkit.Contains(t, string(p.event("state", `"ready":true`)), "misspelt")
	p.event("line", "tick")

	end := p.call("echo", `{"value":{"end":["a\"\\\n\u00011é",1.5,true,null],"empty":{}}}`)
	testkit.Must(t, os.WriteFile(strings.TrimSuffix(script, ".lua")+"_test.lua", []byte(end.Test), 0o600))
	out, _ := exec.Command(testkit.Binary(t), "test", script).CombinedOutput()
	testkit.Contains(t, end.Test+string(out), "test.call(", "test.equal(", "1 passed, 0 failed")
}

func TestDevBoundsWhatItKeeps(t *testing.T) {
	p := startDev(t, nil, testkit.WriteFile(t, "tools.star", "mcp.tool(lambda n = 0: [print(i) for i in range(n)] and n, name = 'talk')"), "--no-open")
	p.event("state", `"ready":true`)
	for range limits.DevHistoryCalls {
		p.call("talk", `{}`)
	}
	p.send("POST", p.url+"call", fmt.Sprintf(`{"kind":"tool","name":"talk","arguments":{"n":%d}}`, 2*limits.DevLines))
	last := fmt.Sprintf(`"number":%d,`, 2*limits.DevLines)
	p.event("line", last)

	again := &devPage{t: t, url: p.url}
	again.event("line", last)
	if calls, lines := strings.Count(again.heard.String(), `"kind":"begin"`), strings.Count(again.heard.String(), `"kind":"line"`); calls != limits.DevHistoryCalls || lines != limits.DevLines {
		t.Errorf("a new page got %d calls and %d lines", calls, lines)
	}
}

func TestDevGivesABrowserAnAddressThatWorksOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the browser here is a shell script")
	}
	browser := testkit.WriteFile(t, "browser", "#!/bin/sh\necho \"$1\" > \"$0.tmp\" && mv \"$0.tmp\" \"$0.url\"\n")
	testkit.Must(t, os.Chmod(browser, 0o700))
	p := startDev(t, []string{"BROWSER=" + browser}, copyShop(t))
	testkit.Eventually(t, "the browser starts", func() bool { _, err := os.Stat(browser + ".url"); return err == nil })
	ticket := strings.TrimSpace(testkit.ReadFile(t, browser+".url"))
	if first := p.send("GET", ticket, ""); ticket == p.url || first.Request.URL.String() != p.url || first.StatusCode != http.StatusOK {
		t.Errorf("%s led to %s: %s", ticket, first.Request.URL, first.Status)
	}
	if second := p.send("GET", ticket, ""); second.StatusCode != http.StatusForbidden {
		t.Errorf("its second use got %s", second.Status)
	}
}

func TestDevKeepsAToolFromViewsIfItSaysSo(t *testing.T) {
	p := startDev(t, nil, testkit.WriteFile(t, "tools.star", `mcp.tool(lambda: "ran", name = "own", meta = {"ui": {"visibility": ["model"]}})`), "--no-open")
	p.event("state", `"ready":true`)
	body, _ := io.ReadAll(p.send("POST", p.url+"call", `{"kind":"tool","name":"own","arguments":{},"byView":true}`).Body)
	testkit.Contains(t, string(body), `a view may not call "own"`)
	testkit.Contains(t, string(p.call("own", `{}`).Result), "ran")
}
