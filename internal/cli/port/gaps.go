package port

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Gaps says what the scripts declare that the module does not carry over, a line for each kind.
func Gaps(c *backend.Catalog) (gaps []string) {
	note := func(format string, names []string) {
		const shown = 5
		if len(names) > shown {
			names = append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
		}
		if len(names) > 0 {
			gaps = append(gaps, fmt.Sprintf(format, strings.Join(names, ", ")))
		}
	}
	tools := func(has func(backend.Tool) bool) []string {
		return namesOf(c.Tools, func(t backend.Tool) (string, bool) { return t.Name, has(t) })
	}
	resources := func(has func(backend.Resource) bool) []string {
		return namesOf(c.Resources, func(r backend.Resource) (string, bool) { return r.URI, has(r) })
	}
	note("task (%s): the SDK has no tasks, so the server does not announce them, and a Go handler runs as an ordinary call",
		tools(func(t backend.Tool) bool { return t.Task != backend.NoTask }))
	note("scopes (%s): the server identifies no caller, so all is allowed, as on stdio", slices.Concat(
		tools(func(t backend.Tool) bool { return len(t.Scopes) > 0 }),
		resources(func(r backend.Resource) bool { return len(r.Scopes) > 0 && !r.Unlisted }),
		namesOf(c.Prompts, func(p backend.Prompt) (string, bool) { return p.Name, len(p.Scopes) > 0 })))
	note("an output_schema that is not of an object (%s): the SDK would send it to clients that refuse it, so it is left out",
		tools(func(t backend.Tool) bool { return t.OutputSchema != nil && !hasObjectOutput(t) }))
	note("list (%s): the resources behind the template can be read, but are not listed",
		resources(func(r backend.Resource) bool { return r.Lists }))
	note("ttl and public (%s): a Go handler must set TTLMs and CacheScope in its result",
		resources(func(r backend.Resource) bool { return r.Cache != backend.Cache{} }))
	note("a priority of 0 (%s): the SDK leaves it out",
		resources(func(r backend.Resource) bool { return r.Annotations.Priority != nil && *r.Annotations.Priority == 0 }))
	note("mcp.around (%s): it wraps only forwarded tools; for Go handlers use server.AddReceivingMiddleware",
		namesOf(c.Scripts, func(s backend.Script) (string, bool) { return s.Path, s.HasAround }))
	note("mcp.setting (%s): a Go handler must read the variable itself, and nothing masks a secret in what it returns",
		namesOf(c.Settings, func(s backend.Setting) (string, bool) { return s.Name, true }))
	if c.About.Meta != nil || c.About.ListTTL > 0 {
		gaps = append(gaps, "meta and ttl of mcp.server: they are left out")
	}
	if c.Mounts {
		gaps = append(gaps, "mcp.mount: what is mounted now is forwarded, and later changes to its lists are not followed")
	}
	if c.Search {
		gaps = append(gaps, "search: the server lists every tool, and call_tool reaches the script's version of each")
	}
	if slices.ContainsFunc(c.Timers, func(t backend.Timer) bool { return t.Every > 0 }) {
		gaps = append(gaps, "mcp.every and fs.watch: they run only once a request has been forwarded; use a goroutine")
	}
	return gaps
}

func namesOf[T any](items []T, pick func(T) (name string, wanted bool)) (names []string) {
	for _, item := range items {
		if name, wanted := pick(item); wanted {
			names = append(names, name)
		}
	}
	return names
}

func hasObjectOutput(tool backend.Tool) bool {
	return tool.OutputSchema != nil && parseSchema(tool.OutputSchema).Get("type") == value.String("object")
}
