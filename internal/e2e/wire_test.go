package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const statelessMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
	`"io.modelcontextprotocol/clientCapabilities":{"elicitation":{},"sampling":{},"roots":{}}`

func wireFile(name string) string { return filepath.Join(testkit.Root(), "testdata", "wire", name) }

// serveEverything returns the command line that serves everything.star or everything.lua.
func serveEverything(t *testing.T, script string) *exec.Cmd {
	return exec.Command(testkit.Binary(t), "serve", wireFile(script), "--", t.TempDir())
}

// withEverything runs a test on the server that has one of everything, in each language.
func withEverything(t *testing.T, name string, test func(t *testing.T, script string)) {
	for _, ext := range []string{".star", ".lua"} {
		t.Run(name+ext, func(t *testing.T) {
			if !*update {
				t.Parallel()
			}
			test(t, "everything"+ext)
		})
	}
}

// A conversation is the client's side of a transcript, played against the server.
type conversation struct {
	session  *testkit.Session
	state    string
	methods  map[string]string // of the client's requests, by id
	received []testkit.Message
	was, is  strings.Builder
}

// transcriptFolders are those in testdata/wire that have scripts and their transcripts.
var transcriptFolders = []string{".", "fields"}

func transcript(script, revision string) string {
	return wireFile(filepath.Join(filepath.Dir(script), revision+".txt"))
}

func play(t *testing.T, script, revision string) *conversation {
	text, err := os.ReadFile(transcript(script, revision))
	if err != nil {
		t.Fatal(err)
	}
	c := &conversation{session: testkit.Start(t, serveEverything(t, script)), methods: map[string]string{}}
	t.Cleanup(c.session.Stop)
	c.was.Write(text)
	meta := strings.Replace(statelessMeta, "2026-07-28", revision, 1)
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "< ") {
			c.is.WriteString(line)
		}
		switch message, isSent := strings.CutPrefix(strings.TrimSpace(line), "> "); {
		case message == "EOF":
			if code := c.session.Close(); code != 0 {
				t.Errorf("exit code %d", code)
			}
			for _, m := range c.session.Others {
				c.record(m)
			}
		case isSent:
			c.send(t, strings.NewReplacer("$META", meta, "$STATE", c.state).Replace(message))
		}
	}
	return c
}

// send records what the server says until it is the client's turn again.
func (c *conversation) send(t *testing.T, message string) {
	var sent testkit.Message
	if err := json.Unmarshal([]byte(message), &sent); err != nil {
		t.Fatalf("%s: %v", message, err)
	}
	if sent.Method != "" {
		c.methods[string(sent.ID)] = sent.Method
	}
	c.session.Send(message)
	for waiting := sent.ID != nil; waiting; {
		m := c.session.Await(func(testkit.Message) bool { return true })
		c.record(m)
		waiting = m.ID == nil && m.Method != "notifications/subscriptions/acknowledged"
	}
}

func (c *conversation) record(m testkit.Message) {
	c.received = append(c.received, m)
	line := regexp.MustCompile(`[^"]*everything\.(star|lua):[0-9:]*[0-9]`).ReplaceAllLiteralString(m.Line, "$PLACE")
	if match := regexp.MustCompile(`"requestState":"([^"]+)"`).FindStringSubmatch(line); match != nil {
		c.state, line = match[1], strings.Replace(line, match[1], "$STATE", 1)
	}
	line = regexp.MustCompile(`"elicitationId":"\w+"`).ReplaceAllLiteralString(line, `"elicitationId":"$ID"`)
	c.is.WriteString("< " + line)
}

func TestTranscripts(t *testing.T) {
	for _, revision := range mcp.Revisions() {
		withEverything(t, revision, func(t *testing.T, script string) {
			for _, folder := range transcriptFolders {
				script := filepath.Join(folder, script)
				c := play(t, script, revision)
				if *update && filepath.Ext(script) == ".star" {
					if err := os.WriteFile(transcript(script, revision), []byte(c.is.String()), 0o644); err != nil {
						t.Fatal(err)
					}
				} else if changes := diff.Diff("recorded", []byte(c.was.String()), "now", []byte(c.is.String())); changes != nil {
					t.Errorf("%s", changes)
				}
			}
		})
	}
}

// resultTypes names the definition of each method's result in the official schemas.
var resultTypes = map[string]string{
	"initialize": "InitializeResult", "server/discover": "DiscoverResult", "subscriptions/listen": "SubscriptionsListenResult",
	"ping": "EmptyResult", "logging/setLevel": "EmptyResult", "resources/subscribe": "EmptyResult",
	"tools/list": "ListToolsResult", "tools/call": "CallToolResult",
	"prompts/list": "ListPromptsResult", "prompts/get": "GetPromptResult", "completion/complete": "CompleteResult",
	"resources/list": "ListResourcesResult", "resources/templates/list": "ListResourceTemplatesResult", "resources/read": "ReadResourceResult",
}

func TestMessagesFitTheOfficialSchemas(t *testing.T) {
	for _, revision := range mcp.Revisions() {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			validate := officialSchema(t, revision)
			if validate("Tool", []byte(`{"name":"a","inputSchema":{"type":"object"},"invented":1}`)) == nil {
				t.Fatal("the schema lets a field through that the revision lacks")
			}
			for _, folder := range transcriptFolders {
				c := play(t, filepath.Join(folder, "everything.star"), revision)
				for _, m := range c.received {
					checks := map[string][]byte{"JSONRPCMessage": []byte(m.Line)}
					switch {
					case m.ID == nil:
						checks["ServerNotification"] = []byte(m.Line)
					case m.Method != "":
						checks["ServerRequest"] = []byte(m.Line)
					case strings.Contains(m.Line, `"input_required"`):
						checks["InputRequiredResult"] = m.Result
					case m.Error == nil:
						checks[resultTypes[c.methods[string(m.ID)]]] = m.Result
					case m.Error.Code == mcp.CodeMissingCapability:
						checks["MissingRequiredClientCapabilityError"] = []byte(m.Line)
					case m.Error.Code == mcp.CodeUnknownRevision:
						checks["UnsupportedProtocolVersionError"] = []byte(m.Line)
					}
					for definition, text := range checks {
						if err := validate(definition, text); err != nil {
							t.Errorf("not a %s: %s%v", definition, m.Line, err)
						}
					}
				}
			}
		})
	}
}

// officialSchema reads a revision's schema from the folder that MCP_SCHEMA_DIR
// names. The schemas allow any extra field, so it closes the types that we fill
// in, to catch a field from a later revision.
func officialSchema(t *testing.T, revision string) func(definition string, text []byte) error {
	dir := os.Getenv("MCP_SCHEMA_DIR")
	if dir == "" {
		t.Skip("this test needs the official schemas, as REVISION.json in $MCP_SCHEMA_DIR")
	}
	text, err := os.ReadFile(filepath.Join(dir, revision+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var root jsonschema.Schema
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	definitions, prefix := root.Defs, "#/$defs/"
	if definitions == nil {
		definitions, prefix = root.Definitions, "#/definitions/"
	}
	ours := regexp.MustCompile(`.Result$|Content$|Params$|^(Tool|Prompt|Resource)(Argument|Message|Template|Link|Annotations)?$|Contents$|^(ServerCapabilities|Implementation|Annotations|Icon)$`)
	for name, definition := range definitions {
		if ours.MatchString(name) && definition.Properties != nil {
			definition.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
	}
	resolved := map[string]*jsonschema.Resolved{}
	return func(definition string, text []byte) error {
		if resolved[definition] == nil {
			one := root.CloneSchemas()
			one.Ref = prefix + definition
			if resolved[definition], err = one.Resolve(nil); err != nil {
				t.Fatal(err)
			}
		}
		var instance any
		if err := json.Unmarshal(text, &instance); err != nil {
			return err
		}
		return resolved[definition].Validate(instance)
	}
}
