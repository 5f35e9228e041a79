package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

type callFlags struct {
	*scriptFlags
	json, prompt bool
	roots        []string
}

func (a *app) callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call PATH|URL TOOL [name=value…] [-- args]",
		Short: "Call a tool, read a resource or get a prompt",
		Long: `Call one tool, with no client. In place of TOOL, a URI reads that resource and
a prompt's name gets that prompt. A URL calls a server that is running, with
MCPSCRIPT_TOKEN as the bearer token if it is set.

Each value is converted by the schema. Write a list or an object as JSON, or
repeat a name for each item of a list. The result goes to stdout, and the exit
code is 1 when it is an error. On a terminal, you answer the tool's questions.`,
		Example: `  mcpscript call tools.star add a=1 b=2
  mcpscript call tools.lua search tags=go tags=lua 'filter={"year":2026}' --json
  mcpscript call tools.star notes://today
  mcpscript call tools.star review language=go --prompt
  mcpscript call http://127.0.0.1:8080/mcp add a=1 b=2`,
	}
	flags := &callFlags{scriptFlags: addScriptFlags(cmd)}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print the result exactly as the protocol has it")
	cmd.Flags().BoolVar(&flags.prompt, "prompt", false, "get the prompt, when a tool has the same name")
	cmd.Flags().StringArrayVar(&flags.roots, "root", nil, "give the script a `folder` for mcp.roots")
	cmd.ValidArgsFunction = flags.completeCall
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		words, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		if _, err := os.Stat(words[0]); err != nil && !isURL(words[0]) && (len(words) == 1 || strings.Contains(words[1], "=")) {
			return usagef("there is no file %s; name the script first, as in: mcpscript call tools.star add a=1", words[0])
		}
		if len(words) == 1 {
			return usagef("name a tool after %s; to see them, run: mcpscript list %s", words[0], shellword.Quote(words[0]))
		}
		given, err := parseAssignments(words[2:])
		if err != nil {
			return err
		}
		return a.call(cmd.Context(), flags, words[0], words[1], given)
	}
	return cmd
}

// An assignment is all that was typed for one name.
type assignment struct {
	name  string
	texts []string
}

func parseAssignments(words []string) (all []assignment, err error) {
	for _, word := range words {
		name, text, ok := strings.Cut(word, "=")
		if !ok || name == "" || name[0] == '{' {
			return nil, usagef("want name=value, got %q", word)
		}
		if i := slices.IndexFunc(all, func(a assignment) bool { return a.name == name }); i >= 0 {
			all[i].texts = append(all[i].texts, text)
		} else {
			all = append(all, assignment{name, []string{text}})
		}
	}
	return all, nil
}

func (a *app) call(ctx context.Context, flags *callFlags, path, name string, given []assignment) error {
	host, err := a.newHost(flags.roots)
	if err != nil {
		return err
	}
	backend.SetUse(&flags.config, backend.ForCall)
	t, err := a.open(ctx, flags.scriptFlags, []string{path}, host.options())
	if err != nil {
		return err
	}
	defer t.close()
	if isURL(path) {
		t.findUnlisted(ctx, flags.scriptFlags, name)
	}
	method, params, err := requestFor(t.catalog, name, flags.prompt, given)
	if err != nil {
		return err
	}
	tasks, becameTask := method == "tools/call" && t.mayStartTask(ctx, name), func() {}
	if isURL(path) { // our own worker has the clock otherwise
		timed, cancel := flags.withTimeout(ctx)
		defer cancel()
		var stop context.CancelCauseFunc
		ctx, stop = context.WithCancelCause(ctx)
		defer stop(nil)
		disarm := context.AfterFunc(timed, func() { stop(context.Cause(timed)) })
		becameTask = func() { disarm() }
	}
	result, err := host.request(ctx, t, client.Call{Method: method, Tasks: tasks}, params, becameTask)
	// What the script printed comes before its result.
	t.close()
	host.finish()
	if err != nil {
		host.explainRefusal(err.Error())
		return err
	}
	if flags.json {
		err = printJSON(result)
	} else {
		err = printResult(result)
	}
	if err == nil && string(jsonrpc.Member(result, "isError")) == "true" {
		host.explainRefusal(string(result))
		return errReported
	}
	return err
}

func requestFor(catalog *backend.Catalog, name string, promptOnly bool, given []assignment) (method string, params value.Dict, err error) {
	var known []string
	arguments := value.Dict{}
	named := func() value.Dict {
		return value.Dict{value.F("name", value.String(name)), value.F("arguments", arguments)}
	}
	for _, tool := range catalog.Tools {
		if known = append(known, tool.Name); tool.Name == name && !promptOnly {
			input := inputOf(tool)
			for _, a := range given {
				arguments.Set(a.name, input.Typed(a.name, a.texts))
			}
			return "tools/call", named(), nil
		}
	}
	for _, prompt := range catalog.Prompts {
		if known = append(known, prompt.Name); prompt.Name == name {
			for _, a := range given {
				arguments.Set(a.name, value.String(a.texts[len(a.texts)-1]))
			}
			return "prompts/get", named(), nil
		}
	}
	switch {
	case promptOnly:
		return "", nil, fmt.Errorf("there is no prompt %q", name)
	case !strings.Contains(name, ":"):
		return "", nil, fmt.Errorf("there is no tool %q%s\nthe server has: %.500s", name, suggest.Hint(name, known), strings.Join(known, ", "))
	case given != nil:
		return "", nil, usagef("a resource takes no name=value; write the values into its URI")
	}
	if !slices.ContainsFunc(catalog.Resources, func(r backend.Resource) bool { return r.URI == name }) {
		name = strings.ReplaceAll(name, " ", "%20") // as a client fills in a template
	}
	return "resources/read", value.Dict{value.F("uri", value.String(name))}, nil
}

func inputOf(tool backend.Tool) *schema.Schema {
	doc, _ := builtin.AsDict(value.JSON(tool.InputSchema)) // it is an object
	input, err := schema.Compile(doc)
	if err != nil { // another server's may be beyond us, as with a pattern that is not RE2
		input, _ = schema.Compile(outline(doc))
	}
	return input
}

// outline keeps of a schema only the names of its properties, and their types where those are plain.
func outline(doc value.Dict) value.Dict {
	given, _ := doc.Get("properties").(value.Dict)
	properties := value.Dict{}
	for _, p := range given {
		property, _ := p.Value.(value.Dict)
		kept := value.Dict{}
		if name, _ := property.Get("type").(value.String); slices.Contains([]value.String{"string", "boolean", "array"}, name) {
			kept.Set("type", name)
		}
		properties.Set(p.Key, kept)
	}
	return value.Dict{value.F("type", value.String("object")), value.F("properties", properties)}
}
