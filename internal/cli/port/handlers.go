package port

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A handler is a tool, resource or prompt, each of which gets a file.
type handler struct {
	kind, name string
	label      string // what its file and function are named after
	// parts are what the script says of it, by the name that a report gives each.
	parts map[string]string
	// code returns the file's declarations. function is the Go handler's name.
	code func(s *scope, function string) string
}

func handlersOf(catalog *backend.Catalog) (all []handler) {
	scripts := sources{}
	for _, tool := range catalog.Tools {
		all = append(all, toolHandler(tool, scripts.function(tool.Source)))
	}
	for _, r := range catalog.Resources {
		all = append(all, resourceHandler(r, scripts.function(r.Source), scripts.declaration(r.At)))
	}
	for _, p := range catalog.Prompts {
		all = append(all, promptHandler(p, scripts.function(p.Source), scripts.declaration(p.At)))
	}
	return all
}

// members returns the lines of a struct literal, from keys and their values.
// It leaves out the empty ones.
func members(pairs ...string) string {
	var lines strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" && pair[1] != `""` {
			fmt.Fprintf(&lines, "%s: %s,\n", pair[0], pair[1])
		}
	}
	return lines.String()
}

// detailMembers is members for the fields that the SDK's declarations share.
func detailMembers(d backend.Details) string {
	fromJSON := func(goType string, text []byte) string {
		if len(text) == 0 || string(text) == "{}" {
			return ""
		}
		return "bridge.FromJSON[" + goType + "](" + jsonLiteral(text) + ")"
	}
	annotations, _ := json.Marshal(d.Annotations) // its number is finite
	return members("Annotations", fromJSON("*mcp.Annotations", annotations), "Icons", fromJSON("[]mcp.Icon", d.Icons), "Meta", fromJSON("mcp.Meta", d.Meta))
}

func forwardLine(kind, name, function string) string {
	return fmt.Sprintf("server.Forward(bridge.%s, %q) // Delete this line once %s is written.\n", kind, name, function)
}

func toolHandler(tool backend.Tool, source string) handler {
	hints := annotations(tool)
	parts := map[string]string{"the description": tool.Title + "\n" + tool.Description, "the annotations": hints, "the script's code": source}
	details := detailMembers(tool.Details)
	if details != "" {
		parts["the metadata"] = details
	}
	if !hasObjectOutput(tool) {
		tool.OutputSchema = nil
	}
	addSchemaParts(parts, "the input schema", tool.InputSchema)
	addSchemaParts(parts, "the output schema", tool.OutputSchema)
	return handler{"tool", tool.Name, tool.Name, parts, func(s *scope, function string) string {
		base := exported(strings.TrimPrefix(function, "handle"))
		input, types := declareTypes(s, tool.InputSchema, base+"Input", "is the arguments of the tool.", true)
		output, outputSchema := "any", ""
		if tool.OutputSchema != nil {
			name, more := declareTypes(s, tool.OutputSchema, base+"Output", "is the result of the tool.", false)
			output, outputSchema, types = "*"+name, schemaLiteral(tool.OutputSchema), types+"\n"+more
		}
		declared := members("Name", literal(tool.Name), "Title", literal(tool.Title), "Description", literal(tool.Description),
			"Annotations", hints, "InputSchema", schemaLiteral(tool.InputSchema), "OutputSchema", outputSchema) + details
		return fmt.Sprintf(toolCode, types, function, tool.Name, source, input, output, declared, forwardLine("Tool", tool.Name, function))
	}}
}

const toolCode = `%[1]s
// %[2]s is the tool %[3]q.
%[4]sfunc %[2]s(ctx context.Context, req *mcp.CallToolRequest, in %[5]s) (*mcp.CallToolResult, %[6]s, error) {
	return nil, nil, bridge.ErrNotWritten
}

func init() {
	%[8]s	bridge.AddTool(server, &mcp.Tool{
%[7]s}, %[2]s)
}
`

func annotations(tool backend.Tool) string {
	var hints []string
	add := func(name string, hint *bool) {
		if hint != nil {
			hints = append(hints, fmt.Sprintf("bridge.%s: %t", name, *hint))
		}
	}
	add("ReadOnly", tool.ReadOnly)
	add("Destructive", tool.Destructive)
	add("Idempotent", tool.Idempotent)
	add("OpenWorld", tool.OpenWorld)
	if hints == nil {
		return ""
	}
	return "server.Annotate(bridge.Hints{" + strings.Join(hints, ", ") + "})"
}

// addSchemaParts makes each property a part, so that a report can name it.
func addSchemaParts(parts map[string]string, name string, schema []byte) {
	if schema == nil {
		return
	}
	root := parseSchema(schema)
	for _, p := range dict(root.Get("properties")) {
		parts[fmt.Sprintf("%q in %s", p.Key, name)] = fmt.Sprint(jsonText(p.Value), isRequired(root, p.Key))
	}
	parts[name] = jsonText(slices.DeleteFunc(root, func(f value.Field) bool { return f.Key == "properties" || f.Key == "required" }))
}

func resourceHandler(r backend.Resource, source, declaration string) handler {
	kind, uriField, variables := "Resource", "URI", ""
	if len(r.Variables) > 0 {
		kind, uriField = "ResourceTemplate", "URITemplate"
		variables = fmt.Sprintf("// The variables are in bridge.Variables(%q, req.Params.URI).\n", r.URI)
	}
	declared := members(uriField, literal(r.URI), "Name", literal(r.Name), "Title", literal(r.Title),
		"Description", literal(r.Description), "MIMEType", literal(r.MIMEType)) + detailMembers(r.Details)
	if r.Size != nil {
		declared += members("Size", fmt.Sprint(*r.Size))
	}
	if r.Unlisted {
		variables = comment("This is a view. Print its page with `mcpscript call SCRIPT " + r.URI + "`, and embed that.\nGive its contents the MIMEType and Meta below.")
	}
	source = cmp.Or(source, declaration)
	parts := map[string]string{"the declaration": declared + declaration, "the script's code": source}
	return handler{"resource", r.URI, r.Name, parts, func(s *scope, function string) string {
		completer, added := completion(s, r.Completes, "ResourceCompletion", r.URI, function, declaration)
		return fmt.Sprintf(resourceCode, function, r.URI, source, variables, completer, forwardLine("Resource", r.URI, function), kind, declared, added)
	}}
}

const resourceCode = `// %[1]s reads the resource %[2]q.
%[3]sfunc %[1]s(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	%[4]s	return nil, bridge.ErrNotWritten
}
%[5]s
func init() {
	%[6]s	server.Add%[7]s(&mcp.%[7]s{
%[8]s}, %[1]s)
%[9]s}
`

func promptHandler(p backend.Prompt, source, declaration string) handler {
	arguments := ""
	for _, a := range p.Arguments {
		arguments += fmt.Sprintf("{Name: %q, %sDescription: %q, Required: %t},\n",
			a.Name, strings.ReplaceAll(members("Title", strconv.Quote(a.Title)), "\n", " "), a.Description, a.Required)
	}
	if arguments != "" {
		arguments = "[]*mcp.PromptArgument{\n" + arguments + "}"
	}
	declared := members("Name", literal(p.Name), "Title", literal(p.Title), "Description", literal(p.Description), "Arguments", arguments) +
		detailMembers(p.Details)
	parts := map[string]string{"the declaration": declared + declaration, "the script's code": source}
	return handler{"prompt", p.Name, p.Name, parts, func(s *scope, function string) string {
		completer, added := completion(s, p.Completes, "PromptCompletion", p.Name, function, declaration)
		return fmt.Sprintf(promptCode, function, p.Name, source, completer, forwardLine("Prompt", p.Name, function), declared, added)
	}}
}

const promptCode = `// %[1]s is the prompt %[2]q. Its arguments are in req.Params.Arguments.
%[3]sfunc %[1]s(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	return nil, bridge.ErrNotWritten
}
%[4]s
func init() {
	%[5]s	server.AddPrompt(&mcp.Prompt{
%[6]s}, %[1]s)
%[7]s}
`

// completion returns the function that completes for a handler, and the lines that add it.
func completion(s *scope, completes bool, kind, name, function, declaration string) (code, added string) {
	if !completes {
		return "", ""
	}
	function = s.claim("complete" + strings.TrimPrefix(function, "handle"))
	return fmt.Sprintf(completionCode, function, declaration),
		fmt.Sprintf("\n%sserver.AddCompletion(bridge.%s, %q, %s)\n", forwardLine(kind, name, function), kind, name, function)
}

const completionCode = `
// %[1]s returns the options for an argument that starts with prefix.
%[2]sfunc %[1]s(ctx context.Context, argument, prefix string) ([]string, error) {
	return nil, bridge.ErrNotWritten
}
`

// file returns the whole of a handler's file.
func (h handler) file(s *scope, function, importPath string) (string, error) {
	standard := `"context"`
	if h.kind == "tool" {
		standard += "\n" + `"encoding/json"`
	}
	return gofmt(fmt.Sprintf("package main\n\nimport (\n%s\n\n%q\n\n%q\n)\n\n%s",
		standard, "github.com/modelcontextprotocol/go-sdk/mcp", importPath+"/internal/bridge", h.code(s, function)))
}
