package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func tool(name, keywords string) backend.Tool {
	return backend.Tool{
		Name: name, Description: "Does.", InputSchema: []byte(`{"type":"object",` + keywords + `}`),
		At: backend.Position{File: "t.star", Line: 1}, Source: backend.Span{File: "t.star"},
	}
}

func withProperty(schema string) backend.Tool { return tool("f", `"properties":{"x":`+schema+`}`) }

func catalogOf(tools ...backend.Tool) *backend.Catalog { return &backend.Catalog{Tools: tools} }

func TestEachRuleFindsItsFaultAlone(t *testing.T) {
	const none = `"properties":{}`
	wordy := tool("f", none)
	wordy.Description = strings.Repeat("é", 4097)
	var fired []string
	for _, c := range []struct {
		tools              []backend.Tool
		want, host, unhurt string
	}{
		{slices.Repeat([]backend.Tool{tool("f", none)}, 129), "has over 128 tools", "vscode", "cursor"},
		{[]backend.Tool{tool("a.b", none)}, `"a.b", which is not 1 to 64`, "claude-desktop", "codex"},
		{[]backend.Tool{tool(strings.Repeat("n", 50), none)}, "has 60 characters", "cursor", "vscode"},
		{[]backend.Tool{wordy}, "is over 4,096", "claude-code", "gemini"},
		{[]backend.Tool{tool("f", `"properties":{"a[]":{"type":"string"}}`)}, "properties.a[] has a name", "claude-code", "gemini"},
		{[]backend.Tool{tool("f", none+`,"oneOf":[{}]`)}, "input_schema has anyOf", "claude-desktop", "codex"},
		{[]backend.Tool{withProperty(`{"type":"array"}`)}, "x is an array without", "vscode", "codex"},
		{[]backend.Tool{withProperty(`{"type":"object"}`)}, "x is an object without", "vscode", "codex"},
		{[]backend.Tool{withProperty(`{"type":"object","properties":{},"additionalProperties":{"type":"array","items":{"enum":[1]}}}`)},
			"x.additionalProperties.items has an enum", "gemini", "claude-code"},
		{[]backend.Tool{withProperty(`{}`)}, "x has no type", "gemini", "codex"},
		{[]backend.Tool{withProperty(`{"type":["string","null"]}`)}, "x has several", "zed", "codex"},
		{[]backend.Tool{withProperty(`{"anyOf":[{}]}`)}, "x uses anyOf", "gemini", "codex"},
		{[]backend.Tool{withProperty(`{"type":"string","const":"a"}`)}, "x uses const", "gemini", "codex"},
		{[]backend.Tool{withProperty(`{"$ref":"#"}`)}, "x uses $ref", "gemini", "codex"},
		{[]backend.Tool{tool("f", none+`,"required":["x"]`)}, "requires a property", "gemini", "codex"},
	} {
		const server = "ten-letter"
		catalog := catalogOf(c.tools...)
		for _, host := range []string{"", c.host} {
			if got := Refusals(catalog, host, server); len(got) != 1 || !strings.Contains(got[0], c.want) {
				t.Errorf("for the host %q, want only %q, got %q", host, c.want, got)
			}
		}
		if got := Refusals(catalog, c.unhurt, server); got != nil {
			t.Errorf("%s takes what %q, but got %q", c.unhurt, c.want, got)
		}
		fired = append(fired, Refusals(catalog, "", server)...)
	}
	for _, r := range rules() {
		if !strings.Contains(strings.Join(fired, "\n"), r.fault) {
			t.Errorf("no case for what %s", r.fault)
		}
	}
	atTheLimits := slices.Repeat([]backend.Tool{tool(strings.Repeat("n", 49), `"properties":{"a.b":{"type":"array","items":{}}}`)}, 128)
	if got := Refusals(catalogOf(atTheLimits...), "", "ten-letter"); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestARuleSeesEachOfSeveralTypes(t *testing.T) {
	got := Refusals(catalogOf(withProperty(`{"type":["array","null"]}`)), "vscode", "s")
	if len(got) != 2 || !strings.Contains(got[0], "x is an array without") || !strings.Contains(got[1], "x has several types") {
		t.Errorf("got %q", got)
	}
}

func TestToolsFromElsewhereGetOneWarningOfEachKind(t *testing.T) {
	catalog := catalogOf(slices.Repeat([]backend.Tool{withProperty(`{"type":"integer","enum":[1]}`)}, 100)...)
	for i := range catalog.Tools {
		catalog.Tools[i].Source, catalog.Tools[i].Description = backend.Span{}, ""
	}
	got := append(Refusals(catalog, "", "s"), Warnings(catalog)...)
	if len(got) != 2 {
		t.Fatalf("got %q", got)
	}
	testkit.Contains(t, got[0], "t.star:1: ", "has an enum", "exclude", "99 more")
	testkit.Contains(t, got[1], "no description", "99 more")
	catalog.Search = true
	if got := append(Refusals(catalog, "", "s"), Warnings(catalog)...); len(got) > 0 {
		t.Errorf("no host sees them under search, but got %q", got)
	}
}

func TestRulesNameRealHostsAndAreInTheManual(t *testing.T) {
	table := "| What | Refused by | Source |\n|---|---|---|\n"
	for _, r := range rules() {
		subject := "A schema"
		switch {
		case r.list != nil:
			subject = "A server"
		case r.name != nil:
			subject = "A tool's name"
		case r.text != nil:
			subject = "A description"
		}
		table += fmt.Sprintf("| %s that %s | %s | %s |\n", subject, r.fault, r.refusers(), r.source)
		for _, by := range r.by {
			for _, name := range by.hosts {
				if !slices.ContainsFunc(install.Hosts(), func(h install.Host) bool { return h.Name == name }) {
					t.Errorf("there is no host %q", name)
				}
			}
		}
	}
	if !strings.Contains(testkit.ReadFile(t, filepath.Join(testkit.Root(), "docs", "hosts.md")), table+"\n") {
		t.Errorf("docs/hosts.md needs this table:\n%s", table)
	}
}
