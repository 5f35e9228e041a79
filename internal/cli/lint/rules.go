package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A refuser is a host, or the models that several hosts use.
type refuser struct {
	title string
	hosts []string // as --host names them
}

func models(title string, own ...string) refuser {
	return refuser{title + " models", append(own, "cursor", "vscode", "windsurf", "zed")}
}

// A rule is one thing that hosts refuse. It has one of the four tests.
type rule struct {
	fault  string // follows the name of what has it
	wayOut string
	by     []refuser
	source string // reports on GitHub, or the version that the tests run

	list   func(tools int) bool
	name   func(server, tool string) bool
	text   func(description string) bool
	schema func(p part) bool
}

// rules is all that hosts are known to refuse. The table in docs/hosts.md is made from it.
func rules() []rule {
	var (
		desktop = refuser{"Claude Desktop", []string{"claude-desktop"}}
		code    = refuser{"Claude Code", []string{"claude-code"}}
		cursor  = refuser{"Cursor", []string{"cursor"}}
		vscode  = refuser{"VS Code", []string{"vscode"}}
		claude  = models("Claude", "claude-desktop", "claude-code")
		gemini  = models("Gemini", "gemini")
		gpt     = models("GPT") // Codex mends schemas for them
	)
	return []rule{
		{fault: "has over 128 tools", wayOut: "turn on search in mcp.server, or serve fewer",
			by: []refuser{vscode}, source: "microsoft/vscode#337428",
			list: func(tools int) bool { return tools > 128 }},

		{fault: "is not 1 to 64 letters, digits, _ and -", wayOut: "rename it",
			by: []refuser{desktop}, source: "loomle/loomle#168",
			name: func(_, tool string) bool { return !isPlain(tool, "_-") }},
		{fault: "has 60 characters or more with the server's", wayOut: "shorten it, or install with a shorter --name",
			by: []refuser{cursor}, source: "ComposioHQ/composio#2788",
			name: func(server, tool string) bool { return len(server)+len(tool) >= 60 }},

		{fault: "is over 4,096 characters", wayOut: "shorten it, or put what matters first",
			by: []refuser{code}, source: "tried with 2.1.358",
			text: func(description string) bool { return utf8.RuneCountInString(description) > 4096 }},

		{fault: "has a name that is not 1 to 64 letters, digits, _, . and -", wayOut: "rename it",
			by: []refuser{claude}, source: "freee/freee-mcp#35",
			schema: func(p part) bool { return p.isProperty && p.depth == 1 && !isPlain(p.name, "_.-") }},
		{fault: "has anyOf, oneOf or allOf at its top", wayOut: "list every property, and check the combination in the function",
			by: []refuser{claude}, source: "anthropics/claude-code#4886",
			schema: func(p part) bool { return p.depth == 0 && p.has("anyOf", "oneOf", "allOf") }},
		{fault: "is an array without items", wayOut: "say what it holds",
			by: []refuser{vscode, gemini}, source: "microsoft/vscode#246119, router-for-me/CLIProxyAPI#5292",
			schema: func(p part) bool { return p.is("array") && !p.has("items") }},
		{fault: "is an object without properties", wayOut: "give it properties, even if empty",
			by: []refuser{gpt}, source: "github/copilot-cli#2223",
			schema: func(p part) bool { return p.is("object") && !p.has("properties") }},
		{fault: "has an enum of values that are not strings", wayOut: "use strings, or a minimum and a maximum",
			by: []refuser{gemini}, source: "microsoft/azure-devops-mcp#145",
			schema: func(p part) bool {
				options, _ := p.Get("enum").(value.List)
				return slices.ContainsFunc(options, func(v value.Value) bool { return v.Kind() != value.KindString })
			}},
		{fault: "has no type", wayOut: "give it one",
			by: []refuser{gemini}, source: "google-gemini/gemini-cli#4400",
			schema: func(p part) bool { return p.isProperty && !p.has("type", "$ref", "anyOf", "oneOf", "allOf") }},
		{fault: "has several types", wayOut: "keep one; an argument that is not required may be null",
			by: []refuser{gemini}, source: "zed-industries/zed#44875",
			schema: func(p part) bool { return p.has("type") && p.Get("type").Kind() != value.KindString }},
		{fault: "uses anyOf, oneOf or allOf", wayOut: "give it one type",
			by: []refuser{gemini}, source: "taylorwilsdon/google_workspace_mcp#1099",
			schema: func(p part) bool { return p.depth > 0 && p.has("anyOf", "oneOf", "allOf") }},
		{fault: "uses const", wayOut: "write an enum of one string",
			by: []refuser{gemini}, source: "zed-industries/zed#45552",
			schema: func(p part) bool { return p.has("const") }},
		{fault: "uses $ref", wayOut: "write the schema in its place",
			by: []refuser{gemini}, source: "google-gemini/gemini-cli#13326",
			schema: func(p part) bool { return p.has("$ref") }},
		{fault: "requires a property that it lacks", wayOut: "add the property",
			by: []refuser{gemini}, source: "moltis-org/moltis#747",
			schema: func(p part) bool {
				properties, _ := p.Get("properties").(value.Dict)
				required, _ := p.Get("required").(value.List)
				return p.is("object") && slices.ContainsFunc(required, func(v value.Value) bool {
					name, _ := v.(value.String)
					return properties.Get(string(name)) == nil
				})
			}},
	}
}

// concerns reports whether the rule matters in a host, or with "" in any.
func (r rule) concerns(host string) bool {
	return host == "" || slices.ContainsFunc(r.by, func(by refuser) bool { return slices.Contains(by.hosts, host) })
}

func (r rule) refusers() string {
	titles := make([]string, len(r.by))
	for i, by := range r.by {
		titles[i] = by.title
	}
	return strings.Join(titles, " and ")
}

func isPlain(name, punctuation string) bool {
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, func(r rune) bool {
		return !strings.ContainsRune(punctuation, r) && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
