package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list PATH…|URL [-- args]",
		Short: "Show the tools, resources and prompts that a client would see",
		Long: `Show the tools, resources and prompts that a client would see. A URL lists
those of a server that is running, with MCPSCRIPT_TOKEN as the bearer token.

Piped, each is one line: kind, name, parameters and description, between tabs.`,
		Example: `  mcpscript list tools.star
  mcpscript list tools.star --json
  mcpscript list http://127.0.0.1:8080/mcp`,
	}
	flags := addScriptFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the lists exactly as the protocol has them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		t, err := a.open(cmd.Context(), flags, paths, client.Options{})
		if err != nil {
			return err
		}
		defer t.close()
		if !*asJSON {
			printList(listRows(t.catalog))
			return nil
		}
		lists, err := t.lists(cmd.Context())
		if err != nil {
			return err
		}
		return printJSON(value.JSON(lists))
	}
	return cmd
}

func listRows(catalog *backend.Catalog) (rows [][]string) {
	add := func(kind, name string, params []string, description string) {
		summary, _, _ := strings.Cut(description, "\n\n")
		rows = append(rows, []string{kind, console.OneLine(name), console.OneLine(strings.Join(params, ", ")), console.OneLine(summary)})
	}
	for _, tool := range backend.ListedTools(catalog) {
		var params []string
		for _, p := range inputOf(tool).Properties() {
			params = append(params, strings.TrimSuffix(optional(p.Name, p.Required)+": "+typeOf(p), ": "))
		}
		add("tool", tool.Name, params, tool.Description)
	}
	for _, resource := range catalog.Resources {
		kind := "resource"
		if resource.Unlisted {
			kind = "view"
		}
		add(kind, resource.URI, resource.Variables, resource.Description)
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
