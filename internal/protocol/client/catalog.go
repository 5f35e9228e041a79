package client

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// Lists returns every List.
func Lists() []List { return []List{Tools, Resources, Templates, Prompts} }

// AddTo enters the list's items in a catalog, whatever revision wrote them.
func (list List) AddTo(catalog *backend.Catalog, items []json.RawMessage) {
	for _, raw := range items {
		switch item := ObjectOf(raw); list {
		case Tools:
			catalog.Tools = append(catalog.Tools, toolOf(item))
		case Prompts:
			catalog.Prompts = append(catalog.Prompts, promptOf(item))
		default:
			catalog.Resources = append(catalog.Resources, resourceOf(item))
		}
	}
}

func toolOf(item Object) backend.Tool {
	hints := item.Object("annotations")
	hint := func(name string) *bool {
		if hints[name] == nil {
			return nil
		}
		return new(string(hints[name]) == "true")
	}
	tool := backend.Tool{
		Name: item.Text("name"), Title: cmp.Or(item.Text("title"), hints.Text("title")), Description: item.Text("description"),
		InputSchema: item["inputSchema"], OutputSchema: item["outputSchema"], Details: detailsOf(item),
		ReadOnly: hint("readOnlyHint"), Idempotent: hint("idempotentHint"), Destructive: hint("destructiveHint"), OpenWorld: hint("openWorldHint"),
	}
	// Hosts refuse a whole list for one schema without this.
	if schema := item.Object("inputSchema"); schema.Text("type") != "object" {
		schema["type"] = Encode("object")
		tool.InputSchema = Encode(schema)
	}
	return tool
}

func promptOf(item Object) backend.Prompt {
	prompt := backend.Prompt{Name: item.Text("name"), Title: item.Text("title"), Description: item.Text("description"), Details: detailsOf(item)}
	for _, raw := range item.Items("arguments") {
		argument := ObjectOf(raw)
		prompt.Arguments = append(prompt.Arguments, backend.PromptArgument{
			Name: argument.Text("name"), Title: argument.Text("title"), Description: argument.Text("description"),
			Required: string(argument["required"]) == "true",
		})
	}
	return prompt
}

func resourceOf(item Object) backend.Resource {
	resource := backend.Resource{
		URI: cmp.Or(item.Text("uri"), item.Text("uriTemplate")), Name: item.Text("name"), Title: item.Text("title"),
		Description: item.Text("description"), MIMEType: item.Text("mimeType"), Details: detailsOf(item),
	}
	if size, err := strconv.Atoi(string(item["size"])); err == nil {
		resource.Size = &size
	}
	if json.Unmarshal(item["annotations"], &resource.Annotations) != nil {
		resource.Annotations = backend.Annotations{}
	}
	if template, err := uritemplate.New(item.Text("uriTemplate")); err == nil {
		resource.Variables = template.Varnames()
	}
	return resource
}

// detailsOf leaves out what is malformed, for which a host would refuse the whole list.
func detailsOf(item Object) (d backend.Details) {
	if meta := item.Object("_meta"); len(meta) > 0 {
		d.Meta = Encode(meta)
	}
	if icons := slices.DeleteFunc(item.Items("icons"), func(icon json.RawMessage) bool { return ObjectOf(icon).Text("src") == "" }); len(icons) > 0 {
		d.Icons = Encode(icons)
	}
	return d
}

// ViewOf returns the URI of a tool's view, or "".
func ViewOf(tool backend.Tool) string { return ObjectOf(tool.Meta).Object("ui").Text("resourceUri") }

// ProgressOf reads the params of a progress report.
func ProgressOf(params Object) backend.Progress {
	number := func(name string) float64 {
		n, _ := strconv.ParseFloat(string(params[name]), 64) // 0 when there is none
		return n
	}
	return backend.Progress{Done: number("progress"), Total: number("total"), Message: params.Text("message")}
}
