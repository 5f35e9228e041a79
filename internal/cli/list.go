package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list PATH… [-- args]",
		Short: "Show the tools, resources and prompts that a client would see",
		Long: `Show the tools, resources and prompts that a client would see.

Piped, each is one line: kind, name, parameters and description, between tabs.`,
		Example: `  mcpscript list tools.star
  mcpscript list tools.star --json`,
	}
	flags := addScriptFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the lists exactly as the protocol has them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		scripts, err := a.load(cmd.Context(), flags, paths)
		if err != nil {
			return err
		}
		defer scripts.Close()
		a.warn(scripts.Catalog())
		if *asJSON {
			return a.listJSON(cmd.Context(), scripts)
		}
		printList(listRows(scripts.Catalog()))
		return nil
	}
	return cmd
}

func (a *app) listJSON(ctx context.Context, scripts backend.Backend) error {
	c, err := a.connect(ctx, scripts)
	if err != nil {
		return err
	}
	defer c.session.Close()
	var lists value.Dict
	for _, list := range []struct{ method, key string }{
		{"tools/list", "tools"}, {"resources/list", "resources"},
		{"resources/templates/list", "resourceTemplates"}, {"prompts/list", "prompts"},
	} {
		items, err := c.allPages(ctx, list.method, list.key)
		if err != nil {
			return err
		}
		lists.Set(list.key, items)
	}
	return printJSON(lists)
}

func listRows(catalog *backend.Catalog) (rows [][]string) {
	add := func(kind, name string, params []string, description string) {
		summary, _, _ := strings.Cut(description, "\n\n")
		rows = append(rows, []string{kind, console.OneLine(name), console.OneLine(strings.Join(params, ", ")), console.OneLine(summary)})
	}
	for _, tool := range catalog.Tools {
		var params []string
		for _, p := range inputOf(tool).Properties() {
			params = append(params, strings.TrimSuffix(optional(p.Name, p.Required)+": "+typeOf(p), ": "))
		}
		add("tool", tool.Name, params, tool.Description)
	}
	for _, resource := range catalog.Resources {
		add("resource", resource.URI, resource.Variables, resource.Description)
	}
	for _, prompt := range catalog.Prompts {
		var params []string
		for _, argument := range prompt.Arguments {
			params = append(params, optional(argument.Name, argument.Required))
		}
		add("prompt", prompt.Name, params, prompt.Description)
	}
	return rows
}

// typeOf lists an enum's options, since a caller needs them.
func typeOf(p schema.Property) string {
	if p.Enum == nil {
		return p.Type
	}
	return console.Options(p.Enum, "|")
}

func optional(name string, required bool) string {
	if required {
		return name
	}
	return name + "?"
}

func printList(rows [][]string) {
	if !console.IsTerminal(os.Stdout) {
		for _, row := range rows {
			fmt.Println(strings.Join(row, "\t"))
		}
		return
	}
	look := console.StyleFor(os.Stdout)
	// The descriptions need room too.
	if table, fits := look.Table([]string{"KIND", "NAME", "PARAMETERS", "DESCRIPTION"}, rows, console.Width(os.Stdout)*2/3); fits {
		fmt.Print(table)
		return
	}
	for _, row := range rows {
		kind, name, params, description := row[0], look.Bold(row[1]), row[2], row[3]
		if kind != "resource" { // whose URI shows its variables
			name += "(" + params + ")"
		}
		if fmt.Println(kind, name); description != "" {
			fmt.Println("    " + description)
		}
	}
}
