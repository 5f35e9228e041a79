package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/scaffold"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
	"github.com/mcpscript/mcpscript/scripts"
)

func (a *app) initCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:   "init FILE",
		Short: "Write a starter script, its test and editor stubs",
		Long: `Write a working server, its test, and stubs that give completion in editors.
FILE ends in .star for Starlark or .lua for Lua. No file is ever overwritten.

With --from, start from one of the servers that ship with mcpscript, or from an
OpenAPI document: a .json or .yaml file, or a URL.`,
		Example: `  mcpscript init tools.star
  mcpscript init weather/tools.lua
  mcpscript init files.star --from filesystem
  mcpscript init pets.star --from openapi.yaml`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("name one file to write, as in: %s tools.star", cmd.CommandPath())
			}
			files, err := filesToInit(cmd.Context(), expandHome(args[0]), expandHome(from))
			if err != nil {
				return err
			}
			return createFiles(cmd.OutOrStdout(), files)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "copy the shipped server of this `name`, or serve this OpenAPI document")
	_ = cmd.RegisterFlagCompletionFunc("from", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return scaffold.Names(scripts.Files), cobra.ShellCompDirectiveDefault
	})
	return cmd
}

func filesToInit(ctx context.Context, script, from string) (files []scaffold.File, err error) {
	switch err = scaffold.CheckName(script); {
	case err != nil:
	case from == "":
		files, err = scaffold.Starter(script)
	case scaffold.IsDocument(from):
		return scaffold.FromDocument(ctx, script, from)
	default:
		files, err = scaffold.Copy(script, scripts.Files, from)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return files, nil
}

// createFiles writes the script, which is first and must be new, and then
// those of the other files that are not there yet.
func createFiles(out io.Writer, files []scaffold.File) error {
	for i, file := range files {
		switch err := file.Create(); {
		case err == nil:
			_, _ = fmt.Fprintf(out, "wrote %s\n", file.Path)
		case !errors.Is(err, fs.ErrExist):
			return err
		case i == 0:
			return fmt.Errorf("%s already exists, so nothing was written\nchoose another name; for editor stubs alone, see mcpscript doc --help", file.Path)
		default:
			_, _ = fmt.Fprintf(out, "kept  %s, which already exists\n", file.Path)
		}
	}
	_, err := fmt.Fprintf(out, `
Next:
  mcpscript list %[1]s
  mcpscript test %[1]s
  mcpscript install %[1]s --host claude-desktop%[2]s
  mcpscript doc
`, shellword.Quote(files[0].Path), neededWords(files[0].Text))
	return err
}

// neededWords returns what must follow "--", from the usage line in a shipped server's comment.
func neededWords(script string) string {
	if found := regexp.MustCompile(`(?m)^\S+ mcpscript serve \S+( -- [A-Z].*)$`).FindStringSubmatch(script); found != nil {
		return found[1]
	}
	return ""
}
