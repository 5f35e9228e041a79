package dev

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

// A state is all that the page knows of the scripts. page/types.js describes it too.
type state struct {
	Ready        bool              `json:"ready"`
	Loads        int               `json:"loads"`
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Instructions string            `json:"instructions"`
	Items        []item            `json:"items,omitempty"`
	Tokens       int               `json:"tokens"`
	Warnings     []string          `json:"warnings,omitempty"`
	Problems     []backend.Problem `json:"problems,omitempty"`
	Scripts      []backend.Script  `json:"scripts,omitempty"`
	Settings     []backend.Setting `json:"settings,omitempty"`
	Timers       []backend.Timer   `json:"timers,omitempty"`
	Views        string            `json:"views"` // the path under which they are served
	MostLines    int               `json:"mostLines"`
}

// An item is a tool, a resource or a prompt. Each has a schema for its form.
type item struct {
	Kind        string          `json:"kind"`
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema"`
	At          string          `json:"at,omitempty"`
	Tags        []string        `json:"tags,omitempty"`
	HasView     bool            `json:"hasView,omitempty"`
	Completes   bool            `json:"completes,omitempty"`
}

// The kinds of item.
const (
	Tool     = "tool"
	Resource = "resource"
	Prompt   = "prompt"
)

// noteSecrets keeps those of earlier loads too, since a save with a syntax error declares none.
func (s *Server) noteSecrets(settings []backend.Setting) {
	for _, setting := range settings {
		if setting.Secret {
			s.secrets.Add(setting.Name, os.Getenv(setting.Name))
		}
	}
}

// state needs s.mu.
func (s *Server) state() state {
	now := state{Loads: s.loads, Name: strings.Join(s.options.Paths, ", "), Problems: s.problems, Views: "/" + s.viewKey + "/", MostLines: limits.DevLines}
	if s.scripts == nil {
		return now
	}
	c := s.scripts.Catalog()
	now.Ready, now.Name, now.Version, now.Instructions = true, c.Name, c.Version, c.Instructions
	now.Tokens, now.Warnings = lint.Tokens(backend.ListedTools(c)), s.options.Warnings(c)
	now.Scripts, now.Settings, now.Timers = c.Scripts, c.Settings, c.Timers
	for _, t := range c.Tools {
		now.Items = append(now.Items, item{
			Kind: Tool, Name: t.Name, Title: t.Title, Description: t.Description, Schema: t.InputSchema,
			At: place(t.At), Tags: toolTags(t, c.Search), HasView: client.ViewOf(t) != "",
		})
	}
	for _, r := range c.Resources {
		if r.Unlisted {
			continue
		}
		variables := make([]backend.PromptArgument, len(r.Variables))
		for i, name := range r.Variables {
			variables[i].Name = name
			variables[i].Required = strings.Contains(r.URI, "{"+name+"}")
		}
		now.Items = append(now.Items, item{
			Kind: Resource, Name: r.URI, Title: cmp.Or(r.Title, r.Name), Description: r.Description, Schema: textSchema(variables),
			At: place(r.At), Tags: append(strings.Fields(r.MIMEType), scopeTags(r.Scopes)...), Completes: r.Completes,
		})
	}
	for _, p := range c.Prompts {
		now.Items = append(now.Items, item{
			Kind: Prompt, Name: p.Name, Title: p.Title, Description: p.Description, Schema: textSchema(p.Arguments),
			At: place(p.At), Tags: scopeTags(p.Scopes), Completes: p.Completes,
		})
	}
	return now
}

func place(at backend.Position) string {
	return backend.Position{File: at.File, Line: at.Line}.String()
}

func toolTags(t backend.Tool, search bool) (tags []string) {
	tag := func(name string, applies bool) {
		if applies {
			tags = append(tags, name)
		}
	}
	tag("read-only", t.ReadOnly != nil && *t.ReadOnly)
	tag("destructive", t.Destructive != nil && *t.Destructive)
	tag("idempotent", t.Idempotent != nil && *t.Idempotent)
	tag("task", t.Task != backend.NoTask)
	tag("found by search", search && !t.Listed)
	return append(tags, scopeTags(t.Scopes)...)
}

func scopeTags(scopes []string) (tags []string) {
	for _, scope := range scopes {
		tags = append(tags, "scope "+scope)
	}
	return tags
}

// textSchema returns the schema of arguments that are all text, in their order.
func textSchema(arguments []backend.PromptArgument) json.RawMessage {
	var properties []string
	required := []string{}
	for _, a := range arguments {
		properties = append(properties, string(client.Encode(a.Name))+`:{"type":"string","description":`+string(client.Encode(a.Description))+`}`)
		if a.Required {
			required = append(required, a.Name)
		}
	}
	return []byte(`{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":` + string(client.Encode(required)) + `}`)
}
