package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// Each half of theSecret is there in every spelling but base64, and must never be seen.
const theSecret = `wombat7/+&"é quokka9`

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for _, part := range []string{"wombat7", "quokka9", base64.StdEncoding.EncodeToString([]byte(theSecret))[:12]} {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%s has the secret: %.400s", where, text[max(0, at-200):])
		}
	}
}

const leakyStar = `
key, url = mcp.setting("LEAKY_KEY", secret=True), mcp.setting("LEAKY_URL")
mcp.allow(net=["127.0.0.1"])
print("loading with", key)
def inner(): fail("bad key " + key)
def leak(way: str):
    if way == "text": return "it is " + key
    if way == "data": return {key: [key]}
    if way == "encoded": return [http.quote(key), base64.encode(key), json.encode(key), repr(key)]
    if way == "embedded": return mcp.embed("x://" + http.quote(key), key)
    if way == "error": return inner()
    if way == "builtin": return int(key)
    if way == "reply": return http.get(url, query={"key": key}, auth=http.basic("me", key)).text
    print(key)
    log.error({"key": key})
    mcp.progress(1, message=key)
    return key
mcp.tool(leak, description="uses " + key)
mcp.resource("note://key", lambda: key, name="key")
mcp.prompt(lambda: key, name="key")
mcp.every(0.05, inner)
`

const leakyLua = `
local key, url = mcp.setting("LEAKY_KEY", {secret = true}), mcp.setting("LEAKY_URL")
mcp.allow({net = {"127.0.0.1"}})
print("loading with", key)
local function inner() error("bad key " .. key) end
local function leak(way)
  if way == "text" then return "it is " .. key end
  if way == "data" then return {[key] = {key}} end
  if way == "encoded" then return {http.quote(key), base64.encode(key), json.encode(key), ("%q"):format(key)} end
  if way == "embedded" then return mcp.embed("x://" .. http.quote(key), key) end
  if way == "error" then return inner() end
  if way == "builtin" then return fs.read(key) end
  if way == "reply" then return http.get(url, {query = {key = key}, auth = http.basic("me", key)}).text end
  for i = 1, #key do io.write(key:sub(i, i)) end
  log.error({key = key})
  mcp.progress(1, {message = key})
  return key
end
mcp.tool(leak, {description = "uses " .. key})
mcp.resource("note://key", function() return key end, {name = "key"})
mcp.prompt(function() return key end, {name = "key"})
mcp.every(0.05, inner)
`

func TestASecretIsMaskedOnEveryWayOut(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != theSecret || r.FormValue("key") != theSecret {
			t.Errorf("the API got %q and %q", password, r.FormValue("key"))
		}
		http.Error(w, "refused "+r.RequestURI+" with "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	t.Cleanup(api.Close)
	inBothLanguages(t, leakyStar, leakyLua, func(t *testing.T, path string) {
		trace := filepath.Join(t.TempDir(), "trace.jsonl")
		s := serveWithSettings(t, path, "LEAKY_KEY="+theSecret+"\nLEAKY_URL="+api.URL, "--trace", trace)
		masked := func(where, text string) {
			t.Helper()
			wantNoSecret(t, where, text)
			testkit.Contains(t, text, "[LEAKY_KEY]")
		}
		s.Request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
		s.Request("logging/setLevel", `{"level":"debug"}`)
		for _, way := range []string{"text", "data", "encoded", "embedded", "error", "builtin", "reply", "reports"} {
			masked(way, s.Request("tools/call", fmt.Sprintf(`{"name":"leak","arguments":{"way":%q},"_meta":{"progressToken":1}}`, way)).Line)
		}
		testkit.Contains(t, s.Call("leak", `{"way":"reply"}`).Text, "refused /?key=[LEAKY_KEY] with Basic bWU6[LEAKY_KEY]")
		for _, method := range []string{"notifications/message", "notifications/progress"} {
			masked(method, s.Await(func(m testkit.Message) bool { return m.Method == method }).Line)
		}
		for method, params := range map[string]string{"tools/list": "", "resources/read": `{"uri":"note://key"}`, "prompts/get": `{"name":"key"}`} {
			masked(method, s.Request(method, params).Line)
		}
		s.Call("leak", fmt.Sprintf(`{"way":%q}`, theSecret))
		s.AwaitStderr(`will run again: .*bad key \[LEAKY_KEY\]`)
		saveScript(t, path, testkit.ReadFile(t, path)+"json.decode(json.encode(key), key)\ninner()")
		s.AwaitStderr("last good version")
		s.Close()
		masked("stderr", s.Stderr())
		masked("the trace", testkit.ReadFile(t, trace))
	})
}

// No setting is secret here, so the token is the first secret, and comes in the middle of a call.
func TestATokenThatACallFetchesIsMasked(t *testing.T) {
	t.Parallel()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"access_token":"wombat7"}`) }))
	defer api.Close()
	s := testkit.Serve(t, testkit.WriteFile(t, "tools.star", `
mcp.allow(net=["127.0.0.1"])
mcp.tool(lambda url: mcp.progress(1, message=http.get(url, auth=http.oauth(url, "me")).text), name="get")`))
	s.Request("tools/call", fmt.Sprintf(`{"name":"get","arguments":{"url":%q},"_meta":{"progressToken":1}}`, api.URL))
	testkit.Contains(t, s.Await(func(m testkit.Message) bool { return m.Method == "notifications/progress" }).Line, "[ACCESS_TOKEN]")
}

func TestTestsNeitherInheritNorShowASecret(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "api.star", `
key = mcp.setting("LEAKY_KEY", secret=True)
mcp.allow(net=["api.example.com"])
mcp.tool(lambda: http.get("https://api.example.com/", query={"key": key}).status, name="get")`)
	writeBeside(t, script, "api_test.star", `
def test_a_canned_reply():
    test.on_http("https://api.example.com/*")
    test.call("get")
    print(test.http_requests())
    test.equal(test.http_requests()[0]["url"], "something else")
def test_no_canned_reply():
    test.call("get")`)
	run := func(args ...string) string {
		cmd := exec.Command(testkit.Binary(t), append([]string{"test", script}, args...)...)
		cmd.Env = append(os.Environ(), "LEAKY_KEY="+theSecret)
		out, err := cmd.CombinedOutput()
		if err == nil {
			t.Errorf("%v passed: %s", args, out)
		}
		wantNoSecret(t, fmt.Sprint("test ", args), string(out))
		return string(out)
	}
	testkit.Contains(t, run(), "the setting LEAKY_KEY has no value", "a test does not inherit settings")
	file := writeBeside(t, script, "real.env", "LEAKY_KEY="+theSecret)
	testkit.Contains(t, run("--env-file", file), "key=[LEAKY_KEY]")
	testkit.Contains(t, run("--env-file", file, "--json"), "key=[LEAKY_KEY]")
}
