package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// hostFlags are the flags that choose a host's config.
type hostFlags struct {
	host, file      string
	project, dryRun bool
}

func hostNames() []string {
	var names []string
	for _, host := range install.Hosts() {
		names = append(names, host.Name)
	}
	return names
}

func addHostFlags(cmd *cobra.Command) *hostFlags {
	h, flags, names := &hostFlags{}, cmd.Flags(), hostNames()
	flags.StringVar(&h.host, "host", "", "the host's `name`: "+strings.Join(names, ", "))
	flags.BoolVar(&h.project, "project", false, "use the config of the project in this folder, not the user's")
	flags.StringVar(&h.file, "config", "", "use this config `file`")
	flags.BoolVar(&h.dryRun, "dry-run", false, "show the change as a diff, and write nothing")
	_ = cmd.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return h
}

func (h *hostFlags) findHost() (install.Host, error) {
	for _, host := range install.Hosts() {
		if strings.EqualFold(host.Name, h.host) {
			return host, nil
		}
	}
	choices := strings.Join(hostNames(), ", ")
	if h.host == "" {
		return install.Host{}, usagef("name the host with --host: %s", choices)
	}
	return install.Host{}, usagef("unknown host %q%s\nthe hosts are %s", h.host, suggest.Hint(h.host, hostNames()), choices)
}

func (h *hostFlags) config() (install.Config, error) {
	host, err := h.findHost()
	config := install.Config{Host: host, DryRun: h.dryRun}
	switch {
	case err != nil:
	case h.file != "" && h.project:
		err = usagef("--config and --project each choose the file; give one of them")
	case h.file != "":
		config.Path, err = samepath.Abs(expandHome(h.file))
	case h.project:
		if config.Path, err = host.ProjectConfig("."); err != nil {
			err = usageError{err}
		}
		// A backup in the project would be committed, secrets and all, even where the config is ignored.
		if cache, err := os.UserCacheDir(); err == nil {
			config.BackupDir = filepath.Join(cache, "mcpscript", "backups")
		}
	default:
		config.Path, err = host.UserConfig()
	}
	return config, err
}

// reportEdit prints a dry run's diff, or else summary and what to do next.
func (a *app) reportEdit(out io.Writer, config install.Config, result install.Result, summary string) error {
	for _, warning := range result.Warnings {
		a.say("%s", warning)
	}
	text := summary + "\n"
	if result.Backup != "" {
		text += "the file as it was is in " + result.Backup + "\n"
	}
	switch {
	case !result.Changed:
	case config.DryRun:
		text = result.Diff
		a.say("this was a dry run, so nothing was written")
	default:
		text += "restart " + config.Host.Title + " to see the change\n"
	}
	_, err := fmt.Fprint(out, text)
	return err
}
